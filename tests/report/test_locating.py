"""The page places and applies corrections as the commands do."""

import json
import random

import pytest

from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.helpers import records
from tests.report.runs import STORY, parsed, result
from tests.test_locating import CASES, PARTNERS, of_records, places_in


def group_of(case):
    texts = {"a": case.sentences, "b": PARTNERS}
    rows = [[k, -1] for k in range(len(case.sentences))] + [[-1, k] for k in range(len(PARTNERS))]
    return result("g", texts, rows)


def with_segments(path):
    """A page that takes marks of every kind."""
    text = path.read_text("utf-8").replace('"kinds":[', '"kinds":["segments",')
    path.write_text(text, "utf-8")
    return path


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_side_is_found_or_reported(desktop, report, corrections_file, case, request):
    name = request.node.name  # Each case has a store of its own.
    expected = of_records(case, case.records()).records

    def check():
        assert len(desktop.texts("#misfits li")) == len(case.misfits())
        saved = parsed(desktop.download("#save"))
        assert places_in(saved).items() >= case.places().items()
        assert len(saved) == len(expected) and all(record in expected for record in saved)

    desktop.open(with_segments(report(group_of(case), input=name)))
    desktop.load(corrections_file(*case.records()))
    for text, misfit in zip(desktop.texts("#misfits li"), case.misfits(), strict=True):
        assert misfit.reason in text
    check()
    desktop.reload()
    check()
    desktop.open(with_segments(report(group_of(case), corrections=expected, input=f"{name} 2")))
    check()


def test_a_download_can_be_loaded(desktop, report, tmp_path):
    desktop.open(report(STORY))
    desktop.press("ENTER", "a")
    path = tmp_path / "shown.jsonl"
    path.write_bytes(desktop.download("#jsonl") + b'{"verdict": " "}\n')
    desktop.clear_marks()
    desktop.load(path)
    assert desktop.text("#said") == "Loaded 1 mark."
    path.write_text(json.dumps({key: records(path)[0][key] for key in ("group", "a", "b")}))
    desktop.load(path)
    assert '"verdict" must be' in desktop.text("#load-error")


def test_a_group_may_be_left_out_and_a_name_be_a_number(desktop, report, corrections_file):
    desktop.open(report(result("default", {"1": ["One."], "2": ["Two."]}, [[0, 0]])))
    a, b = ({"doc": doc, "sentence": 0} for doc in (1, 2))
    desktop.load(corrections_file({"a": a, "b": b, "verdict": "accept"}))
    assert desktop.text("#said") == "Loaded 1 mark."


def keys_of(pairs):
    return sorted(
        json.dumps(
            [[record[name].get(key) for key in ("doc", "sentence", "sentences")] for name in "ab"]
        )
        for record in pairs
    )


def marks_near(segments, rng):
    """Links in and beside the run's segments, and the segments themselves, also shortened."""
    for segment in rng.choices(segments, k=40):
        sides = {
            name: {"doc": segment[name]["doc"], "sentences": segment[name]["sentences"]}
            for name in "ab"
        }
        for side in sides.values():
            if rng.random() < 0.3:
                side["sentences"] = [max(side["sentences"][0] - rng.randrange(2), 0)]
        if rng.random() < 0.6:
            for side in sides.values():
                side["sentence"] = rng.choice(side.pop("sentences"))
        yield {"group": segment["group"], **sides, "verdict": rng.choice(["accept", "reject"])}


@pytest.mark.parametrize("seed", range(6))
def test_downloaded_segments_are_those_of_export(
    desktop, cli, ferry_run, corrections_file, tmp_path, seed
):
    segments = records(ferry_run / "segments.jsonl")
    path = corrections_file(*marks_near(segments, random.Random(seed)))
    options = "--segments", "--format", "jsonl", "--corrections", path
    exported = parsed(cli("export", ferry_run, *options).out)
    desktop.open(write_report(Run(ferry_run), tmp_path / "page.html"))
    desktop.load(path)
    shown = parsed(desktop.download("#jsonl"))
    names = {shown[0][name]["doc"] for name in "ab"}
    assert keys_of(shown) == keys_of(
        k for k in exported if {k[name]["doc"] for name in "ab"} == names
    )
    desktop.view("pairs")
    assert keys_of(parsed(desktop.download("#jsonl"))) == keys_of(exported) != keys_of(segments)
    desktop.press("u")
    desktop.set("#kind", "segments")
    assert keys_of(parsed(desktop.download("#jsonl"))) == keys_of(segments)


def test_the_links_of_the_segments_method_go_with_their_segment(
    desktop, cli, ferry_run, corrections_file, tmp_path
):
    path = corrections_file(records(ferry_run / "segments.jsonl")[2] | {"verdict": "reject"})
    exported = parsed(cli("export", ferry_run, "--format", "jsonl", "--corrections", path).out)
    desktop.open(write_report(Run(ferry_run), tmp_path / "page.html"))
    desktop.load(path)
    desktop.view("pairs")
    desktop.set("#kind", "links")
    assert keys_of(parsed(desktop.download("#jsonl"))) == keys_of(exported)
    assert len(exported) < len(records(ferry_run / "links.jsonl"))
