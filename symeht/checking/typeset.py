"""Typesetting a formula of the user's own."""

from collections.abc import Mapping

from symeht.checking.naming import with_part_named
from symeht.checking.tidying import tidied
from symeht.errors import InputError
from symeht.expressions.arranging import arranged
from symeht.expressions.tree import Expr, call, rewritten, subtrees
from symeht.expressions.uninterpreted import INDEFINITE_SOURCE, OF_RANDOM_VARIABLES, SOURCE, has_opaque
from symeht.papers.parsing.inputs import tree_of
from symeht.papers.parsing.text import read_chain
from symeht.typesetting.equations import TEXT_WIDTH, display, where_list
from symeht.typesetting.numerals import with_typed_decimals
from symeht.typesetting.own_names import Renaming

_USUAL_LETTERS = {"E": r"\mathbb{E}", "Pr": r"\Pr"}
_SIGNS = {"=": "=", "<": "<", ">": ">", "<=": r"\le", ">=": r"\ge"}


def latex(
    formula: object,
    width: float = TEXT_WIDTH,
    *,
    where: Mapping[str, object] | None = None,
    names: Mapping[str, str] | None = None,
) -> str:
    r"""An expression or one relation as a display `width` em wide.

    `where` gives names to parts of the formula; `names` renames symbols.

    >>> print(latex("(1 - 1/n)^(n-1) * (-k + n)/n", where={"s": "(1 - 1/n)^(n-1)"}))
    \[
    \frac{s (n - k)}{n}
    \]
    where $s = \left( 1 - \frac{1}{n} \right)^{n - 1}$.
    """
    left, sign, expr = _sides(formula)
    definitions, as_written = [], has_opaque(expr)
    for text, given in (where or {}).items():
        name, part = tree_of(text), _tree(given)
        if not name.is_symbol or name in subtrees(expr) or (left is not None and name in subtrees(left)):
            raise InputError(f"{str(text)[:40]!r} must be a symbol that the formula does not use")
        expr = with_part_named(expr, tree_of(given) if as_written else part, name, as_written)
        if name not in expr.symbols:
            raise InputError(f"what {name.name} stands for is not a part of the formula, or uses the index of a sum")
        definitions.append((name, part))

    rename = Renaming(names)

    def shown(tree: Expr, is_as_written: bool) -> Expr:
        typed = formula if isinstance(formula, str) else ""
        return rename(with_typed_decimals(tree, typed) if is_as_written else arranged(tree))

    main = display(None if left is None else shown(left, has_opaque(left)), shown(expr, as_written), width, sign)
    named = [(rename(name), shown(part, has_opaque(part))) for name, part in definitions]
    paragraphs, clauses = where_list(named, width)
    return "\n".join([main, *paragraphs, *(f"{clause}." for clause in clauses)])


def _sides(formula: object) -> tuple[Expr | None, str, Expr]:
    """The left side is None if there is no relation."""
    if isinstance(formula, str):
        sides, signs = read_chain(formula)
    elif getattr(formula, "is_Relational", False):
        from symeht.papers.parsing.sympy_input import links_of

        (link,) = links_of(formula)
        sides, signs = [link.lhs, link.rhs], [link.sign]
    else:
        sides, signs = [tree_of(formula)], []
    if len(signs) > 1 or not _SIGNS.keys() >= set(signs):
        raise InputError("give an expression, or two with one of =, <, <=, > and >= between them")
    if not signs:
        return None, "=", _tree(sides[0])
    return _tree(sides[0]), _SIGNS[signs[0]], _tree(sides[1])


def _tree(given: object) -> Expr:
    """What has no formula stays as written: O(n) - O(n) is not 0, and the factors in a norm may not commute."""
    expr = tree_of(given)
    if expr.has(SOURCE, INDEFINITE_SOURCE):
        raise InputError(r"a part of it cannot be read: write indices in LaTeX, as in \mathbb{E}[X_{t+1} \mid X_t = s]")
    return rewritten(expr, _with_usual_letter) if has_opaque(expr) else tidied(expr)


def _with_usual_letter(part: Expr) -> Expr:
    if part.head not in OF_RANDOM_VARIABLES or part.args[0].name not in _USUAL_LETTERS:
        return part
    letter, inside = part.args
    return part.with_args([call(letter.name, tex=_USUAL_LETTERS[letter.name]), inside]) if not letter.args else part
