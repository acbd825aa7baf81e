import json
import subprocess
import sys
from math import log

import pytest

from paraext import InputError, pivot
from paraext.model.sentences import Sentence
from paraext.pivot.rewrite.language_models import Arpa, Trigrams
from paraext.pivot.rewrite.substitution import find_phrase, substitute_text
from paraext.pivot.store import Store
from paraext.text.tokens import forms_of, text_of
from tests.helpers import records

ARPA = """\\data\\
ngram 1=5
ngram 2=1

\\1-grams:
-1\t<s>\t-0.5
-1\t</s>
-2\tThe\t-0.25
-1\tvictims
-6\t<unk>

\\2-grams:
-0.5\tthe victims

\\end\\
"""


def test_lookup_ignores_case_and_answers_with_the_phrase_as_asked(built):
    best, second = pivot.Table(built(labels="none")).lookup("Dead  BODIES")
    assert (best.phrase, best.paraphrase) == ("Dead  BODIES", "corpses")
    assert 1 > best.score > second.score > 0


def test_only_the_hybrid_ranking_takes_a_second_step(built):
    path = built(labels="none")
    for ranking, expected in (
        ("hybrid", {"dead bodies", "victims"}),
        ("probability", {"dead bodies"}),
    ):
        assert {
            entry.paraphrase for entry in pivot.Table(path, ranking=ranking).lookup("corpses")
        } == expected


def test_a_label_narrows_a_lookup(built):
    table = pivot.Table(built(), ranking="probability")
    assert [entry.label for entry in table.lookup("big", label="jj")] == ["JJ"]
    assert table.lookup("big", label="NN") == []


def test_substrings_can_be_dropped(built, bitext):
    lines = [("equal", "igual", "0-0"), ("create equal", "igual", "1-0"), ("same", "igual", "0-0")]
    path = built(bitext(lines), labels="none")
    for substrings, expected in ("keep", {"create equal", "same"}), ("drop", {"same"}):
        table = pivot.Table(path, ranking="probability", substrings=substrings)
        assert {entry.paraphrase for entry in table.lookup("equal")} == expected


@pytest.mark.parametrize("ranking", ["hybrid", "probability"])
def test_rewrite_mends_articles_and_capitals(built, ranking):
    table = pivot.Table(built(), ranking=ranking, min_score=0)
    assert table.rewrite("She owns a big car.", "BIG")[0].sentence == "She owns an enormous car."
    assert table.rewrite("Big dogs bark.", "big")[0].sentence == "Enormous dogs bark."
    assert (
        table.rewrite("We live in the country.", "the country")[0].sentence == "We live in Canada."
    )


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Is option A big?", "Is option A enormous?"),
        ('He said: "Big dogs bark."', 'He said: "Enormous dogs bark."'),
        ("IT IS BIG", "IT IS ENORMOUS"),
    ],
)
def test_capitals_follow_the_sentence(sentence, expected):
    whole = Sentence(sentence)
    assert substitute_text(whole, *find_phrase(whole, ["big"]), "enormous", {}) == expected


def test_the_constraint_at_substitution_looks_at_the_sentence(built):
    path = built()

    def scores(sentence, phrase, constraint):
        table = pivot.Table(path, ranking="probability", lm="none", constraint=constraint)
        return [rewrite.score for rewrite in table.rewrite(sentence, phrase)]

    for constraint, expected in ("extraction", 1), ("substitution", 0):
        assert (
            len(scores("The actor often corpses the whole cast.", "corpses", constraint))
            == expected
        )
    best, mean = (scores("A big dog barks.", "big", name) for name in ("substitution", "average"))
    assert best[0] > mean[0] > 0


def test_a_phrase_must_be_in_its_sentence(built):
    with pytest.raises(InputError, match="not in the sentence"):
        pivot.Table(built(labels="none")).rewrite("A bigger house.", "big")


def test_trigram_scores_equal_those_worked_out_by_hand(built, bitext):
    model = Trigrams(Store(built(bitext([("a b", "x", ""), ("a c", "x", "")]), labels="none")))
    assert model(["a", "b"]) == pytest.approx(log(1 * 1 / 2 * 1))
    assert model(["b"]) == pytest.approx(log(0.4 * 1.5 / 9) + log(0.4 * 1))


def test_an_arpa_model_backs_off_and_reranks(built, tmp_path):
    (path := tmp_path / "model.arpa").write_text(ARPA)
    assert Arpa(path)(["the", "victims"]) == pytest.approx(log(10) * (-0.5 - 2 - 0.5 - 1))
    for lm, best in ("none", "corpses"), (path, "victims"):
        table = pivot.Table(built(labels="none"), ranking="probability", lm=lm)
        assert table.rewrite("Count the dead bodies.", "dead bodies")[0].paraphrase == best
    path.write_text(ARPA.replace("-1\tvictims", "victims"))
    with pytest.raises(InputError, match=r"model\.arpa:9"):
        Arpa(path)


def test_an_arpa_word_may_hold_a_no_break_space(tmp_path):
    text = ARPA.replace("-1\tvictims", "-1\tvictims\n-3\t10\xa0000\n-4\t\u3000")
    (path := tmp_path / "model.arpa").write_text(text, encoding="utf-8")
    assert Arpa(path)(["the", "victims"]) == pytest.approx(log(10) * (-0.5 - 2 - 0.5 - 1))
    assert Arpa(path)(["10"]) == Arpa(path)(["zebra"])


def test_the_fragments_of_a_run_make_a_table(cli, example_run, tmp_path):
    cli("pivot", "build", "--run", example_run, "-o", tmp_path / "run.db")
    table = pivot.Table(tmp_path / "run.db")
    fragments = records(example_run / "fragments.jsonl")
    texts = {
        (record["group"], record["doc"], record["sentence"]): record["text"]
        for record in records(example_run / "sentences.jsonl")
    }
    plain = pivot.Table(tmp_path / "run.db", ranking="probability")
    rewritten = chosen = 0
    for fragment in fragments:
        a, b = fragment["a"], text_of(forms_of(fragment["b"]["text"]))
        assert b in [entry.paraphrase for entry in table.lookup(a["text"], label=fragment["label"])]
        sentence = texts[fragment["group"], a["doc"], a["sentence"]]
        rewritten += b in [entry.paraphrase for entry in plain.rewrite(sentence, a["text"])]
        chosen += bool(table.rewrite(sentence, a["text"]))
    assert rewritten >= 0.8 * len(fragments) > 0
    assert chosen >= 0.3 * len(fragments)


def test_the_commands(cli, bitext, tmp_path):
    english, foreign, links, _ = bitext()
    table = tmp_path / "table.db"
    built = cli("pivot", "build", "--bitext", english, foreign, "--links", links, "-o", table)
    assert "9 lines used" in built.out
    command = [sys.executable, "-m", "paraext", "pivot", "lookup", table, "--top", "1"]
    done = subprocess.run(command, input="Big\r\n\nzebra\n", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "paraext: no paraphrases of 'zebra'\n")
    assert list(json.loads(done.stdout).items())[:2] == [
        ("phrase", "Big"),
        ("paraphrase", "enormous"),
    ]
    assert cli("pivot", "lookup", table, "--top", 1, "Big").out == done.stdout
    assert "An enormous dog." in cli("pivot", "rewrite", table, "A big dog.", "big").out
    lines = cli("pivot", "export", table).out.splitlines()
    assert "[JJ] ||| big ||| enormous ||| p=0.333333 ||| 0-0 ||| NA" in lines
    assert "big\tenormous\tJJ\t0.333333\n" in cli("pivot", "export", table, "--format", "tsv").out
