"""The faults that `planted_faults` plants, each with the tests that should notice it."""

from functools import partial
from typing import NamedTuple


class Selection(NamedTuple):
    module: str
    """Below tests/."""
    keywords: str
    """For pytest's -k."""


class Fault(NamedTuple):
    subject: str
    what: str
    module: str
    """Below verify/engine/. It holds the text `old` exactly once."""
    old: str
    new: str
    tests: Selection

    @property
    def name(self) -> str:
        return f"{self.subject}: {self.what}"


exact = partial(Selection, "chains/test_exact")
basic = partial(Selection, "engine/test_basic_algorithms")
asymmetric = partial(Selection, "engine/test_asymmetric")
populations = partial(Selection, "engine/test_populations")
hybrids = partial(Selection, "engine/test_hybrids")
ants = partial(Selection, "engine/test_ants")
swarms = partial(Selection, "engine/test_swarms")
distances = partial(Selection, "engine/test_query_distances")
draws = partial(Selection, "engine/test_draws")
monotone = partial(Selection, "engine/test_monotone")
borders = partial(Selection, "engine/test_borders")
basic_problems = partial(Selection, "engine/test_basic_problems")
hybrid_problems = partial(Selection, "engine/test_hybrid_problems")
generated = partial(Selection, "engine/test_generated_problems")

