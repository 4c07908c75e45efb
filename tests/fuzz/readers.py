"""Fuzz a reader with atheris: `python tests/fuzz/readers.py claims|latex|documents -max_total_time=120`."""

import sys
from contextlib import suppress

WORDS = {
    "claims": "n k 1 2.5 0 e H ln sum prod min sqrt binomial oo H_n E[ ] ( ) , + - * / ^ ! = <= > in Z and [ ..",
    "latex": r"n k 1 0 e H E { } { } ( ) [ ] ^ _ + - / ! = , . | & \\ $ ' # \le \in \frac \binom \choose \sum \max "
    r"\ln \log \sqrt \left \right \text \mathrm \def \a \newcommand \let \input \quad \{ \} \dots \infty \[ \] "
    r"\begin{cases} \end{cases} \lfloor \rfloor \forall \operatorname \text{if} \mathbb{Z} :=",
}
WORDS["documents"] = WORDS["latex"] + (
    r" \[ \] \[ \] $ $ = \le < Let For all integers be positive then if , . \begin{align} \end{align} \begin{lemma} "
    r"\end{lemma} \begin{proof} \end{proof} \section \iffalse \else \fi \newif \substack \prod \int \lim \pm \rm "
    r"\begin{array} \end{array} \underbrace \intertext \label f( i j n n 2 %symeht:assume %symeht:let %symeht:reset"
)


def main(syntax):
    import atheris
    import sympy  # noqa: F401  (loaded first, so that it is not instrumented)

    with atheris.instrument_imports(include=["symeht"]):
        from symeht import InputError
        from symeht.checking import steps
        from symeht.checking.document import DocumentCheck
        from symeht.proof.decision import Decision, Verdict
        from symeht.proof.wording import show
        from symeht.reading.documents import items
        from symeht.reading.lexer import latex_tokens
        from symeht.reading.macros import Macros
        from symeht.reading.text import read_assumptions, read_expression

    steps.decide = lambda *_: Decision(Verdict.UNKNOWN, "the prover is left out, for speed")
    words = [word.replace("%symeht:", "\n% symeht: ") for word in WORDS[syntax].split()]

    def read_document(text):
        macros = Macros()
        repr(DocumentCheck(macros, [], 1, paper=True).run(list(items(macros.expand(latex_tokens(text))))))

    readers = [read_document] if syntax == "documents" else [lambda text: show(read_expression(text)), read_assumptions]

    def read(data):
        text = " ".join(words[byte % len(words)] if byte < 224 else chr(byte - 192) for byte in data)
        for reader in readers:
            with suppress(InputError):
                reader(text.replace("@", "\n"))

    atheris.Setup(sys.argv, read)
    atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv.pop(1))
