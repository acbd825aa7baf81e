"""Every option of the pipeline, with its values and its help. The command line is built from it."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

from paraext.encoder import DEFAULT_ENCODER
from paraext.errors import InputError


def option(
    stage: str, text: str, default: Any = None, *, choices: str = "", kind: type = str
) -> Any:
    """`stage` is the stage that reads the option; a command offers those of the stages it runs."""
    metadata = {"stage": stage, "help": text, "choices": choices.split(), "kind": kind}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None stands for a default that depends on other options, or on what is installed."""

    method: str = option("sentences", "how sentences are matched", "msa", choices="msa")
    similarity: Any = option("sentences", "how sentences are compared", "vec", choices="vec")
    min_score: float | None = option("sentences", "the lowest score of a link", kind=float)
    gap: float = option("sentences", "msa's cost of leaving a sentence unmatched", 0.0, kind=float)
    encoder: Any = option("encoder", "an ONNX encoder's hub name or folder", DEFAULT_ENCODER)
    aligner: Any = option("words", "how words are linked", "vec", choices="vec")
    fragments: str | None = option("fragments", "how fragments are cut", choices="vp ngram")
    parser: Any = option("fragments", "the dependency parser", choices="spacy")

    def __post_init__(self) -> None:
        for entry in fields(self):
            value, choices = getattr(self, entry.name), entry.metadata["choices"]
            if value is None:
                object.__setattr__(self, entry.name, entry.default)
            elif choices and value not in choices and not (entry.type is Any and callable(value)):
                raise InputError(f"{entry.name} must be one of {', '.join(choices)}, not {value!r}")
            elif entry.metadata["kind"] is float:
                if isinstance(value, str) or not math.isfinite(value):
                    raise InputError(f"{entry.name} must be a finite number, not {value!r}")
                object.__setattr__(self, entry.name, float(value))

    def record(self, *stages: str) -> dict[str, Any]:
        """The options of these stages, for run.json."""
        values = {
            f.name: getattr(self, f.name) for f in fields(self) if f.metadata["stage"] in stages
        }
        return {name: _describe(value) for name, value in values.items()}


def _describe(value: Any) -> Any:
    if callable(value):
        return f"custom {getattr(value, '__qualname__', type(value).__qualname__)}"
    return value if isinstance(value, str | int | float | None) else str(value)
