"""Align retellings of the same events, and extract paraphrases from them.

The names in the `__all__` here, in `core` and in `pivot` are the public interface. They are
imported when first used, so `import paraext` loads no model and no other library.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.3.0"

if TYPE_CHECKING:
    from paraext import core, pivot
    from paraext.base.errors import InputError, ModelError, ParaextError
    from paraext.grouping.sorting import group
    from paraext.inputs import read_corpus
    from paraext.inputs.objects import split
    from paraext.model.results import Fragment, Link, Result
    from paraext.pipeline import Pipeline, align, extract, relate
    from paraext.revisions.changes import diff
    from paraext.runs.reader import load_run
else:

    def __getattr__(name):
        if name in ("core", "pivot"):
            return importlib.import_module(f"paraext.{name}")
        if name in __all__:
            for home in (
                "base.errors",
                "model.results",
                "inputs",
                "inputs.objects",
                "revisions.changes",
                "runs.reader",
                "grouping.sorting",
                "pipeline",
            ):
                if found := vars(importlib.import_module(f"paraext.{home}")).get(name):
                    return found
        raise AttributeError(f"module 'paraext' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]


__all__ = [
    "Fragment",
    "InputError",
    "Link",
    "ModelError",
    "ParaextError",
    "Pipeline",
    "Result",
    "align",
    "core",
    "diff",
    "extract",
    "group",
    "load_run",
    "pivot",
    "read_corpus",
    "relate",
    "split",
]
