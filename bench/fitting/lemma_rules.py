"""Learn the rules that paraext/network/lemmas.py applies, from a teacher's lemmas."""

from collections import Counter, defaultdict
from os.path import commonprefix

from paraext.text.tokens import plain

UNCHANGED = 0, ""


def lemma_rules(sentences, parses):
    """Find, for each tag, the fewest endings whose edits give every seen word its usual lemma."""
    lemmas = defaultdict(Counter)
    for sentence, parse in zip(sentences, parses, strict=True):
        for word, tag, lemma in zip(sentence.words, parse.tags, parse.lemmas, strict=True):
            lemmas[tag, plain(word).lower()][lemma] += 1
    edits = defaultdict(dict)
    for (tag, word), counts in lemmas.items():
        ((lemma, _),) = counts.most_common(1)
        stem_length = len(commonprefix([word, lemma]))  # noqa: RUF071
        edits[tag][f" {word}"] = len(word) - stem_length, lemma[stem_length:]
    return {tag: dict(endings(of_words, "", UNCHANGED)) for tag, of_words in sorted(edits.items())}


def endings(edits, ending, inherited):
    """Yield the rules for the words with this ending, where a shorter one gives `inherited`.

    An ending gets the edit of most of its words, unless that cuts more than the ending itself.
    One word alone makes a rule only for itself, or "went" would teach "lament".
    """
    ((edit, count),) = Counter(edits.values()).most_common(1)
    if edit != inherited and edit[0] <= len(ending) and (count > 1 or ending in edits):
        yield ending, edit
        inherited = edit
    longer = defaultdict(dict)
    for word, edit in edits.items():
        longer[word[-len(ending) - 1 :]][word] = edit
    for next_ending, of_words in sorted(longer.items()):
        if set(of_words.values()) != {inherited}:
            yield from endings(of_words, next_ending, inherited)
