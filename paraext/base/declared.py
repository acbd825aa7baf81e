"""Options that are declared once, and so checked, recorded and offered on the command line."""

import os
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from paraext.base.errors import InputError


def option(
    stage: str, text: str, default: Any = None, *, choices: str = "", kind: type = str
) -> Any:
    """Declare a field of `Options`, with its help text and its choices, separated by spaces.

    `stage` is the stage that reads the option; a command offers those of the stages it runs.
    """
    metadata = {"stage": stage, "help": text, "choices": choices.split(), "kind": kind}
    return field(default=None, metadata=metadata | {"default": default})


@dataclass(frozen=True, kw_only=True)
class Options:
    """The base of a dataclass whose fields are declared with `option`.

    An option left at None takes its default, unless that is for the stages to choose.
    """

    def _complete(self, implied: Mapping[str, Any]) -> None:
        """Fill in the options left at None, from `implied` or their defaults, and check all."""
        for entry in fields(self):
            value = getattr(self, entry.name)
            if value is None:
                value = implied.get(entry.name, entry.metadata["default"])
            if value is not None:
                value = _check_option(entry, value)
            object.__setattr__(self, entry.name, value)

    def record(self, *stages: str) -> dict[str, Any]:
        """Return the options of these stages, as JSON can hold them."""
        names = (entry.name for entry in fields(self) if entry.metadata["stage"] in stages)
        return {name: _describe(getattr(self, name)) for name in names}


def _check_option(entry: Field[Any], value: Any) -> Any:
    """Check an option's value, and convert it to the option's type."""
    choices = entry.metadata["choices"]
    kind = entry.metadata["kind"]
    if choices and not (value in choices or (entry.type is Any and callable(value))):
        raise InputError(f"{entry.name} must be one of {', '.join(choices)}, not {value!r}")
    if kind is float and not (isinstance(value, Real) and abs(float(value)) <= 1e6):
        raise InputError(f"{entry.name} must be a finite number within a million, not {value!r}")
    if kind is int and not (isinstance(value, Integral) and 0 < int(value) < 2**31):
        raise InputError(f"{entry.name} must be a whole number from 1, not {value!r}")
    if kind is str and not (isinstance(value, str | os.PathLike) or callable(value)):
        raise InputError(f"{entry.name} must be a name, not {value!r}")
    if kind is tuple:
        if isinstance(value, str) or len(value) != 2:
            raise InputError(f"{entry.name} must be two paths, not {value!r}")
        return tuple(map(Path, value))
    if kind is str:
        return value
    return str(kind(value)) if issubclass(kind, str) else kind(value)


def _describe(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_describe(item) for item in value]
    if callable(value):
        return f"custom {getattr(value, '__qualname__', type(value).__qualname__)}"
    return value if isinstance(value, str | int | float | None) else str(value)
