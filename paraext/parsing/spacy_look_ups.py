"""spaCy's parts of speech and lemmas, remembered.

The components that give them only apply rules, yet take a third of spaCy's time. Their answer
depends on a word, its tag and its relation, and for a few words on the neighbours.
"""

from typing import Any

LOOK_UPS = ["attribute_ruler", "lemmatizer"]
EXPLETIVE = "expl"
# Each rule over two words has one of these words, or an expletive.
PAIRED = "ai", "gon", "ta", "let", "c'm", "y", "y'"
REMEMBERED = 200_000
Word = tuple[int, int, int]  # The hashes of its text, tag and relation.
Key = tuple[Word, ...]  # A word alone, or between its neighbours.
Looked = tuple[str, str, str, str]  # The part of speech, relation, tag and lemma.


class LookUps:
    def __init__(self, nlp: Any) -> None:
        self._nlp, self._known, strings = nlp, dict[Key, Looked](), nlp.vocab.strings
        self._paired, self._expletive = {strings[own] for own in PAIRED}, strings[EXPLETIVE]
        self._gap: Word = strings.add("."), strings.add("."), strings.add("punct")
        # The lemmatiser searches lists of tens of thousands of words.
        index = nlp.get_pipe("lemmatizer").lookups.get_table("lemma_index")
        for pos, words in list(index.items()):
            index[pos] = frozenset(words)

    def __call__(self, docs: list[Any]) -> list[list[Looked]]:
        """For each word of documents that are tagged and parsed."""
        if len(self._known) > REMEMBERED:
            self._known.clear()
        keys = list(map(self._keys, docs))
        if new := list({key: None for own in keys for key in own if key not in self._known}):
            self._known.update(zip(new, self._look_up(new), strict=True))
        return [list(map(self._known.__getitem__, own)) for own in keys]

    def _keys(self, doc: Any) -> list[Key]:
        *columns, lower = doc.to_array(["ORTH", "TAG", "DEP", "LOWER"]).T.tolist()
        words = [self._gap, *zip(*columns, strict=True), self._gap]
        keys: list[Key] = list(zip(words[1:-1], strict=True))
        for index, (own, relation) in enumerate(zip(lower, columns[2], strict=True)):
            if own in self._paired or relation == self._expletive:
                for near in range(max(index - 1, 0), min(index + 2, len(keys))):
                    keys[near] = tuple(words[near : near + 3])
        return keys

    def _look_up(self, keys: list[Key]) -> list[Looked]:
        """In one document, with gaps around the words that have neighbours."""
        from spacy.tokens import Doc

        words, places, strings = list[Word](), [], self._nlp.vocab.strings
        for key in keys:
            own = key if len(key) == 1 else (self._gap, *key, self._gap)
            places.append(len(words) + len(own) // 2)
            words += own
        texts, tags, relations = ([strings[own] for own in c] for c in zip(*words, strict=True))
        doc = Doc(self._nlp.vocab, texts, tags=tags, deps=relations)
        for name in LOOK_UPS:
            doc = self._nlp.get_pipe(name)(doc)
        return [(t.pos_, t.dep_, t.tag_, t.lemma_.lower()) for t in map(doc.__getitem__, places)]
