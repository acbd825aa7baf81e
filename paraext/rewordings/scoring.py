"""The chance that two phrases which recur in each other's place are interchangeable there."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import log

from rapidfuzz.distance import Indel
from text_to_num import alpha2digit

from paraext.matching.order import DIGITS
from paraext.rewordings import english
from paraext.rewordings.counting import Counts
from paraext.text.stems import content_test, stemmer
from paraext.text.tokens import is_word, tokenise
from paraext.weights import load_weights, sigmoid

MODEL = "rewordings"
MIN_SCORE = 0.75
# Stop words meet each other by chance. One of a true pair mostly stands for the other.
HABIT_SHARE = 0.3
NAME_SHARE = 0.8  # Of its places, in which a name has a capital.
NEGATORS = {
    "de": "nicht nichts nie niemals niemand nirgends kein keine keinen keinem keiner ohne weder",
    "es": "no nada nunca jamás nadie ningún ninguna ninguno sin ni",
    "fr": "ne non pas point jamais rien nul nulle aucun aucune sans ni",
    "it": "non niente nulla mai nessun nessuna nessuno senza né",
    "nl": "niet niets nooit niemand nergens geen zonder noch",
    "pt": "não nada nunca jamais ninguém nenhum nenhuma sem nem",
}
CAPITALISES_NOUNS = "de", "lb", "gsw"


def scored(counts: Iterable[Counts], min_score: float) -> Iterator[tuple[Counts, float]]:
    """Yield the pairs of phrases that are rewordings, each with its score."""
    weights = load_weights(MODEL)
    for pair in counts:
        odds = sum(weights[name] * value for name, value in features_of(pair).items())
        score = round(float(sigmoid(odds + weights["bias"])), DIGITS)
        if score >= min_score and not is_barred(pair):
            yield pair, score


def features_of(pair: Counts) -> dict[str, float]:
    """Describe two phrases by their counts and their spelling, as any language allows."""
    a, b = _forms(pair.a), _forms(pair.b)
    content_a, content_b = _content(a, pair.language), _content(b, pair.language)
    stem = stemmer(pair.language)
    lacks_content = not (content_a and content_b)
    share_of_rarer = log(pair.places / min(pair.all_a, pair.all_b))
    share_of_commoner = log(pair.places / max(pair.all_a, pair.all_b))
    return {
        "places": log(pair.places),
        "share of the rarer": share_of_rarer,
        "share of the commoner": share_of_commoner,
        "context": pair.context / pair.places,
        "stop words": lacks_content,
        "places of stop words": lacks_content * log(pair.places),
        "share of the rarer stop word": lacks_content * share_of_rarer,
        "share of the commoner stop word": lacks_content * share_of_commoner,
        "uneven content": abs(len(content_a) - len(content_b)),
        "uneven length": abs(len(a) - len(b)),
        "spelt alike": Indel.normalized_similarity(pair.a, pair.b),
        "same stem": list(map(stem, a)) == list(map(stem, b)),
    }


def is_barred(pair: Counts) -> bool:
    """Tell whether the phrases conflict, only share a position, or are a pronoun or a name.

    Such a pair may fit its best examples, and would still be wrong anywhere else.
    """
    a, b = _forms(pair.a), _forms(pair.b)
    content_a, content_b = _content(a, pair.language), _content(b, pair.language)
    is_habit = pair.places >= HABIT_SHARE * min(pair.all_a, pair.all_b)
    if not (is_habit or (content_a and content_b)):
        return True
    is_name_a = bool(content_a) and pair.capitals_a >= NAME_SHARE * pair.places
    is_name_b = bool(content_b) and pair.capitals_b >= NAME_SHARE * pair.places
    if pair.language == "en":
        if english.disagree(a, b) or english.has_lone_pronoun(a, b):
            return True
        names = (forms for forms, is_name in ((a, is_name_a), (b, is_name_b)) if is_name)
        has_name = (is_name_a and is_name_b) or not all(map(english.is_common, names))
        return has_name and not english.relations_of(a, b).synonyms
    negators = NEGATORS.get(pair.language, "").split()
    if any(map(negators.__contains__, a)) != any(map(negators.__contains__, b)):
        return True
    if _digits(pair.a, pair.language) != _digits(pair.b, pair.language):
        return True
    if pair.language in CAPITALISES_NOUNS:
        return (is_name_a and not content_b) or (is_name_b and not content_a)
    return is_name_a or is_name_b


def _forms(phrase: str) -> list[str]:
    return list(filter(is_word, tokenise(phrase)))


def _content(forms: list[str], language: str) -> list[str]:
    if language == "en":
        return english.content_of(forms)
    # An elided word, as in "qu'il", is one token with the next.
    return list(filter(content_test(language), (form.rpartition("'")[2] for form in forms)))


def _digits(phrase: str, language: str) -> str:
    """Give the digits of a phrase's numbers. Those in words count where text2num knows them."""
    with suppress(ValueError):
        phrase = alpha2digit(phrase, language, 2)
    return "".join(filter(str.isdigit, phrase))
