"""Random sentences with parses, word vectors and word links."""

from dataclasses import replace

import numpy as np

from paraext.model.sentences import Sentence
from paraext.trees import RELATIONS, Parse
from paraext.words.aligned import AlignedPairs
from paraext.words.links import AlignedPair, WordLinks

WORDS = """the a of to and up he 's , ( ) " two 2 Ann Rome space ship spaceship walks walk
colour color""".split()  # noqa: SIM905
TAGS = """NOUN/NN NOUN/NNS PROPN/NNP VERB/VBD VERB/VBD VERB/VBN AUX/MD ADJ/JJ ADP/IN DET/DT NUM/CD
PRON/PRP PRON/WP SCONJ/WRB PART/TO""".split()  # noqa: SIM905
COMMON = ["prep", "nsubj", "advmod", "aux", "punct", "amod"] * 3


def random_heads(rng, start, end, head):
    """Mostly projective, as real trees are."""
    if start == end:
        return []
    split = rng.integers(start + 1, end + 1) if head >= 0 else end
    root = int(rng.integers(start, split))
    left, right = random_heads(rng, start, root, root), random_heads(rng, root + 1, split, root)
    return [*left, head, *right, *random_heads(rng, split, end, head)]


def random_sentence(rng, longest=9, width=5):
    words = rng.choice(WORDS, rng.integers(1, longest + 1)).tolist()
    heads = random_heads(rng, 0, len(words), -1)
    if leaves := [word for word, head in enumerate(heads) if head >= 0 and word not in heads]:
        moved = rng.choice(leaves)
        heads[moved] = int(rng.choice([word for word in range(len(words)) if word != moved]))
    relations = rng.choice(sorted(RELATIONS) + COMMON, len(words)).tolist()
    pos, tags = zip(*(tag.split("/") for tag in rng.choice(TAGS, len(words))), strict=True)
    sentence = Sentence(" ".join(words), words)
    sentence = sentence.with_parse(Parse(heads, relations, [*pos], [*tags], sentence.forms))
    vectors = rng.normal(size=(len(words), width)).astype(np.float32)
    named = sentence.with_name(words.index("he"), "", "Ann") if "he" in words else sentence
    return named.with_word_vectors(vectors)


def edited(rng, sentence):
    """The same parse and vectors, over words that are mostly the same."""
    words = [rng.choice(WORDS) if rng.random() < 0.2 else word for word in sentence.words]
    text = " ".join(rng.permutation(words) if rng.random() < 0.2 else words)
    new = Sentence(text, text.split()).with_word_vectors(sentence.word_vectors)
    return new.with_parse(replace(sentence.parse, lemmas=new.forms))


def random_links(rng, a, b, *, has_cosines):
    shape = len(a.words), len(b.words)
    chances = rng.random(shape, np.float32) ** np.where(np.eye(*shape), 1, 40).astype(np.float32)
    cosines = rng.uniform(-1, 1, shape).astype(np.float32) if has_cosines else None
    pairs = np.argwhere(chances > 0.4)
    return WordLinks(
        pairs, chances[chances > 0.4], chances.max(1), chances.max(0), chances, cosines
    )


def random_group(rng, count, *, has_cosines=True):
    """Links between two documents, in which a sentence has several."""
    firsts = [random_sentence(rng) for _ in range(count // 2)]
    seconds, pairs = [edited(rng, sentence) for sentence in firsts], []
    crossing = set(map(tuple, rng.integers(len(firsts), size=(len(firsts), 2)).tolist()))
    for i, j in sorted(crossing | {(k, k) for k in range(len(firsts))}):
        a, b = firsts[i], seconds[j]
        links = random_links(rng, a, b, has_cosines=has_cosines)
        pairs.append(AlignedPair(a, b, links, (("a", i), ("b", j))))
    return AlignedPairs(pairs)
