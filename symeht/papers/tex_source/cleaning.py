"""Removing from LaTeX what only affects how it looks, and spelling each thing one way."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from symeht.papers.tex_source.double_duty import with_signs_told_apart
from symeht.papers.tex_source.lexer import GREEK, latex_tokens
from symeht.papers.tex_source.tokens import (
    DEPTH_CHANGE,
    MAX_NESTING,
    PROBLEM,
    Cursor,
    ReadError,
    ReadLimitError,
    Token,
    commands,
    spelled,
    with_spaces,
)
from symeht.papers.tex_source.vocabulary import (
    ARROWS,
    EXPONENT,
    FONTS,
    GAP,
    GUESS,
    IFF,
    IMPLIES,
    JOINED,
    NOTE,
    OLD_FONTS,
    PHANTOMS,
    PROSE,
    QUALIFIER,
    RELATIONS,
    ROW,
    SYNONYMS,
    TEXT,
    USUAL_LIMIT,
)

_SIZES = commands("left right middle mleft mright") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
_SPACES = commands(", ; : ! > thinspace enspace medspace thickspace negthinspace enskip") | {"\\ ", "~"}
_IGNORED = commands(
    "nonumber notag displaystyle textstyle scriptstyle limits nolimits displaylimits allowbreak qedhere qed "
    "xspace hfill nobreak protect relax mathstrut strut par nopagebreak allowdisplaybreaks noindent centering "
    "footnotemark scriptscriptstyle small footnotesize scriptsize normalsize tiny large Large LARGE huge Huge "
    "blacksquare IEEEnonumber IEEEyesnumber IEEEyessubnumber IEEEnosubnumber"
)
_IGNORED_WITH_ARGUMENT = PHANTOMS | commands(
    "label index mspace hspace vspace color noalign stepcounter refstepcounter"
)
_IGNORED_WITH_TWO_ARGUMENTS = commands("addtocounter setcounter setlength")
_SWITCHES = commands("bf bfseries it itshape")  # inside words
_SKIPS = commands("mkern mskip kern hskip")
_AFTER_A_DIFFERENTIAL = re.compile("|".join(["[a-zA-Z}]", *(rf"\\{name}" for name in GREEK.values())]))
_LENGTH = re.compile(r"-?[\d.]+(mu|pt|em|ex|mm|cm)")
_ABBREVIATION = re.compile(r"a\.[se]\.|w\.(h\.)?p\.")  # almost surely, with probability
_WRAPPERS = commands(
    "mathrel mathbin mathopen mathclose mathinner mathop mathord "
    "smash lefteqn mathclap mathllap mathrlap Aboxed shoveleft shoveright mathlarger mathsmaller medmath hiderel"
)
_NAMED = ("exp", "log", "ln", "min", "max", "Pr")  # also typed without their backslash
_FUNCTIONS_IN_WORDS = ("Var", "Cov", "sgn", "sign", "diag", "rank")  # no remarks, even without a bracket
_UPRIGHT = commands("mathrm operatorname mathit")
_MAY_START_A_NAME = {*_UPRIGHT, *(name[0] for name in _NAMED)}
_STRUCK_OUT = commands("cancel bcancel xcancel")
_LIKELY_SIGNS = {
    **dict.fromkeys(commands("preceq preccurlyeq"), r"\le"),
    **dict.fromkeys(commands("succeq succcurlyeq"), r"\ge"),
    r"\doteq": "=",
}
_BRACED_ROWS = (r"\begin{array}", r"\begin{aligned}", r"\begin{alignedat}")  # after a brace they are cases
_BOXES = {r"\fbox": 0, r"\raisebox": 1, r"\scalebox": 1, r"\colorbox": 1, r"\resizebox": 2}  # arguments before the text
_PRIMES = (r"\prime", "'")
_SIGNS_WITH_SUBSCRIPTS = ("=", "<", ">", r"\le", r"\ge", r"\approx", r"\sim", r"\lesssim", r"\gtrsim")
_TAKE_ARGUMENTS = commands("frac binom sqrt")
_TEXTS = commands(
    "text textrm textnormal textup textit textsc textsf textbf texttt textsl mbox hbox intertext shortintertext emph"
)
_BLOCKS = ("aligned", "split", "gathered", "alignedat", "multlined", "array", "IEEEeqnarraybox")
_CLOSERS = commands("rvert rVert rangle rfloor rceil")
_SPACED_BY_BRACES = ("=", "<", ">", "+", "-", ",", *_CLOSERS, *commands("sum prod int"))
_BRACKETS = {"(": ")", "[": "]", r"\{": r"\}", r"\lvert": "|", r"\lVert": r"\|"}
_INFIXES = commands("over choose atop brace brack")  # they reach as far as the braces around them
_SIDED = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}
_IN_WORDS = {"implies": IMPLIES, "which implies": IMPLIES, "iff": IFF, "if and only if": IFF}
_IN_WORDS |= {"is equivalent to": IFF, "except if": "unless", "except when": "unless", "only if": IMPLIES}
_IN_WORDS |= {word: word for word in ("and", "or", "unless")}
_IN_WORDS |= dict.fromkeys(("und", "et", "и"), "and")
_CONNECTIVE = re.compile(rf"[,;]? *({'|'.join(_IN_WORDS)})(?: that)?,?(?: *\$([^$]*)\$ *[.,]?)?")
_FORGOTTEN_BACKSLASH = re.compile(
    "sqrt|binom|factorial|floor|ceil|frac|abs|sum|prod|sin|cos|tan|mod|poly|inf|for|and|not|unless|implies|iff|"
    + "|".join(name for name in GREEK.values() if len(name) > 3)
)
_OPERATOR_LETTER = re.compile(r"\\math(bb|bf|ds|rm) ?([EP]|\{([EP]|Pr|Var|Cov)\})")
_WORD_IN_FONT = re.compile(r"\{?\\(?:text(?:sc|rm|up|normal)?\b|sc\b|rm\b|scshape|normalfont) ?\{?([A-Za-z]+)\}?")
_BOLD_IN_A_BOX = re.compile(r"\{?\\boldmath ?\{?\$ ?([^$]+)\$\}*")
_SPACE_IN_TEXT = re.compile(r"(?<!\\)(\\[,;: ]|~)+")
_BLANK = re.compile(r"\\hspace\*? ?\{[^{}]*\}|(\\q?quad ?)+")
_LABEL = re.compile(r"\\(?:e|eq|eqn|z)label")  # defined in a file that is not at hand
_DEFINING = re.compile(r"\\Delta|\\triangle|(\\[a-z]+ ?|\{|\[0pt\])*(def|df)n?\.?\}*", re.IGNORECASE)
_OPTIMISER = re.compile(rf"(?:{TEXT}|\\(?:mathrm|operatorname)(?:\\cdot)?\{{)\\?arg ?\\?(min|max)\}}?")
_QUALIFYING = re.compile(
    r"[!.d-hj-zA-Z]|\\(cdot|sim|wedge|circ|mathcal|mathscr)\b.*|.*(\\to|\\rightarrow|\bdistr?|\blaw)\b.*"
    r"|.*(\\[pb]|\b)mod(ulo|(?![a-z]{2})).*"
)
_NAMES_A_REASON = re.compile(  # by a label, a reference, or a name such as Jensen
    r"(\\(text|math)[a-z]*|[{ ])*"
    r"(\(?([\d.]+|[ivx]+|[a-z?*]|\\(cdot|star|dagger)|)\)?\}*|.*\\(eq|c|C|auto)?ref\b.*|(by |\(?[A-Z][a-z]{2}).*)"
)


def argument(cursor: Cursor) -> list[Token]:
    """The tokens of the next braced group, or the next token."""
    opener = cursor.token()
    if not opener.text or opener.text == "}":
        raise cursor.unexpected("an argument")
    if cursor.take().text != "{":
        return [opener]
    inside: list[Token] = []
    depth = 1
    while cursor.peek():
        token = cursor.take()
        depth += DEPTH_CHANGE.get(token.text, 0)
        if not depth:
            return inside
        if depth > 3 * MAX_NESTING:
            raise ReadLimitError(f"the formula is past the limit of {MAX_NESTING} levels of nesting", token)
        inside.append(token)
    raise ReadError("this { is never closed", opener)


def cleaned(tokens: Sequence[Token]) -> list[Token]:
    """In the result, `spaced` means a space that shows in print."""
    return list(_cleaned(tuple(tokens)))


@lru_cache(maxsize=16_384)  # each formula of a paper is cleaned for its notation, its sentence and its steps
def _cleaned(tokens: tuple[Token, ...]) -> list[Token]:
    cursor, spaced = Cursor(tokens), False
    out: list[Token] = []
    while cursor.peek():
        token = cursor.take()
        if token.text in SYNONYMS:
            token = token._replace(text=SYNONYMS[token.text])
        word = token.text
        before = out[-1].text if out else ""
        if word.startswith(PROBLEM):
            raise ReadError(word.removeprefix(PROBLEM), token)
        if word in _SPACES:
            spaced = True
        elif word in ("e", "E") and (exponent := _exponent(cursor, token, out)):
            out.append(exponent)
        elif word == "!" and token.spaced and cursor.peek() == "=" and not cursor.token().spaced:
            raise ReadError(r"!= is a factorial in LaTeX: write \ne, or put a space after the !", token)
        elif word == r"\begin{array}" and before not in ("", ROW):
            cursor.tokens[cursor.place : cursor.place] = _array_as("matrix", token, cursor)
        elif (plainer := _plainer(cursor, token, before)) is not None:
            cursor.tokens[cursor.place : cursor.place] = plainer
        elif word == "{" and cursor.peek() == "}" and not _may_be_an_argument(cursor, before):
            cursor.take()
            if before in ("^", "_"):  # an empty script
                out.pop()
        elif (word, cursor.peek(), cursor.peek(1)) == (":", "&", "="):
            out += [cursor.take(), cursor.take()._replace(text=r"\coloneqq")]
        elif (before, word) in JOINED:
            out[-1] = out[-1]._replace(text=JOINED[before, word])
        elif word not in _IGNORED:
            is_label = before in ("^", "_") or (
                before == "{" and len(out) > 1 and out[-2].text not in ("^", *_TAKE_ARGUMENTS)
            )
            if len(word) == 1 and word.isalpha() and not is_label and (token.spaced or not before.isalpha()):
                _require_no_word(cursor, token)
            if word == ROW:
                _skip_option(cursor)
            out.append(Token(word, token.line, token.column, token.file, spaced))
            spaced = False
    return with_signs_told_apart(_without_doubled_braces(out))


def _without_doubled_braces(tokens: list[Token]) -> list[Token]:
    """Macros inside macros leave {{x}} for {x}."""
    openers, idle, latest_pair = list[int](), set[int](), (0, 0)
    for place, token in enumerate(tokens):
        if token.text == "{":
            openers.append(place)
        elif token.text == "}" and openers:
            start = openers.pop()
            if latest_pair == (start + 1, place - 1):
                idle.update(latest_pair)
            latest_pair = start, place
    return [token for place, token in enumerate(tokens) if place not in idle]


def _may_be_an_argument(cursor: Cursor, before: str) -> bool:
    r"""Of the empty braces that were just opened. Those of {}\mathop{…} and of {}^t only change the spacing."""
    return before in _TAKE_ARGUMENTS or (before == "}" and cursor.peek(1) not in (r"\mathop", "^", "_"))


def _exponent(cursor: Cursor, letter: Token, before: list[Token]) -> Token | None:
    """In 1e-3 and 2.5e-3 the e starts an exponent, and in 2e - 3 it is a factor. 2e-3 may be either."""
    mantissa = "".join(takewhile(lambda word: word.isdigit() or word == ".", (it.text for it in reversed(before))))
    is_script = len(before) > len(mantissa) and before[-len(mantissa) - 1].text in ("^", "_", *_TAKE_ARGUMENTS)
    if not mantissa.strip(".") or letter.spaced or is_script:
        return None
    exponent = ""
    while not cursor.token(len(exponent)).spaced and re.fullmatch(
        r"[+-]?\d*", exponent + (cursor.peek(len(exponent)) or " ")
    ):
        exponent += cursor.peek(len(exponent))
    if not exponent.strip("+-"):
        return None
    if mantissa != "1" and "." not in mantissa:
        typed = f"{mantissa[::-1]}{letter.text}{exponent}"
        raise ReadError(rf"{typed} can be read in two ways: use \cdot 10^{{…}}, or put spaces around the sign", letter)
    cursor.place += len(exponent)
    return letter._replace(text=EXPONENT + exponent)


def _plainer(cursor: Cursor, token: Token, before: str) -> list[Token] | None:
    """What replaces this token and those that it takes from the cursor; None if it stays."""
    word, in_script = token.text, before in ("^", "_")

    def typed(*words: str) -> list[Token]:
        return [token._replace(text=text) for text in words]

    def braced(inside: list[Token]) -> list[Token]:
        return [*typed("{"), *inside, *typed("}")]

    if word in _SIZES:
        cursor.accept(".")
        return _sized(cursor, word)
    if word == "^" and (primes := _primes(cursor, token)):
        return primes
    if word == r"\frac" and in_script:  # its expansion brings braces of its own
        return braced([token, *braced(argument(cursor)), *braced(argument(cursor))])
    if word in FONTS and in_script:
        return braced([token, *braced(argument(cursor))])
    if word == r"\operatorname" and (letter := _operator_letter(cursor)):
        return letter
    if word in _IGNORED_WITH_ARGUMENT or (_LABEL.fullmatch(word) and cursor.peek() == "{"):
        cursor.accept("*")
        argument(cursor)
        return []
    if word in _SKIPS and (length := _LENGTH.match("".join(map(cursor.peek, range(10))))):
        cursor.place += len(length[0])
        return []
    if word in _IGNORED_WITH_TWO_ARGUMENTS:
        argument(cursor)
        argument(cursor)
        return []
    if word == r"\buildrel":
        above = list(takewhile(lambda each: each.text != r"\over", cursor.tokens[cursor.place :]))
        cursor.place += len(above) + 1
        return _marked(token, above, cleaned(argument(cursor)))
    if word in (r"\displaybreak", r"\MoveEqLeft"):
        _skip_option(cursor)
        return []
    if word in (r"\eqno", r"\leqno"):
        tag, cursor.place = cursor.tokens[cursor.place :], len(cursor.tokens)
        return typed(f"{NOTE}${spelled(tag)}$")
    if word in (r"\tag", r"\footnote", r"\marginpar", r"\marginnote"):
        cursor.accept("*")
        return typed(NOTE + with_spaces(argument(cursor)))
    if word == r"\parbox":
        _skip_option(cursor)
        argument(cursor)
        return typed(r"\text")
    if before == GAP and (short := _ABBREVIATION.match(word + "".join(map(cursor.peek, range(5))))):
        cursor.place += len(short[0]) - 1
        return typed(TEXT + short[0])
    if word in _BOXES:
        for _ in range(_BOXES[word]):
            argument(cursor)
        _skip_option(cursor)
        inside = argument(cursor)
        is_formula = spelled([*inside[:1], *inside[1:][-1:]]) in ("$$", r"\(\)")
        return inside[1:-1] if is_formula else [*typed(r"\text"), *braced(inside)]
    if word in _SIGNS_WITH_SUBSCRIPTS and not in_script and cursor.accept("_"):
        mark = spelled(argument(cursor))
        if word == "=" and _DEFINING.fullmatch(mark):
            return typed(r"\coloneqq")
        return typed(word, f"{GUESS}the subscript {mark[:30]} of {word} is not read")
    if word == r"\llbracket":
        return typed(rf"{GUESS}\llbracket is taken for [", "[")
    if word in _STRUCK_OUT:
        return [*braced(argument(cursor)), *typed(f"{GUESS}what {word} strikes out is taken to count")]
    if word in (r"\square", r"\Box") and not cursor.peek().strip("."):  # the end of a proof
        return []
    if word in _LIKELY_SIGNS:
        return typed(_LIKELY_SIGNS[word], f"{GUESS}{word} is taken for {_LIKELY_SIGNS[word]}")
    if word == r"\textcolor":
        argument(cursor)
        return argument(cursor)
    if word in (r"\stackrel", r"\overset", r"\underset"):
        label, base = argument(cursor), argument(cursor)
        if spelled(base[:1]) in (r"\underbrace", r"\overbrace"):
            return [*base, *typed("_"), *braced(label)]
        return _marked(token, label, cleaned(base))
    if word == r"\xlongequal" and cursor.peek() != "[":
        return _marked(token, argument(cursor), typed("="))
    if word in (r"\underbrace", r"\overbrace"):
        inside = argument(cursor)
        if not cursor.accept("_", "^"):
            return braced(inside)
        note = argument(cursor)
        if len(note) == 1 and note[0].text in _TEXTS | _UPRIGHT:
            note += braced(argument(cursor))
        # The grammar refuses braces where it matters whether they group.
        return braced(inside) + typed(f"{NOTE}${spelled(note)}$")
    if word == r"\substack":
        inside = _rows_as_a_list(argument(cursor))
        return braced(inside) if in_script else inside
    if word == r"\boxed":
        inside = argument(cursor)
        return inside if before in ("", ROW, "&") and not cursor.peek().isalnum() else braced(inside)
    if word == r"\smashoperator":
        _skip_option(cursor)
        return argument(cursor)
    if word in _WRAPPERS:
        if word == r"\smash" or word.endswith("lap"):  # the side that is smashed, or the style
            _skip_option(cursor)
        inside = argument(cursor)
        inside = inside[2:] if spelled(inside[:2]) == "{}" else inside  # as in \mathop{{}\mathbb{E}}
        if font := OLD_FONTS.get(spelled(inside[:1])):  # as in \mathop{\rm arg}
            inside = [*typed(font), *braced(inside[1:])]
        return braced(inside) if in_script else inside
    if word in _TEXTS:
        printed = [each for each in argument(cursor) if each.text not in _IGNORED and each.text not in _SWITCHES]
        words = _SPACE_IN_TEXT.sub(" ", with_spaces(printed)).strip()
        if _BLANK.fullmatch(words):
            return typed(GAP)
        if bold := _BOLD_IN_A_BOX.fullmatch(words):
            return [*typed(r"\boldsymbol"), *braced(latex_tokens(bold[1], token))]
        if in_font := _WORD_IN_FONT.fullmatch(words):
            words = in_font[1]
        if word.endswith("intertext"):
            return typed(ROW, PROSE + words, ROW)
        if (connective := _CONNECTIVE.fullmatch(words)) and not in_script:
            return [*typed(_IN_WORDS[connective[1]]), *latex_tokens(connective[2] or "", token)]
        if _OPERATOR_LETTER.fullmatch(words.replace(" ", "")):  # as \emph{\E} gives
            return latex_tokens(words, token)
        if words in ("E", "P") and cursor.peek() in (*_BRACKETS, *_SIZES) and not in_script:
            return typed(r"\mathbf" if word == r"\textbf" else r"\mathrm", words)
        if words == "d" and not in_script and before != GAP and _AFTER_A_DIFFERENTIAL.fullmatch(cursor.peek()):
            return [*typed(r"\mathrm"), *braced(typed(words))]
        if words in _NAMED and not in_script and (before != "{" or words == "Pr"):
            return typed("\\" + words)
        if words in _FUNCTIONS_IN_WORDS and not in_script and before != "{":
            return [*typed(r"\operatorname"), *braced(typed(*words))]
        return typed(words if words in (".", ",", "e") else TEXT + words) if words else []
    if word.startswith((r"\begin{", r"\end{")) and word[word.index("{") + 1 : -1] in _BLOCKS:
        if word.startswith(r"\begin"):
            _skip_layout(cursor, word)
        return []
    if word == r"\{" and cursor.peek() in _BRACED_ROWS:
        return _array_as("cases", cursor.take(), cursor)
    if word == "{":
        return _without_idle_braces(cursor, before) or _plainer_group(cursor, token, in_script)
    return None if in_script or word not in _MAY_START_A_NAME else _function_name(cursor, token)


def _rows_as_a_list(tokens: list[Token]) -> list[Token]:
    r"""Those of a \substack, which may end in a comma or a colon of their own."""
    listed: list[Token] = []
    for token in tokens:
        if token.text != ROW:
            listed.append(token)
        elif spelled(listed[-1:]) != ":":
            listed = [*(listed[:-1] if spelled(listed[-1:]) == "," else listed), token._replace(text=";")]
    return listed


def _sized(cursor: Cursor, size: str) -> list[Token]:
    r"""After \left or its like, a bar tells its side, and < is a bracket."""
    sided = _SIDED.get(SYNONYMS.get(cursor.peek(), cursor.peek()))
    if sided and size.endswith(("left", "l", "right", "r")):
        return [cursor.take()._replace(text=sided[0] if size.endswith(("left", "l")) else sided[1])]
    if (size, cursor.peek()) in ((r"\left", "<"), (r"\right", ">")):
        return [cursor.take()._replace(text=r"\langle" if size == r"\left" else r"\rangle")]
    return []


def _primes(cursor: Cursor, hat: Token) -> list[Token]:
    r"""After ^: TeX itself turns x'' into x^{\prime\prime}, and x'^2 into x^{\prime 2}."""
    if cursor.past_brace() not in _PRIMES:
        return []
    raised = argument(cursor)
    count = len(list(takewhile(lambda token: token.text in _PRIMES, raised)))
    rest = [hat, hat._replace(text="{"), *raised[count:], hat._replace(text="}")] if raised[count:] else []
    return [*[hat._replace(text="'")] * count, *rest]


