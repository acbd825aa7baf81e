"""Stanza's coreference chains, with each mention's head taken from the package's own parse."""

from collections.abc import Sequence

from paraext.base.devices import CPU
from paraext.coref.entities import PRONOUNS, REFLEXIVE
from paraext.coref.replacements import Mention, Replacement
from paraext.model.sentences import Sentence
from paraext.parsing.stanza_models import StanzaPipeline
from paraext.trees import NOUNS

REPLACEABLE = {pronoun for pronoun in PRONOUNS if not pronoun.endswith(REFLEXIVE)}


class StanzaResolver:
    """Stanza's pronoun resolver.

    Call it with one parsed document at a time: Stanza would chain across several.
    """

    def __init__(self, folder: str | None, device: str = CPU) -> None:
        self._pipeline = StanzaPipeline(["coref"], folder, device, coref_use_zeros=False)
        self.revision = self._pipeline.revision

    def __call__(self, sentences: Sequence[Sentence]) -> list[Replacement]:
        with_words = [index for index, sentence in enumerate(sentences) if sentence.words]
        if not with_words:
            return []
        antecedents: dict[Mention, Mention] = {}
        for chain in self._pipeline([sentences[index] for index in with_words]).coref:
            mentions = [
                Mention(with_words[m.sentence], m.start_word, m.end_word) for m in chain.mentions
            ]
            if antecedent := _antecedent(sentences, mentions, chain.representative_index):
                for mention in mentions:
                    if _is_pronoun(sentences[mention.sentence], mention):
                        antecedents.setdefault(mention, antecedent)
        return [Replacement(*pair) for pair in sorted(antecedents.items())]


def _is_pronoun(sentence: Sentence, mention: Mention) -> bool:
    return mention.end - mention.start == 1 and sentence.words[mention.start].lower() in REPLACEABLE


def _antecedent(
    sentences: Sequence[Sentence], mentions: list[Mention], representative: int | None
) -> Mention | None:
    """Find the head noun of a chain's representative mention (Regneri & Wang, section 5.1).

    If no noun heads that mention, the first mention that a noun does head is taken.
    """
    if representative is not None:
        mentions = [mentions[representative], *mentions]
    heads = (_head_noun(sentences[mention.sentence], mention) for mention in mentions)
    return next(filter(None, heads), None)


def _head_noun(sentence: Sentence, mention: Mention) -> Mention | None:
    """Find a mention's head noun, or the name that ends in it. "Ann and Bob" has no one head."""
    parse, inside = sentence.parse, range(mention.start, mention.end)
    words = (word for word in parse.top_down if word in inside and parse.relations[word] != "punct")
    head = next(words, None)
    if head is None or parse.pos[head] not in NOUNS:
        return None
    if sentence.words[head].lower() in REPLACEABLE:
        return None
    if any(conjunct in inside for conjunct in parse.dependents(head, "conj")):
        return None
    start = head
    while (
        start > mention.start
        and parse.pos[start - 1] == parse.pos[head] == "PROPN"
        and parse.relations[start - 1] == "compound"
        and start <= parse.heads[start - 1] <= head
    ):
        start -= 1
    return Mention(mention.sentence, start, head + 1)
