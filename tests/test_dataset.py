from itertools import combinations, product

import numpy as np
import pytest

from paraext.exports.dataset.cleaning import Cleaner
from paraext.exports.dataset.copies import WordSets
from paraext.exports.dataset.examples import GroupExamples
from paraext.exports.dataset.splits import SPLITS
from paraext.exports.selection import Selection
from paraext.text.tokens import forms_of, is_word
from tests.helpers import contents, records
from tests.retellings import records_of, voyage

SYLLABLES = "ba de fi go lu ma ne pi ro su ta ve".split()  # noqa: SIM905
FORMULA = "When the early dawn with her rosy fingers appeared over the {} again"


def word_set(text):
    return set(filter(is_word, forms_of(text)))


def overlap(a, b):
    return len(a & b) / len(a | b)


def two_versions(rng, count):
    """Make documents of made-up words. A formula recurs in them, with one word changed."""
    a, b = [], []
    for index in range(count):
        words = ["".join(rng.choice(SYLLABLES, 3)) for _ in range(12)]
        is_formula = index % 7 == 3
        a.append(FORMULA.format(words[0]) if is_formula else " ".join(words[:9]))
        b.append(f"Dawn appeared over the {words[0]}" if is_formula else " ".join(words[2:]))
    return {"a": [f"“{text}." for text in a], "b": [text.replace(" ", "\n", 1) + "." for text in b]}


