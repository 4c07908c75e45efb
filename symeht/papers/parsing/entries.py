"""The entry that a subscript picks from a bracket, as in (x + 2 y)_i or f(z)_j."""

from symeht.expressions.arithmetic import ADD, MUL
from symeht.expressions.tree import CALL, Expr, call, node
from symeht.expressions.uninterpreted import APPLIED, FAMILY, LIST, UPPER_INDEX, UPPER_INDEX_IN_BRACKETS

_NAMES = (CALL, FAMILY, APPLIED, UPPER_INDEX, UPPER_INDEX_IN_BRACKETS)


def has_entries(vector: Expr) -> bool:
    """Whether it is a sum of multiples of names. The entries of a product such as A x take a sum over an index."""
    if vector.head is ADD:
        return all(map(has_entries, vector.args))
    if vector.head is MUL:
        return all(each.is_rational for each in vector.args[:-1]) and has_entries(vector.args[-1])
    return vector.is_symbol or vector.head in _NAMES


def entry_of(vector: Expr, index: Expr) -> Expr:
    if vector.head is ADD:
        return vector.with_args(entry_of(term, index) for term in vector.args)
    if vector.head is MUL:
        return vector.with_args([*vector.args[:-1], entry_of(vector.args[-1], index)])
    if vector.head is FAMILY:
        return vector.with_args([vector.args[0], node(LIST, vector.args[1], index)])
    return node(FAMILY, call(vector.name) if vector.is_symbol else vector, index)
