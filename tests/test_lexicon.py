import csv
import io
import json
import logging

import pytest

import paraext
from paraext.engine.learning import rewordings_by_group
from paraext.engine.workers import Workers
from paraext.inputs.objects import group_of
from paraext.rewordings.counting import Counts
from paraext.rewordings.places import Occurrence, distinct_places
from paraext.rewordings.scoring import is_barred
from tests.helpers import contents, records
from tests.retellings import NEW, OLD, REWORDINGS, SENTENCES, records_of, version, voyage

# No group has a rewording three times.
SCATTERED = {str(k): voyage(SENTENCES[k::4]) for k in range(4)}


def pairs_of(entries):
    return {(entry.phrase, entry.paraphrase) for entry in entries}


@pytest.fixture
def run(cli, jsonl, tmp_path):
    cli("extract", jsonl(*records_of(SCATTERED)), "-o", tmp_path / "run")
    return tmp_path / "run"


def test_the_lexicon_has_rewordings_and_no_pronoun_or_conflict(cli, run):
    entries = list(
        map(json.loads, cli("export", run, "--lexicon", "--format", "jsonl").out.splitlines())
    )
    assert {(entry["phrase"], entry["paraphrase"]) for entry in entries} == REWORDINGS
    isle = next(entry for entry in entries if entry["phrase"] == "island")
    assert list(isle) == ["phrase", "paraphrase", "count", "score", "docs", "examples"]
    assert (isle["count"], len(isle["examples"])) == (3, 3)
    assert isle["docs"] == {"phrase": {"new": 3}, "paraphrase": {"old": 3}}
    for example in isle["examples"]:
        sides = example["a"], example["b"]
        assert [side["text"][side["start"] : side["end"]] for side in sides] == ["island", "isle"]
    assert list(paraext.load_run(run).records("lexicon")) == entries


def test_the_lexicon_as_a_sheet(cli, run):
    rows = csv.DictReader(io.StringIO(cli("export", run, "--lexicon", "--format", "csv").out))
    row = next(row for row in rows if row["phrase"] == "barque")
    assert row["docs"] == "barque: old (3); ship: new (3)"
    assert "[barque]" in row["examples"]
    assert list(paraext.load_run(run).to_pandas("lexicon")["count"]) == [3, 3, 3]


@pytest.mark.parametrize("flags", [["--relation", "equivalent"], ["--min-score", "2"]])
def test_the_lexicon_refuses_a_filter_that_it_cannot_answer(cli, run, flags):
    printed = cli("export", run, "--lexicon", "--format", "csv", *flags, status=2)
    assert "the lexicon takes" in printed.err


def test_phrases_and_pivot_tables_have_the_rewordings(cli, run, tmp_path):
    rows = csv.reader(io.StringIO(cli("export", run, "--format", "phrases").out), delimiter="\t")
    assert ["island", "isle", "3"] in [[*row[:2], row[3]] for row in rows]
    cli("pivot", "build", "--run", run, "-o", tmp_path / "table")
    with paraext.pivot.Table(tmp_path / "table") as table:
        assert table.lookup("isle")[0].paraphrase == "island"


def test_more_versions_of_one_passage_are_no_more_places():
    documents = voyage() | {"older": version(OLD), "newer": version(NEW)}
    entries = paraext.align(documents).lexicon()
    assert {entry.count for entry in entries} == {3}
    assert entries[0].docs["phrase"].keys() in ({"old", "older"}, {"new", "newer"})


def test_places_are_joined_through_a_chain_of_spots():
    spots = [(doc, 0, 0) for doc in "abcdef"]
    pairs = (0, 1), (2, 3), (4, 5), (1, 2)
    found = [Occurrence(("x", "y"), (spots[i], spots[j]), (i, j)) for i, j in pairs]
    places = [[occurrence.detail for occurrence in place] for place in distinct_places(found)]
    assert places == [[(0, 1), (2, 3), (1, 2)], [(4, 5)]]


