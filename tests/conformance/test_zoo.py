"""A part of the zoo that covers every algorithm and diagnosis. The benchmark runs all of it.

Each seeded check of a correct implementation fails with a chance of at most ALPHA.
"""

import pytest

import verify
from tests.zoo.correct import CORRECT, REEVALUATING, TRANSCRIPTIONS
from tests.zoo.mutants import MUTANTS
from verify.engine import registry

ALPHA = 1e-5


def first_of_each(kind, chosen):
    return list({kind(specimen): specimen for specimen in reversed(chosen)}.values())[::-1]


NAMED = first_of_each(lambda m: m.says, [m for m in MUTANTS if m.says and not m.is_subtle])
OTHERS = first_of_each(lambda m: m.algorithm, [m for m in MUTANTS if m not in NAMED])


def specimens(chosen):
    return pytest.mark.parametrize("specimen", chosen, ids=lambda s: f"{s.algorithm}: {s.name}")


def conform(specimen, **options):
    return verify.conform(specimen.run, specimen.algorithm, **{**specimen.pins, **options})


def test_every_algorithm_has_a_transcription_and_a_mutant():
    assert TRANSCRIPTIONS.keys() == registry.algorithms().keys()
    assert {mutant.algorithm for mutant in NAMED + OTHERS} == registry.algorithms().keys()


@specimens([specimen for specimen in CORRECT if specimen.name != "frame"])
def test_correct_code_passes(specimen):
    searches = specimen.algorithm in ("memetic", "iterated-vds", "mmas-ls-star")
    is_simple = specimen.algorithm.startswith(("one-plus-one", "rls", "asymmetric", "mmas"))
    budget = 36_000 if searches else 6000 if is_simple else 14_000
    result = conform(specimen, alpha=ALPHA, budget=budget)
    assert result.verdict == "consistent", result


@specimens(OTHERS)
def test_mutant_is_caught_at_default_settings(specimen):
    assert conform(specimen, explain=False).verdict == "violated"


@specimens(NAMED)
def test_fault_is_named(specimen):
    result = conform(specimen, budget=12_000)
    assert result.verdict == "violated"
    assert specimen.says in repr(result)


@specimens(REEVALUATING[::5])
def test_reevaluation_is_not_convicted_but_needs_its_setting(specimen):
    result = conform(specimen, reevaluate=None, alpha=ALPHA, budget=14_000)
    assert result.verdict == "inconclusive"
    assert "--set reevaluate=true" in repr(result)
    assert conform(specimen, reevaluate=False, explain=False).verdict == "violated"