# fmt: off
IN_ALGORITHMS = [
    Fault("one-plus-one-ea", "the rate is 1/(n + 1)", "algorithms/one_plus_one",
          "lambda n: 1 / n,", "lambda n: 1 / (n + 1),", exact("independently_computed_means")),
    Fault("one-plus-one-ea", "flips come from a biased subset", "discrete",
          "position = first + i\n", "position = first + i - 1\n", draws("subset")),
    Fault("one-plus-one-ea", "a jump favours flips of several zeros", "monotone",
          "below(run, flipped_zeros + is_new) == 0", "True", monotone("climber")),
    Fault("one-plus-one-ea", "it never moves back on a plateau", "paths",
          "[1] if course.is_rising or strict else [1, -1]", "[1]",
          hybrids("jumps_along and ea-plateau")),
    Fault("one-plus-one-ea-strict", "ties are accepted", "algorithms/one_plus_one",
          "strict=True", "strict=False", basic("strict-needle")),
    Fault("rls", "ties are rejected", "algorithms/one_plus_one",
          "[],\n        strict=False", "[],\n        strict=True", basic("rls-plateau")),
    Fault("asymmetric-ea", "the chance of several flips is too small", "asymmetric_mutation",
          "(count + 1) * (2 * size - 1)", "(count + 1) * (2 * size)",
          asymmetric("all_points and step and (onemax or ridge)")),
    Fault("mu-plus-lambda-ea", "ties go to parents", "selection",
          "worst(parents), search) >= 0.0", "worst(parents), search) > 0.0",
          populations("allows and lambda-ea-twomax")),
    Fault("mu-plus-one-ea", "the first of the worst is removed", "selection",
          "heap + below(search.run, last + 1 - heap)", "heap",
          populations("queries_have and mu-plus-one-ea")),
    Fault("mu-plus-one-ea", "a gain of one is dropped from the counts", "counted_population",
          "better += ones > least", "better += ones > least + (ones < n)", monotone("counts")),
    Fault("mu-plus-one-genotype", "only copies of the parent count", "algorithms/diversity",
          "not is_present(self.genotypes, population, child)", "child.flips > 0",
          populations("allows and genotype")),
    Fault("mu-plus-one-fitness", "the first of equals is replaced", "algorithms/diversity",
          "start + below(search.run, end - start)", "start",
          populations("queries_have and one-fitness")),
    Fault("mu-plus-one-crowding", "ties are rejected", "algorithms/diversity",
          "child.parent, search) >= 0.0", "child.parent, search) > 0.0",
          populations("queries_have and crowding")),
    Fault("mu-plus-one-sharing", "any member of a niche may be removed", "algorithms/sharing",
          " or values[U(row)] > niches.least[U(place)]", "", populations("allows and sharing")),
    Fault("steady-state-ga", "crossover prefers one parent", "algorithms/steady_state",
          "below(search.run, 2)", "below(search.run, 3) == 0",
          distances("steady")),
    Fault("steady-state-ga", "the crossover rate is 1/(n ln n)", "algorithms/steady_state",
          "math.log2(n)", "math.log(n)", borders("defaults and steady")),
    Fault("memetic", "the period is one too long", "algorithms/memetic",
          "Criterion(period - 1,", "Criterion(period,", distances("memetic")),
    Fault("memetic", "ties after a search are rejected", "algorithms/memetic",
          "worst(selection.parents), search) >= 0.0", "worst(selection.parents), search) > 0.0",
          distances("memetic")),
    Fault("iterated-vds", "a coin settles each tie", "local_search",
          "below(run, ties + 1) == 0", "below(run, 2) == 0", distances("vds")),
    Fault("iterated-vds", "a search may return its start", "local_search",
          "best_length, ties = 0, 0, 0", "best_length, ties = 0, 0, 1",
          distances("vds")),
    Fault("simulated-annealing", "time starts at 1", "algorithms/annealing",
          "run.generations - 1", "run.generations", hybrids("step_zero")),
    Fault("one-ant", "the first ant is not reinforced", "algorithms/one_ant",
          "0, search)\n        reinforce(self.trail)", "0, search)",
          distances("one-ant")),
    Fault("mmas", "the borders are 1/(n + 1)", "pheromones",
          "border = 1 / n", "border = 1 / (n + 1)",
          basic("runtimes and mmas and (onemax or needle)")),
    Fault("mmas", "chances are rounded down to 256ths", "coins",
          "uniform(run) < scaled - np.floor(scaled)", "False", draws("coins")),
    Fault("mmas-star", "pheromones stand still during a jump", "algorithms/mmas",
          "idle > 0.0 and trail.size[0] > 0", "False", monotone("jumps and mmas")),
    Fault("mmas-star", "a leap keeps every ant that it draws", "algorithms/mmas",
          "uniform(run) * most >= _gain(trail, reach, count, fade)", "False",
          ants("leaps and mmas-star-leadingones")),
    Fault("mmas-ls-star", "ties are accepted", "algorithms/mmas_ls",
          "ANT, BEST, search) > 0.0", "ANT, BEST, search) >= 0.0", distances("mmas-ls")),
    Fault("binary-pso", "a tie takes over the global best", "algorithms/pso",
          "particle, leader, search) > 0.0", "particle, leader, search) >= 0.0",
          swarms("runtimes and binary-pso-onemax")),
    Fault("one-pso", "vmax is ln n", "algorithms/pso",
          "max(n - 1, 1)", "n", borders("defaults and one-pso")),
    Fault("one-pso", "zeros leave the calendar during jumps", "algorithms/pso",
          "zeros_rest=False", "zeros_rest=True", monotone("jumps and pso-onemax-30")),
    Fault("one-pso", "ties are accepted", "algorithms/pso",
          "flips, count, True, search", "flips, count, False, search",
          swarms("runtimes and one-pso-needle")),
]

