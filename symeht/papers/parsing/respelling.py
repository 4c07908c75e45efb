r"""Spellings that a paper most likely means as familiar ones, such as an undefined \E, or \mathbf{1}_A."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from symeht.papers.parsing.brackets import OPENERS, closer_of_first, split_at
from symeht.papers.parsing.latex_letters import ACCENTS, BOLD_FONTS, LETTERS, SIGNS, is_letter, starts_name, take_name
from symeht.papers.parsing.respelled_sums import REACH, Respelling, spare_letter, typed, with_plain_indices
from symeht.papers.parsing.spelling_table import ANYWHERE, AS_A_FACTOR, length_of, looked_up
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.lexer import GREEK
from symeht.papers.tex_source.tokens import Cursor, ReadError, Token, commands, spelled
from symeht.papers.tex_source.vocabulary import FONTS, TEXT

_FAMILIAR = {
    **dict.fromkeys((*commands("E EE Ex Exp Expect expect bE bbE"), TEXT + "E"), r"\mathbb{E}"),
    **dict.fromkeys((*commands("P PP PR Prob prob pr bP bbP Pro Pb"), TEXT + "prob"), r"\Pr"),
    r"\varlimsup": r"\limsup",
    r"\varliminf": r"\liminf",
    **dict.fromkeys(commands("Var var variance Variance"), r"\mathrm{Var}"),
    **dict.fromkeys(commands("Cov cov"), r"\mathrm{Cov}"),
    **dict.fromkeys((*commands("tr Tr trace"), *(TEXT + each for each in ("tr", "Tr", "trace"))), r"\mathrm{tr}"),
    **dict.fromkeys(commands("vec Vec overrightarrow pmb"), r"\boldsymbol"),
    **{f"\\var{name}": f"\\{name}" for name in GREEK.values() if name[0].isupper()},
    **{f"\\up{name}": f"\\{name}" for name in GREEK.values()},
    **dict.fromkeys(commands("bigO bigo BigO bigOh Oh"), "O"),
    **dict.fromkeys(commands("smallO smallo littleo littleO"), "o"),
    **dict.fromkeys(commands("indic ind Ind indicator"), r"\mathbb{1}"),
    r"\lp": "(",
    r"\rp": ")",
    r"\lb": "[",
    r"\rb": "]",
    r"\colon": ":",
    r"\mod": r"\bmod",
    r"\eps": r"\varepsilon",
    r"\e": "e",
    **dict.fromkeys(commands("dd odif dif diff"), r"\mathrm{d}"),
    r"\half": r"\frac{1}{2}",
    r"\intercal": r"\top",
    r"\transpose": r"^\top",
}
_AROUND = {
    **dict.fromkeys(commands("paren parens"), ("(", ")")),
    r"\abs": (r"\lvert", r"\rvert"),
    r"\norm": (r"\lVert", r"\rVert"),
    r"\floor": (r"\lfloor", r"\rfloor"),
    r"\ceil": (r"\lceil", r"\rceil"),
}
_WORDS = re.compile(
    r"Var|Cov|var|cov|Prob|Bin|OPT|Jump|OM|LO|deg|sgn|sign|diag|vol|mean|cost|diam|dist|size|rank|const|"
    r"(?=(?:.*[aeiou]){2})[A-Za-z]{5,}"
)
_INDICATOR = re.compile(
    r"\\(?:math(?:bb|bf|ds)|boldsymbol) ?(?:1|\{1\})|\\mathbb ?(?:I|\{I\})|1(?=_|\\\{|\()|\{1\}(?=_)|I(?=_\{\\\{|\\\{)"
)
_OPERATOR = re.compile(r"\\math(?:bb|bf|ds)(?: [EP]|\{[EP]\})|\\Pr")
_INCREMENT = re.compile(r"\\lim_\{(\\Delta ?[a-z])\\(?:to|rightarrow)")
_POSITIVE_LOGARITHM = re.compile(r"\^(?:\+|\{\+\})")
_PARITY = re.compile(rf"{TEXT}(?:is )?(even|odd)")
_DOTTED = {r"\dot": "'", r"\ddot": "''"}
_BEFORE_A_SET = ("", "(", "[", r"\lvert", r"\setminus", r"\cup", r"\cap", *SIGNS)
_AS_INFIX = {r"\bigcap": r"\cap", r"\bigcup": r"\cup"}
_ONE_NAME = re.compile(r"[a-z][A-Za-z]|[A-Za-z]{3,}|Pr|Tr|Id|Ex|KL|TV|NP")
_STARTS_AN_OPERAND = {"(", "[", r"\{", "|", r"\|", *commands("lvert lVert exp sqrt sum sup max ln log")}
_CONDITIONS = (*SIGNS, r"\in", r"\notin")


def respelled(tokens: Sequence[Token], guess: Callable[[str, Token], None]) -> list[Token]:
    out, guesses = _with_its_guesses(tuple(tokens))
    for doubt, token in guesses:
        guess(doubt, token)
    return list(out)


@lru_cache(maxsize=1024)
def _with_its_guesses(tokens: tuple[Token, ...]) -> tuple[list[Token], list[tuple[str, Token]]]:
    """A formula is read several times over, each time with other meanings of its names."""
    guesses: list[tuple[str, Token]] = []
    return _in_familiar_spellings(tokens, lambda *guess: guesses.append(guess)), guesses


def _in_familiar_spellings(tokens: Sequence[Token], guess: Callable[[str, Token], None]) -> list[Token]:
    out: list[Token] = []
    place, tokens = 0, _with_named_increment(_with_usual_brackets(tokens, guess), guess)
    while place < len(tokens):
        token, ahead = tokens[place], tokens[place : place + REACH]
        found = next(_respellings(ahead, [each.text for each in out[-2:]]), None)
        if found is None:
            out.append(token)
            place += 1
            continue
        written = spelled(ahead[: found.length]).replace(TEXT, "")
        guess(f"{written[:30]} is taken for {spelled(found.tokens).replace(TEXT, '')[:30]}", token)
        out += [found.tokens[0]._replace(spaced=token.spaced), *found.tokens[1:]]
        place += found.length
    return out


def _with_usual_brackets(tokens: Sequence[Token], guess: Callable[[str, Token], None]) -> list[Token]:
    r"""For an \abs{…} or the like that nothing defines, as in a chapter without its book."""
    cursor = Cursor(tokens)
    while cursor.peek():
        start, command = cursor.place, cursor.take()
        if command.text in _AROUND and cursor.peek() == "{":
            opener, closer = (command._replace(text=word) for word in _AROUND[command.text])
            guess(f"{command.text} is taken for {opener.text} {closer.text}", command)
            inside = argument(cursor)
            cursor.tokens[start : cursor.place] = [opener, *inside, closer]
            cursor.place = start
    return cursor.tokens


def _with_named_increment(tokens: list[Token], guess: Callable[[str, Token], None]) -> list[Token]:
    r"""The \Delta t of \lim_{\Delta t \to 0} is one letter."""
    limits = (_INCREMENT.match(spelled(tokens[at : at + 7])) for at, each in enumerate(tokens) if each.text == r"\lim")
    if (match := next(filter(None, limits), None)) is None:
        return tokens
    letter = spare_letter(tokens)
    guess(f"{match[1]} is taken for one letter, and shown as {letter}", tokens[0])
    for place in reversed(range(len(tokens))):
        if spelled(tokens[place : place + 2]) == match[1]:
            tokens[place : place + 2] = [tokens[place]._replace(text=letter)]
    return tokens


def _respellings(ahead: Sequence[Token], before: list[str]) -> Iterator[Respelling]:
    """`before` has the last two words. The first that is found counts."""
    first, last = ahead[0], before[-1] if before else ""
    is_argument = last in ("^", "_", *FONTS, *ACCENTS, r"\frac", r"\binom", r"\sqrt")
    with suppress(ReadError):
        yield from _wherever_it_stands(ahead, before)
        if first.text in _DOTTED and not is_argument:
            yield from _dot_as_prime(ahead)
        if is_argument or (last == "{" and before[0] in ("^", "_", *FONTS)):
            return
        yield from filter(None, [looked_up(AS_A_FACTOR, ahead) or _marked_operator(ahead)])
        yield from _set_operator(ahead, before)
        if first.text in _BY_FIRST_WORD and (first.text, last) != ("{", "}"):
            yield from _BY_FIRST_WORD[first.text](ahead)
        if first.text in (*FONTS, "1", "I", "{") and not last.isdigit():
            yield from _indicator(ahead)
        if first.spaced or before[0:1] in (["^"], ["_"]) or not (len(last) == 1 and last.isalpha()):
            yield from _word(ahead)


def _wherever_it_stands(ahead: Sequence[Token], before: list[str]) -> Iterator[Respelling]:
    first, last = ahead[0], before[-1] if before else ""
    is_subscript = last == "_" or (before == ["_", "{"] and first.text != r"\transpose")
    if first.text in _FAMILIAR and not is_subscript:
        yield Respelling(typed(_FAMILIAR[first.text], first), 1)
    yield from filter(None, [looked_up(ANYWHERE, ahead)])
    if last not in ("^", "_") and is_letter(first.text) and (match := _PARITY.fullmatch(spelled(ahead[1:2]))):
        yield Respelling([first, *typed(rf"\bmod 2 = {int(match[1] == 'odd')}", first)], 2)
    if first.text == "#":
        yield from _code(ahead)


def _set_operator(ahead: Sequence[Token], before: list[str]) -> Iterator[Respelling]:
    r"""\cup_i for \bigcup_i, \bigcap for \cap, and S - \{x\}."""
    first, following, last = ahead[0], spelled(ahead[1:2]), before[-1] if before else ""
    if first.text in (r"\cap", r"\cup") and following == "_" and last in _BEFORE_A_SET:
        yield Respelling(typed(rf"\big{first.text[1:]}", first), 1)
    if first.text in _AS_INFIX and following not in ("_", "^") and _ends_a_set(last):
        yield Respelling(typed(_AS_INFIX[first.text], first), 1)
    if (first.text, following) == ("-", r"\{") and last[:1].isupper() and r"\in" in before:
        yield Respelling(typed(r"\setminus", first), 1)


def _ends_a_set(word: str) -> bool:
    return word in (")", "]", "}", r"\}", "'") or word.isdigit() or is_letter(word)


def _each_letter_bold(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""\mathbf{AD}, \mathbf{I - A} and \mathbf{x_i} hold a formula. Its indices and exponents stay plain."""
    cursor, font = Cursor(ahead[1:]), ahead[0]
    inside = Cursor(argument(cursor))
    if len(inside.tokens) < 2 or _ONE_NAME.fullmatch(spelled(inside.tokens)):
        return
    out: list[Token] = []
    while inside.peek():
        token = inside.take()
        if token.text in ("_", "^"):
            out += [token, *typed("{", token), *argument(inside), *typed("}", token)]
        elif token.text in (*FONTS, *ACCENTS) or token.text.startswith(TEXT):
            return
        else:
            out += [font, *typed("{", token), token, *typed("}", token)] if is_letter(token.text) else [token]
    if font in out:
        yield Respelling(out, cursor.place + 1)


