"""No command deletes or replaces a file that is the user's. The texts are model-written."""

import shutil

import pytest

from paraext.engine import group
from tests.released.test_promises import STORED
from tests.runs.corpora import LEXICAL

NAMES = """report.html tokens.a.txt tokens.b.txt links.jsonl sentences.jsonl table.jsonl run.json
    fragments.jsonl words.npz .lock .paraext-tokens.json unfinished unfinished/novel.draft
    unfinished/job.json unfinished/output/links.jsonl .unfinished.old/novel.txt""".split()  # noqa: SIM905
MINE = "The ferry left at dawn. Nobody waved.\n"
CORPUS, QUICK = STORED / "corpus.jsonl", (*LEXICAL, "--workers", 1)
TRAINED = "--aligner", "hmm", "--fragments", "ngram"


def plant(folder, *names):
    paths = [folder / name for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(MINE)
    return paths


def intact(paths):
    return all(path.read_text() == MINE for path in paths)


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED / "run-1", tmp_path / "stored")


@pytest.mark.parametrize("name", NAMES)
def test_every_writing_command_spares_a_users_file(cli, stored, tmp_path, name):
    folder = tmp_path / "mine"
    (path,) = planted = plant(folder, name)
    for command in (
        ["align", CORPUS, "-o", folder, *QUICK],
        ["extract", CORPUS, "-o", folder, *QUICK, *TRAINED, "--overwrite"],
        ["report", folder],
        ["export", folder, "--format", "pharaoh"],
        ["align", CORPUS, "-o", folder, *QUICK, "--overwrite"],
        ["export", stored, "--format", "pharaoh", "--tokens", folder],
    ):
        cli(*command, status=(0, 2))
        assert intact(planted), command
    for command in (
        ["align", CORPUS, "-o", path, *QUICK, "--overwrite"],
        ["report", stored, "-o", path],
        ["words", STORED / "pairs.jsonl", "--aligner", "hmm", "--save-word-model", path],
        ["pivot", "build", "-o", path, "--run", stored, "--overwrite"],
    ):
        assert str(path) in cli(*command, status=2).err
        assert intact(planted), command


def test_documents_with_the_names_of_exports_are_read_and_kept(cli, tmp_path):
    planted = plant(tmp_path, "report.html", "tokens.a.txt", "tokens.b.txt")
    for more in [], ["--overwrite"]:
        assert "3 documents" in cli("align", tmp_path, "-o", tmp_path, *QUICK, *more).out
        assert intact(planted)


def test_a_file_in_the_way_is_named_and_not_called_a_run(cli, tmp_path):
    plant(tmp_path, "links.jsonl")
    assert "links.jsonl is in the way" in cli("align", CORPUS, "-o", tmp_path, status=2).err


def test_what_was_made_from_a_run_goes_with_it_unless_it_was_edited(cli, stored):
    for _ in range(2):
        cli("report", stored)
        cli("export", stored, "--format", "pharaoh")
    planted = plant(stored, "tokens.b.txt", "notes.txt")
    cli("align", CORPUS, "-o", stored, *QUICK, "--overwrite")
    left = {path.name for path in stored.iterdir()} - {".lock"}
    assert left == {"run.json", "sentences.jsonl", "table.jsonl", "links.jsonl"} | {
        path.name for path in planted
    }
    assert intact(planted)


def test_a_report_with_notes_added_is_the_users(cli, stored):
    cli("report", stored)
    with (stored / "report.html").open("a") as page:
        page.write(MINE)
    assert "in the way" in cli("report", stored, status=2).err


def test_token_files_of_one_run_give_way_to_anothers(cli, run, stored, tmp_path):
    run("other", *TRAINED, command="extract")
    for folder in stored, tmp_path / "other":
        links = cli("export", folder, "--format", "pharaoh", "--tokens", tmp_path).out
        assert links.count("\n") == (tmp_path / "tokens.a.txt").read_text().count("\n")


def test_files_put_there_during_a_run_are_kept(run, interrupt, tmp_path):
    interrupt(group, "process_sentences", 3)
    run("run", status=130)
    planted = plant(tmp_path / "run", "unfinished/output/notes.txt", "unfinished/novel.draft")
    for _ in range(2):
        run("run", "--min-score", 0.2, "--overwrite")
    assert intact(planted)


def test_a_file_that_comes_before_the_run_ends_is_kept(run, monkeypatch, tmp_path):
    link = group.process_sentences
    monkeypatch.setattr(
        group, "process_sentences", lambda *a: plant(tmp_path, "run/links.jsonl") and link(*a)
    )
    assert "in the way" in run("run", status=2)
    (tmp_path / "run/links.jsonl").rename(tmp_path / "moved")
    monkeypatch.undo()
    assert run("run") == run("whole")
    assert intact([tmp_path / "moved"])


def test_a_runs_own_files_are_kept_where_they_are_inputs(cli, stored, tmp_path):
    (tmp_path / "linked.jsonl").symlink_to(stored / "sentences.jsonl")
    for inputs in [tmp_path / "linked.jsonl"], [CORPUS, "--word-model", stored / "words.npz"]:
        assert "its own input" in cli("extract", *inputs, "-o", stored, "--overwrite", status=2).err
