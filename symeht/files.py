"""Writing output so that a failure leaves nothing half-written."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Yield an empty folder whose files move into `destination` only if the block succeeds."""
    existing = next(folder for folder in (destination, *destination.absolute().parents) if folder.exists())
    with tempfile.TemporaryDirectory(dir=existing, prefix=".symeht-") as name:
        stage = Path(name)
        yield stage
        moves = {file: destination / file.relative_to(stage) for file in stage.rglob("*") if file.is_file()}
        for target in moves.values():
            target.parent.mkdir(parents=True, exist_ok=True)
        for file, target in moves.items():
            file.replace(target)
