"""A new process that imports the kernels, beside one that imports NumPy alone."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(("runner", "module"), [("paraext", "paraext.core"), ("NumPy", "numpy")])
def test_import(race, runner, module):
    command = [sys.executable, "-c", f"import {module}"]
    target = 0.5 if runner == "NumPy" else None
    race("import", runner, lambda: subprocess.check_call(command), target, rounds=15)
