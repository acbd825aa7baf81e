"""What is particular to subtitles, pages and sheets, and the advice on bad input."""

import datetime
import re

import pytest

from paraext import InputError, read_corpus
from paraext.files.tables import read_table
from paraext.inputs.layout import Line, paragraphs_of, without_margins
from tests.test_corpus import outline


@pytest.fixture
def read(tmp_path):
    def document(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return next(iter(read_corpus(tmp_path / name, **options))).documents[0]

    return document


def srt(*cues):
    return "".join(
        f"{k + 1}\n00:00:{k:02},000 --> 00:00:{k + 1:02},000\n{cue}\n\n"
        for k, cue in enumerate(cues)
    )


def test_subtitles_give_what_is_said(read):
    text = srt(
        "[wind howling]",
        '{\\an8}<font color="red">We sail</font>\nat <i>dawn</i>...',
        "...if the fog lifts.",
        "- (SIGHS) Will it\n- It may (or may not).",
        "(door slams)",
        "Run!",
        "Run!",
    )
    found = read("a.srt", text)
    said = ["We sail at dawn if the fog lifts.", "Will it", "It may (or may not).", "Run!", "Run!"]
    assert found.sentences == said
    assert found.times == [(1, 3), (3, 4), (3, 4), (5, 6), (6, 7)]
    assert read("a.srt", text, lines=True).sentences[:2] == ["We sail at dawn", "if the fog lifts."]


def test_webvtt_has_notes_names_and_voices(read):
    found = read(
        "a.vtt",
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nfirst\n00:01.000 --> 00:02.000 line:0\n"
        "<v Ann>Fish &amp; chips\n\nNOTE\nCheck this.\n\nNOTE And this.\n\n"
        "second cue\n01:00:02.000 --> 01:00:03.500\n<v Bo>for two.\n\nNOTE The end",
    )
    assert found.sentences == ["Fish & chips", "for two."]
    assert found.times == [(1, 2), (3602, 3603.5)]


@pytest.mark.parametrize(
    ("cues", "said"),
    [
        (["Ida Holm: Come in", "Tom: I cannot"], ["Ida Holm: Come in", "Tom: I cannot"]),
        (["<v Ida>Come in</v> <v Tom>I cannot", "<v Tom>stay."], ["Come in", "I cannot stay."]),
        (["It was room\n12", "and the year was\n1999"], ["It was room 12 and the year was 1999"]),
        (["Call the bureau (FBI) (SIGHS) now."], ["Call the bureau (FBI) now."]),
        (["IDA: (sighs)", "TOM: (loudly) No."], ["TOM: No."]),
        (["We went to...", "...London."], ["We went to London."]),
    ],
)
@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_turns_numbers_and_sounds_in_subtitles(read, kind, cues, said):
    vtt = "WEBVTT\n\n" + re.sub(r"\d+\n(?=00:)", "", srt(*cues)).replace(",000", ".000")
    assert read(f"a.{kind}", vtt if kind == "vtt" else srt(*cues)).sentences == said


def test_rolling_captions_say_each_line_once(read):
    cues = [
        " \nthe<00:00:00.200><c> boat</c><00:00:00.400><c> left</c>",
        "the boat left\n ",
        "the boat left\nat<00:00:02.300><c> noon</c>",
        "at noon\n ",
        "at noon\nin the rain",
    ]
    found = read("a.vtt", "WEBVTT\nKind: captions\n\n" + srt(*cues).replace(",", "."), lines=True)
    assert found.sentences == ["the boat left", "at noon", "in the rain"]
    assert found.times == [(0, 1), (2, 3), (4, 5)]


@pytest.mark.parametrize(
    ("cues", "said"),
    [
        (["So x < y and y > z."], ["So x < y and y > z."]),
        (["<ruby>山<rp>(</rp><rt>やま</rt><rp>)</rp></ruby>へ行く。"], ["山へ行く。"]),
        (["Go! (GUARD): Stop.", "[Ida]: Run."], ["Go!", "Stop.", "Run."]),
        (["It is late.", "WIND HOWLS", "Come in."], ["It is late.", "Come in."]),
        (["IT IS LATE", "COME IN NOW"], ["IT IS LATE", "COME IN NOW"]),
        (["你去哪儿了", "我去了市场，", "买了鱼"], ["你去哪儿了", "我去了市场， 买了鱼"]),
    ],
)
def test_subtitles_keep_what_is_said_and_only_that(read, cues, said):
    assert read("a.srt", srt(*cues)).sentences == said


def test_cues_may_have_any_name_and_times_in_whole_seconds(read):
    vtt = "WEBVTT\n\nNOTE-1\n00:01 --> 00:02\nUp.\n\nnext\n00:03.5\t-->\t1:00:04\nDown.\n"
    found = read("a.vtt", vtt)
    assert (found.sentences, found.times) == (["Up.", "Down."], [(1, 2), (3.5, 3604)])


STORY = "<p>The ferry <a href=/f>left</a>\n late.<sup><a href=#n>1</a></sup></p><p>No.</p>"
NOTICE = "<p>We keep cookies on your device, and you agree to that by reading on. " * 2


@pytest.mark.parametrize(
    "page",
    [
        STORY,
        "<BODY>The ferry left late.<BR><BR>No.<!-- Not this. --><SCRIPT>go('Now.')</SCRIPT>",
        f"<header><h1><a href=/>Site</a></h1>News daily</header><nav>Home</nav><main>{STORY}</main>"
        "<footer>All rights kept.</footer>",
        f"<div id=consent>{NOTICE}</div><main><div class=with-sidebar>{STORY}</div></main>",
        f"<table><tr><td>{STORY}</table><p hidden>Wait.</p>",
        "<p>The <acronym>ferry</acronym> left<br><del>early</del> <ins>late</ins>.<p><s>Yes</s>No.",
    ],
)
def test_a_page_gives_its_article(read, page):
    assert read("a.html", page).sentences == ["The ferry left late.", "No."]


@pytest.mark.parametrize("links", [0, 12])
def test_the_site_around_an_article_is_left_out(read, links):
    said = [f"On day {k} the ferry crossed the sound with ¹ more than it should." for k in range(8)]
    article = "".join(f"<p>{text.replace('¹', '<sup>1</sup>')}" for text in said)
    menu = "".join(f"<li><a href=/{k}>Section {k}</a>" for k in range(links))
    page = f"<ul>{menu}</ul><div id=cookie-notice>{NOTICE}</div><div class=post>{article}</div>"
    assert read("a.html", page).sentences == said


def test_a_chapter_is_not_dropped_for_its_name(read):
    names = "Cookies", "Comments", "Navigation"
    page = "".join(f"<div id={name.lower()}><h2>{name}</h2><p>So it was.</div>" for name in names)
    assert read("a.html", page).sentences == [text for n in names for text in (n, "So it was.")]


def test_xhtml_is_xml(read):
    page = (
        '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body><p>One&nbsp;came.'
        "<audio/> <![CDATA[Two < three.]]></p><p>The sea<br/>Was calm.</p></body></html>"
    )
    assert read("a.xhtml", page).sentences == ["One came.", "Two < three.", "The sea Was calm."]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("ISO-8859-1", "cp1252", "It’s 5 €."),
        ("gb2312", "gbk", "镕。"),
        ("Shift_JIS", "cp932", "髙。"),
    ],
)
def test_a_label_means_what_it_does_to_a_browser(read, label, codec, text):
    assert read("a.html", f"<meta charset={label}><p>{text}".encode(codec)).sentences == [text]