def test_a_known_rewording_is_found_inside_a_longer_stretch():
    documents = voyage()
    documents["old"].append("By dawn the lonely isle had sunk behind the waves for ever.")
    documents["new"].append("By dawn the deserted island had sunk behind the waves for ever.")
    counts = {entry.phrase: entry.count for entry in paraext.align(documents).lexicon()}
    assert counts == {"island": 4, "barque": 3, "spake": 3}


def test_a_word_is_found_beside_a_form_that_changes_with_it():
    sentences = [
        "I know well that {} the best rower in this whole crew.",
        "The herald says that {} a bed in the hall for tonight.",
        "All of us can see that {} the way across the strait.",
    ]
    old, new = ("thou art", "thou hast", "thou knowest"), ("you are", "you have", "you know")
    documents = [list(map(str.format, sentences, habits)) for habits in (old, new)]
    assert pairs_of(paraext.align(documents).lexicon()) == {("thou", "you")}


def test_words_that_change_places_are_no_rewording():
    sentences = [
        "Il dit que les {} seront assis avant les {} à la table du roi.",
        "On raconte que les {} sont partis avec les {} vers la mer.",
        "Le maître paie les {} autant que les {} à la fin du jour.",
    ]
    orders = ("premiers", "derniers"), ("derniers", "premiers")
    assert not paraext.align([[text.format(*x) for text in sentences] for x in orders]).lexicon()


def test_a_negation_is_barred_in_german():
    assert is_barred(Counts("immer", "niemals", "de", 9, 54, 0, 0, 9, 9))


def test_chinese_phrases_have_no_spaces():
    sentences = [
        "村里的人都{}这条河很深。",
        "他的母亲早就{}明天要下大雨。",
        "谁也不{}那只船去了哪里。",
    ]
    documents = [[text.format(word) for text in sentences] for word in ("晓得", "知道")]
    assert pairs_of(paraext.align(documents).lexicon()) == {("晓得", "知道")}


def test_phrases_of_a_run_without_fragments(cli, jsonl, tmp_path):
    cli("align", jsonl(*records_of(SCATTERED)), "-o", tmp_path / "run")
    assert "island\tisle\tX\t3" in cli("export", tmp_path / "run", "--format", "phrases").out


def test_german_has_a_lexicon():
    sentences = [
        "Am Morgen lag das {0} noch still im Hafen der Stadt.",
        "Die Männer zogen das {0} mit Seilen auf den Strand.",
        "Später besserte {1} die Netze der alten Fischer aus.",
        "Ein Sturm trieb das {0} weit hinaus auf das offene Meer.",
        "Am Abend zählte {1} die Krüge mit dem süßen Wein.",
    ]
    habits = {"a": ("Boot", "Peter"), "b": ("Schiff", "er")}
    documents = {
        name: [text.format(*words) for text in sentences] for name, words in habits.items()
    }
    assert pairs_of(paraext.align(documents).lexicon()) == {("boot", "schiff")}


@pytest.mark.parametrize(
    ("a", "b", "capitals"),
    [
        ("and", "they", 0),
        ("he", "she", 0),
        ("him", "the king", 0),
        ("fell", "rose", 0),
        ("lost", "won", 0),
        ("green", "red", 0),
        ("may", "must", 0),
        ("always", "never", 0),
        ("likely", "unlikely", 0),
        ("15", "50", 0),
        ("monday", "tuesday", 9),
        ("iran", "iraq", 9),
    ],
)
def test_barred_pairs(a, b, capitals):
    assert is_barred(Counts(a, b, "en", 9, 54, capitals, capitals, 9, 9))


@pytest.mark.parametrize(
    ("a", "b"), [("thou", "you"), ("5", "five"), ("shall", "will"), ("began", "started")]
)
def test_allowed_pairs(a, b):
    assert not is_barred(Counts(a, b, "en", 9, 54, 0, 0, 9, 9))


