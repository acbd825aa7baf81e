"""Segments, languages and their exports, with no model but the default. Texts are model-written."""

import csv
import io
import json
import sys
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest

import paraext
from paraext.segments import bands
from tests.conftest import EXAMPLES
from tests.helpers import contents, records

FERRY = EXAMPLES.parent / "docs/ferry"
TEXTS = {path.stem: path.read_text() for path in sorted(FERRY.iterdir())}
NO_MODEL = "--preset", "bitext", "--similarity", "lexical"
LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def spans(result):
    return [(segment.a.sentences, segment.b.sentences) for segment in result.segments]


def bitext(documents, **options):
    return paraext.align(documents, **{"preset": "bitext", "similarity": "lexical"} | options)


def units(printed):
    found = ElementTree.fromstring(printed.out).iter("tu")
    return [{v.get(LANG): v.findtext("seg") for v in unit.iter("tuv")} for unit in found]


def made_up(rng, size):
    """Two languages with no word in common. Every seventh sentence is cut in two in the second."""
    odds = 1 / np.arange(3, 603)
    a, b, truth = [], [], []
    for index in range(size):
        words = rng.choice(600, rng.integers(6, 24), p=odds / odds.sum())
        parts = np.array_split(words, 1 + (index % 7 == 3))
        truth.append(([index], list(range(len(b), len(b) + len(parts)))))
        a.append(_spelt(words, "bdfglmnprs", "a"))
        b += [_spelt(part, "tvxjhrnmlb", "ou") for part in parts]
    return a, b, truth


def _spelt(words, letters, ending):
    return " ".join("".join(letters[int(d)] for d in str(w)) + ending for w in words) + "."


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    from paraext.cli import main

    folder = tmp_path_factory.mktemp("ferry") / "run"
    assert main(["align", str(FERRY), "-o", str(folder), *NO_MODEL]) == 0
    return folder


def test_a_translation_is_cut_into_matching_runs():
    result = bitext([TEXTS["english"], TEXTS["german"]])
    assert spans(result)[1:5] == [([1], [1]), ([2], [2, 3]), ([3], [4]), ([4, 5], [5])]
    assert result.segments[2].b.text.endswith("ruhig. Die Passagiere standen an Deck in der Sonne.")
    assert [k for segment in result.segments for k in segment.a.sentences] == list(range(12))
    assert len(result.links) == 13 and not result.warnings
    assert list(result.to_pandas("segments")["sentences_b"])[2] == [2, 3]


def test_a_lexicon_is_learnt_and_what_one_side_lacks_stays_out(rng):
    a, b, truth = made_up(rng, 700)
    assert np.mean([span in truth for span in spans(bitext([a, b]))]) > 0.98
    preface, gap = made_up(rng, 40)[1], range(300, 380)
    found = spans(bitext([a[: gap.start] + a[gap.stop :], preface + b]))
    shifted = [
        ([i + len(gap) * (i >= gap.start) for i in x], [j - len(preface) for j in y])
        for x, y in found
    ]
    assert np.mean([span in truth for span in shifted]) > 0.97
    assert len(found) == pytest.approx(len(a) - len(gap), abs=10)


def test_a_narrow_band_finds_what_the_whole_matrix_does(rng, monkeypatch):
    a, b, _ = made_up(rng, 400)
    whole = spans(bitext([a, b]))
    monkeypatch.setattr(bands, "CELLS", 1)
    monkeypatch.setattr(bands, "WIDTH", 30)
    assert np.mean([span in whole for span in spans(bitext([a, b]))]) > 0.99


def test_the_longest_rising_chain():
    points = [[0, 5], [1, 1], [2, 2], [2, 3], [3, 0], [4, 3], [5, 9]]
    assert bands.longest_rising_chain(points) == [[1, 1], [2, 2], [4, 3], [5, 9]]


@pytest.mark.parametrize("similarity", ["static", "hybrid", "vec", "lexical", "bleu"])
def test_retellings_have_segments_with_every_similarity(similarity):
    retold = TEXTS["english"].replace("calm, and the", "quiet. The").replace("thick", "heavy")
    options = {"similarity": similarity}
    result = paraext.align([TEXTS["english"], retold], segments=True, **options)
    assert spans(result)[1:4] == [([1], [1]), ([2], [2, 3]), ([3], [4])]
    assert result.links == paraext.align([TEXTS["english"], retold], **options).links


