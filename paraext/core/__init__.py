"""The compiled kernels, for any kind of sequence.

Scores are maximised and `gap` is a cost that is subtracted. Spans are half-open. Every kernel
releases the GIL. `PARAEXT_SIMD=portable` in the environment turns AVX2 off; results are the same.
"""

from paraext.core.matrices import (
    MultipleAlignment,
    PairwiseAlignment,
    needleman_wunsch,
    progressive,
    smith_waterman,
)
from paraext.core.sequences import Alignment, align
from paraext.core.signals import common_substrings, positive_runs, smooth

__all__ = [
    "Alignment",
    "MultipleAlignment",
    "PairwiseAlignment",
    "align",
    "common_substrings",
    "needleman_wunsch",
    "positive_runs",
    "progressive",
    "smith_waterman",
    "smooth",
]
