"""Readers and `diff`: ten times the text takes about ten times the time. And pages' articles."""

import random
import re
import time
from collections import Counter
from statistics import fmean

import pypdfium2
import pytest

import paraext
from bench.data import read_records
from tests.inputs.test_saved import SAVED, repacked, run, with_paragraph

WORDS = [f"{a}{b}{c}" for a in ("ba", "de", "ki", "mo", "su") for b in "lnrst" for c in "aeiou"]
MOST_GROWTH = 15


def sentences(count, seed=0):
    draw = random.Random(seed)
    return [" ".join(draw.choices(WORDS, k=12)).capitalize() + "." for _ in range(count)]


def growth(job, small, large):
    """Divide the best time of a job on the large input by that on the small one."""

    def seconds(argument):
        start = time.process_time()
        job(argument)
        return time.process_time() - start

    job(small)
    return min(seconds(large) for _ in range(2)) / min(seconds(small) for _ in range(3))


def every_second_edited(count):
    old = sentences(count)
    return old, [text if k % 2 else f"Then {text}" for k, text in enumerate(old)]


def recurring_lines(count):
    lines = sentences(20)
    old = random.Random(0).choices(lines, k=count)
    return old, [text if k % 7 else f"Then {text}" for k, text in enumerate(old) if k % 31]


@pytest.mark.parametrize("versions", [every_second_edited, recurring_lines])
def test_diff(figure, versions):
    ratio = growth(lambda both: paraext.diff(*both), versions(2000), versions(20_000))
    figure(
        f"diff, {versions.__name__.replace('_', ' ')}, ten times the text", ratio, most=MOST_GROWTH
    )


def write_sample(folder, kind, count):
    """Write a file of about so many sentences, and return its path."""
    folder.mkdir()
    texts, path = sentences(count), folder / f"sample.{kind.split()[0]}"
    paragraphs = "".join(f"<p>{text}</p>" for text in texts)
    if kind == "docx":
        return with_paragraph(folder, "</w:p><w:p>".join(map(run, texts)))
    if kind == "epub":
        body = f"{paragraphs}</body>".encode()
        return repacked(
            "story.epub",
            folder,
            lambda old: {name: content.replace(b"</body>", body) for name, content in old.items()},
        )
    if kind == "pdf":
        book = pypdfium2.PdfDocument.new()
        for _ in range(count // 50):
            book.import_pages(pypdfium2.PdfDocument(SAVED / "story.pdf"))
        book.save(path)
        return path
    menu = "".join(f'<li><a href="/{word}">{word}</a></li>' for word in WORDS)
    contents = {
        "md": "\n\n".join(texts),
        "html of a book": f"<html><body>{paragraphs}</body></html>",
        "html of a site": f"<html><body><ul>{menu}</ul><article>{paragraphs}</article>",
        "srt": "".join(
            f"{k + 1}\n{k}:00,000 --> {k}:02,000\n{text}\n\n" for k, text in enumerate(texts)
        ),
    }
    path.write_text(contents[kind])
    return path


@pytest.mark.parametrize(
    "kind", ["md", "html of a book", "html of a site", "srt", "epub", "docx", "pdf"]
)
def test_readers(tmp_path, figure, kind):
    small, large = (write_sample(tmp_path / str(count), kind, count) for count in (1000, 10_000))
    figure(
        f"{kind}, ten times the text", growth(paraext.read_corpus, small, large), most=MOST_GROWTH
    )


def test_articles(data, figure):
    def runs(text):
        words = re.findall(r"\w+", text)
        return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))

    (group,) = paraext.read_corpus(data / "pages/saved")
    read = {document.name: runs(" ".join(document.sentences)) for document in group.documents}
    pages = [
        (runs(record["text"]), read[record["doc"]])
        for record in read_records(data / "pages/gold.jsonl")
    ]
    figure(
        "articles, recall",
        fmean((gold & ours).total() / gold.total() for gold, ours in pages),
        least=0.98,
    )
    f1 = fmean(2 * (gold & ours).total() / (gold.total() + ours.total()) for gold, ours in pages)
    figure("articles, F1", f1, least=0.96)
