"""Rules with slots, from bitexts and from runs."""

import json

import pytest

from paraext import InputError, pivot
from paraext.pivot.building.slot_rules import is_sound, select_rules

OWNED = [("roof", "house"), ("door", "church"), ("mayor", "town"), ("captain", "ship")]
OF, OWNER = "the [NN,1] of [NP,2]", "[NP,2] 's [NN,1]"


@pytest.fixture
def possessives(bitext):
    lines = []
    for part, whole in OWNED:
        foreign = f"vimos el {part}o de la {whole}a"
        lines += [
            (f"we saw the {part} of the {whole}", foreign, "0-0 1-0 2-1 3-2 4-3 5-4 6-5"),
            (f"we saw the {whole} 's {part}", foreign, "0-0 1-0 2-4 3-5 4-3 5-2"),
        ]
    return bitext(lines)


def test_the_possessive_is_learnt_printed_and_exported(cli, built, possessives):
    path = built(possessives, slots=True)
    rules = [json.loads(line) for line in cli("pivot", "rules", path).out.splitlines()]
    assert (OF, OWNER, "NP") in [
        (rule["phrase"], rule["paraphrase"], rule["label"]) for rule in rules
    ]
    assert rules == sorted(rules, key=lambda rule: -rule["support"])
    assert cli("pivot", "rules", path, "--top", 1).out.count("\n") == 1
    assert f"[NP] ||| {OF} ||| {OWNER} ||| p=" in cli("pivot", "export", path).out


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("She praised the speech of the teacher.", "She praised the teacher's speech."),
        ("The teacher's speech was long.", "The speech of the teacher was long."),
        ("I like the plan of the workers.", "I like the workers' plan."),
    ],
)
def test_rules_rewrite_words_that_no_corpus_has(built, possessives, old, new):
    assert pivot.Table(built(possessives), min_score=0).rewrite(old) == []
    table = pivot.Table(built(possessives, slots=True), min_score=0)
    assert new in [rewrite.sentence for rewrite in table.rewrite(old)]


def test_a_rule_does_not_take_a_name_apart(built, bitext):
    lines = [
        (f"we saw {phrase}", f"vimos el {part}o de {whole}", links)
        for part, whole in (("Mayor", "Paris"), ("King", "Spain"))
        for phrase, links in (
            (f"the {part} of {whole}", "0-0 1-0 2-1 3-2 4-3 5-4"),
            (f"{whole} 's {part}", "0-0 1-0 2-4 3-3 4-2"),
        )
    ]
    table = pivot.Table(built(bitext(lines), slots=True), min_score=0)
    assert "the [NNP,1] of [NNP,2]" in [rule.phrase for rule in table.rules()]
    assert table.rewrite("They visited the Bank of England.") == []


def test_no_rule_is_written_in(cli, built):
    assert not [rule for rule in pivot.Table(built(slots=True)).rules() if "'s" in rule.paraphrase]
    assert "--slots" in cli("pivot", "rules", built(), status=2).err
    with pytest.raises(InputError, match="slots need labels"):
        built(slots=True, labels="none")


def test_slots_change_no_other_entry(built, possessives):
    plain, slotted = (built(possessives, name=f"{k}.db", slots=k) for k in (False, True))
    assert list(pivot.Table(plain)) == list(pivot.Table(slotted)) != []


@pytest.mark.parametrize(
    ("label", "a", "b", "crossed", "sound"),
    [
        ("NP", OF, "[NP,1] 's [NN,2]", True, True),
        ("NP", OF, "the [NN,1] in [NP,2]", False, False),
        ("NP", "a [NN,1] of [NP,2]", "[NP,1] 's [NN,2]", True, False),
        ("VP", "buy [NP,1]", "purchase [NP,1]", False, True),
        ("VP", "buy [NP,1]", "bought [NP,1]", False, False),
    ],
)
def test_soundness(label, a, b, crossed, sound):
    assert is_sound(label, a, b, crossed) == sound


def test_a_run_gives_rules_and_the_words_inside_its_fragments(cli, jsonl, tmp_path):
    tellings = {
        "a": ["Then the old king purchased a huge castle.", "The roof of the house fell in."],
        "b": ["Then the elderly monarch bought an enormous castle.", "The house's roof collapsed."],
    }
    corpus = jsonl(*({"doc": name, "sentences": texts} for name, texts in tellings.items()))
    cli("extract", corpus, "-o", tmp_path / "run")
    cli("pivot", "build", "--run", tmp_path / "run", "-o", tmp_path / "run.db", "--slots")
    table = pivot.Table(tmp_path / "run.db")
    for word, other in ("king", "monarch"), ("enormous", "huge"), ("kings", "monarchs"):
        assert table.lookup(word)[0].paraphrase == other
    assert (OF, OWNER) in [(rule.phrase, rule.paraphrase) for rule in table.rules()]


def test_no_rule_has_a_conflict():
    pairs = [("VP buy [NP,1]", f"VP {verb} [NP,1]", False, 9, 9, 9) for verb in ("not buy", "get")]
    assert [rule[1] for rule in select_rules(pairs)] == ["get [NP,1]"]