def test_another_story_has_few_segments_and_no_sentence_is_in_two():
    tales = [path.read_text() for path in sorted(EXAMPLES.glob("*/storybook.txt"))]
    assert len(paraext.align(tales, segments=True).segments) <= 1
    for result in paraext.Pipeline(segments=True).align_groups(paraext.read_corpus(EXAMPLES)):
        assert result.segments
        for p, q in pairwise(result.segments):
            if (p.a.doc, p.b.doc) == (q.a.doc, q.b.doc):
                assert p.a.sentences[-1] < q.a.sentences[0] and p.b.sentences[-1] < q.b.sentences[0]


@pytest.mark.parametrize("documents", [[["Ja."], ["Yes."]], [["***", "Ja."], ["", "Yes.", "No."]]])
def test_tiny_documents(documents):
    assert all(any(map(str.isalpha, segment.a.text)) for segment in bitext(documents).segments)


def test_given_vectors_stand_in_for_the_encoder(rng):
    vectors = rng.normal(size=(12, 64))
    other = np.vstack([vectors[:4], vectors[4] + vectors[5], vectors[6:]])
    documents = [["Xx."] * 12, [*["Yy."] * 4, "Yy yy.", *["Yy."] * 6]]
    found = spans(paraext.align(documents, vectors=[vectors, other], preset="bitext"))
    assert found[3:6] == [([3], [3]), ([4, 5], [4]), ([6], [5])]


def test_the_run_holds_them_whatever_the_order_and_says_what_it_used(cli, three, tmp_path):
    run = paraext.load_run(three)
    assert run["ferry"].segments == [
        type(segment)("ferry", segment.a, segment.b, segment.score)
        for segment in bitext(TEXTS).segments
    ]
    assert "without a model" in run.manifest["notes"][0]
    (again := tmp_path / "c.jsonl").write_text(
        "\n".join(
            json.dumps({"group": "ferry", "doc": n, "text": TEXTS[n]}) for n in reversed(TEXTS)
        )
    )
    cli("align", again, "-o", tmp_path / "run", *NO_MODEL)
    assert contents(tmp_path / "run")["segments.jsonl"] == contents(three)["segments.jsonl"]
    cli("align", again, "-o", tmp_path / "run", "--similarity", "lexical", "--overwrite")
    assert "segments.jsonl" not in contents(tmp_path / "run")
    assert (
        "--segments" in cli("export", tmp_path / "run", "--format=csv", "--segments", status=2).err
    )