def _operator_on_a_set(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""\max\{x_i : i \in S\} is \max_{i \in S} (x_i)."""
    first, length = ahead[0], closer_of_first(ahead[1:])
    parts = split_at(ahead[2 : length + 1], [":", r"\colon", r"\mid"])
    if spelled(ahead[1:2]) != r"\{" or len(parts) != 2 or not all(parts):
        return
    term, condition = parts
    if len(term) == 1:  # \min\{t : X_t = 0\}
        condition = [*term, *typed(":", first), *condition]
    elif len(split_at(term, [r"\in", *SIGNS])) > 1:
        return
    yield Respelling(
        [first, *typed("_{", first), *condition, *typed("}(", first), *term, *typed(")", first)], length + 2
    )


def _accent_on_a_member(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""\hat{p_i} is \hat{p}_i."""
    cursor = Cursor(ahead[1:])
    inside = Cursor(argument(cursor))
    if is_letter(inside.take().text) and inside.accept("_") and argument(inside) and not inside.peek():
        letter, *subscript = inside.tokens
        if cursor.peek() != "_":
            yield Respelling([ahead[0], letter, *subscript], cursor.place + 1)


def _in_braces(ahead: Sequence[Token]) -> Iterator[Respelling]:
    if spelled(ahead[1:2]) == r"\partial":
        yield from _derivative_with_over(ahead)
    elif spelled(ahead[1:2]) in (r"\sum", r"\prod", r"\int", r"\max", r"\min", r"\lim"):
        yield from _operator_in_braces(ahead)


def _operator_in_braces(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""{\sum_{t=1}^T} still acts on what follows."""
    cursor = Cursor(ahead[2:])
    while cursor.accept("_", "^"):
        argument(cursor)
    if cursor.accept("}"):
        yield Respelling(list(ahead[1 : cursor.place + 1]), cursor.place + 2)


def _derivative_with_over(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""{\partial f \over \partial x} is \frac{\partial f}{\partial x}."""
    cursor, first = Cursor(ahead), ahead[0]
    top, *below = split_at(argument(cursor), [r"\over"])
    if len(below) == 1 and spelled(below[0][:1]) == r"\partial":
        fraction = [*typed(r"\frac{", first), *top, *typed("}{", first), *below[0], *typed("}", first)]
        yield Respelling(fraction, cursor.place)


def _dot_as_prime(ahead: Sequence[Token]) -> Iterator[Respelling]:
    cursor = Cursor(ahead[1:])
    name = argument(cursor)
    if name and starts_name(name[0].text):
        yield Respelling([*name, *typed(_DOTTED[ahead[0].text], ahead[0])], cursor.place + 1)


def _marked_operator(ahead: Sequence[Token]) -> Respelling | None:
    r"""\hat{\mathbb{E}}, \Pr' and \mathbb{E}^M are about another law, as they would be with a subscript."""
    cursor, first = Cursor(ahead), ahead[0]
    marks: list[list[Token]] = []
    if first.text in ACCENTS:
        marks.append(typed(rf"\mathrm{{{cursor.take().text[1:]}}}", first))
        operator = argument(cursor)
        if not _OPERATOR.fullmatch(spelled(operator)) and (spelled(operator), cursor.peek()) != ("E", "["):
            return None
    elif first.text in (*FONTS, r"\Pr") and (match := _OPERATOR.match(spelled(ahead[:4]))):
        cursor.place = length_of(match[0], ahead)
        operator = list(ahead[: cursor.place])
    else:
        return None
    below: list[list[Token]] = []
    while cursor.peek() in ("'", "^", "_"):
        sign = cursor.take().text
        script = [] if sign == "'" else argument(cursor)
        (below if sign == "_" else marks).append(script or typed(r"\mathrm{prime}", first))
    has_operand = cursor.peek() in _STARTS_AN_OPERAND or is_letter(cursor.peek())
    if not marks or spelled(marks[-1]).isdigit() or not has_operand:
        return None
    subscript = [token for part in (*below, *marks) for token in (*part, *typed(",", first))][:-1]
    return Respelling([*operator, *typed("_{", first), *subscript, *typed("}", first)], cursor.place)


def _code(ahead: Sequence[Token]) -> Iterator[Respelling]:
    """Some books mark the names of a program as #n#, which a script then sets in another font."""
    end = next((place for place in range(2, len(ahead)) if ahead[place].text == "#"), 0)
    inside = list(ahead[1:end])
    if end and re.fullmatch(r"[A-Za-z][\w.()]+", spelled(inside)):
        word = re.sub(r"\W", "", spelled(inside))
        yield Respelling(typed(rf"\mathit{{{word}}}", ahead[0]), end + 1)
    elif end:
        yield Respelling(inside, end + 1)


def _indicator(ahead: Sequence[Token]) -> Iterator[Respelling]:
    if (match := _INDICATOR.match(spelled(ahead[:5]))) is None:
        return
    cursor = Cursor(ahead)
    cursor.place = length = length_of(match[0], ahead)
    letter = typed(r"\mathbb{1}", ahead[0])
    if cursor.accept("_"):
        event = argument(cursor)
        if cursor.peek() == "(" and not any(token.text in _CONDITIONS for token in event):
            event = [*_bracketed(cursor), *typed(r"\in", ahead[0]), *event]  # 1_A(x)
        yield Respelling([*letter, *typed("[", ahead[0]), *event, *typed("]", ahead[0])], cursor.place)
    elif spelled(ahead[:2]) == "1(":
        if len(split_at(_bracketed(cursor), _CONDITIONS)) > 1:
            yield Respelling(letter, length)
    elif cursor.peek() in OPENERS and spelled(ahead[:length]) != spelled(letter):
        yield Respelling(letter, length)


def _bracketed(cursor: Cursor) -> list[Token]:
    """What stands in the brackets that come next."""
    rest = cursor.tokens[cursor.place :]
    length = closer_of_first(rest)
    if length < 2:
        raise cursor.unexpected("a formula in brackets")
    cursor.place += length + 1
    return rest[1:length]


def _logarithm_from_one(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""In runtime analysis \ln^+ x is max(1, ln x)."""
    if (match := _POSITIVE_LOGARITHM.match(spelled(ahead[1:5]))) is None:
        return
    cursor = Cursor(ahead)
    cursor.place = length_of(match[0], ahead[1:]) + 1
    inside = _bracketed(cursor) if cursor.peek() == "(" else argument(cursor)
    is_operand = len(inside) > 1 or any(token.text.isalnum() or is_letter(token.text) for token in inside)
    if is_operand and cursor.peek() not in ("_", "^"):
        opening = typed(rf"\max\{{1, {ahead[0].text}(", ahead[0])
        yield Respelling([*opening, *inside, *typed(r")\}", ahead[0])], cursor.place)


def _word(ahead: Sequence[Token]) -> Iterator[Respelling]:
    """Letters that were typed in a row and spell a name, as those of fitness(x) do."""
    word = ""
    for place, token in enumerate(ahead):
        if token.text in LETTERS or not is_letter(token.text) or (place and token.spaced):
            break
        if place and (token.line != ahead[0].line or token.column not in (ahead[0].column, ahead[0].column + place)):
            break
        word += token.text
    if _WORDS.fullmatch(word) and not (word[3:] and word.endswith(("Var", "Cov"))):
        yield Respelling(typed(rf"\mathrm{{{word}}}", ahead[0]), len(word))


_BY_FIRST_WORD: dict[str, Callable[[Sequence[Token]], Iterator[Respelling]]] = {
    **{f"\\{font}": _each_letter_bold for font in BOLD_FONTS},
    **dict.fromkeys(ACCENTS, _accent_on_a_member),
    **dict.fromkeys(commands("max min sup inf"), _operator_on_a_set),
    **dict.fromkeys(commands("ln log"), _logarithm_from_one),
    r"\sum": lambda ahead: chain(_operator_on_a_set(ahead), with_plain_indices(ahead)),
    r"\prod": with_plain_indices,
    "{": _in_braces,
}


def braced_name_length(ahead: Sequence[Token]) -> int:
    """The number of tokens between the braces of {t}_k or {f}(x); 0 if they hold more than a name."""
    cursor = Cursor(ahead)
    if not (cursor.accept("{") and starts_name(cursor.peek())):
        return 0
    try:
        name = take_name(cursor)
    except ReadError:
        return 0
    length = cursor.place - 1
    if not cursor.accept("}"):
        return 0
    if cursor.peek() == "^" and not name.marks:
        is_starred = cursor.past_brace(1) in (r"\cdot", r"\star")
        return length if is_starred or "_" in (cursor.peek(2), cursor.peek(4)) or cursor.peek(2) == "(" else 0
    is_operator = len(name.base) > 1 and name.token.text not in LETTERS | ACCENTS and cursor.peek() in ("(", "[", r"\{")
    return length if cursor.peek() in ("_", "'") or is_operator else 0
