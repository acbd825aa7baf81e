"""Builds each pyext/_name.pyx as paraext._name. PARAEXT_CHECKED=1 turns bounds checks on."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

checked = os.environ.get("PARAEXT_CHECKED") == "1"
# Fused multiply-adds would round differently from one processor to the next.
flags = [] if os.name == "nt" else ["-O3", "-g0", "-ffp-contract=off"]
headers = [header.as_posix() for header in sorted(Path("pyext").glob("*.h"))]

setup(
    ext_modules=cythonize(
        [
            Extension(
                f"paraext.{source.stem}",
                [source.as_posix()],
                include_dirs=["pyext"],
                depends=headers,
                extra_compile_args=flags,
            )
            for source in sorted(Path("pyext").glob("*.pyx"))
        ],
        build_dir="build/checked" if checked else "build/cython",
        include_path=["pyext"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": checked,
            "initializedcheck": checked,
            "wraparound": False,
            "cdivision": True,
        },
    )
)
