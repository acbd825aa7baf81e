"""One model-written story, as real programs save it; see save.py."""

import gzip
import json
import random
import shutil
import subprocess
import sys
import zipfile

import pytest

import paraext
from paraext import InputError, ModelError, read_corpus
from tests.helpers import records
from tests.inputs.save import HERE, SAVED
from tests.test_corpus import outline

TEXTS = "story.srt", "story.vtt", "story.html", "office.html"
PACKED = "story.epub", "office.epub", "story.docx", "office.docx", "story.pdf"
TABLES = "corpus.xlsx", "corpus.parquet"


def sentences(path, **options):
    ((_, documents),) = outline(path, **options)
    return next(iter(documents.values()))


def repacked(name, folder, change):
    """A copy of a saved archive, with the members that `change` gives for its own."""
    with zipfile.ZipFile(SAVED / name) as old:
        members = {member: old.read(member) for member in old.namelist()}
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as new:
        for member, content in (members | change(members)).items():
            new.writestr(member, content)
    return folder / name


@pytest.mark.parametrize("name", [*TEXTS, *PACKED])
def test_each_format_gives_the_same_sentences_and_links(name):
    def links(path):
        (group,) = read_corpus(HERE / "retelling.txt", path)
        found = paraext.align(group, similarity="lexical").links
        return sorted((sorted([k.a.text, k.b.text]), k.score) for k in found)

    assert sentences(SAVED / name) == sentences(SAVED / "story.txt")
    assert links(SAVED / name) == links(SAVED / "story.txt")
    assert len(links(SAVED / name)) >= 10


@pytest.mark.parametrize("name", TABLES)
def test_each_table_is_as_its_csv_file(name, tmp_path):
    (folder := tmp_path / "doc=other").mkdir()
    stem, end = name.split(".")
    (folder / f"{stem}1.{end}").write_text("What a pattern would match.")
    for copy in f"{stem}[1].{end}", f"*'.{end.upper()}":
        assert outline(shutil.copy(SAVED / name, folder / copy)) == outline(SAVED / "corpus.csv")


@pytest.mark.parametrize("name", [*TEXTS, *PACKED, *TABLES])
def test_other_names_and_packing(name, tmp_path):
    expected, data = sentences(SAVED / name), (SAVED / name).read_bytes()
    if name in TEXTS:
        data = b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")
    (packed := tmp_path / f"{name.upper()}.gz").write_bytes(gzip.compress(data))
    (bare := tmp_path / "download").write_bytes(data)
    assert sentences(packed) == sentences(bare, input_format=name.split(".")[1]) == expected


def test_a_pdf_from_a_pipe():
    command = [sys.executable, "-m", "paraext", "split", "-", "--input-format", "PDF"]
    done = subprocess.run(command, input=(SAVED / "story.pdf").read_bytes(), capture_output=True)
    assert json.loads(done.stdout)["sentences"] == sentences(SAVED / "story.txt")


