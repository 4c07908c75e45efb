"""The `cases` environment, with the words in its conditions."""

from symeht.expressions.conditions import AND, OR, TRUE, cases
from symeht.expressions.tree import Expr, node
from symeht.papers.parsing.grammar import Grammar
from symeht.papers.tex_source.cleaning import cleaned
from symeht.papers.tex_source.lexer import latex_tokens
from symeht.papers.tex_source.tokens import ReadError
from symeht.papers.tex_source.vocabulary import GAP, ROW, TEXT


class CaseGrammar(Grammar):
    in_cases = False  # there words start a condition, and no factor

    def by_cases(self) -> Expr:
        self.take()
        rows, outer = [], self.in_cases
        self.in_cases = True
        try:
            while not self.accept(r"\end{cases}"):
                self.accept("&")  # rows of `aligned` may start with one
                value = self.expression()
                while self.accept(",", "&", GAP, ROW):
                    pass
                rows.append((value, self._case()))
                while self.accept(",", ".", ";", ROW) or (self.peek(1) in (",", ".") and self.accept(GAP)):
                    pass
        finally:
            self.in_cases = outer
        if not rows:
            raise self.unexpected("a case")
        return cases(rows)

    def _case(self) -> Expr:
        token = self.token()
        if token.text.startswith(TEXT):
            words = self.take().text.removeprefix(TEXT).strip(" .,;").removesuffix(", and")
            if words.lower() in ("otherwise", "else", "o.w", "o/w"):
                return TRUE
            keyword, _, rest = words.replace("$", " ").strip().partition(" ")
            if keyword not in ("if", "for", "when") or (rest and "$" not in words):
                raise ReadError(f"cannot read the condition '{words[:30]}'", token)
            if rest:
                self.tokens[self.place : self.place] = cleaned(latex_tokens(rest.replace(" and ", r" \land "), token))
        alternatives: list[Expr] = []
        together = self.condition()
        while self.peek() in ("and", "or") or (self.peek() == "," and self._condition_follows()):
            if self.take().text not in ("and", ","):
                alternatives, together = [*alternatives, node(AND, *together)], []
            together += self.condition()
        return node(OR, *alternatives, node(AND, *together))

    def _condition_follows(self) -> bool:
        return self.peek(1) not in (ROW, r"\end{cases}")
