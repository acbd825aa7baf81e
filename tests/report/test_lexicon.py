"""The lexicon on the page, and the way from an entry to its examples and their links."""

from dataclasses import replace

import pytest

from paraext.model.documents import Document
from paraext.report.groups import Budget
from paraext.report.lexicon import LexiconBudget
from paraext.report.page import write_report
from paraext.runs.reader import Run
from tests.report.bidi import until
from tests.report.browser import CURRENT, SELECTED
from tests.report.runs import AWKWARD, STORY, embedded, market, result, write_run

PHRASES = "#sheet tbody .text"
MARKED = "#examples mark"
# The examples of "cart" are in both, and those of "lamp" only in the second.
GROUPS = market("friday", 3), market("monday")


@pytest.fixture
def run(tmp_path):
    return Run(write_run(tmp_path / "run", GROUPS))


@pytest.fixture
def limit(monkeypatch):
    def set_budget(**limits):
        monkeypatch.setattr("paraext.report.page.LEXICON_BUDGET", LexiconBudget(**limits))

    return set_budget


def entries_on(path):
    """A page's entries, with each side of an example as its group, document, index and phrase."""
    groups, index = embedded(path)

    def usage(number, column, sentence, start, end):
        document = groups[number]["documents"][column]
        phrase = document["texts"][sentence][start:end]
        return groups[number]["name"], document["name"], sentence, phrase

    return [
        (
            *entry["phrases"],
            entry["count"],
            entry["score"],
            list(map(dict, entry["docs"])),
            [usage(number, *side) for number, *sides in entry["examples"] for side in sides],
        )
        for entry in index["lexicon"]["entries"]
    ]


def entries_of(lexicon):
    return [
        (
            entry.phrase,
            entry.paraphrase,
            entry.count,
            entry.score,
            list(entry.docs.values()),
            [
                (example.group, side.doc, side.sentence, str(side))
                for example in entry.examples
                for side in (example.a, example.b)
            ],
        )
        for entry in lexicon
    ]


def test_the_page_has_the_lexicon_of_the_run(run):
    assert entries_on(write_report(run)) == entries_of(run.lexicon()) != []


def test_tokens_and_languages_count_as_in_the_run(tmp_path):
    new, old = market("a").documents
    foreign = replace(market("a"), documents=[new, replace(old, language="nl")])
    tokens = [sentence.replace(".", " .").split() for sentence in old.sentences]
    tokens[0][1:3] = [" ".join(tokens[0][1:3])]
    given = Document(old.name, list(map(" ".join, tokens)), tokens=dict(enumerate(tokens)))
    run = Run(write_run(tmp_path / "run", [foreign, replace(market("b"), documents=[new, given])]))
    assert entries_on(write_report(run)) == entries_of(run.lexicon()) != []


def test_only_the_groups_on_the_page_count(run):
    friday, monday = GROUPS
    assert entries_on(write_report(run, groups=["monday"])) == entries_of(monday.lexicon())
    assert entries_on(write_report(run, budget=Budget(groups=1))) == entries_of(friday.lexicon())


@pytest.mark.parametrize("bound", ["links", "characters", "sentences of the page"])
def test_a_large_group_gives_its_first_rows(tmp_path, limit, bound):
    start = market("g", 5)
    characters = sum(len(text) for document in start.documents for text in document.sentences)
    limit(**{"links": {"links": 5}, "characters": {"characters": characters}}.get(bound, {}))
    budget = Budget(sentences=10) if bound == "sentences of the page" else Budget()
    run = Run(write_run(tmp_path / "run", [market("g"), market("h")]))
    path = write_report(run, budget=budget)
    assert entries_on(path) == entries_of(start.lexicon()) != []
    assert embedded(path)[1]["lexicon"]["links"] == 5


def test_the_list_is_searched_and_has_the_examples_of_its_current_entry(page, report):
    page.open(report(*GROUPS))
    page.view("lexicon")
    assert page.texts(PHRASES) == ["cart", "wagon", "lamp", "lantern"]
    assert page.texts(f"{CURRENT} th b") == ["6"] and "score " in page.text(f"{CURRENT} th")
    assert page.texts(f"{CURRENT} .facts") == ["new\xa0(6)", "old\xa0(6)"]
    assert page.texts(MARKED) == ["cart", "wagon"] * 3
    assert not page.text("#lexicon-limits") and not page.text("#group")
    page.click('#sheet [data-position="1"] td')
    assert page.texts(MARKED) == ["lamp", "lantern"] * 3 and page.is_in_sight(MARKED)
    assert page.script("return document.documentElement.scrollWidth <= innerWidth")
    page.press("/", "WAGON")
    assert page.texts(PHRASES) == ["cart", "wagon"] and page.text("#matches") == "1 of 1"
    assert page.texts(MARKED) == ["cart", "wagon"] * 3
    page.press("z", "DOWN", "ENTER")
    assert page.text("#sheet .empty") and page.texts(MARKED) == []


