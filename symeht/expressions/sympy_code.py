"""Making `sympy.lambdify` right for the functions that SymPy would write as poles of Γ, or not at all."""

from typing import Any, TypeAlias

import sympy

from symeht.errors import InputError
from symeht.expressions import lambdified
from symeht.expressions.sympy_import import SympyExpr, from_sympy
from symeht.expressions.tree import CALL, ordered

Printer: TypeAlias = Any  # one of SymPy's


class EvaluatedBySymeht:
    """A SymPy expression whose code calls symeht's evaluator. SymPy's printers look for these method names."""

    def _pythoncode(self, printer: Printer) -> str:
        return self._call(printer, lambdified.symeht_float.__name__)

    _numpycode = _pythoncode

    def _mpmathcode(self, printer: Printer) -> str:
        return self._call(printer, lambdified.symeht_mpf.__name__)

    def _plain_code(self, printer: Printer) -> str:
        """For one that holds a function which symeht does not know."""
        raise NotImplementedError

    def _call(self: SympyExpr, printer: Printer, function: str) -> str:
        # A tree knows a symbol by its name alone, and lambdify's dummies may share one.
        own = {each: sympy.Symbol(f"x{place}") for place, each in enumerate(sympy.ordered(self.atoms(sympy.Symbol)))}
        exact = {each: sympy.Rational(each) for each in self.atoms(sympy.Float)}
        try:
            tree = from_sympy(self.xreplace(own | exact))
        except InputError:
            return str(self._plain_code(printer))
        if tree.has(CALL):
            return str(self._plain_code(printer))
        code = {renamed.name: printer._print(original) for original, renamed in own.items()}
        arguments = [str(lambdified.place_of(tree)), *(code[each.name] for each in ordered(tree.symbols))]
        return f"{printer._module_format(f'{lambdified.__name__}.{function}')}({', '.join(arguments)})"


class _LikeSympys(EvaluatedBySymeht):
    """Equal to SymPy's function of the same name, and different only in its code."""

    def __eq__(self: SympyExpr, other: object) -> bool:
        return isinstance(other, self._sympys()) and bool(self.args == other.args)

    def __hash__(self) -> int:
        return int(sympy.Basic.__hash__(self))

    @classmethod
    def _sympys(cls) -> SympyExpr:
        return getattr(sympy, cls.__name__)

    def _plain_code(self: SympyExpr, printer: Printer) -> str:
        return str(printer._print(self._sympys()(*self.args)))


class binomial(_LikeSympys, sympy.binomial):  # type: ignore[misc]
    pass


class harmonic(_LikeSympys, sympy.harmonic):  # type: ignore[misc]
    pass


FUNCTIONS = {"binomial": binomial, "harmonic": harmonic}
