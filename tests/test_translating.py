"""A translator's job: from folders of languages to a memory. The texts are model-written."""

import importlib.util
import json
from pathlib import Path

import pytest

import paraext
from tests.helpers import contents, records
from tests.test_segments import NO_MODEL, TEXTS, bitext, made_up, spans, units

MANUALS = {
    "lamp": (
        [
            "Screw the new bulb into the socket.",
            "Plug the long cable into the wall.",
            "Is the light on now?",
        ],
        [
            "Drehen Sie die neue Birne in die Fassung.",
            "Stecken Sie das lange Kabel in die Wand.",
            "Brennt das Licht jetzt?",
        ],
    ),
    "how-to": (
        ["Open the window before you begin.", "Stir the paint well.", "Let it dry overnight."],
        [
            "Öffnen Sie vor dem Beginn das Fenster.",
            "Rühren Sie die Farbe gut um.",
            "Lassen Sie sie über Nacht trocknen.",
        ],
    ),
}
PAIRS = [
    {"en": a, "de": b} for name in sorted(MANUALS) for a, b in zip(*MANUALS[name], strict=True)
]
GARDEN = (
    "Im Frühjahr gräbt man zuerst das ganze Beet um. Danach wird reichlich Kompost unter die "
    "lockere Erde gemischt. Die Samen kommen in flache Rillen. Man gießt sie jeden Abend. "
    "Nach zwei Wochen zeigen sich die ersten Blätter. Schnecken sammelt man am besten früh ab. "
    "Unkraut muss regelmäßig gezogen werden. Im Juli beginnt dann die Ernte."
)


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write(path, sentences):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(" ".join(sentences), "utf-8")


def write_manuals(*patterns):
    for name, sides in MANUALS.items():
        for pattern, sentences in zip(patterns, sides, strict=True):
            write(pattern.format(name, name.title()), sentences)


def memory(cli, *options):
    return cli("export", "run", "--format", "tmx", "--segments", *options)


@pytest.mark.parametrize(
    ("english", "german", "named"),
    [
        ("source/{}.txt", "target/{}.txt", "source target"),
        ("ours/{}.txt", "theirs/{1}.md", "ours theirs"),
        ("uk/{}.txt", "de/{}.txt", "uk de"),
        ("all/en/{}.txt", "all/de/{}.txt", "all"),
        ("en/docs/{}.txt", "de/docs/{}.txt", "en/docs de/docs"),
        ("a/deep/{}.txt", "b/deep/{}_DE.txt", "a b"),
        ("all/{}.en.txt", "all/{}.de.txt", "all"),
        ("all/{}.txt", "all/{}.de.txt", "all"),
        ("{}-en.txt", "{}-de.txt", "lamp-en.txt how-to-en.txt lamp-de.txt how-to-de.txt"),
        ("a/{}.txt", "b/{}.txt", "a/lamp.txt a/how-to.txt b/lamp.txt b/how-to.txt"),
    ],
)
def test_files_of_one_name_are_paired(cli, here, english, german, named):
    write_manuals(english, german)
    cli("align", *named.split(), "-o", "run", *NO_MODEL)
    assert units(memory(cli)) == PAIRS


@pytest.mark.parametrize("names", [("en", "de"), ("source", "target"), ("smith", "meier")])
def test_a_folder_for_each_story_stays_a_group(here, names):
    write_manuals(*(f"all/{{}}/{name}.txt" for name in names))
    groups = paraext.read_corpus("all", translations=True)
    assert [group.name for group in groups] == sorted(MANUALS)


@pytest.mark.parametrize("other", ["sub/faq", "guide_it", "guide.de"])
@pytest.mark.parametrize("folders", [("en", "de"), ("ours", "theirs")])
def test_two_folders_are_paired_whatever_their_files_are_called(cli, here, folders, other):
    for name, sides in zip(("guide", other), sorted(MANUALS.items()), strict=True):
        for folder, sentences in zip(folders, sides[1], strict=True):
            write(f"{folder}/{name}.txt", sentences)
    cli("align", *folders, "-o", "run", *NO_MODEL)
    assert sorted(units(memory(cli)), key=PAIRS.index) == PAIRS


def test_one_name_does_not_make_long_texts_a_translation(here, rng):
    for side, folder in enumerate(["a", "b"]):
        write(f"{folder}/x.txt", ["\n\n".join(made_up(rng, 45)[side])])
    assert len(bitext([Path("a/x.txt"), Path("b/x.txt")]).segments) <= 2


