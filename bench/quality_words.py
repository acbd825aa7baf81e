"""Quality below the sentence: word links, the paper's Tables 2 and 3, and pronouns."""

from bench.data import records, table, word_scores
from bench.linked import of_pairs, pairs_in
from bench.quality_links import corpus
from paraext import Pipeline
from paraext.coref import rules
from paraext.engine import analysis
from paraext.engine.planning import make_plan
from paraext.engine.settings import Settings
from paraext.evaluation.measures import share
from paraext.model.documents import make_document, sentences_of
from paraext.model.sentences import Sentence
from paraext.network.reading import builtin_network
from paraext.words.training import train

ALIGNERS = "builtin", "vec", "hmm"
WORD_SETS = ["mtref", "edinburgh", "wiki"]
TABLE2 = {
    "chunk": {"preset": "paper", "fragments": "chunk", "coref": "none"},
    "lcs": {"preset": "paper", "fragments": "lcs", "coref": "none"},
    "vp": {"preset": "paper", "coref": "none"},
    "vp+coref": {"preset": "paper"},
}
TABLE3 = {f"msa+{name}": options for name, options in TABLE2.items()}
TABLE3["cluster+vp"] = TABLE2["vp"] | {"method": "cluster"}
DEFAULT = {"default": {}}
THIRD_PERSON = {"he", "him", "his", "she", "her", "hers", "it", "its", "they", "them", "their"}
PRONOUNS = THIRD_PERSON | {"himself", "herself", "itself", "themselves", "i", "me", "you", "we"}


def word_links(plan, pairs):
    """Pair by pair, as the `words` and `fragments` commands go."""
    if plan.words.trains:
        plan = plan.with_word_model(train((a.forms, b.forms) for a, b in pairs))
    return [next(analysis.linked_words(plan.words, [pair])) for pair in pairs]


def words(data):
    def cell(name, aligner):
        path = data / f"words/{name}.jsonl"
        found = word_links(make_plan(Settings(aligner=aligner), "words"), pairs_in(path))
        f1, aer = word_scores(records(path), [links.pairs.tolist() for _, links in found])
        return f"{f1:.3f} / {aer:.3f}"

    rows = ([aligner, *(cell(name, aligner) for name in WORD_SETS)] for aligner in ALIGNERS)
    table("Word links: F1 / alignment error rate", ["aligner", *WORD_SETS], rows)


def is_right(gold, match):
    """Whether a gold link joins the spans, no sure link leaves them, and they are not trivial."""
    a, b = range(*match.a), range(*match.b)
    x, y = [gold["a"][i].lower() for i in a], [gold["b"][j].lower() for j in b]
    short, long = sorted((x, y), key=len)
    trivial = len(short) < 2 or short in (long[: len(short)], long[-len(short) :])
    whole = len(a) >= len(gold["a"]) - 1 and len(b) >= len(gold["b"]) - 1
    joined = any(i in a and j in b for i, j in gold["sure"] + gold["possible"])
    leaks = any((i in a) != (j in b) for i, j in gold["sure"])
    return joined and not (leaks or trivial or whole)


def fragment_scores(path, options, part=slice(None)):
    """Precision, and right pairs per sentence pair. Of overlapping ones the shortest counts."""
    plan = make_plan(Settings(**options), "fragments")
    pairs, cutting = pairs_in(path)[part], plan.cutting
    linked, indices = of_pairs(plan, pairs)
    cut = cutting.rule.cut(linked, plan.judging.loaded, cutting.min_score)
    by_index = dict(zip(indices, cut, strict=True))
    found = [by_index.get(index, []) for index in range(len(pairs))]
    right = distinct = 0
    for gold, (a, _), matches in zip(records(path)[part], pairs, found, strict=True):
        used = set()
        for match in sorted(matches, key=lambda m: len(range(*a.offsets(*m.a)))):
            if is_right(gold, match):
                right += 1
                if used.isdisjoint(range(*match.a)):
                    used.update(range(*match.a))
                    distinct += 1
    return share(right, sum(map(len, found))), distinct / len(pairs)


def table2(data):
    def cell(name, options):
        return "{:.2f} / {:.2f}".format(*fragment_scores(data / f"words/{name}.jsonl", options))

    systems = TABLE2 | DEFAULT
    rows = ([label, *(cell(name, systems[label]) for name in WORD_SETS)] for label in systems)
    table("Table 2 on gold word links: precision / productivity", ["rule", *WORD_SETS], rows)


def extracted(data, options):
    return Pipeline(**options).extract_groups(corpus(data, "squality"))


def table3(data):
    def row(label, options):
        counts = [(len(r.links), len(r.fragments)) for r in extracted(data, options)]
        links, fragments = map(sum, zip(*counts, strict=True))
        return [label, links, fragments, share(fragments, links)]

    header = ["system", "links", "fragment pairs", "productivity"]
    table("Tables 2 and 3 on squality", header, (row(*s) for s in (TABLE3 | DEFAULT).items()))


class Coreference:
    """A document's parsed sentences, with what its gold clusters say."""

    def __init__(self, record):
        self._text = text = record["sentences"]
        bare = sentences_of(make_document(record["doc"], text))
        self.sentences = list(map(Sentence.with_parse, bare, builtin_network()(bare)))
        mentions = [(n, *m) for n, cluster in enumerate(record["clusters"]) for m in cluster]
        said = {(s, i, j): " ".join(text[s][i:j]).lower() for _, s, i, j in mentions}
        named = {n for n, s, i, j in mentions if said[s, i, j] not in PRONOUNS}
        # The third-person pronouns whose entity has another mention.
        self.gold = {
            (s, i) for n, s, i, j in mentions if n in named and said[s, i, j] in THIRD_PERSON
        }
        # A word in nested mentions belongs to the shortest.
        longest_first = sorted(mentions, key=lambda mention: mention[2] - mention[3])
        self._entity = {(s, k): n for n, s, i, j in longest_first for k in range(i, j)}

    def is_right(self, pronoun, to):
        return (
            self._entity.get((to.sentence, to.end - 1)) == self._entity[pronoun]
            and self._text[to.sentence][to.end - 1].lower() not in PRONOUNS
        )

    def counts(self, resolve):
        """Right, found and gold pronouns."""
        found = resolve(self.sentences)
        hits = [self.is_right(own[:2], to) for own, to in found if own[:2] in self.gold]
        return sum(hits), len(hits), len(self.gold)


def coreference(data, name, part):
    return list(map(Coreference, records(data / f"coref/{name}-train.jsonl")[part]))


def pronoun_scores(data, resolve=rules.resolve):
    """For each set: its name, its number of pronouns, precision and recall."""
    rows = []
    for name in "litbank", "gum":
        counts = [own.counts(resolve) for own in coreference(data, name, slice(1, None, 2))]
        right, found, gold = map(sum, zip(*counts, strict=True))
        rows.append([name, gold, share(right, found), share(right, gold)])
    return rows


def pronouns(data, resolve=rules.resolve):
    header = ["set", "pronouns", "precision", "recall"]
    table(
        "Pronouns, in the documents that were not fitted on", header, pronoun_scores(data, resolve)
    )
