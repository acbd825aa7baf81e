"""Conflicts, with the real models, and text in other languages. The texts are model-written."""

import csv
import io
import json

import pytest

import paraext
from paraext.pivot.syntax.inflection import mend_article
from tests.helpers import records

REPORT = "On Monday the council said that the 12 bridges of Leeds should stay open for now."
NEWS = {
    "early": [
        "A fire broke out in the old mill before dawn.",
        "Twelve workers were taken to hospital.",
        "The owner said that the roof was safe.",
        "Police have closed the road to the river.",
    ],
    "late": [
        "A blaze started in the old mill before dawn.",
        "Medics took 15 workers to hospital.",
        "The owner stated that the roof was not safe.",
        "Police have shut the road to the river.",
    ],
}
GERMAN = {
    "a": "Der Zug verließ den Bahnhof am frühen Morgen. Die Reisenden schliefen noch in ihren "
    "Abteilen. Vor der Brücke wurde der Zug langsamer. Am Abend erreichte er endlich die Küste.",
    "b": "Am frühen Morgen fuhr der Zug aus dem Bahnhof. In ihren Abteilen schliefen die Reisenden "
    "noch. Vor der Brücke wurde der Zug schneller. Endlich kam er am Abend an die Küste.",
}


def described(a, b, conflicts):
    return [(c.kind, a[slice(*c.a)], b[slice(*c.b)]) for c in conflicts]


@pytest.mark.parametrize(
    ("kind", "a", "b"),
    [
        ("negation", "The bridge is [safe].", "The bridge is [not safe]."),
        ("negation", "She [agreed] to come.", "She [never agreed] to come."),
        ("negation", "Somebody [saw] the thief.", "[Nobody saw] the thief."),
        ("number", "Take [2 mg] at night.", "Take [2 g] at night."),
        ("number", "Take [2mg] at night.", "Take [2g] at night."),
        ("number", "The fare is [$12].", "The fare is [£12]."),
        ("number", "It was [-3] at noon.", "It was [3] at noon."),
        ("number", "The plant makes [5 mW].", "The plant makes [5 MW]."),
        ("number", "The bus comes at [7 a.m.]", "The bus comes at [7 p.m.]"),
        ("number", "The bus comes at [9:15].", "The bus comes at [9:45]."),
        ("number", "We meet on [Monday].", "We meet on [Friday]."),
        ("number", "He bought [a] horse.", "He bought [three] horses."),
        ("number", "The deal is worth [$3 million].", "The deal is worth [$3 billion]."),
        ("name", "They flew to [Paris] by night.", "By night they flew to [Rome]."),
        ("name", "[Alice] won the race.", "[Maria] won the race."),
        ("name", "[Anna] paid the bill.", "[Clara] paid the bill."),
        ("opposite", "Profits [rose] last year.", "Profits [fell] last year."),
        ("opposite", "He is not [happy].", "He is not [sad]."),
        ("opposite", "She wore a [red] dress.", "She wore a [blue] dress."),
        ("opposite", "We ate [before] the show.", "We ate [after] the show."),
        ("opposite", "He runs [every] morning.", "He runs [all] morning."),
        ("opposite", "They will [re-cover] the chair.", "They will [recover] the chair."),
        ("role", "The [dog chased the cat].", "The [cat chased the dog]."),
        ("role", "The [dog chased the cat].", "The [dog was chased by the cat]."),
        ("number", "More than [200] people came.", "Fewer than [200] people came."),
        ("number", "The value is < [5].", "The value is > [5]."),
        ("number", "Take it [twice a day].", "Take it [three times a day]."),
        ("number", "Add [½] cup of milk.", "Add [3/4] cup of milk."),
        ("number", "It holds [10⁶] cells.", "It holds [10⁵] cells."),
        ("number", "The rent is [£500 a week].", "The rent is [£500 a month]."),
        ("number", "Give [5 mg/kg] at night.", "Give [5 mg] at night."),
        ("role", "We flew from [Oslo to Rome].", "We flew from [Rome to Oslo]."),
        ("modality", "Guests [may] bring a dog.", "Guests [must] bring a dog."),
        ("modality", "The drug [causes] cancer.", "The drug [may] cause cancer."),
        ("modality", "You [must] not go.", "You [need] not go."),
    ],
)
def test_a_conflict_has_its_kind_and_its_spans_either_way_round(kind, a, b):
    spans = [text[text.index("[") + 1 : text.index("]")] for text in (a, b)]
    a, b = (text.replace("[", "").replace("]", "") for text in (a, b))
    forth, back = paraext.relate([(a, b), (b, a)])
    assert described(a, b, forth.conflicts) == [(kind, *spans)]
    assert described(b, a, back.conflicts) == [(kind, *spans[::-1])]
    assert forth.relation == "other" and forth.meaning < 0.5


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("No one came to the door.", "Nobody came to the door."),
        ("He never saw the sea.", "He did not ever see the sea."),
        ("The fare is $12.", "The fare is 12 dollars."),
        ("The parcel weighs 2 kg.", "The parcel weighs 2,000 grams."),
        ("The train leaves at 9 p.m.", "The train leaves at 21:00."),
        ("Prices rose 5%.", "Prices rose five per cent."),
        ("The dog chased the cat.", "The cat was chased by the dog."),
        ("We bought apples, pears and plums.", "We bought plums, apples and pears."),
        ("The test was not easy.", "The test was difficult."),
        ("She did not pass the exam.", "She failed the exam."),
        ("The door is not open.", "The door is closed."),
        ("You must sign the form.", "You have to sign the form."),
        ("The United Nations sent food.", "The UN sent food."),
        ("The shop will re-open today.", "The shop will reopen today."),
        ("A war began.", "War broke out."),
        ("The prize went to Ms. Byron.", "The prize went to Ada Byron."),
    ],
)
def test_the_same_in_other_words_is_no_conflict(a, b):
    (related,) = paraext.relate([(a, b)])
    assert related.conflicts == () and related.relation != "other" and related.meaning >= 0.5


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("More than 200 people came.", "214 people came."),
        ("It cost 28.7 billion.", "It cost 28.71 billion."),
        ("The trip took two weeks.", "The trip took 14 days."),
        ("The limit is 80 km/h.", "The limit is 50 mph."),
        ("It took half an hour.", "It took 30 minutes."),
        ("Take it twice a day.", "Take it two times a day."),
        ("Add ½ cup of milk.", "Add 1/2 cup of milk."),
        ("Anna married Tom in June.", "Tom married Anna in June."),
        ("Visitors must not smoke.", "Visitors may not smoke."),
        ("Tom sold the car to Ann.", "Ann bought the car from Tom."),
    ],
)
def test_a_bound_a_rounded_figure_and_a_converse_are_no_conflict(a, b):
    assert paraext.relate([(a, b)])[0].conflicts == ()