@pytest.mark.parametrize(("groups", "kind"), [(1, []), (20, []), (3, ["--segments"])])
def test_datasets_loads_splits_that_share_no_sentence(cli, jsonl, rng, tmp_path, groups, kind):
    import datasets

    corpus = {str(k): two_versions(rng, 200 // groups) for k in range(groups)}
    cli(
        "align",
        jsonl(*records_of(corpus)),
        "-o",
        tmp_path / "run",
        "--similarity",
        "lexical",
        *kind,
    )
    folder = tmp_path / "pairs"
    cli("export", tmp_path / "run", "--format", "dataset", "-o", folder, "--negatives", *kind)
    splits = datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
    assert list(splits) == list(SPLITS)
    assert splits["train"].column_names[:5] == [
        "sentence1",
        "sentence2",
        "score",
        "relation",
        "group",
    ]
    assert 0.7 < len(splits["train"]) / sum(map(len, splits.values())) < 0.9
    texts = [[*split["sentence1"], *split["sentence2"]] for split in splits.values()]
    assert not any("\n" in text or "“" in text for split in texts for text in split)
    assert any("rosy" in text for split in texts for text in split)
    for first, second in combinations([list(map(word_set, split)) for split in texts], 2):
        assert max(overlap(a, b) for a, b in product(first, second)) < 0.6
    if groups > 10:
        assert set(splits["train"]["group"]).isdisjoint(splits["test"]["group"])
    card = (folder / "README.md").read_text()
    assert f"| train | {len(splits['train'])} |" in card
    assert "The labels are automatic" in card


def examples_in(folder):
    return [example for split in SPLITS for example in records(folder / f"{split}.jsonl")]


@pytest.mark.parametrize("kind", [[], ["--fragments"]])
def test_negatives_are_added_and_are_no_links(cli, example_run, tmp_path, kind):
    export = "export", example_run, "--format", "dataset", *kind, "-o"
    cli(*export, tmp_path / "plain")
    assert {example["kind"] for example in examples_in(tmp_path / "plain")} == {"positive"}
    assert "other" not in {example["relation"] for example in examples_in(tmp_path / "plain")}
    cli(*export, tmp_path / "hard", "--negatives")
    negatives = [x for x in examples_in(tmp_path / "hard") if x["kind"] == "neighbour"]
    assert {example["score"] for example in negatives} == {0}
    linked = {(x["a"]["text"], x["b"]["text"]) for x in records(example_run / "links.jsonl")}
    assert linked.isdisjoint((x["sentence1"], x["sentence2"]) for x in negatives)


def test_a_conflict_is_a_negative_or_is_left_out(cli, jsonl, tmp_path):
    cli("extract", jsonl(*records_of({"voyage": voyage()})), "-o", tmp_path / "run")
    for folder, flags, kinds in ("plain", [], set()), ("hard", ["--negatives"], {"conflict"}):
        cli("export", tmp_path / "run", "--format", "dataset", "-o", tmp_path / folder, *flags)
        found = examples_in(tmp_path / folder)
        of_whales = [x for x in found if "whales" in x["sentence1"] and "whales" in x["sentence2"]]
        assert {example["kind"] for example in of_whales} == kinds


def test_duplicates_go(cli, jsonl, rng, tmp_path):
    documents = two_versions(rng, 30)
    shouted = {name: [text.upper() for text in texts] for name, texts in documents.items()}
    sizes = []
    for name, corpus in ("once", {"x": documents}), ("twice", {"x": documents, "y": shouted}):
        cli("align", jsonl(*records_of(corpus)), "-o", tmp_path / name, "--similarity", "lexical")
        cli("export", tmp_path / name, "--format", "dataset", "-o", tmp_path / f"{name} pairs")
        pairs = [x["sentence1"].lower() for x in examples_in(tmp_path / f"{name} pairs")]
        assert len(pairs) == len(set(pairs))
        sizes.append(len(pairs))
    assert sizes[0] >= 25


def test_columns_are_texts_and_one_score(cli, example_run, tmp_path):
    cli("export", example_run, "--format", "dataset", "-o", tmp_path / "pairs", "--negatives")
    for example in examples_in(tmp_path / "pairs"):  # As sentence-transformers takes them.
        assert all(isinstance(value, str) for key, value in example.items() if key != "score")
        assert isinstance(example["score"], float)


def test_a_second_export_replaces_only_its_own_files(cli, example_run, tmp_path):
    export = "export", example_run, "--format", "dataset", "-o", tmp_path / "pairs"
    cli(*export)
    first = contents(tmp_path / "pairs")
    cli(*export, "--negatives")
    cli(*export)
    assert contents(tmp_path / "pairs") == first
    (tmp_path / "pairs/README.md").write_text("My own notes.")
    edited = contents(tmp_path / "pairs")
    assert "in the way" in cli(*export, "--negatives", status=2).err
    assert contents(tmp_path / "pairs") == edited


def test_too_few_pairs_leave_nothing(cli, example_run, tmp_path):
    flags = (
        "--format",
        "dataset",
        "-o",
        tmp_path / "pairs",
        "--min-wording",
        "1",
        "--min-score",
        "1",
    )
    assert "three splits" in cli("export", example_run, *flags, status=2).err
    assert not (tmp_path / "pairs").exists()


def test_families_equal_the_pairs_that_overlap(rng):
    """Each text is a variant of one of a few, so the families are known by comparing all pairs."""
    bases = [rng.choice(5000, 20, replace=False) for _ in range(40)]
    texts = [
        " ".join(f"w{word}" for word in np.where(rng.random(20) < 0.05, rng.integers(9000), base))
        for base in bases
        for _ in range(3)
    ]
    sets = WordSets()
    numbers = list(map(sets.number, texts))
    (families,) = sets.families([0.6])
    for i, j in combinations(range(len(texts)), 2):
        is_one_family = families[numbers[i]] == families[numbers[j]]
        assert is_one_family >= (overlap(word_set(texts[i]), word_set(texts[j])) >= 0.6)
        assert is_one_family <= (i // 3 == j // 3)


@pytest.mark.parametrize(
    ("printed", "clean"),
    [
        ("He sailed\r\nto the is-\nland.[12]", "He sailed to the island."),
        (
            "They slept.34 Then day came,7 and they rose.",
            "They slept. Then day came, and they rose.",
        ),
        ("“Go home.", "Go home."),
        ('Go home," he said, "and rest.', "Go home, he said, and rest."),
        ("“Say ‘no’ to them,” he said.’”", "“Say ‘no’ to them,” he said."),
        ("'Tis the boys' own 12\" sail.", None),
        ("„Geh“, sagte er.", None),
        ("»Geh«, sagte er. »Sofort", "»Geh«, sagte er. Sofort"),
        ("« Pars », dit-il. »", "« Pars », dit-il."),
        ("On Sept.11 2001, as Fig.3 shows, it was Leeds:3 Hull:1 on Windows10, not Windows.", None),
        ("Repentez- vous, said the man -a spy- bursting in.", None),
        ("他说“你好”就走了。", None),
        ("Hon sa ”hej” och gick.", None),
        ("It cost 3.50 in 1,200 shops, by verse 3:16, in base64.", None),
    ],
)
def test_cleaning(printed, clean):
    assert Cleaner([printed])(printed) == (clean or printed)


def test_an_equivalent_link_with_a_spare_clause_is_left_out():
    texts = {"a": "The ship sank, and nobody aboard could swim.", "b": "The vessel went down."}
    sides = {doc: {"doc": doc, "sentence": 0, "text": text} for doc, text in texts.items()}
    link = sides | {"score": 0.9, "word_links": "0-0 1-1 2-2 2-3", "reviewed": False}
    for relation, count in ("equivalent", 0), ("narrower", 1):
        stored = {"sentences": sides.values(), "links": [link | {"relation": relation}]}
        chosen = GroupExamples("wreck", stored, "links").chosen(Selection({}), negatives=False)
        assert len(list(chosen)) == count