def test_a_plain_page_loses_nothing(read):
    page = (
        "<h1>Menu</h1><section id=the-menu><p>Yes.<p>Yes.</section>Loose<ul><li>Tea</ul><pre>a\n\nb"
    )
    assert read("a.htm", page).sentences == ["Menu", "Yes.", "Yes.", "Loose", "Tea", "a", "b"]


def test_a_scene_between_rules_is_no_front_matter(read):
    scene = "---\nIda: I will stay.\n\nThey talked until dawn.\n\n---\n\nHe left."
    assert read("a.md", scene).sentences == [
        "Ida: I will stay.",
        "They talked until dawn.",
        "He left.",
    ]
    assert read("a.md", "---\ntitle: Tales\ntags:\n- sea\n---\nHe left.").sentences == ["He left."]


def test_a_numbered_heading_is_no_running_head():
    pages = [
        [Line(f"Clause {k + 1}", 90, 30, 10), Line("xyz"[k] * 9, 70, 100, 10)] for k in range(3)
    ]
    assert without_margins(pages) == (pages, [])


def test_what_is_left_out_is_named(tmp_path, caplog):
    for name in "licence/a.txt", "fox/a.txt", "fox/license.txt", "fox/README.md":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Hi.")
    assert [group for group, _ in outline(tmp_path)] == ["fox", "licence"]
    (tmp_path / "c.jsonl").write_text(
        '{"story": "x", "doc": 1, "text": ""}\n{"doc": 2, "text": ""}'
    )
    outline(tmp_path / "c.jsonl")
    first, second = caplog.messages
    assert "license.txt" in first and "no key group, and story is not read" in second