def test_two_conflicts_do_not_cancel():
    a, b = "The rich woman lost the case.", "The poor woman won the case."
    found = described(a, b, paraext.relate([(a, b)])[0].conflicts)
    assert found == [("opposite", "rich", "poor"), ("opposite", "lost", "won")]


def test_odd_pairs_are_searched_without_fault():
    texts = [
        "not",
        "...",
        "5",
        "-",
        "may",
        "$",
        "a",
        "no one",
        "not not",
        "1e999 9" * 9,
        "re-",
        REPORT,
    ]
    answers = paraext.relate([(a, b) for a in texts for b in texts])
    assert all((answer.relation == "other") == (answer.meaning < 0.5) for answer in answers)


def test_spans_have_only_their_own_conflicts():
    a, b = REPORT, REPORT.replace("12", "14").replace("said", "stated")
    spans = [{"a": span, "b": span} for span in ([2, 5], [6, 9])]
    said, bridges = paraext.relate([{"a": a, "b": b, "spans": spans}])
    assert said.conflicts == () and described(a, b, bridges.conflicts) == [("number", "12", "14")]


@pytest.mark.parametrize("options", [{}, {"fragments": "vp"}, {"aligner": "hmm"}])
def test_links_carry_conflicts_and_no_fragment_spans_one(options):
    result = paraext.extract(NEWS, **options)
    kinds = [[conflict.kind for conflict in link.conflicts] for link in result.links]
    assert kinds == [[], ["number"], ["negation"], []]
    assert not any("15" in f.b.text or "not" in f.b.text.split() for f in result.fragments)


def test_conflicts_follow_the_order_of_names():
    (link,) = (
        link
        for link in paraext.extract({"z": NEWS["early"], "late": NEWS["late"]}).links
        if link.a.sentence == 1
    )
    assert described(link.a.text, link.b.text, link.conflicts) == [("number", "15", "Twelve")]


