"""Notation that has a structure but no value: E[X], O(n), limits, integrals, families and the like.

Such a node is *opaque*. The checker treats it as an unknown real number, which is the same wherever the same node
stands. An *indefinite* one, such as O(n), need not be.
"""

from collections.abc import Iterator, Sequence

from symeht.expressions.arithmetic import LN, E, quotient
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import CALL, Expr, Head, node, number, rewritten, subtrees

_OPAQUE = {CALL}
_INDEFINITE: set[Head] = set()


def _opaque(name: str, arity: int, text: str, latex: str, binds: bool = False) -> Head:
    head = Head(name, arity, text, latex, binds=binds)
    _OPAQUE.add(head)
    return head


def _indefinite(name: str, arity: int, text: str, latex: str) -> Head:
    head = _opaque(name, arity, text, latex)
    _INDEFINITE.add(head)
    return head


# What only stands inside an opaque node.
LIST = Head("a list", 2, "#1, #2", "#1, #2")  # its first item, and the rest
SIDE_BY_SIDE = Head("indices side by side", 2, "#1 #2", "#1 #2")  # p_{ij} may have two indices or their product
ROWS = Head("rows", 2, "#1; #2", r"#1 \\ #2")  # the first, and the rest
CELLS = Head("cells", 2, "#1, #2", "#1 & #2")  # of one row
GIVEN = Head("given", 2, "#1 | #2", r"#1 \mid #2")
ELEMENT = Head("an element", 2, "#1 in #2", r"#1 \in #2")
DRAWN = Head("drawn from", 2, "#1 ~ #2", r"#1 \sim #2")  # under an E
SUCH_THAT = Head("such that", 2, "{#2 : #1}", r"\{#2 : #1\}", binds=True)
# Between or before indices, as in p_{i \to j}, x_{1:t} and p_{\ge i}. Each makes another family of the letter.
INDEX_MARKS = {
    latex: node(Head(f"the mark {text}", 0, text, latex))
    for latex, text in ((r"\to", "->"), (":", ":"), (r"\ge", ">="), (r"\le", "<="), ("<", "<"), (">", ">"))
}
UNSTATED = node(Head("unstated", 0, "...", r"\ldots"))

# The first argument is a letter: a `call` with no arguments, which no substitution for a symbol touches.
FAMILY = _opaque("a family", 2, "#1_(#2)", "#1_{#2}")
UPPER_INDEX = _opaque("an upper index", 2, "#1^[#2]", "{#1}^{#2}")
UPPER_INDEX_IN_BRACKETS = _opaque("an upper index in brackets", 2, "#1^[(#2)]", "{#1}^{(#2)}")
APPLIED = _opaque("an application", 2, "#1(#2)", "#1(#2)")  # of a member of a family; f(x) itself is a `call`

# The first argument is the operator's letter, since one paper may have E, 𝔼 and E_t for three different laws.
EXPECTATION = _opaque("expectation", 2, "#1[#2]", "#1[#2]")
PROBABILITY = _opaque("probability", 2, "#1[#2]", "#1[#2]")
VARIANCE = _opaque("variance", 2, "#1[#2]", "#1[#2]")
COVARIANCE = _opaque("covariance", 2, "#1[#2]", "#1[#2]")
INDICATOR = _opaque("indicator", 2, "#1[#2]", "#1[#2]")
OF_RANDOM_VARIABLES = (EXPECTATION, PROBABILITY, VARIANCE, COVARIANCE)

NORM = _opaque("norm", 1, "norm(#1)", r"\lVert #1 \rVert")
NAMED_NORM = _opaque("a named norm", 2, "norm(#1, #2)", r"\lVert #1 \rVert_{#2}")
SIZE = _opaque("size", 1, "size(#1)", r"\lvert #1 \rvert")  # of a set, or else an absolute value
NAMED_SIZE = _opaque("a named size", 2, "size(#1, #2)", r"\lvert #1 \rvert_{#2}")

# Testing can compute these, but proofs know nothing of them.
TRIGONOMETRIC = {
    name: _opaque(name, 1, f"{name}(#1)", rf"\{name}(#1)")
    for name in ("sin", "cos", "tan", "cot", "arcsin", "arccos", "arctan")
}

# Vectors and matrices. A product with these in it is an ordinary product, with its factors in the order written.
INNER_PRODUCT = _opaque("inner product", 2, "inner(#1, #2)", r"\langle #1, #2 \rangle")
TRANSPOSE = _opaque("transpose", 1, "transpose(#1)", r"(#1)^{\top}")
TRACE = _opaque("trace", 1, "trace(#1)", r"\operatorname{tr}(#1)")
DETERMINANT = _opaque("determinant", 1, "det(#1)", r"\det(#1)")
MATRIX = _opaque("a matrix", 1, "matrix(#1)", r"\begin{pmatrix} #1 \end{pmatrix}")  # of its rows
GRADIENT = _opaque("gradient", 2, "gradient(#1, #2)", r"\nabla_{#2} (#1)")  # by a variable, which may be UNSTATED