def test_an_example_leads_to_its_link_and_back(page, report):
    page.open(report(*GROUPS))
    page.view("lexicon")
    page.press("DOWN", "ENTER")
    assert page.has_focus("#examples button")
    page.press("ESCAPE")
    assert page.has_focus(CURRENT)
    page.press("TAB", "TAB")
    first, second = page.texts("#examples .text")[:2]
    page.press("ENTER")
    assert page.text(SELECTED) == second and page.text("#details .current .text") == first
    assert page.each("#group", "node.value") == ["monday"] and not page.text("#examples")
    page.back()
    until(lambda: page.text("#examples"))
    assert page.texts(MARKED) == ["lamp", "lantern"] * 3
    page.reload()
    assert page.text("#examples-title") == "Examples of lamp ≈ lantern"
    assert page.script("return document.title") == "lexicon · paraext report"
    page.view("table")
    page.view("lexicon")
    assert page.texts(f"{CURRENT} .text") == ["lamp", "lantern"]


def test_no_search_or_slider_hides_the_link_of_an_example(page, report):
    page.open(report(*GROUPS))
    page.set("#score", "1")
    page.view("lexicon")
    page.press("/", "lamp lantern")
    first, second = page.texts("#examples .text")[:2]
    page.click("#examples button")
    assert page.text(SELECTED) == first and page.text("#details .current .text") == second
    page.back()
    until(lambda: page.texts(PHRASES) == ["lamp", "lantern"] and page.text("#examples"))


def test_marking_keys_leave_the_list_as_it_is(desktop, report):
    desktop.open(report(*GROUPS))
    desktop.press("ENTER", "a")
    desktop.view("lexicon")
    desktop.press("u", "a", "r", "x", "m", "ESCAPE")
    assert len(desktop.texts(PHRASES)) == 4
    desktop.press("u")
    assert desktop.text("#said") == "There is nothing to undo."


def test_without_entries_there_is_no_view(desktop, report):
    desktop.open(report(STORY).as_uri() + "#view=lexicon")
    assert not desktop.text('#views [value="lexicon"]') and desktop.text("#table")


@pytest.mark.parametrize(
    ("limits", "budget", "said"),
    [
        ({"links": 4}, Budget(), "from the page’s first 4 links, of 9 in the run."),
        ({}, Budget(groups=1), "from the page’s 3 links, of 9 in the run."),
        ({"entries": 1}, Budget(), "only the 1 commonest rewording."),
    ],
)
def test_a_limited_lexicon_says_so(desktop, report, limit, limits, budget, said):
    limit(**limits)
    desktop.open(report(*GROUPS, budget=budget).as_uri() + "#view=lexicon")
    notice = desktop.text("#lexicon-limits")
    assert said in notice and notice.endswith("paraext export RUN --lexicon -o lexicon.csv")
    assert desktop.texts(PHRASES) == ["cart", "wagon"]
    desktop.view("pairs")
    assert not desktop.text("#lexicon-limits")


def test_text_stays_text(desktop, report):
    markup, _, _, _, _, odd_name, *_ = AWKWARD
    texts = {
        name: [f"😀𝒜 {markup} {sentence}" for sentence in document.sentences]
        for name, document in zip((markup, odd_name), market("g", 3).documents, strict=True)
    }
    group = result(markup, texts, [[k, k] for k in range(3)], [(k, 3 + k, 0.9) for k in range(3)])
    desktop.open(report(group).as_uri() + "#view=lexicon")
    assert desktop.texts(f"{CURRENT} .facts") == [f"{markup}\xa0(3)", f"{odd_name}\xa0(3)"]
    assert sorted(desktop.texts("#examples .text")) == sorted(texts[markup] + texts[odd_name])
    assert desktop.texts(MARKED) == ["cart", "wagon"] * 3 and not desktop.texts("img")


def test_a_result_writes_a_page_without_a_run(page, tmp_path):
    page.open(market("monday").write_report(tmp_path / "page.html"))
    assert page.text("#summary") == "1 group · 12 sentences · 6 links"
    assert not page.text("#left-out") and len(page.texts("#table tbody tr")) == 6
    page.view("lexicon")
    page.click("#examples button")
    assert "lamp" in page.text(SELECTED)
    page.open(STORY.write_report(tmp_path / "page.html"))
    assert page.text("#summary") == "1 group · 6 sentences · 3 links · 2 fragments"
