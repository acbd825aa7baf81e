"""Relations, the judges and the wording measure, with the real models. Texts are model-written."""

import csv
import io
import json
from dataclasses import replace

import pytest

import paraext
from paraext.coref import aliases
from paraext.text.wording import wording
from tests.conftest import EXAMPLES
from tests.helpers import records

SAME = "The farmer bought a new tractor.", "The farmer purchased a new tractor."
MORE = "The farmer bought a new red tractor at the fair.", "The farmer purchased a tractor."
NOT = "The farmer bought a new tractor.", "The farmer did not buy a new tractor."
APART = "The farmer bought a new tractor.", "A storm sank three ships in the bay."
STORY = {
    "long": [
        "The old miller lived beside the river with his three daughters.",
        "One night a fierce storm destroyed the mill.",
        "In the morning the neighbours came with timber and nails and rebuilt it in a week.",
    ],
    "short": [
        "The miller lived by the river.",
        "One night a violent storm wrecked the mill.",
        "In the morning the neighbours came.",
    ],
}


def printed(result):
    return [json.loads(line) for line in result.out.splitlines()]


@pytest.fixture
def fragments(cli, jsonl):
    def run(a, b, *options):
        return printed(cli("fragments", jsonl({"a": a, "b": b}), *options))

    return run


def test_the_four_relations_and_their_order_of_meaning():
    found = paraext.relate([SAME, MORE, MORE[::-1], NOT, APART])
    assert [answer.relation for answer in found] == [
        "equivalent",
        "narrower",
        "broader",
        "other",
        "other",
    ]
    assert [answer.id for answer in found] == [0, 1, 2, 3, 4]
    assert min(answer.meaning for answer in found[:3]) > 0.8
    assert max(answer.meaning for answer in found[3:]) < 0.5
    assert found[1].meaning == pytest.approx(found[2].meaning, abs=0.05)


@pytest.mark.parametrize("options", [{"aligner": "hmm"}, {"judge": "links"}])
def test_word_links_alone_tell_a_paraphrase_from_another_sentence(options):
    same, apart = paraext.relate([SAME, APART], **options)
    assert same.meaning > 0.5 > apart.meaning
    assert apart.relation == "other"


@pytest.mark.parametrize(
    "options", [{}, {"preset": "fast"}, {"aligner": "static"}, {"aligner": "vec"}]
)
def test_a_judge_tells_opposites_from_a_paraphrase(options):
    same, other = paraext.relate(
        [SAME, ("the old man walked", "the young woman walked")], **options
    )
    assert (same.relation, other.relation) == ("equivalent", "other")
    assert other.meaning < 0.5


def test_relate_gives_a_record_for_each_span_with_the_pairs_own_id(cli, jsonl):
    a, b = "a big brown dog chased a car".split(), "a dog chased an automobile".split()  # noqa: SIM905
    spans = [{"a": [0, 4], "b": [0, 2]}, {"a": [5, 7], "b": [3, 5]}, {"a": [3, 4], "b": [4, 5]}]
    pairs = {"id": 7, "a": a, "b": b, "spans": spans}, {"a": a, "b": b, "spans": []}
    found = printed(cli("relate", jsonl(*pairs, {"id": "x", "a": "Yes.", "b": "yes"})))
    assert [(record["id"], record["relation"]) for record in found] == [
        (7, "narrower"),
        (7, "equivalent"),
        (7, "other"),
        ("x", "equivalent"),
    ]


@pytest.mark.parametrize("span", [[0, 9], [1, 1], [-1, 2], [0.5, 2], "0-2", None])
def test_a_span_that_is_none_is_named_with_its_line(cli, jsonl, span):
    pair = {"a": "One two.", "b": "Three four.", "spans": [{"a": span, "b": [0, 1]}]}
    result = cli("relate", jsonl({"a": "Fine.", "b": "Good."}, pair), status=2)
    assert "input.jsonl:2" in result.err and "3 tokens" in result.err and not result.out


def test_empty_and_overlong_sides_are_not_guessed_at():
    empty, long = paraext.relate([("", "Something."), ("word " * 1001, "A word.")])
    assert (empty.relation, empty.meaning) == ("other", 0)
    assert (long.relation, long.meaning) == (None, None)
    with pytest.raises(paraext.InputError, match="pair 0"):
        paraext.relate(["one text", "another"])


@pytest.mark.parametrize(
    ("a", "b", "words", "kept"),
    [
        (
            "posted a parcel to her brother",
            "mailed a parcel to her father",
            "brother father",
            False,
        ),
        ("painted the gate green", "coloured the gate yellow", "green yellow", False),
        ("poured a glass of wine", "filled a glass with milk", "wine milk", False),
        ("caught a rare kind of fish", "landed a common kind of fish", "rare common", False),
        ("took the cat to the vet", "brought the dog to the vet", "cat dog", False),
        ("made a valuable gift", "gave an invaluable gift", "valuable invaluable", True),
        ("hired three thousand two hundred men", "employed 3,200 men", "hired employed", True),
        ("repaired the old automobile", "fixed the old car", "automobile car", True),
    ],
)
def test_one_word_can_break_a_pair(fragments, a, b, words, kept):
    found = fragments(*(f"After lunch the teacher {phrase} and went home." for phrase in (a, b)))
    x, y = words.split()
    assert kept == any(
        x in fragment["a"]["text"] and y in fragment["b"]["text"] for fragment in found
    )


