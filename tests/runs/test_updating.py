"""`--update` redoes the groups that have changed, and gives the bytes of a whole run."""

import pytest

from paraext.engine import group as steps
from paraext.runs import folder as run_folder
from tests.helpers import contents
from tests.runs.corpora import corpus_records, retellings

ALONE = [{"group": "alone", "doc": 0, "text": "One."}, {"group": "empty", "doc": 0, "text": ""}]
BEFORE = [*corpus_records(12), *ALONE]
ADDED = [
    {"group": 3, "doc": "new", "sentences": retellings(3, documents=4)[3]},
    *(
        {"group": "zz", "doc": k, "sentences": sentences}
        for k, sentences in enumerate(retellings(99))
    ),
]
AFTER = [record for record in BEFORE if record["group"] != 7] + ADDED


@pytest.fixture
def sources(jsonl):
    return jsonl(*BEFORE, name="before.jsonl"), jsonl(*AFTER, name="after.jsonl")


@pytest.mark.parametrize("options", [(), ("--segments",)])
def test_only_changed_groups_are_redone(run, sources, interrupt, options):
    whole = run("whole", *options, source=sources[1])
    run("run", "--update", *options, source=sources[0])
    calls = interrupt(steps, "process_sentences", 0)
    assert run("run", "--update", *options, source=sources[1]) == whole
    assert run("run", "--update", *options, source=sources[1]) == whole
    assert [group.name for _, group in calls] == ["3", "zz"]


def test_new_corrections_redo_their_group(run, corpus, jsonl, interrupt):
    sides = {key: {"doc": str(k), "sentence": 0} for k, key in enumerate("ab")}
    corrections = (
        "--corrections",
        jsonl({"group": 5, **sides, "verdict": "reject"}, name="marks.jsonl"),
    )
    plain, whole = run("run"), run("whole", *corrections)
    calls = interrupt(steps, "process_sentences", 0)
    assert run("run", "--update", *corrections) == whole != plain
    assert [group.name for _, group in calls] == ["5"]


def test_a_trained_word_model_redoes_all(run, sources):
    options = {"command": "extract", "source": sources[1]}
    flags = "--aligner", "hmm", "--fragments", "ngram"
    run("run", *flags, command="extract", source=sources[0])
    assert run("run", "--update", *flags, **options) == run("whole", *flags, **options)


@pytest.mark.parametrize("where", [(steps, "process_sentences", 2), (run_folder, "publish", 1)])
@pytest.mark.parametrize("then", [0, 1])
def test_an_interrupted_update_loses_nothing(run, sources, interrupt, tmp_path, where, then):
    wholes = [run(f"whole{k}", source=source) for k, source in enumerate(sources)]
    run("run", source=sources[0])
    interrupt(*where)
    run("run", "--update", source=sources[1], status=130)
    assert wholes[0].items() <= contents(tmp_path / "run").items()
    assert run("run", "--update", source=sources[then]) == wholes[then]


def test_other_settings_and_damage_are_refused(run, sources, tmp_path):
    before = run("run", source=sources[0])
    assert "--update" in run("run", source=sources[1], status=2)
    assert "min_score was 0.45" in run("run", "--update", "--min-score", 0.6, status=2)
    assert contents(tmp_path / "run") == before
    links = tmp_path / "run/links.jsonl"
    links.write_bytes(links.read_bytes().replace(b"w1", b"w2", 1))
    assert "links.jsonl is damaged" in run("run", "--update", source=sources[1], status=2)
    assert run("run", "--overwrite", source=sources[1]) == run("whole", source=sources[1])
