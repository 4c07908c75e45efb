"""What a command that is not followed may do, judged by its name. Each guess only makes something uncertain."""

import re
from collections.abc import Sequence
from pathlib import Path

from symeht.papers.tex_source.expansion.standard import TEXT_BOXES
from symeht.papers.tex_source.tokens import Token, commands

_MAY_DEFINE = re.compile(
    r"def|new|let|set(?!len)|macro|command|cmd|declare|(app|pre|pend|add)to(?!len)|read|eval|^\\FP", re.IGNORECASE
)
_SET_A_FONT = commands("DeclareMathAlphabet SetMathAlphabet DeclareSymbolFontAlphabet")
_MAY_HIDE = re.compile(r"\\@?(if(?!f$)|If|while|for(?!all)|repeat|only|alt$|[hv]?phantom)")
_MAY_INPUT = re.compile(r"input|include|import|ExecuteMetaData|CatchFile", re.IGNORECASE)
_INPUTS_NO_TEXT = re.compile(r"graph|listing|verbatim|minted|pdf|svg|inkscape|enc|line|only|important", re.IGNORECASE)
_BEFORE_A_GROUP = TEXT_BOXES | commands(
    "par noindent indent item centering maketitle newline small footnotesize large normalsize relax quad qquad "
    "chapter section subsection subsubsection paragraph footnote caption underline ref label cite , ; \\"
)
_SOURCE_ENDINGS = ("tex", "sty", "cls", "def", "cfg", "ltx", "inc", "txt", "tikz", "pgf", "aux")
CHANGES_SCOPES = commands("globaldefs aftergroup afterassignment")
_DRAWS = commands("setbox sbox savebox ooalign settowidth settoheight tikz rotatebox reflectbox")


def not_followed(token: Token) -> str:
    place = f"{Path(token.file).name}:{token.line}" if token.file else f"line {token.line}"
    return f"{token.text} ({place}), which is not followed"


def may_define(word: str) -> bool:
    """The command that comes next."""
    return bool(_MAY_DEFINE.search(word)) and word not in _SET_A_FONT


def may_hide(word: str) -> bool:
    """Its arguments."""
    return bool(_MAY_HIDE.match(word))


def may_input(word: str) -> bool:
    return bool(_MAY_INPUT.search(word)) and not _INPUTS_NO_TEXT.search(word)


def draws_a_sign(body: Sequence[Token]) -> bool:
    """Whether a macro builds an accent or a sign from boxes, so that its name says more than its expansion."""
    return any(token.text in _DRAWS for token in body)


def is_no_source_name(braced: str) -> bool:
    match = re.fullmatch(r"\{[\w/-]+\.([A-Za-z][^{}\\/]*)\}", braced)
    return match is not None and match[1].rpartition(".")[2] not in _SOURCE_ENDINGS


def may_take_code(word: str) -> bool:
    """Whether braces right after it may be an argument that runs later, or outside any group."""
    return word not in _BEFORE_A_GROUP
