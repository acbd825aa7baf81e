import pytest

from tests.helpers import contents
from tests.runs.corpora import LEXICAL, corpus_records


@pytest.fixture
def corpus(jsonl):
    return jsonl(*corpus_records(12))


@pytest.fixture
def run(cli, corpus, tmp_path):
    def run(name, *options, command="align", status=0, source=corpus):
        if not {"--workers", "--scheduler"} & set(options):
            options += "--workers", 1
        printed = cli(command, source, "-o", tmp_path / name, *LEXICAL, *options, status=status)
        return contents(tmp_path / name) if status == 0 else printed.err

    return run


@pytest.fixture
def interrupt(monkeypatch):
    """Make an owner's function raise at its nth call, and return the list of its calls."""

    def at(owner, name, nth, error=KeyboardInterrupt):
        original, calls = getattr(owner, name), []

        def replacement(*arguments, **options):
            calls.append(arguments)
            if len(calls) == nth:
                raise error
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, replacement)
        return calls

    return at