def _operator_letter(cursor: Cursor) -> list[Token]:
    r"""The \mathbb{E} of \operatorname{\mathbb{E}}, which prints the same."""
    start = cursor.place
    cursor.accept("*")
    if cursor.peek() == "{" and _OPERATOR_LETTER.fullmatch(spelled(inside := argument(cursor))):
        return inside
    cursor.place = start
    return []


def _marked(command: Token, mark: list[Token], base: list[Token]) -> list[Token]:
    r"""What \stackrel, \overset or \underset makes: limits of an operator, a definition, or a sign with a note."""
    first, text = base[0].text if base else "", spelled(mark)
    if optimiser := _OPTIMISER.fullmatch(spelled(base)):
        first = rf"\arg{optimiser[1]}"
        base = [command._replace(text=first)]
    if first in commands("sum prod max min sup inf lim limsup liminf argmax argmin"):
        script = (command._replace(text=word) for word in ("_" if command.text == r"\underset" else "^", "{", "}"))
        sign, opener, closer = script
        return [*base, sign, opener, *mark, closer]
    if first == "=" and _DEFINING.fullmatch(text):
        return [base[0]._replace(text=r"\coloneqq"), *base[1:]]
    if first in (*ARROWS, r"\sim", r"\approx") and USUAL_LIMIT.fullmatch(text):
        return [*base, command._replace(text=f"{GUESS}it is meant only in the limit")]
    if (spelled(base), text) == ("=", "."):
        return [command._replace(text=r"\doteq")]
    if spelled(base) == r"\dots":
        return [command._replace(text=f"{GUESS}the mark on the dots is not read"), *base]
    if first not in RELATIONS or _QUALIFYING.fullmatch(text):
        raise ReadError(f"the mark {text[:30]} may change the meaning of what it stands on", command)
    kind = NOTE if _NAMES_A_REASON.fullmatch(text) else QUALIFIER
    return [*base, command._replace(text=f"{kind}${text}$")]


