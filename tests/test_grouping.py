"""Sorting a pile into groups."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest

import paraext
from paraext.engine import limits
from paraext.grouping import sorting
from paraext.grouping.clustering import find_clusters
from paraext.grouping.neighbours import Neighbours
from paraext.grouping.similarity import PairSimilarity

PILE = {
    "ferry-1": "The ferry left Harwick at dawn with forty passengers. A storm broke its mast near "
    "the lighthouse. Captain Moss steered into a sheltered bay. Fishermen rowed everyone ashore.",
    "ferry-2": "At dawn forty passengers sailed from Harwick on the ferry. Near the lighthouse the "
    "mast snapped in a storm. Moss, the captain, found shelter in a bay. All were brought ashore "
    "by fishermen.",
    "bakery-1": "Ida opened a bakery beside the station. Her oven caught fire in the first week. "
    "Neighbours collected money for a new one. She thanked them with free bread.",
    "bakery-2": "Next to the station, Ida started a bakery. Within a week there was a fire in the "
    "oven. The neighbours raised the money to replace it. They got free bread as thanks.",
    "chess": "The tournament lasted nine rounds. A schoolgirl beat two masters. She lost the final "
    "on time. Her trainer was proud all the same.",
}
GROUPS = [["bakery-1", "bakery-2"], ["chess"], ["ferry-1", "ferry-2"]]
GERMAN = [
    "Die Fähre verließ den Hafen im Morgengrauen mit vierzig Reisenden. Ein Sturm brach ihren Mast "
    "vor dem Leuchtturm. Der Kapitän steuerte in eine stille Bucht. Fischer holten alle an Land.",
    "Im Morgengrauen fuhr die Fähre mit vierzig Reisenden aus dem Hafen. Vor dem Leuchtturm brach "
    "im Sturm der Mast. In einer Bucht fand der Kapitän Schutz. Alle kamen durch Fischer an Land.",
    "Die Bäckerin eröffnete ihren Laden mit einem Fest vor dem Bahnhof. Ein Feuer zerstörte in der "
    "ersten Woche den Ofen. Die Nachbarn sammelten für einen neuen. Sie dankte allen mit Brot.",
]
CHINESE = [
    "渡船在黎明时载着四十名乘客离开港口。暴风雨在灯塔附近折断了桅杆。船长把船开进了海湾。渔民把大家送上了岸。",
    "黎明时分，四十名乘客坐渡船从港口出发。到了灯塔附近，桅杆被暴风雨吹断。船长在海湾里避风。大家都被渔民救上了岸。",
    "她在车站旁边开了一家面包店。第一个星期烤炉就着火了。邻居们凑钱买了新的。她用免费的面包感谢他们。",
]


def names(groups):
    return [[document.name for document in group.documents] for group in groups]


def as_records(pile):
    return [{"doc": name, "text": text} for name, text in pile.items()]


def printed_records(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


def test_groups_go_into_the_pipeline():
    groups = paraext.group(PILE)
    assert names(groups) == GROUPS
    results = paraext.Pipeline(similarity="lexical").align_groups(groups)
    assert {r.group: len(r.links) for r in results} == {"bakery-1": 4, "chess": 0, "ferry-1": 4}


@pytest.mark.parametrize("size", [0, 1, 2, 3])
def test_small_piles(size):
    for chosen in combinations(PILE, size):
        expected = [
            members for group in GROUPS if (members := [name for name in group if name in chosen])
        ]
        assert sorted(names(paraext.group({name: PILE[name] for name in chosen}))) == expected


@pytest.mark.parametrize("texts", [GERMAN, CHINESE], ids=["German", "Chinese"])
def test_other_languages(texts):
    assert names(paraext.group([*texts, PILE["ferry-1"]])) == [["0", "1"], ["2"], ["3"]]
    assert names(paraext.group(texts[1:])) == [["0"], ["1"]]


def test_documents_without_words_stay_alone():
    found = paraext.group(["", "", "* * *", "* * *", "It is.", PILE["chess"]])
    assert names(found) == [[str(k)] for k in range(6)]
    assert names(paraext.group(["", " "])) == [["0"], ["1"]]


def test_a_shared_footer_joins_nothing():
    footer = " Subscribe to the Harwick Gazette for weekly tide tables and parish notices."
    assert names(paraext.group([PILE["chess"] + footer, PILE["bakery-1"] + footer])) == [
        ["0"],
        ["1"],
    ]


def test_near_copies_are_pointed_out(cli, jsonl):
    pile = PILE | {"reprint": PILE["ferry-1"].upper().replace(".", "!") + " The end."}
    printed = cli("group", jsonl(*as_records(pile)))
    records = printed_records(printed)
    copies = [(r["group"], r["doc"], r["copy_of"]) for r in records if "copy_of" in r]
    assert copies == [("ferry-1", "reprint", "ferry-1")]
    assert "6 documents: 5 in 2 groups of up to 3, and 1 alone; 1 near-copy" in printed.err
    assert [group.copy_of for group in paraext.group(pile)] == [{}, {}, {"reprint": "ferry-1"}]


def test_the_output_is_a_corpus(cli, jsonl, tmp_path):
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text(cli("group", jsonl(*as_records(PILE))).out)
    assert names(paraext.read_corpus(corpus)) == GROUPS


def test_names_that_collide_get_their_groups(cli, jsonl):
    places = [("x", "a", "ferry-1"), ("y", "a", "ferry-2"), ("y", "b", "chess")]
    path = jsonl(*({"group": g, "doc": doc, "text": PILE[key]} for g, doc, key in places))
    found = [(record["group"], record["doc"]) for record in printed_records(cli("group", path))]
    assert found == [("b", "b"), ("x/a", "x/a"), ("x/a", "y/a")]
    assert names(paraext.group(paraext.read_corpus(path))) == [["b"], ["x/a", "y/a"]]


def test_a_name_used_twice_is_refused(cli, jsonl):
    printed = cli("group", jsonl(*({"doc": "a", "text": text} for text in GERMAN[:2])), status=2)
    assert "already a document 'a'" in printed.err and not printed.out


def invented(stories, tellings):
    rng, pile = random.Random(0), {}
    for story in range(stories):
        plot = [["".join(rng.choices("abdeiklmnou", k=7)) for _ in range(9)] for _ in range(6)]
        for telling in range(tellings):
            pile[f"{story}/{telling}"] = [" ".join(rng.sample(line, 7)) for line in plot]
    return pile


def test_neither_order_nor_workers_change_the_output(cli, jsonl):
    pile = invented(70, 3)
    records = [{"doc": name, "sentences": sentences} for name, sentences in pile.items()]
    serial = cli("group", jsonl(*records), "--workers", 1)
    assert "210 in 70 groups of up to 3" in serial.err
    assert cli("group", jsonl(*records[::-1]), "--workers", 2).out == serial.out
    with ThreadPoolExecutor(2) as pool:
        found = paraext.group(pile, executor=pool)
    assert [group.name for group in found] == [
        record["group"] for record in printed_records(serial)[::3]
    ]


@pytest.fixture
def alignments(monkeypatch):
    calls, compare = [], sorting.pair_similarity
    monkeypatch.setattr(sorting, "pair_similarity", lambda *pair: calls.append(1) or compare(*pair))
    return calls


def test_a_popular_story_takes_few_alignments(alignments):
    assert [len(group.documents) for group in paraext.group(invented(1, 150))] == [150]
    assert len(alignments) < 4 * 150


def test_many_copies_make_groups_within_the_limits(alignments, caplog):
    found = paraext.group([PILE["ferry-1"]] * 1200 + [PILE["ferry-2"]])
    assert [len(group.documents) for group in found] == [601, 600]
    assert names(found)[0][:2] == ["0", "1200"] and len(alignments) == 1
    assert "they make 2 groups" in caplog.text


def test_long_documents_make_smaller_groups(monkeypatch):
    monkeypatch.setattr(limits, "PAIRINGS", 100)
    found = paraext.group([PILE["chess"]] * 12)
    assert [len(group.documents) for group in found] == [4, 4, 4]


def joined(count, similarities):
    """`similarities` are those of the neighbours, the nearest first. Other pairs are strangers."""
    near = Neighbours(np.array(list(similarities)), np.linspace(0.5, 0.4, len(similarities)))
    stranger = PairSimilarity(0, 0)
    return sorted(
        find_clusters(count, near, lambda edges: [similarities.get(e, stranger) for e in edges])
    )


def test_a_stray_edge_does_not_chain_two_stories():
    within = dict.fromkeys(
        [*combinations(range(3), 2), *combinations(range(3, 6), 2)], PairSimilarity(1, 0.6)
    )
    assert joined(6, within | {(2, 3): PairSimilarity(1, 0.5)}) == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize(("within", "count"), [(0.7, 1), (1.0, 2)])
def test_close_versions_keep_apart_from_a_looser_match(within, count):
    verdicts = dict.fromkeys([(0, 1), (2, 3)], PairSimilarity(1, within))
    verdicts |= dict.fromkeys([(0, 2), (0, 3), (1, 2), (1, 3)], PairSimilarity(1, 0.6))
    assert len(joined(4, verdicts)) == count