def test_other_fragments_come_only_with_a_lower_cut_off(cli, example_run):
    assert {fragment["relation"] for fragment in records(example_run / "fragments.jsonl")} == {
        "equivalent",
        "narrower",
        "broader",
    }
    usual = printed(cli("fragments", example_run))
    more = printed(cli("fragments", example_run, "--min-fragment-score", 0))
    assert [fragment for fragment in more if fragment["score"] >= 0.47] == usual
    assert "other" in {fragment["relation"] for fragment in more}


def test_phrases_of_unlike_kinds_meet(fragments):
    found = fragments("After the king's death, taxes rose.", "Taxes rose once the king had died.")
    assert [
        (fragment["a"]["text"], fragment["b"]["text"], fragment["label"]) for fragment in found
    ] == [("After the king's death", "once the king had died", "X")]


def test_a_long_sentence_meets_the_two_that_retell_it():
    joined = "The sailors repaired the torn sail, and the captain studied his old maps."
    parts = ["The sailors mended the ripped sail.", "The captain examined his old charts."]
    before, after = "A storm struck the ship at night.", "At dawn they reached the harbour."
    found = paraext.extract({"a": [before, joined, after], "b": [before, *parts, after]}).fragments
    assert {fragment.b.sentence for fragment in found} == {1, 2}
    assert all(("sail" in fragment.a.text) == (fragment.b.sentence == 1) for fragment in found)


def test_spelling_variants_are_links_without_wording_or_fragments():
    british = ["The labourers travelled to the centre of town.", "They recognised its grey tower."]
    american = ["The laborers traveled to the center of town!", "They recognized its gray tower."]
    result = paraext.extract([british, american])
    assert [(link.wording, link.relation) for link in result.links] == [(0, "equivalent")] * 2
    assert not result.fragments


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("It rose 1.5 percent.", "It rose 15 percent."),
        ("It was -5 degrees.", "It was 5 degrees."),
        ("It costs $5.", "It costs €5."),
        ("The man is now here.", "The man is nowhere."),
    ],
)
def test_signs_and_spaces_that_matter_are_wording(a, b):
    assert paraext.relate([(a, b)])[0].wording > 0
    assert paraext.relate([("A well-known to-do.", "a well known to do")])[0].wording == 0


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("the nurse wrote a letter to her sister", "the nurse sent a letter to her mother"),
        ("the nurse bought 5 horses", "the nurse purchased 50 horses"),
    ],
)
def test_a_detail_undoes_an_equivalence_however_much_else_agrees(a, b):
    first = f"After the king's death, {a}."
    other, same = paraext.relate(
        [(first, f"Once the monarch had died, {clause}.") for clause in (b, a)]
    )
    assert (other.relation, same.relation) == ("other", "equivalent")


def test_parties_and_directions_cannot_change_places():
    pairs = (
        ("The dog bit the man.", "The man bit the dog."),
        ("He flew to Rome.", "He flew from Rome."),
    )
    assert [answer.relation for answer in paraext.relate(pairs)] == ["other", "other"]
    assert paraext.relate([("Tom and Ann left.", "Ann and Tom left.")])[0].relation == "equivalent"


def test_a_sure_link_to_a_negation_has_little_meaning():
    first, last = "The farmer went to the fair.", "He drove home at dusk."
    links = paraext.align([[first, sentence, last] for sentence in NOT], relations=True).links
    assert links[1].score > 0.8 and links[1].meaning < 0.5 < links[0].meaning


def test_wording_grows_with_what_is_changed():
    text = ["the", "dog", "chased", "the", "cat"]
    others = ["the dog chased the cat !", "the dog pursued the cat", "a hound pursued a kitten"]
    assert [wording(text, other.split()) for other in others] == pytest.approx([0, 1 / 3, 1])
    assert 0 < wording(text, text[::-1]) < 1
    assert all(wording([a], [b]) == 1 for a, b in [("four", "for"), ("filled", "filed")])


def test_relations_follow_the_order_of_names_and_come_back_from_a_run(cli, jsonl, tmp_path):
    result = paraext.align(STORY, relations=True)
    assert [link.relation for link in result.links] == ["narrower", "equivalent", "narrower"]
    turned = paraext.align({"z": STORY["long"], "short": STORY["short"]}, relations=True)
    assert [link.relation for link in turned.links] == ["broader", "equivalent", "broader"]
    unjudged = dict.fromkeys(["meaning", "relation", "wording", "conflicts", "word_links"])
    bare = [replace(link, **unjudged) for link in result.links]
    assert bare == paraext.align(STORY).links
    corpus = jsonl(*({"doc": name, "sentences": sentences} for name, sentences in STORY.items()))
    cli("align", corpus, "-o", tmp_path / "run", "--relations")
    assert paraext.load_run(tmp_path / "run")["default"] == result
    assert list(result.to_pandas()["relation"]) == ["narrower", "equivalent", "narrower"]