def _without_idle_braces(cursor: Cursor, before: str) -> list[Token]:
    r"""Macros leave them around their argument, as in \left({X = 1}\right) and d{x}. Empty if these are no such."""
    is_after_d = before == "d" or spelled(cursor.tokens[max(0, cursor.place - 5) : cursor.place - 1]) == r"\mathrm{d}"
    if is_after_d and cursor.peek(1) == "}" and (cursor.peek().isalpha() or cursor.peek()[1:] in GREEK.values()):
        letter, _ = cursor.take(), cursor.take()
        return [letter]
    if before == "{" and (cursor.peek(1), cursor.peek(2)) == ("}", r"\in"):  # an index, as in \sum_{{i} \in S}
        letter, _ = cursor.take(), cursor.take()
        return [letter]
    if before == GAP and cursor.peek() in _TEXTS:
        cursor.place -= 1
        return argument(cursor)
    if before not in _BRACKETS or cursor.peek() in OLD_FONTS:
        return []
    start = cursor.place
    cursor.place -= 1
    inside = argument(cursor)
    closer = cursor.peek(1) if cursor.peek() in _SIZES else cursor.peek()
    is_filled = SYNONYMS.get(closer, closer) == _BRACKETS[before] and not any(each.text in _INFIXES for each in inside)
    if inside and is_filled:
        return inside
    cursor.place = start
    return []


