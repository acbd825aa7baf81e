"""`--coref rules`: pronouns resolved from the parse alone, and left as they are when in doubt."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence

from paraext.coref import syntax
from paraext.coref.candidates import Candidate, find_candidates
from paraext.coref.entities import AGREEING, REFLEXIVE, Entity, Gender
from paraext.coref.replacements import Doubtful, Mention, Replacement
from paraext.coref.salience import Context, Option, likeliest
from paraext.model.sentences import Sentence
from paraext.weights import Weights, load_weights

CONFIDENCE = 0.6  # The probability from which a pronoun is replaced.
SURE = 0.8  # That from which its replacement is shown in the text.
WINDOW = 10  # Agreeing candidates that are weighed for each pronoun.
REACH = 8  # Sentences before a pronoun that are worth parsing for it.
# From a pronoun and its options to the likeliest entities. Fitting the weights passes its own.
Chooser = Callable[[Candidate, list[Option]], dict[Entity, float]]


def _choose_likeliest(_: Candidate, options: list[Option]) -> dict[Entity, float]:
    return likeliest(options)


def resolve(
    sentences: Sequence[Sentence],
    weights: Weights | None = None,
    choose: Chooser = _choose_likeliest,
) -> list[Replacement]:
    """Find the replacements for a parsed document's third-person pronouns, in their order."""
    weights = load_weights("pronouns") if weights is None else weights
    candidates = find_candidates(sentences)
    _guess_genders(sentences, candidates)
    recent: dict[Gender, deque[Candidate]] = defaultdict(lambda: deque(maxlen=WINDOW))
    replacements = []
    for sentence, in_sentence in zip(sentences, candidates, strict=True):
        by_head = {candidate.word: candidate for candidate in in_sentence}
        for candidate in in_sentence:
            word, entity, gender = candidate.word, candidate.entity, candidate.gender
            if entity:
                entity.mentions += 1
                if candidate.label and candidate.named == entity.named:
                    entity.label = candidate.label
                for agreeing in AGREEING[entity.kind]:
                    recent[agreeing].appendleft(candidate)
            elif gender and _needs_antecedent(sentence, word):
                context = Context(sentence.parse, candidate, gender, by_head, weights)
                candidate.belief = choose(candidate, context.options(recent[gender]))
                recent[gender].appendleft(candidate)
                best, probability = next(iter(candidate.belief.items()))
                best.vote(gender, probability**2 / 2)
                if best.label and probability >= CONFIDENCE:
                    pronoun = Mention(candidate.sentence, word, word + 1)
                    replacement_type = Replacement if probability >= SURE else Doubtful
                    replacements.append(replacement_type(pronoun, best.label))
    return replacements


def _needs_antecedent(sentence: Sentence, pronoun: int) -> bool:
    """Tell whether a pronoun is neither an empty "it" nor a reflexive."""
    form = sentence.forms[pronoun]
    if form == "it" and syntax.is_empty_it(sentence.parse, pronoun):
        return False
    return not form.endswith(REFLEXIVE)


def _guess_genders(sentences: Sequence[Sentence], candidates: list[list[Candidate]]) -> None:
    """Let each pronoun vote on the gender of the subject before it, so later text helps earlier."""
    subject = None
    for sentence, in_sentence in zip(sentences, candidates, strict=True):
        for candidate in in_sentence:
            gender = candidate.gender
            is_subject = candidate.role.endswith("subject")
            if gender and subject and subject.entity and gender in AGREEING[subject.entity.kind]:
                distance = candidate.sentence - subject.sentence
                if distance <= 1 and candidate.quoted == subject.quoted:
                    if sentence.forms[candidate.word].endswith(REFLEXIVE):
                        subject.entity.vote(gender, 2.0)
                    elif candidate.role == "possessor" or (is_subject and gender != "it"):
                        subject.entity.vote(gender, 0.5 if distance else 1.0)
            if is_subject:
                subject = candidate
