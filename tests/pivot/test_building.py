import gzip
import random
import sqlite3
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest

from paraext import InputError, pivot
from paraext.network.reading import builtin_network
from paraext.pivot import store
from paraext.pivot.building import bitexts
from tests.pivot.conftest import LINES
from tests.reference.phrases import phrase_pairs


def probabilities(path, phrase, **options):
    with pivot.Table(path, ranking="probability") as table:
        return {entry.paraphrase: entry.score for entry in table.lookup(phrase, **options)}


def test_probabilities_equal_those_worked_out_by_hand(built):
    # p(cadaveres | dead bodies) = p(muertos | dead bodies) = 1/2;
    # p(corpses | cadaveres) = 2/3 and p(victims | muertos) = 1/2.
    table = built(labels="none")
    assert probabilities(table, "dead bodies") == pytest.approx(
        {"corpses": 1 / 3, "victims": 1 / 4}, 1e-5
    )
    assert probabilities(table, "corpses") == pytest.approx({"dead bodies": 1 / 3}, 1e-5)


def test_corpora_are_averaged_and_not_pooled(built, bitext):
    second = bitext([("corpses", "cadaveres", "0-0"), ("remains", "cadaveres", "0-0")], "second")
    scores = probabilities(built(bitext(), second, labels="none"), "corpses")
    assert scores == pytest.approx({"dead bodies": 1 / 6, "remains": 1 / 4}, 1e-5)


def test_a_whole_table_equals_the_formula_on_random_text(built, bitext):
    rng, lines, counts = random.Random(0), [], Counter()
    for _ in range(60):
        e, f = (rng.choices(letters, k=rng.randint(1, 5)) for letters in ("abcde", "wxyz"))
        links = [(i, rng.randrange(len(f))) for i in range(len(e)) if rng.random() < 0.7]
        lines.append((" ".join(e), " ".join(f), " ".join(f"{i}-{j}" for i, j in links)))
        for i, j, m, n in phrase_pairs(links, len(e), len(f), 3):
            counts[" ".join(e[i:j]), " ".join(f[m:n])] += 1
    totals, expected = Counter(), defaultdict(float)
    for (e, f), n in counts.items():
        totals.update({e: n, f: n})
    for (e1, f), n in counts.items():
        for (e2, pivot_phrase), m in counts.items():
            if pivot_phrase == f and e1 != e2:
                expected[e1, e2] += n / totals[e1] * m / totals[f]
    path = built(bitext(lines), labels="none", max_length=3, min_support=0)
    scores = {(entry.phrase, entry.paraphrase): entry.score for entry in pivot.Table(path)}
    assert scores == pytest.approx(expected, 1e-4)


def test_labels_keep_a_noun_from_an_adjective(built):
    assert set(probabilities(built(labels="none"), "big")) == {"enormous", "size"}
    for labels in "simple", "complex":
        assert set(probabilities(built(labels=labels), "big")) == {"enormous"}


def test_complex_labels_cover_what_is_no_constituent(built):
    assert not probabilities(built(labels="simple"), "big house")
    assert "enormous house" in probabilities(built(labels="complex"), "big house")


def test_trees_come_from_a_penn_file(built, bitext):
    lines = [
        ("big", "gran", "0-0", "(ADJP-PRD (JJ big))"),
        ("", "", "", ""),
        ("large", "gran", "0-0", "(ADJP (JJ large) (NP (-NONE- *T*)))"),
        ("size", "gran", "0-0", "(NP (NN size))"),
    ]
    assert probabilities(built(bitext(lines)), "big", label="ADJP") == {"large": 0.5}


def test_pruning_can_be_set(built):
    def survivors(**options):
        return list(probabilities(built(labels="none", **options), "dead bodies"))

    assert (
        survivors(keep=1)
        == survivors(min_probability=0.3)
        == survivors(min_support=0.6)
        == ["corpses"]
    )
    assert survivors(min_count=2) == survivors(max_length=1) == []


def test_raw_gzipped_text_is_tokenised_and_aligned(built, bitext, tmp_path):
    rng, lines = random.Random(0), []
    nouns = {"dog": "perro", "hound": "perro", "cat": "gato", "bird": "ave", "fish": "pez"}
    verbs = {"runs": "corre", "eats": "come", "sleeps": "duerme"}
    for _ in range(200):
        noun, verb = rng.choice(list(nouns)), rng.choice(list(verbs))
        lines.append((f"The {noun} {verb}.", f"El {nouns[noun]} {verbs[verb]}."))
    english, foreign, *_ = bitext([*lines, ("", "Nada."), ("long " * 300, "largo")])
    (zipped := tmp_path / "corpus.en.gz").write_bytes(gzip.compress(english.read_bytes()))
    path = built((zipped, foreign), labels="none")
    assert list(probabilities(path, "Dog")) == ["hound"]
    assert pivot.Table(path).about["corpora"][0]["lines"] == {
        "used": 200,
        "empty": 1,
        "overlong": 1,
    }


def test_a_shared_english_side_is_parsed_once(built, bitext):
    seen = Counter()

    def parser(sentences):
        seen.update(sentence.text for sentence in sentences)
        return builtin_network()(sentences)

    other = bitext([(e, f.upper() + " x", links) for e, f, links in LINES], "other")
    built(bitext(), other, parser=parser)
    assert set(seen.values()) == {1}


def test_order_and_workers_change_no_byte(built, bitext, monkeypatch):
    monkeypatch.setattr(bitexts, "BATCH_SIZE", 2)
    first, second = bitext(), bitext(LINES[2:], "second")
    with ThreadPoolExecutor(2) as pool:
        other = built(second, first, name="other.db", executor=pool)
    assert other.read_bytes() == built(first, second).read_bytes()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (("a b", "x", "0-1", "(S (X a) (X b))"), r"corpus.links:2: link 0-1 is out of range"),
        (("a b", "x", "0:0", "(S (X a) (X b))"), r"corpus.links:2: expected links"),
        (("a b", "x", "0-0", "(S (X a) (X c))"), r"corpus.trees:2: .* not those of .*corpus.en:2"),
        (("a b", "x", "0-0", ""), r"corpus.en:2: .* no tree left"),
        (("a b", "x\ny", "0-0", "(S (X a) (X b))"), r"corpus.es:3: this line has no partner"),
    ],
)
def test_bad_input_names_file_and_line_and_leaves_the_old_table(built, bitext, line, message):
    old = (path := built(labels="none")).read_bytes()
    with pytest.raises(InputError, match=message):
        built(bitext([("c", "z", "0-0", "(X c)"), line]))
    assert path.read_bytes() == old
    assert not list(path.parent.glob(".*"))


def test_a_table_is_not_overwritten_unasked(built, bitext):
    with pytest.raises(InputError, match="--overwrite"):
        pivot.build(built(labels="none"), [bitext()])


def test_other_files_and_newer_tables_are_refused(built, bitext):
    with pytest.raises(InputError, match="paraphrase table"):
        pivot.Table(bitext().english)
    database = sqlite3.connect(path := built(labels="none"))
    database.execute(f"PRAGMA user_version = {store.FORMAT_VERSION + 1}")
    database.close()
    with pytest.raises(InputError, match="newer format"):
        pivot.Table(path)


def test_a_corpus_without_paraphrases_gives_an_empty_table(built, bitext):
    assert list(pivot.Table(built(bitext([("", "")]), labels="none"))) == []
