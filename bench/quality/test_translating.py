"""A translator's job on real data: subtitles, unrelated texts, and mending on the page."""

import re
from collections import Counter
from datetime import timedelta
from itertools import pairwise
from statistics import fmean
from xml.etree import ElementTree

import pytest

import paraext
from bench import corpora, processes
from bench.data import read_records
from bench.fitting.fit_relatedness import holds_gold_pair
from bench.fitting.fit_segments import FITTED_EPISODE
from bench.quality.test_segments import LEXICAL, predict_segments
from bench.segment_data import Gold, gold_pairs, letters_of
from tests.report.browser import browser_page

STAMP = re.compile(rb"(\d\d):(\d\d):(\d\d),(\d\d\d)")
NO_MODEL = "--preset", "bitext", "--similarity", "lexical"


def retimed(content, shift, rate):
    def new_stamp(match):
        hours, minutes, seconds, milliseconds = map(int, match.groups())
        time = timedelta(0, seconds, 0, milliseconds, minutes, hours) * rate + timedelta(0, shift)
        minutes, seconds = divmod(time.seconds, 60)
        return b"%02d:%02d:%02d,%03d" % (*divmod(minutes, 60), seconds, time.microseconds // 1000)

    return STAMP.sub(new_stamp, content)


@pytest.mark.parametrize(("shift", "rate"), [(0, 1), (60, 1), (60, 25 / 23.976)])
def test_subtitles(data, tmp_path, figure, shift, rate):
    counts = {}
    for record in read_records(data / "subtitles/gold.jsonl"):
        first, second = sorted((data / "subtitles/saved" / record["group"]).iterdir())
        (moved := tmp_path / second.name).write_bytes(retimed(second.read_bytes(), shift, rate))
        segments = paraext.align([first, moved], **LEXICAL).segments
        found, gold = (
            Counter(frozenset(map(letters_of, pair)) for pair in pairs)
            for pairs in ([(s.a.text, s.b.text) for s in segments], record["pairs"])
        )
        counts[record["group"]] = 2 * (found & gold).total(), found.total() + gold.total()
    unseen = [pair for name, pair in counts.items() if not name.startswith(FITTED_EPISODE)]
    for name, pairs in ("both episodes", counts.values()), ("the unseen episode", unseen):
        right, total = map(sum, zip(*pairs, strict=True))
        figure(f"subtitles {shift} s late at {rate:.2f}, {name}, F1", right / total, least=0.9)


@pytest.mark.parametrize("options", [LEXICAL, {"preset": "bitext"}], ids=["no model", "LaBSE"])
def test_unrelated_books(data, figure, options, request):
    english, french = (corpora.read_lines(data, f"nt.{code}") for code in ("en", "fr"))
    mac = gold_pairs(data, "mac")
    pairs = [
        (english[3300:], french[700:]),
        (english[6500:], gold_pairs(data, "textberg")[0].texts[0]),
        (mac[3].texts[0], mac[5].texts[1]),
    ]
    found = predict_segments([Gold((a[:200], b[:200]), None) for a, b in pairs], **options)
    name = request.node.callspec.id
    figure(f"200 unrelated lines, {name}, the most segments", max(map(len, found)), most=5)


def test_retold_fables(data, figure):
    golds = gold_pairs(data, "fables")[1::2]
    holds = [
        holds_gold_pair(gold, (a[0], a[-1] + 1, b[0], b[-1] + 1))
        for gold, segments in zip(golds, predict_segments(golds, segments=True), strict=True)
        for a, b in segments
    ]
    figure(f"unseen fables, the share of {len(holds)} with a gold pair", fmean(holds), least=0.9)


def boundary_errors(gold, found):
    """Yield the keys that mend each error of one step, with a sentence of its row and the truth."""
    truth = gold.segments
    ordered = sorted(found)
    for (a, b), (x, y) in pairwise(ordered):
        if (a[-1] + 1, b[-1] + 1) != (x[0], y[0]):
            continue
        steps = {
            ("m", a[0]): [(a + x, b + y)],
            ("d", a[0]): [(a[:1], b[:1]), (a[1:], b[1:])],
            ("1", x[0]): [(a + x[:1], b), (x[1:], y)],
            ("2", a[0]): [(a[:-1], b), (a[-1:] + x, y)],
            ("3", x[0]): [(a, b + y[:1]), (x, y[1:])],
            ("4", a[0]): [(a, b[:-1]), (x, b[-1:] + y)],
        }
        yield from ((*step, wanted) for step, wanted in steps.items() if truth.issuperset(wanted))


@pytest.mark.parametrize("size", ["desktop", "phone"])
def test_errors_are_mended_on_the_page(data, tmp_path, figure, size):
    (gold,) = gold_pairs(data, "textberg")
    documents = (
        {"doc": name, "sentences": texts} for name, texts in zip("ab", gold.texts, strict=True)
    )
    corpus, run = corpora.write(tmp_path / "corpus.jsonl", documents), tmp_path / "run"
    processes.paraext("align", corpus, "-o", run, *NO_MODEL)
    processes.paraext("report", run)
    errors = list(boundary_errors(gold, *predict_segments([gold], **LEXICAL)))[:8]
    marks = tmp_path / "marks.jsonl"
    with browser_page("chromium", tmp_path) as page:
        page.resize(size)
        page.open(run / "report.html")
        for key, sentence, _ in errors:
            page.set("#search", " ".join(gold.texts[0][sentence].replace('"', " ").split()))
            page.click("#sheet tbody th")
            page.click(f'[data-key="{key}"]')
        marks.write_bytes(page.download("#save"))

    def count_right(*options):
        path = tmp_path / f"{len(options)}.tmx"
        processes.paraext("export", run, "--format", "tmx", "--segments", "-o", path, *options)
        units = {
            tuple(seg.text for seg in unit.iter("seg"))
            for unit in ElementTree.parse(path).iter("tu")
        }
        texts = (
            [
                tuple(
                    " ".join(side[k] for k in indices)
                    for side, indices in zip(gold.texts, segment, strict=True)
                )
                for segment in wanted
            ]
            for *_, wanted in errors
        )
        return sum(map(units.issuperset, texts))

    figure(f"errors of textberg on a {size}, right before mending", count_right(), most=0)
    figure("the same, by export", count_right("--corrections", marks), least=8)
    processes.paraext("align", corpus, "-o", run, *NO_MODEL, "--update", "--corrections", marks)
    figure("the same, by a rerun", count_right(), least=8)
