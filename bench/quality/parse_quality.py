"""How far the built-in network agrees with its best teacher, beside spaCy's small model."""

from statistics import fmean

from bench.data import print_table
from bench.fitting import network_teachers as teachers
from bench.fitting.network_texts import unseen_sentences
from paraext.network.reading import builtin_network

COLUMNS = "heads", "relations", "tags", "lemmas"


def agreement(parsed, best, column):
    """Return the share of words, punctuation included, on which two lists of parses agree."""
    ours, theirs = (
        [x for parse in side for x in getattr(parse, column)] for side in (parsed, best)
    )
    return fmean(x == y for x, y in zip(ours, theirs, strict=True))


def parse_scores(data):
    """Measure, for each kind of text and each of the two parsers, agreement in each of COLUMNS."""
    scores = {}
    for kind, sentences in unseen_sentences(data).items():
        best = teachers.parses(teachers.BEST_PARSER, sentences)
        parsed = {
            "builtin": builtin_network()(sentences),
            "spacy": teachers.parses(teachers.QUICK_PARSER, sentences),
        }
        for parser, of_parser in parsed.items():
            scores[kind, parser] = [agreement(of_parser, best, column) for column in COLUMNS]
    return scores


def print_parses(data):
    rows = ([*names, *scores] for names, scores in parse_scores(data).items())
    print_table(f"Agreement with {teachers.BEST_PARSER}", ["text", "parser", *COLUMNS], rows)
