"""Formulas as plain text, which `parse` reads back, and as LaTeX."""

import re
from functools import lru_cache
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from bounds.evaluation import number


class _MeasuredFirst:
    def _as_ordered_terms(self, total: Any, order: Any = None) -> list[Any]:
        """A sum starts with what is measured, and with no minus sign if it can."""
        terms = sorted(total.as_ordered_terms(), key=lambda term: not _is_measured(term))
        lead = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
        return [lead, *(term for term in terms if term is not lead)]


def _is_measured(formula: Any) -> bool:
    return any(hasattr(part, "is_Omega") for part in sympy.preorder_traversal(formula))


class _Text(_MeasuredFirst, StrPrinter):
    def _print_Exp1(self, _: Any) -> str:
        return "e"

    def _print_Relational(self, relation: Any) -> str:
        sign = "=" if relation.rel_op == "==" else relation.rel_op
        return f"{self._print(relation.lhs)} {sign} {self._print(relation.rhs)}"

    def _print_And(self, condition: Any) -> str:
        return str(self.stringify(condition.args, " and ", PRECEDENCE["And"]))

    def _print_Or(self, condition: Any) -> str:
        return str(self.stringify(condition.args, " or ", PRECEDENCE["Or"]))

    def _print_Mean(self, term: Any) -> str:
        return f"E[{self._print(term.args[0])}]"

    def _print_Variance(self, term: Any) -> str:
        return f"Var[{self._print(term.args[0])}]"

    def _print_Probability(self, term: Any) -> str:
        return f"Pr[{self._print(term.args[0])}]"

    def _print_Quantile(self, term: Any) -> str:
        return f"Quantile[{self.stringify(term.args, ', ')}]"


class _Latex(_MeasuredFirst, LatexPrinter):
    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        typeset = str(super()._print_Symbol(sympy.Symbol(re.sub("^lam$", "lambda", symbol.name))))
        if re.match(r"\\[A-Za-z]+\b|[A-Za-z](\b|_)", typeset) and re.fullmatch(r"\w+", symbol.name):
            return typeset
        return r"\mathrm{" + re.sub(r"[\W_]", r"\\ ", symbol.name) + "}"

    def _print_Mean(self, term: Any) -> str:
        return rf"\mathrm{{E}}\left[{self._print(term.args[0])}\right]"

    def _print_Variance(self, term: Any) -> str:
        return rf"\mathrm{{Var}}\left[{self._print(term.args[0])}\right]"

    def _print_Probability(self, term: Any) -> str:
        return rf"\mathrm{{Pr}}\left[{self._print(term.args[0])}\right]"

    def _print_Quantile(self, term: Any) -> str:
        return rf"Q_{{{self._print(term.args[1])}}}\left[{self._print(term.args[0])}\right]"


def _as_in_print(formula: Any) -> Any:
    """sympy turns 1/e into exp(-1), and 1.59 into 159/100."""
    formula = number(formula)
    changes = {sympy.exp(-1): 1 / sympy.Symbol("e", real=True)}
    for fraction in formula.atoms(sympy.Rational):
        decimal = fraction.q % 50 == 0 and 10**12 % fraction.q == 0 and 1 < abs(fraction.p) < 10**14
        if decimal:
            changes[fraction] = sympy.Float(fraction, 15)
    return formula.xreplace(changes)


@lru_cache(maxsize=4096)
def _plain_text(formula: sympy.Basic) -> str:
    printed = _Text({"full_prec": False, "min": -13}).doprint(_as_in_print(formula))
    return str(printed).replace("**", "^")


class Printer:
    """Writes the pieces of a statement as plain text."""

    def __call__(self, formula: Any) -> str:
        return _plain_text(number(formula))

    def order(self, relation: str, growth: Any) -> str:
        return f"{relation}({self(growth)})"

    def power_of_two(self, exponent: str) -> str:
        return f"2^({exponent})"

    def probability(self, event: Any) -> str:
        return f"Pr[{self(event)}]"

    def relation(self, sign: str) -> str:
        return sign

    def words(self, words: str) -> str:
        return words


class LatexWriter(Printer):
    def __call__(self, formula: Any) -> str:
        return str(_Latex({"ln_notation": True}).doprint(_as_in_print(formula)))

    def order(self, relation: str, growth: Any) -> str:
        return ("O" if relation == "O" else "\\" + relation) + rf"\left({self(growth)}\right)"

    def power_of_two(self, exponent: str) -> str:
        return f"2^{{{exponent}}}"

    def probability(self, event: Any) -> str:
        return rf"\mathrm{{Pr}}\left[{self(event)}\right]"

    def relation(self, sign: str) -> str:
        return {"<=": r"\leq", ">=": r"\geq"}.get(sign, sign)

    def words(self, words: str) -> str:
        return rf"\text{{{words}}}"


text = Printer()
latex = LatexWriter()
