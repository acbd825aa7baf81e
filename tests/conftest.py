import json
from pathlib import Path

import numpy as np
import pytest

from paraext.base.process import dedicate_process
from paraext.cli import main
from paraext.engine import workers

dedicate_process()  # As the command does.
EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def rng():
    return np.random.default_rng(2012)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process, check its exit status and return what it printed.

    It starts no workers unless it is told to, so it shares the models that are loaded.
    """
    monkeypatch.setattr(workers, "usable_cores", lambda: 1)

    def run(*arguments, status=0):
        found = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert found in (status if isinstance(status, tuple) else [status]), printed.err
        return printed

    return run


@pytest.fixture
def jsonl(tmp_path):
    def write(*records, name="input.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write


@pytest.fixture(scope="session")
def example_run(tmp_path_factory):
    """The default `extract` on the examples."""
    folder = tmp_path_factory.mktemp("runs") / "examples"
    assert main(["extract", str(EXAMPLES), "-o", str(folder), "--workers", "1"]) == 0
    return folder


# These import torch or NLTK, which takes seconds, so one worker has them all, and starts on them.
HEAVY = "stanza", "test_models", "test_labels", "penn_file", "deep_tree"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Otherwise a file's tests stay together, since they share fixtures."""
    if config.pluginmanager.hasplugin("xdist"):
        heavy = {item for item in items if any(part in item.nodeid for part in HEAVY)}
        for item in items:
            name = "heavy" if item in heavy else item.nodeid.partition("::")[0]
            item.add_marker(pytest.mark.xdist_group(name))
        items.sort(key=lambda item: item not in heavy)