def test_a_formula_needs_its_value_only_where_it_is_read(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for cells in ["doc", "text", "size"], ["a", "Hi.", "=LEN(B2)"], ["b", "=B2"]:
        book.active.append(cells)
    book.save(tmp_path / "c.xlsx")
    with pytest.raises(InputError, match=r"c.xlsx:3: the text is a formula with no stored value"):
        read_corpus(tmp_path / "c.xlsx")


def test_an_unused_binary_column_is_not_read(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(
        pa.table({"doc": ["a"], "text": ["Hi."], "x": [b"\xff"]}), tmp_path / "c.parquet"
    )
    assert outline(tmp_path / "c.parquet") == [("default", {"a": ["Hi."]})]


@pytest.mark.parametrize(("word", "stop"), [("गाँव", "।"), ("گاؤں", "۔"), ("գյուղ", "։")])
def test_a_long_sentence_that_ends_in_its_own_stop_stays_whole(read, word, stop):
    text = " ".join([word] * 50) + stop
    assert read("a.txt", text).sentences == [text]


def test_both_written_norwegians_have_its_stems(read):
    found = (read("a.txt", "Hei.", language=code).effective_language for code in ("nb", "nn-NO"))
    assert set(found) == {"no"}


def test_each_file_may_have_its_own_encoding(cli, tmp_path):
    (tmp_path / "en.txt").write_text("It’s a café.", encoding="utf-8")
    (tmp_path / "es.txt").write_text("Es un café.", encoding="cp1252")
    (tmp_path / "ru.txt").write_text("Это кафе.", encoding="koi8-r")
    assert "es.txt=cp1252" in cli("split", tmp_path, status=2).err
    options = "--encoding", "es.txt=cp1252", "--encoding", f"{tmp_path / 'ru.txt'}=koi8-r"
    said = ["It’s a café.", "Es un café.", "Это кафе."]
    assert cli("split", tmp_path, "--text", *options).out.split("\n\n")[:3] == said
    ((_, documents),) = outline(tmp_path, encoding={"es.txt": "cp1252", "ru.txt": "koi8-r"})
    assert [sentences[0] for sentences in documents.values()] == said
    assert "no input is called x" in cli("split", tmp_path, "--encoding", "x=cp1252", status=2).err


def test_no_message_holds_a_control_character(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"group": "g\\u001b[2J", "doc": "\\u009b", "text": ""}')
    (tmp_path / "b.csv").write_text("doc,text,\x1b[2J\na,Hi.,1")
    printed = cli("split", tmp_path / "a.jsonl", tmp_path / "b.csv").err
    assert printed.count("\\x1b") == 2 and printed.replace("\n", "").isprintable()


def test_a_note_in_markdown_is_no_sentence(read):
    assert read("a.md", "It sank.[^1] We swam.\n\n[^1]: In the fog.").sentences == [
        "It sank.[^1]",
        "We swam.",
    ]


def test_a_sentence_may_end_two_pages():
    pages = [[Line(top, 90, 100, 10), Line("Row on.", 78, 100, 10)] for top in ("One.", "Two.")]
    assert list(paragraphs_of(without_margins(pages)[0])) == ["One. Row on. Two. Row on."]


def test_a_page_may_state_its_encoding(read):
    page = "<p>Un café.".encode("cp1252")
    assert read("a.html", b"<meta charset=windows-1252>" + page).sentences == ["Un café."]
    assert read("a.html", page, encoding="cp1252").sentences == ["Un café."]
    with pytest.raises(InputError, match=r"a.html: .*--encoding"):
        read("a.html", page)


def test_pages_lose_their_heads_and_notes_but_not_their_refrains():
    def page(number):
        head = f"{number} Sea Tales" if number % 2 else f"Ann Holm {number}"
        top = "“Row.”" if number in (3, 8) else f"{'abcdefghij'[number]} went on"
        body = [
            Line(top, 90, 100, 10),
            Line("o" * number, 78, 100, 10),
            Line("z" * number, 66, 100, 10),
        ]
        return [Line(head, 120, 50, 8), *body, *[Line("1 A note.", 20, 50, 8)] * (number == 4)]

    pages = list(map(page, range(1, 10)))
    body, asides = without_margins(pages)
    assert list(paragraphs_of(body)) == [" ".join(line.text for p in pages for line in p[1:4])]
    assert asides == ["Sea Tales", "Ann Holm", "A note."]


def test_every_sheet_with_the_header_is_read(tmp_path, caplog):
    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["How to fill this in"])
    for title, row in {"A": [1.0, "x"], "B": [datetime.date(2020, 1, 2)], "Old": [3, "y"]}.items():
        for cells in ["Doc", "Text"], [], row:
            (book[title] if title in book else book.create_sheet(title)).append(cells)
    book["Old"].sheet_state = "hidden"
    book.save(path := tmp_path / "t.xlsx")
    assert list(read_table(path, ["doc", "text"])) == [
        (f"{path}[A]:3", {"doc": "1", "text": "x"}),
        (f"{path}[B]:3", {"doc": "2020-01-02", "text": ""}),
    ]
    assert "[Sheet] is not read" in caplog.text
    with pytest.raises(InputError, match=r"\[A\]:1: the header lacks label"):
        list(read_table(path, ["doc", "label"]))


def test_an_unknown_extension_is_text_or_json_lines(tmp_path):
    files = {"book.en": "{Aside} Hi.", "book.de": "Hallo.", "c.dat": '\n{"doc": 1, "text": "Hej."}'}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert outline(*(tmp_path / name for name in files), lines=True)[0][1] == {
        "1": ["Hej."],
        "book.de": ["Hallo."],
        "book.en": ["{Aside} Hi."],
    }


TIMED = '{"doc": "a", "sentences": ["One.", "Two."], "times": %s}'


@pytest.mark.parametrize(
    ("command", "name", "content", "message"),
    [
        (
            "words",
            "p.txt",
            "a cat ||| a dog",
            '"b": "Another."}, not with \'|||\' between the sides',
        ),
        ("words", "p.tsv", "a cat\ta dog", r"not with '\t' between the sides"),
        ("split --lines", "c.csv", "text\nOne.", "add it, or name it with --doc-column"),
        ("split --lines", "c.csv", "doc,text\na,1\nb,2\na,3", "so sort the table by document"),
        ("split", "c.csv", "doc,text\na,1\na,3", "if each row is one sentence, pass --lines"),
        ("split", "c.csv", "doc,body\na,1", "for other names, pass --text-column"),
        ("split", "c.csv", "doc|text\na|1", "not by '|'"),
        ("split", "c.jsonl", '{"doc": 1, "text": ""}\n' * 2, "give one of them another name"),
        ("split", "c.jsonl", '{"doc": 1, "text": ""}\nOops', "(Expecting value)"),
        ("split", "c.jsonl", "Plain text.", "see --input-format"),
        ("split", "c.json", '[\n{"doc": 1}]', "each object on a line of its own"),
        ("split", "c.jsonl", TIMED % "[[0, 1]]", 'its [start, end], or remove "times"'),
        ("split", "c.jsonl", TIMED % "[[0, 1], [3, 2]]", "not a start and a later end"),
        ("split", "c.txt", "%PDF-1.4\n\0", "needs the extension .pdf"),
        pytest.param("split", "c.html", "<div>" * 3000, "2,000 levels is the most", id="deep"),
        pytest.param("split", "c.html", "<b><i>" * 50_000, "2,000 levels is the most", id="bold"),
        ("split", "c.tmx", "", "export its segments as a table or as text"),
        ("split", "c.xml", "<?xml version='1.0'?><xliff/>", "pass --input-format html"),
        ("split", "c.ods", "", "save it as .xlsx or .csv"),
        ("split", "c.srt", srt("A", "B").replace("01,000 -->", "01 ->"), "--> 00:01:04,000"),
        ("split", "c.srt", "Only prose.", "cues lack their times"),
    ],
)
def test_advice_fits_the_case(cli, tmp_path, command, name, content, message):
    (tmp_path / name).write_text(content)
    printed = cli(*command.split(), tmp_path / name, status=2).err
    assert name in printed
    assert printed.endswith(message + "\n")


def test_a_table_with_groups_gets_no_advice_on_them(read, caplog):
    assert read("c.csv", "group,doc,text,notes\ng,a,Hi.,x\n").sentences == ["Hi."]
    assert not caplog.text


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "1/2"),
        ("<math><msup><mn>2</mn><mn>3</mn></msup></math>", "2³"),
        ("<math><msqrt><mi>x</mi><mo>+</mo><mn>1</mn></msqrt></math>", "√(x+1)"),
        ("late</p><footer>May 1<sup>st</sup></footer><p>", "late"),
    ],
)
def test_a_page_keeps_its_equations_and_survives_its_footer(read, markup, shown):
    assert read("a.html", f"<p>It is {markup}</p>").sentences == [f"It is {shown}"]


def test_links_within_prose_do_not_make_a_page_a_site(read):
    links = " ".join(
        f'<a href="https://example.org/{k}">See the long source {k}.</a>' for k in range(5)
    )
    chapter = '<section id="cookies"><h1>Cookies</h1><p>Mother baked on Sunday.</p></section>'
    assert "Mother baked on Sunday." in read("a.html", f"<p>{links}</p>{chapter}").sentences


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.md", "# 1. Intro\n\nText.", "# 2. Intro\n\nText."),
        ("a.md", "```\n# rm x\n```", "```\nrm x\n```"),
        ("a.html", "<table><tr><td>yes<td></table>", "<table><tr><td><td>yes</table>"),
        ("a.html", "<p>2<sup>n</sup>", "<p>2n"),
    ],
)
def test_diff_sees_what_only_the_markup_shows(cli, tmp_path, name, old, new):
    for version, text in ("old", old), ("new", new):
        (tmp_path / f"{version}-{name}").write_text(text)
    printed = cli("diff", tmp_path / f"old-{name}", tmp_path / f"new-{name}", status=(0, 1))
    assert "no change" not in printed.out + printed.err