def test_python_pairs_folders_too(here):
    write_manuals("all/en/{}.txt", "all/de/{}.txt")
    results = paraext.Pipeline(preset="bitext", similarity="lexical").align_groups(Path("all"))
    assert [(result.group, len(result.segments)) for result in results] == [
        ("how-to", 3),
        ("lamp", 3),
    ]


def test_files_with_no_partner_are_listed(cli, here):
    write_manuals("en/{}.txt", "de/{}.txt")
    write("en/warranty.txt", ["Keep the receipt."])
    write("de/garten.txt", [GARDEN])
    printed = cli("align", "en", "de", "-o", "run", *NO_MODEL).err
    assert "no partner of the same name: de/garten.txt, en/warranty.txt" in printed
    assert units(memory(cli)) == PAIRS
    assert [entry["group"] for entry in paraext.load_run("run").manifest["skipped"]] == [
        "garten",
        "warranty",
    ]
    for name in MANUALS:
        Path(f"de/{name}.txt").unlink()
    assert (
        "no file of de has the name"
        in cli("align", "en", "de", "-o", "no", *NO_MODEL, status=2).err
    )


def test_two_files_of_one_name_can_be_named_together(cli, here):
    for folder in "monday", "friday":
        write(f"drafts/{folder}/lamp.txt", MANUALS["lamp"][0])
    cli("align", "drafts/monday/lamp.txt", "drafts/friday/lamp.txt", "-o", "run")
    names = [document.name for document in paraext.load_run("run")["default"].documents]
    assert names == ["friday/lamp", "monday/lamp"]


def test_the_first_named_is_the_source_and_the_links_stay(cli, here):
    write_manuals("en/{}.txt", "de/{}.txt")
    files = []
    for source, target in ("en", "de"), ("de", "en"):
        cli("align", source, target, "-o", "run", *NO_MODEL, "--update")
        printed = memory(cli)
        assert f'srclang="{source}"' in printed.out and list(units(printed)[0]) == [source, target]
        files.append([Path("run", name).read_bytes() for name in ("links.jsonl", "segments.jsonl")])
    assert files[0] == files[1]


def test_lengths_alone_give_no_pair(rng):
    result = bitext([TEXTS["english"], GARDEN])
    assert not result.segments and "--min-score 0" in result.warnings[0].reason
    assert bitext([TEXTS["english"], GARDEN], min_score=0).segments
    assert len(bitext([made_up(rng, 200)[0], made_up(rng, 200)[1]]).segments) <= 10


def test_min_score_is_the_cut_off_of_segments():
    documents = [TEXTS["english"], TEXTS["german"]]
    scores = sorted(segment.score for segment in bitext(documents).segments)
    middle = (scores[4] + scores[5]) / 2
    assert (
        sorted(segment.score for segment in bitext(documents, min_score=middle).segments)
        == scores[5:]
    )


def test_an_untranslated_sentence_is_no_translation(cli, here):
    copied, name = "Do not touch the bulb while it is hot.", "Lumina Works Ltd."
    for language, sentences in zip(("en", "de"), MANUALS["lamp"], strict=True):
        write(f"{language}.txt", [*sentences[:2], copied, sentences[2], name])
    assert "untranslated" in cli("align", "en.txt", "de.txt", "-o", "run", *NO_MODEL).err
    assert [unit["en"] for unit in units(memory(cli))] == [*MANUALS["lamp"][0], name]


def srt(path, cues, shift=0, rate=1):
    def stamp(seconds):
        minutes, milliseconds = divmod(round(1000 * (seconds * rate + shift)), 60_000)
        return f"00:{minutes:02}:{milliseconds // 1000:02},{milliseconds % 1000:03}"

    blocks = (
        f"{k}\n{stamp(at)} --> {stamp(at + 2)}\n{text}\n" for k, (at, text) in enumerate(cues, 1)
    )
    Path(path).write_text("\n".join(blocks), "utf-8")
    return Path(path)


