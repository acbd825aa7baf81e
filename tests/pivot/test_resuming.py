"""A build that was interrupted, and tables at awkward paths."""

import shutil

import pytest

from paraext import InputError, pivot
from paraext.pivot.building import builder
from tests.pivot.conftest import LINES


@pytest.fixture
def extracted(monkeypatch):
    """The sizes of the batches that are extracted. The one after `stop` of them is interrupted."""

    def counted(*arguments):
        if len(counted.sizes) == counted.stop:
            raise KeyboardInterrupt
        counted.sizes.append(len(arguments[-1]))
        return extract(*arguments)

    extract = builder.extract_phrase_pairs
    counted.sizes, counted.stop = [], 1
    monkeypatch.setattr(builder, "extract_phrase_pairs", counted)
    return counted


@pytest.mark.parametrize(("changed", "again"), [({}, 1), ({"max_length": 3}, 2)])
def test_a_build_carries_on_with_its_own_work_only(
    built, bitext, extracted, tmp_path, changed, again
):
    corpora = bitext(), bitext(LINES[2:], "second")
    with pytest.raises(KeyboardInterrupt):
        built(*corpora, labels="none")
    assert not (tmp_path / "table.db").exists()
    extracted.sizes, extracted.stop = [], None
    resumed = built(*corpora, labels="none", **changed)
    assert len(extracted.sizes) == again
    whole = built(*corpora, name="whole.db", labels="none", **changed)
    assert resumed.read_bytes() == whole.read_bytes()
    assert not list(tmp_path.glob(".*"))


def test_an_edited_corpus_is_extracted_again(built, bitext, extracted):
    def corpora(word):
        return [bitext([("big", "x", "0-0"), (word + name, "x", "0-0")], name) for name in "ab"]

    with pytest.raises(KeyboardInterrupt):
        built(*corpora("old"), labels="none")
    extracted.stop = None
    paraphrases = {entry.paraphrase for entry in pivot.Table(built(*corpora("new"), labels="none"))}
    assert paraphrases == {"big", "newa", "newb"}


def test_damaged_work_is_done_again_and_a_strange_file_stays(built, bitext, extracted, tmp_path):
    corpora = bitext([line[:2] for line in LINES]), bitext(LINES[2:], "second")
    with pytest.raises(KeyboardInterrupt):
        built(*corpora, labels="none")
    extracted.stop = None
    folder = tmp_path / ".table.db.unfinished"
    for checkpoint in folder.glob("*piece"):
        checkpoint.write_bytes(checkpoint.read_bytes()[:100])
    (folder / "notes.txt").write_text("Mine.")
    assert (
        built(*corpora, labels="none").read_bytes() == built(*corpora, labels="none").read_bytes()
    )
    assert (folder / "notes.txt").read_text() == "Mine."


def test_a_path_that_counting_cannot_use_is_refused(built):
    with pytest.raises(InputError, match="question mark"):
        built(name="why?.db")


def test_a_closed_table_says_so(built):
    (table := pivot.Table(built(labels="none"))).close()
    with pytest.raises(InputError, match="closed"):
        table.lookup("victims")


def test_another_folder_of_that_name_is_left_alone(built, tmp_path):
    (folder := tmp_path / ".table.db.unfinished").mkdir()
    (folder / "notes.txt").write_text("Mine.")
    with pytest.raises(InputError, match="unfinished"):
        built(labels="none")
    assert [path.name for path in folder.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("name", ["a?b#c %41 é.db", "\udcff.db", "/".join(["d" * 200] * 4)])
def test_a_table_opens_from_any_path(built, tmp_path, name):
    (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(built(labels="none"), path)
    assert pivot.Table(path, ranking="probability").lookup("victims")[0].paraphrase == "dead bodies"
