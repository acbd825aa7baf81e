import pytest

from paraext import _pairwise
from paraext.base import simd

PATHS = ["portable", "avx2"] if _pairwise.has_avx2() else ["portable"]


@pytest.fixture(params=PATHS)
def each_instruction_set(request, monkeypatch):
    monkeypatch.setattr(simd, "AVX2", request.param == "avx2")
