"""Save the model-written story.md with real programs: `python -m tests.inputs.save`.

It needs pandoc, LibreOffice, FFmpeg, qpdf, Poppler, python-docx and pyarrow.
The tests use what is in saved/.
"""

import csv
import shutil
import subprocess
import tempfile
import textwrap
from pathlib import Path

HERE = Path(__file__).parent
SAVED = HERE / "saved"


def run(*command):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)


def office(source, kind, folder, *options):
    profile = f"-env:UserInstallation={source.parent.as_uri()}/profile"
    run(
        "soffice", profile, "--headless", *options, "--convert-to", kind, "--outdir", folder, source
    )


def printed(work):
    """Small pages with a running head and page numbers. The soft hyphen falls at a line's end."""
    import docx
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Mm

    document = docx.Document(SAVED / "story.docx")
    (section,) = document.sections
    section.page_width, section.page_height = Mm(105), Mm(110)
    section.left_margin = section.right_margin = Mm(12)
    section.top_margin = section.bottom_margin = Mm(20)
    section.header_distance = section.footer_distance = Mm(9)
    section.header.paragraphs[0].text = "Tales of the Coast"
    number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    section.footer.paragraphs[0].add_run("Page ").element.addnext(number)
    for piece in (piece for paragraph in document.paragraphs for piece in paragraph.runs):
        piece.text = piece.text.replace("lighthouse", "light\xadhouse").replace(
            "mattr", "mat\xadtr"
        )
    document.save(work / "story.docx")
    office(work / "story.docx", "pdf", SAVED)


def subtitles(work):
    """Cues of two short lines, which take no notice of sentences. Each lasts three seconds."""
    cues, second = [], 0
    for paragraph in (SAVED / "story.txt").read_text().split("\n\n"):
        lines = textwrap.wrap(paragraph.replace(" only ", " <i>only</i> "), 38)
        for first in range(0, len(lines), 2):
            times = (f"00:{time // 60:02}:{time % 60:02},000" for time in (second, second + 3))
            cues.append([str(len(cues) + 1), " --> ".join(times), *lines[first : first + 2], ""])
            second += 3
        second += 2
    (work / "cues.srt").write_text("\n".join(line for cue in cues for line in cue))
    for name in "story.srt", "story.vtt":
        run("ffmpeg", "-v", "error", "-y", "-i", work / "cues.srt", SAVED / name)


def tables(work):
    import pyarrow as pa
    import pyarrow.parquet as pq

    texts = [path.read_text() for path in (SAVED / "story.txt", HERE / "retelling.txt")]
    with (work / "corpus.csv").open("w", newline="") as file:
        top = [["Stories of the coast"], [], ["Group", "DOC", "Text"]]
        csv.writer(file).writerows([*top, [7, 1, texts[0]], [], [7, 2, texts[1]]])
    office(work / "corpus.csv", "xlsx", SAVED, "--infilter=CSV:44,34,76")
    shutil.copy(work / "corpus.csv", SAVED)
    columns = {"Group": [7.0, None, 7.0], "DOC": [1, None, 2], "Text": [texts[0], None, texts[1]]}
    pq.write_table(pa.table(columns | {"tags": [["sea"], None, []]}), SAVED / "corpus.parquet")


def main(work):
    source, title = HERE / "story.md", "The Keeper of Gull Rock"
    run("pandoc", source, "-t", "plain", "--wrap=none", "-o", SAVED / "story.txt")
    run("pandoc", source, "-s", "--toc", f"-Mpagetitle={title}", "-o", SAVED / "story.html")
    run("pandoc", source, "--toc", f"-Mtitle={title}", "-o", SAVED / "story.epub")
    run("pandoc", source, "-o", work / "office.odt")
    for kind in "docx", "html", "epub":
        office(work / "office.odt", kind, SAVED)
    run("pandoc", source, "-o", SAVED / "story.docx")
    printed(work)
    subtitles(work)
    tables(work)
    run("pdftoppm", "-png", "-mono", "-r", 40, "-singlefile", SAVED / "story.pdf", work / "scan")
    (work / "scan.md").write_text(f"![]({work / 'scan.png'})")
    run("pandoc", work / "scan.md", "-o", work / "scan.docx")
    office(work / "scan.docx", "pdf", SAVED)
    run("qpdf", "--encrypt", "secret", "owner", 256, "--", SAVED / "scan.pdf", SAVED / "locked.pdf")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
