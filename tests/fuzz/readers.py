"""Fuzz a reader with atheris: `python tests/fuzz/readers.py claims|latex -max_total_time=120`."""

import sys
from contextlib import suppress

WORDS = {
    "claims": "n k 1 2.5 0 e H ln sum prod min sqrt binomial oo H_n E[ ] ( ) , + - * / ^ ! = <= > in Z and [ ..",
    "latex": r"n k 1 0 e H E { } { } ( ) [ ] ^ _ + - / ! = , . | & \\ $ ' # \le \in \frac \binom \choose \sum \max "
    r"\ln \log \sqrt \left \right \text \mathrm \def \a \newcommand \let \input \quad \{ \} \dots \infty \[ \] "
    r"\begin{cases} \end{cases} \lfloor \rfloor \forall \operatorname \text{if} \mathbb{Z} :=",
}


def main(syntax):
    import atheris
    import sympy  # noqa: F401  (loaded first, so that it is not instrumented)

    with atheris.instrument_imports(include=["symeht"]):
        from symeht import InputError
        from symeht.proof.wording import show
        from symeht.reading.text import read_assumptions, read_expression

    words = WORDS[syntax].split()

    def read(data):
        text = " ".join(words[byte % len(words)] if byte < 224 else chr(byte - 192) for byte in data)
        with suppress(InputError):
            show(read_expression(text))
        with suppress(InputError):
            read_assumptions(text)

    atheris.Setup(sys.argv, read)
    atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv.pop(1))
