"""The public interface as data. To pin a release, run this in its checkout: `python tests/interface.py > FILE`."""

import contextlib
import dataclasses
import inspect
import io
import json
import os
import tempfile

import typer

import symeht
from symeht.cli import app, main

# Between them, these print every key.
JSON_COMMANDS = [
    "formula step --n1 3 --n2 1 --L 2",
    "eht --n1 3 --variance --generations 2",
    "eht --table t.csv",
    "eht --n1 2 --rate p",
    "bounds --n1 3 --runs 60",
    "bounds --n1 30 --lambda 20 --runs 60",
    "sample --n1 3 -o pi.json --lambdas 1,2 --degree 1 --runs 200",
    "simulate --n1 3 --runs 10 --occupancy 2",
    "verify --n1 2 --mutation 1 --samples 100",
    "report --n1 2 --mutation 1 --samples 100 -o out",
    "check 1<x<2",
    "compare n^2 4*n 1 --as n",
    "compare @time n --over n=2..3",
    "drift additive --drift 1 --bound 1",
]


def parameters(function):
    """Each as its name, its kind, and its default."""
    listed = inspect.signature(function).parameters.values()
    return [[each.name, each.kind.name, None if each.default is each.empty else repr(each.default)] for each in listed]


def python_names():
    found = {}
    for name in symeht.__all__:
        value = getattr(symeht, name)
        if inspect.isfunction(value) or name in (
            "Algorithm",
            "AverageDriftLemma",
            "Mutation",
            "Problem",
            "Space",
            "Table",
        ):
            found[name] = parameters(value)
        if inspect.isclass(value):
            found.setdefault(name, [])
            own = {member for kind in value.__mro__ if kind.__module__.startswith("symeht") for member in vars(kind)}
            own |= {field.name for field in dataclasses.fields(value)} if dataclasses.is_dataclass(value) else set()
            for member in sorted(member for member in own if not member.startswith("_")):
                attribute = getattr(value, member, None)
                found[f"{name}.{member}"] = (
                    parameters(attribute) if inspect.isfunction(attribute) or inspect.ismethod(attribute) else []
                )
    return found


def flags():
    """Each command's options and arguments, with their defaults."""
    return {
        f"{name} {flag}": repr(option.default)
        for name, command in typer.main.get_command(app).commands.items()
        for option in command.params
        for flag in option.opts
    }


def key_paths(value, path=""):
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, path)}
    if not isinstance(value, dict):
        return set()
    inner = (key_paths(item, f"{path}{key}.") for key, item in value.items())
    return {f"{path}{key}" for key in value}.union(*inner)


def json_keys(command):
    """In the present folder, where it may write."""
    with open("t.csv", "w") as table:
        table.write("genotype,a\n00,2\n01,1\n10,1\n11,3\n")
    with contextlib.redirect_stdout(io.StringIO()) as out:
        main([*command.split(), "--format", "json"])
    return sorted(key_paths(json.loads(out.getvalue())))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        keys = {command: " ".join(json_keys(command)) for command in JSON_COMMANDS}
    parts = {"python": python_names(), "flags": flags(), "json": keys}
    blocks = (
        ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in part.items()) for part in parts.values()
    )
    print("{\n" + ",\n".join(f'"{name}": {{\n{block}\n}}' for name, block in zip(parts, blocks, strict=True)) + "\n}")