def test_an_alias_is_no_conflict():
    story = ["{} sailed home after the war.", "A storm wrecked the ship of {}.", "{} swam ashore."]
    documents = [[line.format(name) for line in story] for name in ("Ulysses", "Odysseus")]
    links = paraext.align(documents, relations=True).links
    assert [link.conflicts for link in links] == [()] * 3


def test_runs_and_exports_list_the_conflicts_of_links_and_segments(cli, jsonl, tmp_path):
    joined = [
        NEWS["late"][0],
        "Medics took 15 workers to hospital, and the owner said so.",
        *NEWS["late"][3:],
    ]
    documents = {
        "early": [*NEWS["early"][:2], "The owner said so.", NEWS["early"][3]],
        "late": joined,
    }
    corpus = jsonl(*({"doc": name, "sentences": texts} for name, texts in documents.items()))
    run = tmp_path / "run"
    cli("align", corpus, "-o", run, "--relations", "--segments")
    assert paraext.load_run(run)["default"] == paraext.align(
        documents, relations=True, segments=True
    )
    for kind in [], ["--segments"]:
        sheet = cli("export", run, "--conflicts", "--format", "csv", *kind).out
        rows = [(row["relation"], row["conflicts"]) for row in csv.DictReader(io.StringIO(sheet))]
        assert rows == [("other", "number: Twelve / 15")]
    (conflict,) = records(run / "segments.jsonl")[1]["conflicts"]
    assert conflict == {"kind": "number", "a": [0, 6], "b": [12, 14]}
    cli("align", corpus, "-o", run, "--overwrite")
    assert "--relations" in cli("export", run, "--conflicts", "--format", "csv", status=2).err


def test_meaning_is_under_a_half_just_for_other(example_run):
    links = records(example_run / "links.jsonl")
    assert all((link["relation"] == "other") == (link["meaning"] < 0.5) for link in links)
    result = paraext.extract(
        ["The king died. A war began.", "The monarch passed away. War broke out."]
    )
    assert [link.relation != "other" for link in result.links] == [True, True]


def test_another_language_is_linked_and_not_judged_and_that_is_said_once(cli, jsonl, tmp_path):
    corpus = jsonl(*({"group": g, "doc": d, "text": t} for g in "xyz" for d, t in GERMAN.items()))
    result = cli("extract", corpus, "-o", tmp_path / "run")
    (notice,) = result.err.splitlines()
    assert "not English" in notice and "no fragments" in notice
    links = records(tmp_path / "run/links.jsonl")
    assert len(links) == 12 and not records(tmp_path / "run/fragments.jsonl")
    assert {(link["relation"], link["meaning"], link["conflicts"]) for link in links} == {
        (None,) * 3
    }
    assert not cli("align", corpus, "-o", tmp_path / "plain").err
    assert paraext.align(GERMAN).links == paraext.align(GERMAN, similarity="lexical").links


def test_english_documents_are_judged_beside_one_that_is_not():
    result = paraext.extract(NEWS | {"ähnlich": [*NEWS["early"][:1], *GERMAN["a"].split(". ")]})
    judged = {(link.a.doc, link.b.doc, link.relation is not None) for link in result.links}
    assert ("early", "late", True) in judged
    assert {is_judged for a, b, is_judged in judged if "ähnlich" in (a, b)} == {False}


def test_relate_claims_nothing_of_a_pair_in_another_language(cli, jsonl):
    german = {
        "a": "Vor der Brücke wurde der Zug langsamer.",
        "b": "Vor der Brücke wurde er schneller.",
    }
    result = cli(
        "relate", jsonl(german, {"a": REPORT, "b": REPORT.replace("said", "stated")}, german)
    )
    relations = [json.loads(line)["relation"] for line in result.out.splitlines()]
    assert relations == [None, "equivalent", None] and len(result.err.splitlines()) == 1


@pytest.mark.parametrize(
    "phrase",
    [
        "an unimportant",
        "a usable",
        "a unique",
        "an uninvited",
        "a unanimous",
        "an unusual",
        "a European",
        "an honest",
        "a honey",
        "an hour",
        "a one-off",
        "an onerous",
        "an urgent",
        "a utility",
        "an utter",
        "an 18th",
        "a 180",
        "an FBI",
        "a NATO",
        "a US",
        "an x-ray",
        "an upper",
        "a uniform",
        "an unidentified",
    ],
)
def test_the_article_suits_the_sound(phrase):
    article, word = phrase.split()
    assert mend_article("such a ", word) == mend_article("such an ", word) == f"such {article} "