def _plainer_group(cursor: Cursor, opener: Token, in_script: bool) -> list[Token] | None:
    r"""{\rm e}, and a sign in braces, which only change its spacing."""
    if in_script and cursor.peek() == "{":  # a macro may bring braces of its own
        start = cursor.place
        inner = argument(cursor)
        if cursor.accept("}"):
            return [opener, *inner, opener._replace(text="}")]
        cursor.place = start
    if cursor.peek() in OLD_FONTS:
        cursor.place -= 1
        switch, *letters = argument(cursor)
        closer = opener._replace(text="}")
        font = [switch._replace(text=OLD_FONTS[switch.text]), opener, *letters, closer]
        return [opener, *font, closer] if in_script or cursor.peek() not in ("(", "[", r"\left") else font
    if cursor.peek(1) == "}" and cursor.peek() in _SPACED_BY_BRACES and not in_script:
        sign, _ = cursor.take(), cursor.take()
        return [sign._replace(text=sign.text.replace(",", "{,}"))]
    return None


def _function_name(cursor: Cursor, token: Token) -> list[Token] | None:
    r"""\mathrm{exp} and a bare exp are \exp, and not the product of three letters."""
    for name in _NAMED:
        if token.text in _UPRIGHT and [cursor.peek(ahead) for ahead in range(len(name) + 2)] == ["{", *name, "}"]:
            cursor.place += len(name) + 2
            return [token._replace(text="\\" + name)]
        rest = [cursor.token(ahead) for ahead in range(len(name) - 1)] if token.text == name[0] else []
        if with_spaces(rest) == name[1:]:
            cursor.place += len(rest)
            return [token._replace(text="\\" + name)]
    return None


