"""Describes the installed package's public interface. Run it to pin a release."""

import argparse
import importlib
import inspect
import json
from dataclasses import fields, is_dataclass

import paraext
from paraext.cli import build_parser

DOCUMENTED = [
    "paraext.trees.Parse",
    "paraext.coref.replacements.Replacement",
    "paraext.words.links.WordLinks",
]


def flags(parser, command="paraext"):
    """Each command's flags and positionals, with the number and choices of their values."""
    found = {}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, own in action.choices.items():
                found |= flags(own, f"{command} {name}")
        else:
            for name in action.option_strings or [action.dest]:
                found[f"{command} {name}"] = [f"nargs={action.nargs}", *(action.choices or ())]
    return found


def members(name, value):
    if inspect.isfunction(value):
        return {name: list(inspect.signature(value).parameters)}
    if not inspect.isclass(value) or issubclass(value, Exception):
        return {name: []}
    keys = [entry.name for entry in fields(value)] if is_dataclass(value) else []
    keys = [key for key in getattr(value, "_fields", keys) if not key.startswith("_")]
    found = {name: keys}
    for key, own in vars(value).items():
        if not key.startswith("_") and key not in keys:
            found |= members(f"{name}.{key}", own)
    return found


def interface():
    modules = paraext, paraext.core, paraext.pivot
    found = flags(build_parser())
    for name in *(f"{m.__name__}.{key}" for m in modules for key in m.__all__), *DOCUMENTED:
        module, _, key = name.rpartition(".")
        found |= members(name, getattr(importlib.import_module(module), key))
    return found


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(own)}" for name, own in interface().items())
    print("{\n" + ",\n".join(lines) + "\n}")