def test_without_the_extra_the_preset_needs_no_model(cli, three, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert "paraext[torch]" in cli("align", FERRY, "-o", tmp_path, "--preset", "bitext").err
    assert contents(tmp_path)["segments.jsonl"] == contents(three)["segments.jsonl"]


@pytest.mark.parametrize("other", [TEXTS["german"], "他走了。", "船は北へ向かった。"])
@pytest.mark.parametrize("similarity", ["static", "lexical"])
def test_two_languages_without_the_preset_are_told_what_to_use(other, similarity):
    (doc, reason), *_ = paraext.align([TEXTS["english"], other], similarity=similarity).warnings
    assert doc is None and "--preset bitext" in reason


@pytest.mark.parametrize("names", ["az", "za"])
@pytest.mark.parametrize("flag", [[], ["--languages", "de", "fr"], ["--languages", "FR", "de-CH"]])
def test_each_side_has_its_documents_language(cli, jsonl, tmp_path, names, flag):
    texts = zip(names, [TEXTS["german"], TEXTS["french"]], strict=True)
    cli("align", jsonl(*({"doc": n, "text": t} for n, t in texts)), "-o", tmp_path / "r", *NO_MODEL)
    for kind in [], ["--segments"]:
        first = units(cli("export", tmp_path / "r", "--format", "tmx", *flag, *kind))[0]
        assert {code[:2]: text[:8] for code, text in first.items()} == {
            "de": "Die Fähr",
            "fr": "Le ferry",
        }
        assert not flag or list(first) == [flag[1].lower(), flag[2]]
    refused = cli("export", tmp_path / "r", "--format", "tmx", "--languages", "de", "it", status=2)
    assert "is fr" in refused.err and not refused.out


def test_a_given_language_beats_detection_and_is_kept(cli, jsonl, tmp_path):
    table = tmp_path / "pair.csv"
    table.write_text("doc,Language,text\nx,pt_BR,Sim.\ny,,Ja.\n")
    cli("align", table, "-o", tmp_path / "r", *NO_MODEL, "--language", "NL", "--min-score", 0)
    assert units(cli("export", tmp_path / "r", "--format", "tmx")) == [
        {"pt-BR": "Sim.", "nl": "Ja."}
    ]
    assert [d.language for d in paraext.load_run(tmp_path / "r")["default"].documents] == [
        "pt-BR",
        "nl",
    ]
    unknown = jsonl({"doc": "x", "text": "Sim."}, {"doc": "y", "text": "Ja."})
    cli("align", unknown, "-o", tmp_path / "s", *NO_MODEL)
    assert "--languages" in cli("export", tmp_path / "s", "--format", "tmx", status=2).err
    wrong = jsonl({"doc": "x", "text": "Sim.", "language": "../x"})
    assert "input.jsonl:1" in cli("align", wrong, "-o", tmp_path / "t", status=2).err


def test_three_languages_make_three_variants(cli, three):
    found = units(cli("export", three, "--format", "tmx", "--segments"))
    assert all(list(unit) == ["en", "fr", "de"] for unit in found)
    assert found[2]["de"].count(".") == 2 and found[2]["en"].count(".") == 1


def test_line_parallel_files(cli, three, tmp_path):
    options = "--format", "bitext", "-o", tmp_path / "corpus"
    assert "choose two" in cli("export", three, *options, status=2).err
    for _ in range(2):
        cli("export", three, *options, "--languages", "de", "en")
    de, en = ((tmp_path / f"corpus.{code}").read_text().splitlines() for code in ("de", "en"))
    assert " ".join(de) == TEXTS["german"].strip() and len(de) == len(en)
    assert en[3] == "At noon a thick fog came up." and de[3] == "Mittags zog dichter Nebel auf."
    (tmp_path / "corpus.en").write_text("Mine.")
    assert "in the way" in cli("export", three, *options, "--languages", "de", "en", status=2).err
    assert contents(tmp_path).keys() == {"corpus.de", "corpus.en", ".paraext-exports.json"}


def test_sheets_of_segments(cli, three, tmp_path):
    cli("export", three, "--format", "tsv", "--segments", "--min-score", 0.7, "-o", tmp_path / "s")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "s").read_text()), delimiter="\t"))
    sure = [record for record in records(three / "segments.jsonl") if record["score"] >= 0.7]
    assert [row["text_b"] for row in rows] == [record["b"]["text"] for record in sure] != []
    assert [list(range(int(row["first_b"]), int(row["last_b"]) + 1)) for row in rows] == [
        record["b"]["sentences"] for record in sure
    ]


def test_the_table_leaves_no_text_out(cli, three, example_run):
    for folder in three, example_run:
        blocks = cli("export", folder, "--format", "table").out.split("\n\n")
        for block, result in zip(blocks, paraext.load_run(folder), strict=True):
            _, *columns = zip(*csv.reader(io.StringIO(block), delimiter="\t"), strict=True)
            for (name, *cells), document in zip(columns, result.documents, strict=True):
                assert name == document.name
                assert " ".join(filter(None, cells)) == " ".join(document.sentences)
            assert len(columns[0]) - 1 < len(result.table)


def test_mixed_groups_give_the_pair_that_is_asked_for_or_say_why_not(cli, jsonl, tmp_path):
    def run(*groups):
        lines = (
            {"group": group, "doc": k, "text": TEXTS[name]}
            for group, names in enumerate(groups)
            for k, name in enumerate(names.split())
        )
        cli("align", jsonl(*lines), "-o", tmp_path / "run", *NO_MODEL, "--overwrite")
        return (
            "export",
            tmp_path / "run",
            "--format",
            "bitext",
            "-o",
            tmp_path / str(len(groups[0])),
        )

    mixed = cli(*run("english german", "french english"), "--languages", "en", "fr")
    assert "1 of 2 groups are left out" in mixed.err
    assert (tmp_path / "14.fr").read_text().startswith("Le ferry")
    assert "no pair" in cli(*run("german german", "french french"), status=2).err


def test_a_short_preface_is_not_swallowed():
    preface = (
        "Vorwort. Diese Ausgabe folgt der ersten Auflage. Wir danken dem Verlag für die Geduld. "
    )
    assert spans(bitext([TEXTS["english"], preface + TEXTS["german"]]))[0] == ([0], [3])


def test_chinese_is_split_before_a_number():
    first, _ = bitext(["他住在河边。1952年，河水上涨。", "He lived by the river."]).documents
    assert first.sentences == ["他住在河边。", "1952年，河水上涨。"]
