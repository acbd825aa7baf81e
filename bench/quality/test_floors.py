"""The quality that speed must not cost, with weights that were fitted without what they score."""

from statistics import fmean

from bench.data import SENTENCE_SETS
from bench.fitting import fit_links, fit_words
from bench.quality import conflict_quality, parse_quality, support_quality, word_quality
from bench.quality import meaning_quality as meaning
from bench.quality.link_quality import mixed_counts, paraext_system


def test_links(data, figure):
    samples = fit_links.load_samples(data, "static")
    scores = fit_links.held_out_scores(samples, "static")
    ordered = [scores[name, "plain"].average_precision for name in SENTENCE_SETS]
    figure("ordered sets, mean average precision", fmean(ordered), least=0.62)
    for name, floor in ("fables", 0.67), ("bible", 0.88), ("news", 0.52):
        figure(f"{name}, F1", scores[name, "plain"].f1, least=floor)
    figure("news, the best partner is right", scores["news", "plain"].best, least=0.76)
    figure("planted sentences, AUC by `covered`", support_quality.planted_auc(data), least=0.9)
    true, false = mixed_counts(data, paraext_system())
    figure("links between different stories, as a share", false / true, most=0.01)


def test_parses(data, figure):
    scores = parse_quality.parse_scores(data)
    for kind in "summaries", "news", "ewt":
        behind = scores[kind, "spacy"][0] - scores[kind, "builtin"][0]
        figure(f"{kind}, heads: spaCy's agreement less the built-in one's", behind, most=0.01)


def test_words(data, figure):
    scores = fit_words.held_out_scores(data, "builtin")
    for name, floor in ("mtref", 0.85), ("edinburgh", 0.868):
        figure(f"{name}, word F1", scores[name][0], least=floor)


def test_pronouns(data, figure):
    floors = {"litbank": (0.84, 0.52), "gum": (0.8, 0.4)}
    for name, _, precision, recall in word_quality.pronoun_scores(data):
        figure(f"{name}, pronoun precision", precision, least=floors[name][0])
        figure(f"{name}, pronoun recall", recall, least=floors[name][1])


def test_meaning(data, figure):
    figure("relations, accuracy", meaning.relation_scores(data, {})[0], least=0.71)
    for name, floor in ("one_word", 0.95), ("paws", 0.82):
        figure(f"{name}, balanced accuracy", meaning.claim_scores(data, name, {})[2], least=floor)
    accuracy, *equivalent = meaning.relation_scores(data, {"preset": "accurate"})
    figure("relations with `accurate`, accuracy", accuracy, least=0.75)
    figure("its precision and recall for `equivalent`, the lower", min(equivalent), least=0.84)
    figure("fables, average precision by meaning", meaning.fable_scores(data, {})[1], least=0.72)
    for name, least_precision, least_pairs in ("mtref", 0.9, 1.28), ("edinburgh", 0.93, 1.1):
        precision, productivity = meaning.aligned_scores(data, name, {})
        figure(f"{name}, precision of fragments", precision, least=least_precision)
        figure(f"{name}, right fragments for each pair", productivity, least=least_pairs)


def test_conflicts(data, figure):
    outcomes = conflict_quality.planted_scores(data)["all"]
    for kind, floor in ("negation", 0.87), ("number", 0.89), ("name", 0.81):
        figure(f"planted edits found: {kind}", fmean(outcomes[kind]), least=floor)
    figure(
        "untouched pairs with a conflict", fmean(outcomes[conflict_quality.UNTOUCHED]), most=0.14
    )
