import pytest

from paraext import _pairwise, core

PATHS = ["portable", "avx2"] if _pairwise.has_avx2() else ["portable"]


@pytest.fixture(params=PATHS)
def each_instruction_set(request, monkeypatch):
    monkeypatch.setattr(core, "_AVX2", request.param == "avx2")