@pytest.mark.parametrize("name", [*PACKED, *TABLES])
def test_damage_is_named(name, tmp_path):
    data, path, rng = (SAVED / name).read_bytes(), tmp_path / name, random.Random(1)
    for cut in b"", b"Not that at all.", data[: len(data) // 3]:
        path.write_bytes(cut)
        with pytest.raises(InputError, match=f"{name} is damaged"):
            read_corpus(path)
    for at in rng.sample(range(len(data)), 8):
        path.write_bytes(data[:at] + rng.randbytes(20) + data[at + 20 :])
        try:
            assert sentences(path)
        except InputError as error:
            assert name in str(error)


def test_scans_and_locks_are_named(tmp_path):
    (tmp_path / "locked.docx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    lock = '<encryption><CipherReference URI="EPUB/{}"/></encryption>'.format
    drm = repacked(
        "story.epub", tmp_path, lambda _: {"META-INF/encryption.xml": lock("text/ch001.xhtml")}
    )
    for path, message in [
        (SAVED / "scan.pdf", "scan.pdf has no text layer, as in a scan; run OCR"),
        (SAVED / "locked.pdf", "locked.pdf is encrypted"),
        (tmp_path / "locked.docx", "locked.docx is encrypted"),
        (drm, r"story.epub is encrypted \(DRM\)"),
        (tmp_path / "gone.pdf", "gone.pdf: No such file"),
    ]:
        with pytest.raises(InputError, match=message):
            read_corpus(path)
    font = repacked("story.epub", tmp_path, lambda _: {"META-INF/encryption.xml": lock("a.otf")})
    assert sentences(font) == sentences(SAVED / "story.txt")


@pytest.mark.parametrize("name", ["story.epub", "story.docx", "corpus.xlsx"])
def test_an_archive_may_not_unpack_without_end(name, tmp_path):
    with pytest.raises(InputError, match="unpacks to over 200 times"):
        read_corpus(repacked(name, tmp_path, lambda _: {"more.xml": b" " * (40 << 20)}))


def test_a_repeated_cell_may_not_unpack_without_end(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    text = pa.DictionaryArray.from_arrays([0] * 5000, ["x" * 10_000])
    pq.write_table(pa.table({"doc": ["a"] * 5000, "text": text}), tmp_path / "c.parquet")
    with pytest.raises(InputError, match="unpacks to over"):
        read_corpus(tmp_path / "c.parquet", lines=True)


@pytest.mark.parametrize(
    ("name", "member", "word"),
    [
        ("story.epub", "EPUB/content.opf", b"Keeper"),
        ("story.epub", "EPUB/text/ch001.xhtml", b"Marta"),
        ("story.docx", "word/document.xml", b"Marta"),
        ("corpus.xlsx", "xl/sharedStrings.xml", b"Marta"),
    ],
)
@pytest.mark.parametrize("external", [True, False])
def test_entities_are_not_expanded(tmp_path, name, member, word, external):
    (other := tmp_path / "other.txt").write_text("Expanded")
    entity = f'SYSTEM "{other.as_uri()}"' if external else '"Expan&#100;ed"'
    declared = f"?><!DOCTYPE x [<!ENTITY e {entity}>]>".encode()

    def change(members):
        return {member: members[member].replace(b"?>", declared, 1).replace(word, b"&e;")}

    try:
        assert "Expanded" not in str(outline(repacked(name, tmp_path, change)))
    except InputError as error:
        assert name in str(error)


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path):
    def swap(members):
        package = members["EPUB/content.opf"].replace(b'idref="ch001', b'idref="x')
        package = package.replace(b'idref="ch002', b'idref="ch001')
        return {"EPUB/content.opf": package.replace(b'idref="x', b'idref="ch002')}

    story = sentences(SAVED / "story.txt")
    middle = story.index("What the Village Did")
    assert sentences(repacked("story.epub", tmp_path, swap)) == story[middle:] + story[:middle]


def test_tracked_changes_count_as_accepted(tmp_path):
    body = (
        b"<w:body><w:p><w:r><w:t>A </w:t></w:r><w:del><w:r><w:delText>red</w:delText></w:r></w:del>"
        b"<w:ins><w:r><w:t>blue</w:t></w:r></w:ins><w:r><w:t> boat.</w:t></w:r></w:p>"
    )
    name = "word/document.xml"
    path = repacked(
        "story.docx", tmp_path, lambda members: {name: members[name].replace(b"<w:body>", body)}
    )
    assert sentences(path)[0] == "A blue boat."


@pytest.mark.parametrize(
    ("name", "module"),
    [("story.pdf", "pypdfium2"), ("story.docx", "docx"), ("corpus.xlsx", "openpyxl")],
)
def test_a_missing_library_names_the_extra(monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ModelError, match=rf"{name}: .*paraext\[formats\]"):
        read_corpus(SAVED / name)


def test_times_reach_the_run_and_survive_split(cli, tmp_path):
    inputs = SAVED / "story.srt", HERE / "retelling.txt"
    (edited := tmp_path / "edited.jsonl").write_text(cli("split", *inputs).out, encoding="utf-8")
    for number, given in enumerate([inputs, [edited]]):
        cli("align", *given, "-o", run := tmp_path / str(number), "--similarity", "lexical")
        times = [record.get("time") for record in records(run / "sentences.jsonl")]
        retelling, story = paraext.load_run(run)["default"].documents
        assert story.times[:3] == [(0, 3), (5, 8), (5, 11)]
        assert times == [None] * len(retelling.sentences) + list(map(list, story.times))


def test_a_folder_keeps_both_of_one_name_and_passes_over_a_report(cli, tmp_path, example_run):
    for name in "story.txt", "story.pdf", "office.html":
        shutil.copy(SAVED / name, tmp_path)
    (tmp_path / "office_files").mkdir()
    (tmp_path / "office_files/frame.html").write_text("<p>Buy now.")
    cli("report", example_run, "-o", tmp_path / "report.html")
    assert "differ only in their extensions" in cli("split", tmp_path).err
    ((_, documents),) = outline(tmp_path)
    assert list(documents) == ["office", "story.pdf", "story.txt"]