def test_stop_words_that_meet_by_chance_are_barred():
    assert is_barred(Counts("de", "à", "fr", 9, 54, 0, 0, 100, 100))
    assert not is_barred(Counts("car", "parce que", "fr", 9, 54, 0, 0, 100, 12))


def test_each_group_gets_the_rewordings_of_its_own_words():
    learnt = list(rewordings_by_group(SCATTERED.values(), group_of, Workers()))
    assert frozenset().union(*learnt) == REWORDINGS
    assert learnt[3] == {("spake", "spoke")}


SIGNALS = [
    "The keeper lit the {0} at dusk for the ships.",
    "A gull struck the {0} during the gale that night.",
    "His wife polished the {0} with a soft rag.",
]
TAUGHT = {
    str(k): {"a": [text.format("lamp")], "b": [text.format("wexle")]}
    for k, text in enumerate(SIGNALS)
}
TAUGHT["moved"] = {
    "a": ["Sailors far out at sea were glad to see the lamp, and thanked the keeper."],
    "b": ["The wexle made sailors far out at sea glad, and they thanked the keeper."],
}


def links_the_lamp(results):
    *_, moved = results
    return ("lamp", "wexle") in [(str(a), str(b)) for a, b in moved.word_pairs(moved.links[0])]


def test_the_corpus_teaches_word_links():
    assert links_the_lamp(paraext.Pipeline().extract_groups(TAUGHT))
    for learn in "group", "none":
        assert not links_the_lamp(paraext.Pipeline(learn=learn).extract_groups(TAUGHT))


def test_an_iterator_is_read_ahead_only_on_request():
    groups = iter(TAUGHT.items())
    next(paraext.Pipeline().extract_groups(groups))
    assert next(groups)[0] == "1"
    assert links_the_lamp(paraext.Pipeline(learn="corpus").extract_groups(iter(TAUGHT.items())))


def test_pairs_teach_their_word_links(cli, jsonl):
    pairs = jsonl(*({side: texts[0] for side, texts in pair.items()} for pair in TAUGHT.values()))
    assert "10-1" in cli("words", pairs).out.splitlines()[-1].split()
    assert "10-1" not in cli("words", pairs, "--learn", "none").out.splitlines()[-1].split()


def test_an_update_redoes_the_groups_that_a_new_rewording_touches(cli, jsonl, tmp_path, caplog):
    caplog.set_level(logging.INFO, "paraext")
    groups = TAUGHT | {"voyage": voyage()}
    before = {name: documents for name, documents in groups.items() if name != "0"}
    cli("extract", jsonl(*records_of(before)), "-o", tmp_path / "updated")
    path = jsonl(*records_of(groups))
    printed = cli("extract", path, "-o", tmp_path / "updated", "--update")
    assert "doing the 4 of 5 groups" in printed.err + caplog.text
    cli("extract", path, "-o", tmp_path / "full", "--workers", "2")
    assert contents(tmp_path / "updated") == contents(tmp_path / "full")
    assert links_the_lamp([paraext.load_run(tmp_path / "full")["moved"]])


def test_a_result_gives_the_records_of_a_run(run):
    for kind in "sentences", "table", "links", "fragments":
        results = paraext.Pipeline().extract_groups(SCATTERED)
        found = [record for result in results for record in result.records(kind)]
        assert found == records(run / f"{kind}.jsonl")


def test_word_pairs_need_word_links():
    result = paraext.align(voyage())
    with pytest.raises(paraext.InputError, match="no word links"):
        result.word_pairs(result.links[0])


def test_a_notebook_shows_scores_and_marks_fragments(example_run):
    result = next(iter(paraext.load_run(example_run)))
    page = result._repr_html_()
    assert f">{result.links[0].score:.2f}</td>" in page
    assert any(f"<mark>{fragment.a.text}</mark>" in page for fragment in result.fragments)
