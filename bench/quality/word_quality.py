"""Quality below the sentence: word links, the paper's Tables 2 and 3, and pronouns."""

from typing import NamedTuple

from bench.data import print_table, read_records, word_scores
from bench.linked import align_pairs, read_sentence_pairs
from bench.quality.link_quality import encoded_groups
from paraext import Pipeline
from paraext.conflicts.search import ConflictSearch
from paraext.coref import rules
from paraext.engine import word_steps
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
    """Link words pair by pair, as the `words` and `fragments` commands do."""
    if plan.words.needs_training:
        plan = plan.with_word_model(train((a.forms, b.forms) for a, b in pairs))
    return [next(word_steps.link_words(plan.words, [pair])) for pair in pairs]


def print_words(data):
    def cell(name, aligner):
        path = data / f"words/{name}.jsonl"
        plan = make_plan(Settings(aligner=aligner), "words")
        linked = word_links(plan, read_sentence_pairs(path))
        f1, aer = word_scores(read_records(path), [links.pairs.tolist() for _, links in linked])
        return f"{f1:.3f} / {aer:.3f}"

    rows = ([aligner, *(cell(name, aligner) for name in WORD_SETS)] for aligner in ALIGNERS)
    print_table("Word links: F1 / alignment error rate", ["aligner", *WORD_SETS], rows)


def is_right(gold, match):
    """Tell whether a match is not trivial, a gold link joins it, and no sure link leaves it."""
    a, b = range(*match.a), range(*match.b)
    x, y = [gold["a"][i].lower() for i in a], [gold["b"][j].lower() for j in b]
    short, long = sorted((x, y), key=len)
    trivial = len(short) < 2 or short in (long[: len(short)], long[-len(short) :])
    whole = len(a) >= len(gold["a"]) - 1 and len(b) >= len(gold["b"]) - 1
    joined = any(i in a and j in b for i, j in gold["sure"] + gold["possible"])
    leaks = any((i in a) != (j in b) for i, j in gold["sure"])
    return joined and not (leaks or trivial or whole)


def fragment_scores(path, options, part=slice(None)):
    """Return precision, and right fragments per pair. Of overlapping ones the shortest counts."""
    plan = make_plan(Settings(**options), "fragments")
    pairs = read_sentence_pairs(path)[part]
    stage = plan.fragments
    linked, indices = align_pairs(plan, pairs)
    cut = stage.rule.cut(ConflictSearch(linked), plan.meaning.loaded, stage.min_score)
    by_index = dict(zip(indices, cut, strict=True))
    all_matches = [by_index.get(index, []) for index in range(len(pairs))]
    right = distinct = 0
    for gold, (a, _), matches in zip(read_records(path)[part], pairs, all_matches, strict=True):
        used = set()
        for match in sorted(matches, key=lambda match: len(range(*a.offsets(*match.a)))):
            if is_right(gold, match):
                right += 1
                if used.isdisjoint(range(*match.a)):
                    used.update(range(*match.a))
                    distinct += 1
    return share(right, sum(map(len, all_matches))), distinct / len(pairs)


def print_table2(data):
    """Print the paper's Table 2, scored by gold word links."""

    def cell(name, options):
        return "{:.2f} / {:.2f}".format(*fragment_scores(data / f"words/{name}.jsonl", options))

    systems = TABLE2 | DEFAULT
    rows = ([label, *(cell(name, systems[label]) for name in WORD_SETS)] for label in systems)
    print_table("Table 2 on gold word links: precision / productivity", ["rule", *WORD_SETS], rows)


def extract_squality(data, options):
    return Pipeline(**options).extract_groups(encoded_groups(data, "squality"))


def print_table3(data):
    """Print the productivity of the systems of the paper's Tables 2 and 3."""

    def row(label, options):
        counts = [
            (len(result.links), len(result.fragments)) for result in extract_squality(data, options)
        ]
        links, fragments = map(sum, zip(*counts, strict=True))
        return [label, links, fragments, share(fragments, links)]

    header = ["system", "links", "fragment pairs", "productivity"]
    rows = (row(label, options) for label, options in (TABLE3 | DEFAULT).items())
    print_table("Tables 2 and 3 on squality", header, rows)


class Mention(NamedTuple):
    """A span of a gold cluster, with its text in lower case."""

    entity: int
    sentence: int
    start: int
    end: int
    text: str


class CoreferenceDocument:
    """A document's parsed sentences, with what its gold clusters say."""

    def __init__(self, record, parser):
        text = self._text = record["sentences"]
        bare = sentences_of(make_document(record["doc"], text))
        self.sentences = list(map(Sentence.with_parse, bare, parser(bare)))
        mentions = [
            Mention(entity, sentence, start, end, " ".join(text[sentence][start:end]).lower())
            for entity, cluster in enumerate(record["clusters"])
            for sentence, start, end in cluster
        ]
        named = {mention.entity for mention in mentions if mention.text not in PRONOUNS}
        # The third-person pronouns whose entity has another mention.
        self.gold = {
            (mention.sentence, mention.start)
            for mention in mentions
            if mention.entity in named and mention.text in THIRD_PERSON
        }
        # A word in nested mentions belongs to the shortest.
        longest_first = sorted(mentions, key=lambda mention: mention.start - mention.end)
        self._entity = {
            (mention.sentence, word): mention.entity
            for mention in longest_first
            for word in range(mention.start, mention.end)
        }

    def is_right(self, pronoun, antecedent):
        """Tell whether the antecedent ends in a word of the pronoun's entity that is no pronoun."""
        return (
            self._entity.get((antecedent.sentence, antecedent.end - 1)) == self._entity[pronoun]
            and self._text[antecedent.sentence][antecedent.end - 1].lower() not in PRONOUNS
        )

    def counts(self, resolve):
        """Count the right, the resolved and the gold pronouns."""
        resolved = resolve(self.sentences)
        hits = [
            self.is_right(pronoun[:2], antecedent)
            for pronoun, antecedent in resolved
            if pronoun[:2] in self.gold
        ]
        return sum(hits), len(hits), len(self.gold)


def coreference_documents(data, name, part, parser=None):
    """Read and parse a slice of a set's training documents."""
    records = read_records(data / f"coref/{name}-train.jsonl")[part]
    return [CoreferenceDocument(record, parser or builtin_network()) for record in records]


def pronoun_scores(data, resolve=rules.resolve):
    """Return, for each set: its name, its number of pronouns, precision and recall."""
    rows = []
    for name in "litbank", "gum":
        documents = coreference_documents(data, name, slice(1, None, 2))
        counts = [document.counts(resolve) for document in documents]
        right, resolved, gold = map(sum, zip(*counts, strict=True))
        rows.append([name, gold, share(right, resolved), share(right, gold)])
    return rows


def print_pronouns(data, resolve=rules.resolve):
    header = ["set", "pronouns", "precision", "recall"]
    print_table(
        "Pronouns, in the documents that were not fitted on", header, pronoun_scores(data, resolve)
    )