@pytest.mark.parametrize(("shift", "rate"), [(0, 1), (60, 1), (60, 25 / 23.976)])
def test_lines_that_are_far_apart_in_time_are_not_paired(here, shift, rate):
    times = 1, 4, 8, 70, 73, 78
    english, german = (
        [*zip(times, [pair[code] for pair in PAIRS], strict=True)] for code in ("en", "de")
    )
    english.insert(3, (11, "Mind the step, will you."))
    german.insert(3, (66, "Viele Stunden später."))
    result = bitext([srt("a.srt", english), srt("b.srt", german, shift, rate)])
    assert spans(result) == [([k], [k]) for k in (0, 1, 2, 4, 5, 6)]


def test_cues_without_stops_are_paired_by_their_times(here):
    english = ["Is it raining?", "Take the blue umbrella.", "I lost it on the bus.", "Then stay."]
    chinese = ["下雨了吗", "带上那把蓝色的伞", "我把它丢在公交车上了", "那就别出门"]
    paths = [
        srt(f"{k}.srt", zip((1, 4, 7, 10), texts, strict=True))
        for k, texts in enumerate([english, chinese])
    ]
    assert spans(bitext(paths)) == [([k], [k]) for k in range(4)]


@pytest.fixture
def rerun(cli, here):
    """Update a run of the ferry with these marks, and return the indices of its segments."""
    for name in "english", "german":
        write(f"{name}.txt", [TEXTS[name]])

    def update(*marks):
        Path("marks.jsonl").write_text("".join(json.dumps(mark) + "\n" for mark in marks))
        options = "--update", "--corrections", "marks.jsonl"
        update.err = cli("align", "english.txt", "german.txt", "-o", "run", *NO_MODEL, *options).err
        return [
            (r["a"]["sentences"], r["b"]["sentences"]) for r in records(here / "run/segments.jsonl")
        ]

    return update


def mark(a, b, verdict):
    sides = {"a": {"doc": "english", "sentences": a}, "b": {"doc": "german", "sentences": b}}
    return sides | {"verdict": verdict, "removed": verdict is None}


def test_a_rejected_pair_never_returns_inside_a_larger_segment(rerun):
    for a, b in rerun():
        after = rerun(mark(a, b, "reject"))
        assert not any({*a} <= {*x} and {*b} <= {*y} for x, y in after)
        rerun(mark(a, b, None))


def test_a_pair_that_is_accepted_out_of_order_leaves_the_others(rerun):
    plain = rerun()
    (a, _), (_, b) = plain[3], plain[-3]
    untouched = [plain[k] for k in (0, 1, 2, 6, 7, -1)]
    after = rerun(mark(*plain[3], "reject"), mark(*plain[-3], "reject"), mark(a, b, "accept"))
    assert all(pair in after for pair in [*untouched, (a, b)])


def test_an_update_keeps_verdicts_until_they_are_taken_back(rerun, here):
    plain = rerun()
    before = contents(here / "run")
    first, second = plain[1], plain[-2]
    rerun(mark(*first, "reject"))
    after = rerun(mark(*second, "reject"))
    assert first not in after and second not in after
    assert first in rerun(mark(*first, "accept"))
    assert rerun(mark(*first, None), mark(*second, None)) == plain
    assert contents(here / "run") == before


def test_a_verdict_that_fits_nowhere_can_be_taken_back(rerun):
    rerun(mark([90], [90], "accept"))
    rerun()
    assert "no longer fits" in rerun.err
    rerun(mark([90], [90], None))
    assert (
        "no longer fits" not in rerun.err and "corrections" not in paraext.load_run("run").manifest
    )


def test_verdicts_that_contradict_each_other_are_pointed_out(rerun):
    rerun(mark([0, 1], [0, 1], "accept"), mark([1], [1], "reject"), mark([1], [2], "accept"))
    assert "marks.jsonl:1 contradicts marks.jsonl:2" in rerun.err
    assert "marks.jsonl:1 contradicts marks.jsonl:3" in rerun.err


def test_a_lexical_run_stays_so_once_a_model_is_installed(cli, here, monkeypatch):
    write_manuals("en/{}.txt", "de/{}.txt")
    find_spec = importlib.util.find_spec
    for is_installed in False, True:
        monkeypatch.setattr(
            importlib.util,
            "find_spec",
            lambda name, found=is_installed: (
                found if name == "sentence_transformers" else find_spec(name)
            ),
        )
        printed = cli("align", "en", "de", "-o", "run", "--preset", "bitext", "--update")
    assert "nothing has changed" in printed.err