# Sets and events.
UNION = _opaque("union", 2, "union(#1, #2)", r"(#1 \cup #2)")
INTERSECTION = _opaque("intersection", 2, "intersection(#1, #2)", r"(#1 \cap #2)")
COMPLEMENT = _opaque("complement", 1, "complement(#1)", r"\overline{#1}")
SET_DIFFERENCE = _opaque("set difference", 2, "without(#1, #2)", r"(#1 \setminus #2)")
LISTED_SET = _opaque("a listed set", 1, "{#1}", r"\{#1\}")  # of a LIST
INTEGER_RANGE = _opaque("a range of integers", 2, "[#1..#2]", r"\{#1, \dots, #2\}")
INTERVAL = _opaque("an interval", 2, "interval(#1, #2)", "[#1, #2]")

# A term, its variable, and the set that this runs over.
SUM_OVER = _opaque("sum over", 3, "sum(#1, #2 in #3)", r"\sum_{#2 \in #3} #1", binds=True)
SUMS = (SUM, SUM_OVER)
PRODUCT_OVER = _opaque("prod over", 3, "prod(#1, #2 in #3)", r"\prod_{#2 \in #3} #1", binds=True)
MAXIMUM_OVER = _opaque("maximum over", 3, "maximum(#1, #2 in #3)", r"\max_{#2 \in #3} #1", binds=True)
MINIMUM_OVER = _opaque("minimum over", 3, "minimum(#1, #2 in #3)", r"\min_{#2 \in #3} #1", binds=True)
SUPREMUM = _opaque("sup", 3, "sup(#1, #2 in #3)", r"\sup_{#2 \in #3} #1", binds=True)
INFIMUM = _opaque("inf", 3, "inf(#1, #2 in #3)", r"\inf_{#2 \in #3} #1", binds=True)
MAXIMISER = _opaque("argmax", 3, "argmax(#1, #2 in #3)", r"\arg\max_{#2 \in #3} #1", binds=True)
MINIMISER = _opaque("argmin", 3, "argmin(#1, #2 in #3)", r"\arg\min_{#2 \in #3} #1", binds=True)
UNION_OVER = _opaque("union over", 3, "union(#1, #2 in #3)", r"\bigcup_{#2 \in #3} #1", binds=True)
INTERSECTION_OVER = _opaque("meet over", 3, "intersection(#1, #2 in #3)", r"\bigcap_{#2 \in #3} #1", binds=True)
INTEGRAL_OVER = _opaque("integral over", 3, "integral(#1, #2 in #3)", r"\int_{#3} #1 \, d #2", binds=True)
INTEGRAL = _opaque("integral", 4, "integral(#1, #2, #3, #4)", r"\int_{#3}^{#4} #1 \, d #2", binds=True)

# A term, its variable, and a point. d/dx f is a function of x again, so its point is the free symbol x.
LIMIT = _opaque("limit", 3, "limit(#1, #2, #3)", r"\lim_{#2 \to #3} #1", binds=True)
UPPER_LIMIT = _opaque("limsup", 3, "limsup(#1, #2, #3)", r"\limsup_{#2 \to #3} #1", binds=True)
LOWER_LIMIT = _opaque("liminf", 3, "liminf(#1, #2, #3)", r"\liminf_{#2 \to #3} #1", binds=True)
LIMITS = (LIMIT, UPPER_LIMIT, LOWER_LIMIT)
PRIMITIVE = _opaque("primitive", 3, "primitive(#1, #2, #3)", r"\int^{#3} #1 \, d #2", binds=True)
DERIVATIVE = _opaque("derivative", 3, "derivative(#1, #2, #3)", r"\frac{d}{d #2} #1 \big|_{#2 = #3}", binds=True)
PARTIAL_DERIVATIVE = _opaque(
    "partial", 3, "partial(#1, #2, #3)", r"\frac{\partial}{\partial #2} #1 \big|_{#2 = #3}", binds=True
)
COEFFICIENT = _opaque("coefficient", 3, "coefficient(#1, #2, #3)", "[#2^{#3}] #1", binds=True)  # of this power

