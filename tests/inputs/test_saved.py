"""One model-written story, as real programs save it; see save.py."""

import gzip
import json
import random
import shutil
import subprocess
import sys
import zipfile
import zlib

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


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def with_paragraph(folder, content):
    """Copy the story as a DOCX file, with a paragraph before the first."""
    name = "word/document.xml"
    body = f"<w:body><w:p>{content}</w:p>".encode()
    return repacked("story.docx", folder, lambda old: {name: old[name].replace(b"<w:body>", body)})


MATH = "<m:oMath>{}</m:oMath>".format
TERM = "<m:{0}><m:r><m:t>{1}</m:t></m:r></m:{0}>".format
CHOICE = (
    '<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
    f"<mc:Choice>{run('Once.')}</mc:Choice><mc:Fallback>{run('Once.')}</mc:Fallback>"
    "</mc:AlternateContent>"
)


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (f"{run('A ')}<w:del>{run('red')}</w:del><w:ins>{run('blue')}</w:ins>", "A blue"),
        (
            f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('A red')}</w:p><w:p>{run(' boat')}",
            "A red boat",
        ),
        (f'<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("O")}</w:p><w:p>{run("ars")}', "Oars"),
        (f'{run("5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>{run("l")}', "5 μl"),
        (run("5 ") + run("W", '<w:rFonts w:ascii="Symbol"/>'), "5 Ω"),
        (run("10") + run("-3", '<w:vertAlign w:val="superscript"/>'), "10⁻³"),
        (MATH(f"<m:sSup>{TERM('e', 'x')}{TERM('sup', 2)}</m:sSup>"), "x²"),
        (MATH(f"<m:f>{TERM('num', 'a+b')}{TERM('den', 2)}</m:f>"), "(a+b)/2"),
        (MATH(f"<m:f>{TERM('num', 1)}{TERM('den', '2x')}</m:f>"), "1/(2x)"),
        (MATH(f"<m:rad>{TERM('deg', 3)}{TERM('e', 8)}</m:rad>"), "³√8"),
        (f'{run("The end")}<w:r><w:br w:type="page"/></w:r>{run("and more")}', "The end"),
        (
            f"<w:r><w:ruby><w:rt>{run('うみ')}</w:rt><w:rubyBase>{run('海')}</w:rubyBase></w:ruby></w:r>",
            "海",
        ),
        (run("Seen", '<w:vanish w:val="off"/>') + run(" not", "<w:vanish/>"), "Seen"),
        (CHOICE, "Once."),
    ],
)
def test_a_docx_file_reads_as_word_shows_it(tmp_path, content, shown):
    assert sentences(with_paragraph(tmp_path, content))[0] == shown


def test_a_docx_file_may_not_have_tags_without_end(tmp_path):
    with pytest.raises(InputError, match=r"story\.docx has over 2,000,000 tags"):
        read_corpus(with_paragraph(tmp_path, "<w:r/>" * 2_000_000))


def test_a_pdf_may_not_draw_without_end(tmp_path):
    stream = zlib.compress(b"0 0 m 1 1 l S\n" * 2_000_000)
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4\n1 0 obj\n<<>>\nstream\n" + stream + b"\nendstream")
    with pytest.raises(InputError, match=r"a\.pdf has a page that unpacks to over 24 MB"):
        read_corpus(tmp_path / "a.pdf")


def test_eight_threads_read_pdfs():
    program = (
        "import sys, paraext; from concurrent.futures import ThreadPoolExecutor as Pool;"
        "read = lambda path: next(iter(paraext.read_corpus(path))).documents[0].sentences;"
        "print(len(set(map(tuple, Pool(8).map(read, sys.argv[1:] * 64)))))"
    )
    done = subprocess.run([sys.executable, "-c", program, SAVED / "story.pdf"], capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (0, b"1")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Plan {}\n\nSame."),
        ("a.md", "Same.\n\n| plan | fee |\n|---|---|\n| for a family | {} |"),
        ("a.md", "Same.\n\n```\nlimit = {}\n```"),
        ("a.md", "Same.[^1]\n\n[^1]: For {} days."),
        ("a.md", "---\nversion: {}\n---\nSame."),
        ("a.html", "<main><p>Same.</main><footer>Until {}</footer>"),
        ("a.html", "<p>Same.<figure><figcaption>Room {}</figcaption></figure>"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nSame. [{} shots]"),
    ],
)
def test_diff_compares_all_of_a_document(cli, tmp_path, name, text):
    paths = [tmp_path / f"{number}{name}" for number in (14, 30)]
    for path in paths:
        path.write_text(text.format(path.name[:2]))
    assert "[-14-]{+30+}" in cli("diff", *paths).out
    assert {change.kind for change in paraext.diff(*paths)} == {"kept", "edited"}


def test_diff_compares_a_text_box_and_a_running_head(tmp_path):
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Fee: 9')}</w:p></w:txbxContent></w:pict></w:r>"
    pairs = ("story.docx", with_paragraph(tmp_path, box)), ("story.txt", SAVED / "story.pdf")
    added = [
        [change.new_text for change in paraext.diff(SAVED / old, new) if change.kind != "kept"]
        for old, new in pairs
    ]
    assert added == [["Fee: 9"], ["Tales of the Coast"]]


@pytest.mark.parametrize(
    ("name", "module"),
    [("story.pdf", "pypdfium2"), ("story.docx", "mammoth"), ("corpus.xlsx", "openpyxl")],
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
