"""What goes into the page."""

import random
import re
import shutil

import pytest

from paraext.report.frame import join_scripts
from paraext.report.groups import Budget
from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.conftest import EXAMPLES
from tests.helpers import contents, records
from tests.report.runs import embedded, grid, result, write_run


@pytest.fixture
def three(tmp_path):
    failed = [{"group": "broken", "reason": "too long"}]
    return write_run(tmp_path / "run", [grid(name, 2, 10) for name in "abc"], failed=failed)


def test_the_page_holds_every_record(cli, example_run, tmp_path):
    run = shutil.copytree(example_run, tmp_path / "run")
    assert cli("report", run).out == f"{run / 'report.html'}\n"
    groups, index = embedded(run / "report.html")
    assert index["shown"] == index["counts"] and not index["overBudget"]
    links, fragments = [], []
    for group in groups:
        texts = [text for document in group["documents"] for text in document["texts"]]
        links += [(texts[a], texts[b], score) for a, b, score, *_ in group["links"]]
        for i, j, score, _, a, b, *_ in group["fragments"]:
            fragments.append((texts[i][a[0] : a[1]], texts[j][b[0] : b[1]], score))
    for on_page, name in (links, "links.jsonl"), (fragments, "fragments.jsonl"):
        expected = [
            (record["a"]["text"], record["b"]["text"], record["score"])
            for record in records(run / name)
        ]
        assert sorted(on_page) == sorted(expected) != []


def test_the_bytes_depend_on_the_run_alone(cli, three, tmp_path):
    cli("report", shutil.copytree(three, tmp_path / "copy"), "-o", tmp_path / "other.html")
    cli("report", three)
    assert (tmp_path / "other.html").read_bytes() == (three / "report.html").read_bytes()


@pytest.mark.parametrize("method", ["posterior", "msa", "cluster", "random"])
def test_align_runs(cli, tmp_path, method):
    cli("align", EXAMPLES, "-o", tmp_path, "--similarity", "lexical", "--method", method)
    cli("report", tmp_path)
    _, index = embedded(tmp_path / "report.html")
    assert index["shown"] == index["counts"] and index["kinds"] == ["links"]


def test_skipped_groups_and_documents_are_listed(cli, jsonl, tmp_path):
    texts = [("a", "x", "Alone."), ("b", "x", ""), ("b", "y", "It ran."), ("b", "z", "It ran off.")]
    corpus = jsonl(*({"group": group, "doc": doc, "text": text} for group, doc, text in texts))
    cli("align", corpus, "-o", tmp_path / "run", "--similarity", "lexical")
    assert not cli("report", tmp_path / "run").err
    _, index = embedded(tmp_path / "run/report.html")
    assert index["shown"]["sentences"] == index["counts"]["sentences"] and "b" in index["groups"]
    assert {(p["group"], p["doc"]) for p in index["problems"]} >= {("a", None), ("b", "x")}


def test_a_group_without_links_does_not_take_the_next_ones(tmp_path):
    bare = result("bare", {"x": ["One."], "y": ["Two."]}, [[0, -1], [-1, 0]])
    groups, _ = embedded(write_report(Run(write_run(tmp_path / "run", [bare, grid("b", 2, 3)]))))
    assert [(len(g["links"]), len(g["fragments"])) for g in groups] == [(0, 0), (3, 3)]


def test_a_fragment_without_a_link_does_not_fill_the_page(tmp_path, caplog):
    bare = result("a", {"x": ["One."], "y": ["Two."]}, [[0, 0]], [], [(0, "One", 1, "Two")])
    _, index = embedded(write_report(Run(write_run(tmp_path / "run", [bare, grid("b", 2, 3)]))))
    assert index["shown"] == index["counts"] and not index["overBudget"] and not caplog.text


def test_groups_can_be_chosen(cli, three):
    assert not cli("report", three, "--group", "c", "--group", "a", "--group", "c").err
    groups, _ = embedded(three / "report.html")
    assert [(group["name"], len(group["links"])) for group in groups] == [("a", 10), ("c", 10)]


@pytest.mark.parametrize(
    ("budget", "shown"),
    [
        (Budget(groups=2), [2, 40, 20, 20]),
        (Budget(sentences=27), [2, 26, 13, 13]),
        (Budget(sentences=21), [1, 20, 10, 10]),
        (Budget(characters=6 * 27), [2, 26, 13, 13]),
        (Budget(links=14), [2, 40, 14, 20]),
        (Budget(fragments=4), [1, 20, 10, 4]),
    ],
)
@pytest.mark.parametrize("names", ["", "abc"])
def test_each_budget_holds(three, caplog, budget, shown, names):
    _, index = embedded(write_report(Run(three), groups=list(names), budget=budget))
    assert list(index["shown"].values()) == [*shown, 0]
    assert index["overBudget"] and "--group" in caplog.text


def test_an_exact_fit_leaves_nothing_out(three):
    _, index = embedded(write_report(Run(three), budget=Budget(3, 60, 360, 30, 30)))
    assert index["shown"] == index["counts"] and not index["overBudget"]


def test_the_best_links_are_kept(three):
    (group,), _ = embedded(write_report(Run(three), budget=Budget(links=2)))
    assert group["links"] == [[9, 19, 1.0], [8, 18, 0.9]]


@pytest.mark.parametrize("seed", range(20))
def test_a_cut_keeps_as_many_whole_rows_as_fit(tmp_path, seed):
    rng = random.Random(seed)
    texts, rows, sizes = {"x": [], "y": [], "z": []}, [], []
    for _ in range(30):
        told = {doc: "w" * rng.randint(1, 20) for doc in rng.sample("xyz", rng.randint(1, 3))}
        rows.append([len(sentences) if doc in told else -1 for doc, sentences in texts.items()])
        sizes.append(sum(map(len, told.values())))
        for doc, text in told.items():
            texts[doc].append(text)
    run, limit = Run(write_run(tmp_path / "run", [result("g", texts, rows)])), rng.randint(60, 700)
    (group,), _ = embedded(write_report(run, budget=Budget(characters=limit)))
    fit = [k for k in range(30) if sum(sizes[: k + 1]) <= limit]
    for column, document in enumerate(group["documents"]):
        assert document["rows"] == [k for k in fit if rows[k][column] >= 0]


def test_errors_name_the_cause_and_leave_the_old_page(cli, three, tmp_path):
    cli("report", three)
    before = contents(three)
    for arguments, cause in [
        ([tmp_path], "not a finished run"),
        ([three, "--group", "z"], "has no group 'z'"),
        ([three, "--group", "broken"], "too long"),
        ([three, "-o", tmp_path], "is a folder"),
        ([three, "-o", tmp_path / "no" / "page.html"], "there is no folder"),
        ([three, "-o", three / "links.jsonl"], "would overwrite"),
    ]:
        assert cause in cli("report", *arguments, status=2).err
    assert contents(three) == before
    with (three / "links.jsonl").open("a") as file:
        file.write('{"group": "c"}\n')
    before = contents(three)
    assert "is damaged" in cli("report", three, status=2).err
    assert contents(three) == before


def test_the_modules_share_no_name():
    names = re.findall(r"^(?:async )?(?:function|const|let|class) (\w+)", join_scripts(), re.M)
    assert len(names) == len(set(names)) > 100
