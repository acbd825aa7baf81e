"""Builds each pyext/_name.pyx as paraext._name. PARAEXT_CHECKED=1 turns bounds checks on."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

checked = os.environ.get("PARAEXT_CHECKED") == "1"
generated = "build/checked" if checked else "build/cython"
# Fused multiply-adds would round differently from one processor to the next.
flags = [] if os.name == "nt" else ["-O1" if checked else "-O3", "-g0", "-ffp-contract=off"]
# No kernel reads errno or the exception flags, whose upkeep would keep loops from being vectorised.
flags += [] if os.name == "nt" else ["-fno-math-errno", "-fno-trapping-math"]
headers = [header.as_posix() for header in sorted(Path("pyext").glob("*.h"))]
kernels = [
    Extension(
        f"paraext.{source.stem}",
        [source.as_posix()],
        include_dirs=["pyext"],
        depends=headers,
        extra_compile_args=flags,
    )
    for source in sorted(Path("pyext").glob("*.pyx"))
]
# Cython's memoryview code, compiled once for all the kernels.
shared = Extension("paraext._cython", [f"{generated}/_cython.c"], extra_compile_args=flags)
Path(generated).mkdir(parents=True, exist_ok=True)

setup(
    ext_modules=cythonize(
        [*kernels, shared],
        build_dir=generated,
        include_path=["pyext"],
        shared_utility_qualified_name=shared.name,
        compiler_directives={
            "language_level": 3,
            "boundscheck": checked,
            "initializedcheck": checked,
            "wraparound": False,
            "cdivision": True,
            "autotestdict": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
