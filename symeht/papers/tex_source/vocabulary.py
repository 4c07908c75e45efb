"""The tokens of a cleaned formula: those that cleaning makes, and the one spelling that it keeps of each sign."""

import re

from symeht.papers.tex_source.tokens import commands

TEXT = "%text:"  # a token that holds the words of a \text{…}
PROSE = "%prose:"  # the words of an \intertext{…}
NOTE = "%note:"  # what is written above a sign, under a brace or in a tag; it is no part of the formula
QUALIFIER = NOTE + "perhaps a qualifier:"  # above a sign, and it may change the meaning of that
GUESS = "%guess:"  # why the formula around it may be laid out otherwise than it is read
TENDS = "%tends"  # an arrow that is the relation of its formula
EXPONENT = "%e"  # the end of 1e-3
IMPLIES, IMPLIED, IFF = r"\Rightarrow", r"\Leftarrow", r"\iff"
CONNECTIVES = ("and", "or", "unless", IMPLIES, IMPLIED, IFF)
GAP = r"\quad"
ROW = "\\\\"
RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx", r"\sim", r"\coloneqq", *CONNECTIVES)
ARROWS = commands("to rightarrow longrightarrow")
USUAL_LIMIT = re.compile(r"(\w|\\[a-z]+)\\(to|rightarrow) ?(\+?\\infty|0)")  # n → ∞, or x → 0
FONTS = commands("mathrm mathit mathsf mathbf mathcal mathbb operatorname mathtt mathds boldsymbol mathscr mathfrak")
OLD_FONTS = {f"\\{font}": f"\\math{font}" for font in ("rm", "it", "bf", "sf", "tt", "cal")} | {r"\sc": r"\mathrm"}
PHANTOMS = commands("phantom hphantom vphantom")
STATING = {*RELATIONS, *commands("in notin subset subseteq mid neg equiv to lesssim gtrsim asymp")}

SYNONYMS = {
    **dict.fromkeys(commands("leq leqslant leqq"), r"\le"),
    **dict.fromkeys(commands("geq geqslant geqq"), r"\ge"),
    **dict.fromkeys(commands("dfrac tfrac mfrac cfrac nicefrac sfrac"), r"\frac"),
    **dict.fromkeys(commands("dbinom tbinom"), r"\binom"),
    **dict.fromkeys(commands("times ast"), r"\cdot"),
    **dict.fromkeys(commands("ldots cdots dotsc dotsb dotsm"), r"\dots"),
    **dict.fromkeys(commands("coloneq colonequals triangleq defeq eqdef"), r"\coloneqq"),
    **dict.fromkeys(commands("symbf symbfup mathbfup"), r"\mathbf"),
    **dict.fromkeys(commands("symbfit mathbfit"), r"\boldsymbol"),
    **dict.fromkeys(commands("symup mathup"), r"\mathrm"),
    **{f"\\sym{font}": f"\\math{font}" for font in ("rm", "it", "sf", "tt", "bb", "cal", "scr", "frak")},
    r"\land": "and",
    r"\lor": "or",
    **dict.fromkeys(commands("vcentcolon ordinarycolon"), ":"),
    **dict.fromkeys(commands("implies Longrightarrow therefore"), IMPLIES),
    **dict.fromkeys(commands("impliedby Longleftarrow"), IMPLIED),
    **dict.fromkeys(commands("Leftrightarrow Longleftrightarrow"), IFF),
    **{f"\\{accent.title()}": f"\\{accent}" for accent in ("tilde", "hat", "bar", "check")},
    r"\underbar": r"\underline",
    r"\widebar": r"\overline",
    r"\intop": r"\int",
    r"\lessapprox": r"\lesssim",
    r"\gtrapprox": r"\gtrsim",
    r"\bm": r"\boldsymbol",
    r"\neq": r"\ne",
    r"\dag": r"\dagger",
    **dict.fromkeys(commands("lt ngeq"), "<"),
    **dict.fromkeys(commands("gt nleq"), ">"),
    **dict.fromkeys(commands("div slash"), "/"),
    r"\vert": "|",
    r"\Vert": r"\|",
    r"\mathbbm": r"\mathbb",
    r"\lnot": r"\neg",
    r"\backslash": r"\setminus",
    **dict.fromkeys(commands("dotso dotsi hdots"), r"\dots"),
    r"\qquad": GAP,
    r"\cr": ROW,
    "*": r"\cdot",
    r"\lparen": "(",
    r"\rparen": ")",
    r"\operatornamewithlimits": r"\operatorname",
    r"\lbrace": r"\{",
    r"\rbrace": r"\}",
    r"\lbrack": "[",
    **dict.fromkeys(commands("rbrack rrbracket"), "]"),
    r"\begin{dcases}": r"\begin{cases}",
    r"\end{dcases}": r"\end{cases}",
}
# Two tokens that are one sign.
JOINED = {(":", "="): r"\coloneqq", ("=", ":"): r"\eqqcolon", ("<", "="): r"\le", (">", "="): r"\ge", (".", "."): ".."}
JOINED |= {(r"\not", "="): r"\ne", ("..", "."): r"\dots", (r"\not", r"\le"): ">", (r"\not", r"\ge"): "<"}
JOINED |= {(r"\not", r"\in"): r"\notin", (r"\arg", r"\min"): r"\argmin", (r"\arg", r"\max"): r"\argmax"}
JOINED |= {(r"\mid", r"\mid"): r"\|"}
