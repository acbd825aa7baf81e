"""A real stanza.Pipeline builds the chains. Only the network that picks the spans is replaced."""

import json
import sys
from types import SimpleNamespace

import pytest

from paraext.base.errors import ModelError
from paraext.coref.replacements import replace_pronouns
from paraext.coref.stanza_coref import StanzaResolver
from paraext.coref.wording import resolved_span_text
from paraext.model.sentences import Sentence
from tests.helpers import parsed

HOUSE = "Old/JJ/2/amod Gregory/NNP/2/compound House/NNP/3/nsubj limps/VBZ/-1/root"
CANE = "He/PRP/1/nsubj lost/VBD/-1/root his/PRP$/3/poss cane/NN/1/obj"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "resources.json").write_text("{}")
    (tmp_path / "en" / "coref").mkdir(parents=True)
    (tmp_path / "en" / "coref" / "default.pt").touch()
    return str(tmp_path)


@pytest.fixture
def clusters(monkeypatch):
    """What the network finds: lists of spans over the document's words."""
    found = []

    def run(_):
        words = [[start for start, _ in cluster] for cluster in found]
        return SimpleNamespace(span_clusters=found, word_clusters=words, zero_scores="unused")

    model = SimpleNamespace(load_model=lambda **_: SimpleNamespace(build_doc=dict, run=run))
    monkeypatch.setitem(sys.modules, "stanza.models.coref.model", SimpleNamespace(CorefModel=model))
    return found


@pytest.mark.parametrize(
    ("first", "cluster", "expected"),
    [
        (HOUSE, [(0, 3), (4, 5), (6, 7)], "Gregory House lost his cane"),
        (
            "the/DT/2/det head/NN/2/compound doctor/NN/-1/root from/IN/2/prep Ohio/NNP/3/pobj",
            [(0, 5), (5, 6)],
            "The doctor lost his cane",
        ),
        (
            "He/PRP/1/nsubj is/VBZ/-1/root House/NNP/1/pred",
            [(0, 1), (2, 3), (3, 4)],
            "House lost his cane",
        ),
        ("House/NNP/2/poss 's/POS/0/case leg/NN/-1/root", [(0, 2), (3, 4)], "House lost his cane"),
        (HOUSE, [(4, 5), (6, 7)], "He lost his cane"),
        (HOUSE, [(3, 4), (4, 5)], "He lost his cane"),
        ("Ann/NNP/-1/root and/CC/0/cc Bob/NNP/0/conj", [(0, 3), (3, 4)], "He lost his cane"),
    ],
    ids=["name", "head", "pronoun first", "possessive", "only pronouns", "verb", "conjuncts"],
)
def test_pronouns_become_the_head_of_the_representative(folder, clusters, first, cluster, expected):
    clusters.append(cluster)
    sentences = [parsed(first), parsed(CANE)]
    sentences = replace_pronouns(sentences, StanzaResolver(folder)(sentences))
    assert resolved_span_text(sentences[1], 0, 4) == expected


def test_blank_sentences_keep_their_numbers(folder, clusters):
    clusters += [[(0, 3), (6, 7)], [(4, 5), (7, 8)]]
    resolver = StanzaResolver(folder)
    found = resolver([Sentence(""), parsed(HOUSE), Sentence(" "), parsed(CANE)])
    assert found == [((3, 0, 1), (3, 3, 4)), ((3, 2, 3), (1, 1, 3))]
    assert resolver([]) == resolver([Sentence("")]) == []
    assert resolver.revision.startswith("stanza ")


def test_resolve_with_stanza(cli, jsonl, folder, clusters):
    clusters.append([(0, 2), (4, 5)])
    corpus = jsonl({"doc": "d", "sentences": ["Gregory House limps.", "He is rude."]})
    printed = cli("resolve", corpus, "--coref", "stanza", "--stanza-models", folder)
    record = json.loads(printed.out)
    assert record["pronoun"] == {"sentence": 1, "start": 0, "end": 2, "text": "He"}
    assert record["antecedent"] == {"sentence": 0, "start": 0, "end": 13, "text": "Gregory House"}


def test_a_missing_dependency_names_the_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza.models.coref.model", None)
    with pytest.raises(ModelError, match=r"paraext\[stanza\]"):
        StanzaResolver(folder)