ORDERS = {
    "O": _indefinite("O", 1, "O(#1)", "O(#1)"),
    "o": _indefinite("o", 1, "o(#1)", "o(#1)"),
    "Omega": _indefinite("Omega", 1, "Omega(#1)", r"\Omega(#1)"),
    "omega": _indefinite("omega", 1, "omega(#1)", r"\omega(#1)"),
    "Theta": _indefinite("Theta", 1, "Theta(#1)", r"\Theta(#1)"),
}
PLUS_OR_MINUS = _indefinite("plus or minus", 1, "pm(#1)", r"(\pm 1) #1")
MINUS_OR_PLUS = _indefinite("minus or plus", 1, "mp(#1)", r"(\mp 1) #1")

# These stand for a number that follows from their arguments. Of the others, a paper may know more than it writes.
DETERMINED = (MATRIX, INTEGRAL, DERIVATIVE, PARTIAL_DERIVATIVE, LIMIT, *TRIGONOMETRIC.values(), *ORDERS.values())

# What could not be parsed: a `call` that is named by the text, and the indices on which that may depend.
SOURCE = _opaque("source text", 2, "#1", "#1")
INDEFINITE_SOURCE = _indefinite("indefinite source text", 2, "#1", "#1")

# Not opaque: the checker tries each base that may be meant.
UNBASED_LOG = Head("log", latex=r"\log(#1)")  # ln to some authors, and log₂ to others
UNBASED_LG = Head("lg", latex=r"\lg(#1)")  # log₁₀ to some, and log₂ to others
LOGARITHMS = (LN, UNBASED_LOG, UNBASED_LG)


def as_list(items: Sequence[Expr], joint: Head = LIST) -> Expr:
    """One item is itself."""
    if not items:
        return UNSTATED
    listed = items[-1]
    for item in reversed(items[:-1]):
        listed = node(joint, item, listed)
    return listed


def joined_by(joint: Head, listed: Expr) -> list[Expr]:
    """The items of which `as_list` made it."""
    return [listed.args[0], *joined_by(joint, listed.args[1])] if listed.head is joint else [listed]


def arguments_of(use: Expr) -> tuple[list[Expr], list[Expr]]:
    """The x, y and the z of p(x, y | z). Both are empty if it is no value of a function."""
    if use.head is not CALL and use.head is not APPLIED:
        return [], []
    listed = use.args if use.head is CALL else joined_by(LIST, use.args[1])
    if listed and listed[0].head is GIVEN:
        return joined_by(LIST, listed[0].args[0]), joined_by(LIST, listed[0].args[1])
    return list(listed), []


def sets_arguments_apart(head: Head) -> bool:
    """Whether its own commas, bars and scripts make brackets around an argument needless."""
    if head in (LIST, SIDE_BY_SIDE, ROWS, CELLS, GIVEN, ELEMENT, DRAWN, SUCH_THAT):
        return True
    return head in _OPAQUE and not head.binds and head not in (CALL, PLUS_OR_MINUS, MINUS_OR_PLUS)


def is_opaque(expr: Expr) -> bool:
    return expr.head in _OPAQUE


def has_opaque(expr: Expr) -> bool:
    return expr.has(*_OPAQUE)


def has_indefinite(expr: Expr) -> bool:
    return expr.has(*_INDEFINITE)


def outer_subtrees(expr: Expr) -> Iterator[Expr]:
    """Like `subtrees`, but it does not look into an opaque node."""
    return subtrees(expr, is_leaf=is_opaque)


def opaque_in(expr: Expr) -> set[Expr]:
    """The outermost ones."""
    return set(filter(is_opaque, outer_subtrees(expr)))


def outer_symbols(expr: Expr) -> frozenset[Expr]:
    """The free symbols that stand somewhere outside all opaque nodes."""
    if not has_opaque(expr):
        return expr.symbols
    if is_opaque(expr):
        return frozenset()
    inside = [outer_symbols(arg) for arg in expr.args]
    if expr.head.binds:
        inside[:2] = [inside[0] - inside[1]]
    return frozenset().union(*inside)


def functions_in(expr: Expr) -> set[str]:
    """The names of the unknown functions that it applies, at any depth."""
    return {part.name for part in subtrees(expr) if part.head is CALL and part.args}


def has_unbased_log(expr: Expr) -> bool:
    """Outside all opaque nodes."""
    return any(part.head in (UNBASED_LOG, UNBASED_LG) for part in outer_subtrees(expr))


def with_log_base(expr: Expr, base: Expr) -> Expr:
    r"""Where \log has base e, \lg has base 10."""

    def change(part: Expr) -> Expr:
        if part.head not in (UNBASED_LOG, UNBASED_LG):
            return part
        natural = node(LN, *part.args)
        own = number(10) if base is E and part.head is UNBASED_LG else base
        return natural if own is E else quotient(natural, node(LN, own))

    return rewritten(expr, change)