def test_exports_select_by_verdict_and_show_it(cli, example_run, tmp_path):
    options = "--relation", "narrower", "--relation", "broader", "--min-wording", 0.5
    out = cli("export", example_run, "--format", "csv", *options).out
    links = records(example_run / "links.jsonl")
    chosen = [o for o in links if o["relation"] in options and o["wording"] >= 0.5]
    rows = csv.DictReader(io.StringIO(out))
    assert [float(row["meaning"]) for row in rows] == [record["meaning"] for record in chosen] != []
    cli("align", EXAMPLES, "-o", tmp_path, "--similarity", "lexical")
    refused = cli("export", tmp_path, "--format", "csv", "--min-meaning", 0.5, status=2)
    assert "--relations" in refused.err and not refused.out


def test_ppdb_lines_have_the_relation_each_way(cli, example_run):
    lines = cli("export", example_run, "--format", "ppdb").out.splitlines()
    found = {(a, b): kind for _, a, b, _, _, kind in (line.split(" ||| ") for line in lines)}
    turned = {(kind, found[b, a]) for (a, b), kind in found.items()}
    forth, back = "ForwardEntailment", "ReverseEntailment"
    assert turned == {("Equivalence", "Equivalence"), (forth, back), (back, forth)}
    sizes = [len(a) - len(b) for (a, b), kind in found.items() if kind == forth]
    assert sum(sizes) > 0


CASE = """{0} arrives at the clinic before dawn. {0} examines the sick child carefully.
The nurses bring the results to {1}.
{0} quickly orders a new test. Later Cuddy thanks {1} warmly."""


def test_a_groups_aliases_are_learnt_and_compare_as_one_name(monkeypatch):
    learnt = []
    monkeypatch.setattr(
        aliases,
        "learn_aliases",
        lambda p, f=aliases.learn_aliases: learnt.append(f(p)) or learnt[-1],
    )
    texts = [CASE.format(*names) for names in (["Brandt"] * 2, ["Otto"] * 2)]
    texts.append(CASE.format("The doctor", "the doctor").replace("orders", "requests"))
    result = paraext.extract([*texts, texts[0].replace("examines", "inspects")])
    assert learnt == [{"otto": "brandt", "doctor": "brandt"}]
    # A pair that only renames is no paraphrase, and one that also rewords has no conflict.
    assert all(
        {"examines", "orders"} & {*fragment.a.text.split(), *fragment.b.text.split()}
        for fragment in result.fragments
    )
    assert {("1", "3"), ("1", "2")} <= {
        (fragment.a.doc, fragment.b.doc) for fragment in result.fragments
    }
    assert all(
        side.resolved == side.text
        for fragment in result.fragments
        for side in (fragment.a, fragment.b)
    )


def test_two_people_in_one_sentence_are_no_aliases(monkeypatch):
    learnt = []
    monkeypatch.setattr(
        aliases, "learn_aliases", lambda p, f=aliases.learn_aliases: learnt.append(f(p)) or {}
    )
    texts = [CASE.format(name, name) for name in ("Brandt", "Otto")]
    paraext.extract(texts)
    paraext.extract([f"{texts[0]} Brandt phones Otto.", f"{texts[1]} Brandt calls Otto."])
    assert list(map(len, learnt)) == [1, 0]


def test_the_head_refuses_an_aligner_that_it_has_no_weights_for():
    with pytest.raises(paraext.InputError, match="default encoder"):
        paraext.relate([SAME], judge="head", aligner="hmm")


def test_a_pivot_table_is_judged_on_request(cli, example_run, tmp_path):
    cli("pivot", "build", "--run", example_run, "-o", tmp_path / "t.db")
    plain, judged = (
        [line.rpartition(" ||| ") for line in cli(*command).out.splitlines()]
        for more in ([], ["--relations"])
        for command in [("pivot", "export", tmp_path / "t.db", *more)]
    )
    assert [fields[0] for fields in plain] == [fields[0] for fields in judged]
    forth = [fields[0].split(" ||| ") for fields in judged if fields[2] == "ForwardEntailment"]
    assert sum(len(a) - len(b) for _, a, b, *_ in forth) > 0


@pytest.mark.parametrize("clauses", [2, 5])
def test_a_paraphrase_stays_one_however_long_it_is(clauses):
    text = ", and ".join(f"the old king gave {k + 2} horses to his son" for k in range(clauses))
    (related,) = paraext.relate([(text, text.replace("old king", "aged monarch"))])
    assert related.relation == "equivalent" and related.meaning > 0.8
