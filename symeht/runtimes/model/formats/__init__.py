"""Readers for the files that benchmarks come in."""

import csv
from collections.abc import Sequence
from pathlib import Path

from symeht.errors import InputError
from symeht.runtimes.model.formats.delimited import delimited_key_count, read_delimited
from symeht.runtimes.model.formats.keyed_json import json_key_count, read_json
from symeht.runtimes.model.formats.rows import Contents
from symeht.runtimes.model.formats.tfrecord import read_tfrecord

_PICKLES = (".pkl", ".pickle", ".pth", ".pt", ".pbz2", ".joblib", ".npy")


def read_file(path: Path, column: str | None, layers: Sequence[str] | None = None) -> Contents:
    """The file's ending says what it is; anything but JSON and tfrecord is read as CSV."""
    suffix = path.suffix.lower()
    try:
        with path.open("rb") as file:
            if suffix in _PICKLES or file.peek(2)[:2] in (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"):
                raise InputError(
                    "this may be a pickle, which can run code, so it is not opened: load it yourself if you trust it, "
                    "and write `genotype,accuracy` rows to a CSV file"
                )
            if suffix in (".tfrecord", ".tfrecords"):
                if layers is not None:
                    raise InputError("a tfrecord has cells, and no columns of layers")
                return read_tfrecord(file, column)
            return (read_json if suffix == ".json" else read_delimited)(file, column, layers)
    except OSError as error:
        raise InputError(f"{path}: {str(error.strerror).lower()}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text: save the table as 'CSV UTF-8'") from None
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def least_genotypes(path: Path) -> int:
    """A quick count, from a text file's keys alone. It is 0 where it cannot be had."""
    try:
        with path.open("rb") as file:
            if path.suffix.lower() in (*_PICKLES, ".tfrecord", ".tfrecords"):
                return 0
            return (json_key_count if path.suffix.lower() == ".json" else delimited_key_count)(file)
    except (OSError, ValueError, csv.Error, IndexError):
        return 0  # reading the table says what is wrong