IN_PROBLEMS = [
    Fault("onemax", "values start at 1", "problems/unitation",
          "of_ones(np.arange(n + 1))", "of_ones(np.arange(1, n + 2))", basic_problems("onemax")),
    Fault("zeromax", "it is minus the ones", "problems/unitation",
          "n - np.arange(n + 1)", "-np.arange(n + 1)", basic_problems("zeromax")),
    Fault("needle", "one zero is forgiven", "problems/unitation",
          "np.arange(n + 1) == n", "np.arange(n + 1) >= n - 1", basic_problems("needle")),
    Fault("trap", "both ends are optimal", "problems/unitation",
          "peak or n + 1", "peak or n", basic_problems("trap")),
    Fault("jump", "the gap is one too wide", "problems/unitation",
          "(ones <= n - k)", "(ones < n - k)", basic_problems("jump")),
    Fault("twomax", "the other peak is optimal", "problems/twomax",
          "(ones == n)", "(ones == 0)", populations("one_optimum")),
    Fault("leadingones", "the last bit is not read", "problems/leadingones",
          "length < len(x)", "length < len(x) - 1", basic_problems("leadingones")),
    Fault("binval", "past 50 bits, the rightmost flip decides", "problems/linear",
          "min(leftmost, flips[i])", "max(leftmost, flips[i])", basic_problems("named and binval")),
    Fault("linear", "a carry between limbs is lost", "problems/linear",
          "digit = carry\n", "digit = 0\n", basic_problems("compare_exactly")),
    Fault("linear", "negative weights count toward the optimum", "problems/linear",
          "in integers if weight > 0", "in integers", borders("linear")),
    Fault("polynomial", "short terms are padded with bit 0", "problems/polynomial",
          "bits + bits[:1] *", "bits + (0,) *", basic_problems("polynomials")),
    Fault("ridge", "the path is one too low", "problems/short_paths",
          "n + np.arange(n + 1.0)", "n - 1 + np.arange(n + 1.0)", basic_problems("ridge")),
    Fault("plateau", "its end is no higher", "problems/short_paths",
          "n + 1.0), n + 2.0]", "n + 1.0), n + 1.0]", basic_problems("plateau")),
    Fault("long-path", "the first block is one too long", "problems/long_path",
          "position < self.path.k", "position <= self.path.k", hybrid_problems("everywhere")),
    Fault("nh-onemax", "the needle takes one more bit", "problems/needle_onemax",
          "position < self.k", "position <= self.k", ants("incremental")),
    Fault("sp-target", "3n/4 ones are too few", "problems/path_regions",
          "4 * ones >= 3 * n and", "4 * ones > 3 * n and", ants("incremental or highest")),
    Fault("sp-trap", "the peak is at 0101^(n-3)", "problems/path_regions",
          "n * (n - 1) - 2", "n * (n - 1) - 4", ants("incremental or highest")),
    Fault("depth-paths", "targets lack their border", "problems/depth_paths",
          "distance <= radius", "distance < radius", hybrid_problems("near_the_path and 25")),
    Fault("race-con", "the winning path ends one point late", "problems/races",
          "places[self.winner] >=", "places[self.winner] >", borders("race-con")),
    Fault("race-uncon", "the losing path ends one point late", "problems/races",
          "places[1 - self.winner] >=", "places[1 - self.winner] >",
          borders("race-uncon")),
    Fault("mincut", "1^n is a cut", "problems/combinatorial",
          " or u + v == len(x)", "", hybrid_problems("instances_follow and mincut")),
    Fault("knapsack", "the limit itself is too heavy", "problems/combinatorial",
          "weight <= n", "weight < n", hybrid_problems("instances_follow and knapsack")),
    Fault("maxsat", "the unit clauses are missing", "problems/combinatorial",
          "// 2) + ones)", "// 2))", hybrid_problems("instances_follow and maxsat")),
    Fault("random-unimodal", "a point may tie with its best neighbour", "problems/generated",
          "table[parent] - 1", "min(table[parent], -1)", generated("declare")),
    Fault("random-function", "other points may tie with an optimum", "problems/generated",
          "table[point] = 2**bits + 1", "table[point] = 2**bits - 1", generated("declare")),
    Fault("random-path", "points off the path may tie with its start", "problems/generated",
          "randint(1, 2**n)", "randint(0, 2**n)", generated("form_a_path")),
]
# fmt: on

FAULTS = IN_ALGORITHMS + IN_PROBLEMS
