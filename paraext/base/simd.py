"""Which of the kernels' two builds runs. Both give the same bits."""

import os

from paraext import _pairwise

AVX2 = _pairwise.has_avx2() and os.environ.get("PARAEXT_SIMD", "").lower() != "portable"