def _require_no_word(cursor: Cursor, token: Token) -> None:
    """The letters of sqrt or of "or" would be multiplied."""
    word, ahead = token.text, 0
    while (
        cursor.peek(ahead).isalpha() and len(cursor.peek(ahead)) == 1 and not cursor.token(ahead).spaced and ahead < 9
    ):
        word += cursor.peek(ahead)
        ahead += 1
    stands_apart = token.spaced and cursor.token(ahead).spaced and cursor.peek(ahead) not in ("+", "-", "=", "")
    if _FORGOTTEN_BACKSLASH.fullmatch(word) or (word in ("or", "if") and stands_apart and cursor.peek(ahead).isalnum()):
        raise ReadError(rf"the word {word} would be a product of letters: use a command or \text{{…}}", token)


def _skip_layout(cursor: Cursor, opener: str) -> None:
    if cursor.peek() == "[" and cursor.peek(1) in ("t", "b", "c") and cursor.peek(2) == "]":
        cursor.place += 3
    if opener in (r"\begin{alignedat}", r"\begin{array}", r"\begin{IEEEeqnarraybox}"):
        argument(cursor)


def _array_as(environment: str, opener: Token, cursor: Cursor) -> list[Token]:
    depth = 1
    _skip_layout(cursor, opener.text)
    tokens = [opener._replace(text=rf"\begin{{{environment}}}")]
    while depth and cursor.peek():
        tokens.append(cursor.take())
        if tokens[-1].text == opener.text:
            depth += 1
        elif tokens[-1].text == opener.text.replace("begin", "end"):
            depth -= 1
    return tokens if depth else [*tokens[:-1], tokens[-1]._replace(text=rf"\end{{{environment}}}")]


def _skip_option(cursor: Cursor) -> None:
    cursor.accept("*")
    if cursor.peek() == "[" and not cursor.token().spaced:
        while cursor.peek() and cursor.take().text != "]":
            pass
