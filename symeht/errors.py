"""The two ways in which symeht refuses a request."""


class InputError(ValueError):
    """The request is impossible or malformed. The message is one line and names the cause."""


class LimitError(InputError):
    """The request makes sense, but is past a stated limit of size or time."""


def require_integer(name: str, value: object, least: int, most: int | None = None) -> int:
    """Return `value` as an int; below `least` it is impossible, above `most` it is past a limit."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    number: int = value.__index__()
    if number < least:
        raise InputError(f"{name} must be at least {least}, not {number}")
    if most is not None and number > most:
        raise LimitError(f"{name} is past the limit of {most:,}")
    return number


def require_kind(what: str, value: object, *kinds: type) -> None:
    if not isinstance(value, kinds):
        wanted = " or ".join(kind.__name__ for kind in kinds)
        raise InputError(f"{what} must be of type {wanted}, not {type(value).__name__}")


def choose(what: str, value: object, choices: tuple[str, ...]) -> str:
    name = str(value).strip().lower()
    if name not in choices:
        raise InputError(f"unknown {what} {str(value)[:40]!r}: choose from {', '.join(choices)}")
    return name
