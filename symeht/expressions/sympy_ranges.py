"""Sums, products and maxima over a range, as users get them in SymPy.

SymPy's own `Sum` negates a sum whose limits are reversed, and its `doit` proposes closed forms that are
wrong at the edges. These are only ever worked out term by term.
"""

import sympy
from flint import fmpq

from symeht.errors import InputError, LimitError
from symeht.expressions.evaluation import NotRationalError, exact_value
from symeht.expressions.sympy_code import EvaluatedBySymeht, Printer
from symeht.expressions.sympy_import import SympyExpr, from_sympy


def rational(value: fmpq) -> SympyExpr:
    if value.q == 1:
        return sympy.Integer(int(value.p))
    return sympy.Rational.from_coprime_ints(int(value.p), int(value.q))


class OverRange(EvaluatedBySymeht, sympy.Expr):  # type: ignore[misc]
    """`term` combined over the integers `index` with lower ≤ index ≤ upper."""

    is_commutative = True
    keyword: str  # in the claim syntax
    needs_terms = False
    empty = sympy.S.Zero  # the value if there is no term
    combine_all: SympyExpr  # the class that joins any number of terms
    python: str  # the function that joins a list of them

    def __new__(cls, term: SympyExpr, index: SympyExpr, lower: SympyExpr, upper: SympyExpr) -> SympyExpr:
        self = super().__new__(cls, *(sympy.S(arg, strict=True) for arg in (term, index, lower, upper)))
        if self.term == cls.empty or (self.upper - self.lower).is_extended_negative:
            return cls.empty
        if self.free_symbols:
            return self
        try:
            return rational(exact_value(from_sympy(self), {}))
        except LimitError:
            raise
        except (NotRationalError, InputError):  # it is irrational, or has a float or a function of SymPy's own
            return self.written_out()

    term = property(lambda self: self.args[0])
    index = property(lambda self: self.args[1])
    lower = property(lambda self: self.args[2])
    upper = property(lambda self: self.args[3])
    bound_symbols = property(lambda self: [self.index])

    @property
    def free_symbols(self) -> set[SympyExpr]:
        return {*(self.term.free_symbols - {self.index}), *self.lower.free_symbols, *self.upper.free_symbols}

    def indices(self) -> range | None:
        if not all(limit.is_number and limit.is_real for limit in (self.lower, self.upper)):
            return None
        return range(int(sympy.ceiling(self.lower)), int(sympy.floor(self.upper)) + 1)

    def written_out(self) -> SympyExpr:
        """Term by term, if the limits are numbers."""
        indices = self.indices()
        if indices is None:
            return self
        terms = [self.term.subs(self.index, index) for index in indices]
        return self.combine_all(*terms) if terms else self.empty

    def doit(self, **hints: object) -> SympyExpr:
        return self if self.indices() is None else self.written_out().doit(**hints)

    def _eval_subs(self, old: SympyExpr, new: SympyExpr) -> SympyExpr:
        term, index = self.term, self.index
        if index not in old.free_symbols:
            if index in new.free_symbols and term.has(old):
                taken = term.atoms(sympy.Symbol) | new.free_symbols
                index = next(sympy.numbered_symbols(index.name, start=3, exclude=taken))
                term = term._subs(self.index, index)
            term = term._subs(old, new)
        return self.func(term, index, self.lower._subs(old, new), self.upper._subs(old, new))

    def _eval_evalf(self, _precision: int) -> None:
        return None  # what has no free symbol has been evaluated already

    def _eval_simplify(self, **_options: object) -> SympyExpr:
        return self

    def _eval_nseries(self, x: SympyExpr, n: int, logx: SympyExpr, cdir: int = 0) -> SympyExpr:
        return self._terms_for_analysis()._eval_nseries(x, n, logx, cdir)

    def _eval_as_leading_term(self, x: SympyExpr, logx: SympyExpr, cdir: int) -> SympyExpr:
        return self._terms_for_analysis().as_leading_term(x, logx=logx, cdir=cdir)

    def _terms_for_analysis(self) -> SympyExpr:
        """Left to itself, SymPy would take the sum for a constant, or for a smooth function of its limits."""
        if self.indices() is None:
            raise NotImplementedError(
                "SymPy has no series or limit for a sum with symbolic limits: "
                "give the limits values first, or use symeht.expand"
            )
        return self.written_out()

    def _sympystr(self, printer: Printer) -> str:
        return f"{type(self).__name__}({', '.join(map(printer._print, self.args))})"

    def _plain_code(self, printer: Printer) -> str:
        term, index, lower, upper = map(printer._print, self.args)
        indices = f"range(-int(-({lower})//1), int(({upper})//1) + 1)"
        return f"{self.python}([{term} for {index} in {indices}] or [{self.empty}])"


class FiniteSum(OverRange):
    """A sum over the integers between two limits, which becomes a number once nothing in it is symbolic.

    >>> k, n = sympy.symbols("k n")
    >>> FiniteSum(k, k, 5, n).subs(n, 2), FiniteSum(k, k, 1, n / 2).subs(n, 5)
    (0, 3)
    """

    keyword = python = "sum"
    combine_all = sympy.Add

    def _eval_derivative(self, symbol: SympyExpr) -> SympyExpr:
        if symbol in self.lower.free_symbols | self.upper.free_symbols:
            return None
        return FiniteSum(self.term.diff(symbol), *self.args[1:])

    def _latex(self, printer: Printer) -> str:
        return str(printer._print(sympy.Sum(self.term, self.args[1:])))

    def _pretty(self, printer: Printer) -> object:
        return printer._print(sympy.Sum(self.term, self.args[1:]))


class FiniteProduct(OverRange):
    """A product, which is 1 if its limits are in the wrong order.

    >>> k, n = sympy.symbols("k n")
    >>> FiniteProduct(k, k, 5, n).subs(n, 2), FiniteProduct(k, k, 1, n / 2).subs(n, 7)
    (1, 6)
    """

    keyword = "prod"
    python = "__import__('math').prod"  # lambdify imports only the names of the modules that it is given
    empty = sympy.S.One
    combine_all = sympy.Mul

    def _latex(self, printer: Printer) -> str:
        return str(printer._print(sympy.Product(self.term, self.args[1:])))

    def _pretty(self, printer: Printer) -> object:
        return printer._print(sympy.Product(self.term, self.args[1:]))


class FiniteMax(OverRange):
    """The largest of the terms, or 0 if there is none."""

    keyword, python = "maximum", "max"
    combine_all = sympy.Max

    def _latex(self, printer: Printer) -> str:
        term, index, lower, upper = map(printer._print, self.args)
        return rf"\max_{{{lower} \le {index} \le {upper}}} \left({term}\right)"
