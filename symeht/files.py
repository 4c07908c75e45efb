"""Writing output so that a failure leaves nothing half-written."""

import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def staged(destination: Path, replacing: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield an empty folder whose files move into `destination` if the block succeeds: all of them, or none.

    The files `replacing` are removed in the same step.
    """
    existing = next(folder for folder in (destination, *destination.absolute().parents) if folder.exists())
    with _unwinding_on_sigterm(), tempfile.TemporaryDirectory(dir=existing, prefix=".symeht-") as name:
        new, old = Path(name, "new"), Path(name, "old")
        new.mkdir()
        old.mkdir()
        yield new
        moves = {file: destination / file.relative_to(new) for file in new.rglob("*") if file.is_file()}
        _swap(moves, {*replacing, *moves.values()}, old)


def _swap(moves: dict[Path, Path], displaced: set[Path], backup: Path) -> None:
    """Each step is recorded before it is made, so that an interruption between two is undone too."""
    with ExitStack() as undo:
        for number, file in enumerate(sorted(displaced)):
            if file.is_dir():
                raise IsADirectoryError(0, "this is a folder", str(file))
            if file.exists():
                undo.callback(_move_back, backup / str(number), file)
                file.replace(backup / str(number))
        for file, target in moves.items():
            for folder in reversed(target.parents):
                if not folder.exists():
                    undo.callback(_remove_folder, folder)
                    folder.mkdir()
            undo.callback(_move_back, target, file)
            try:
                file.replace(target)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(target)) from None
        undo.pop_all()


def _move_back(source: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        source.replace(target)


def _remove_folder(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """By default SIGTERM ends the process on the spot, with no chance to clean up."""

    def stop(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
