"""Pairs of phrases that are no rewording, however well their words link."""

import numpy as np

from libc.stdint cimport uint8_t

include "word_table.pxi"
include "syntax_table.pxi"

cdef enum:
    REWORDED, RENUMBERED, TRIVIAL

cdef enum:
    LONGEST = 32  # Words in a span.

ctypedef struct Span:
    const Word* words
    const Node* nodes
    Py_ssize_t size

ctypedef struct Items:
    Py_ssize_t size
    int64_t values[LONGEST]


cdef inline void append(Items* items, int64_t value) noexcept nogil:
    items.values[items.size] = value
    items.size += 1


cdef Py_ssize_t count_of(const Items* items, int64_t value) noexcept nogil:
    cdef Py_ssize_t k, count = 0
    for k in range(items.size):
        count += items.values[k] == value
    return count


cdef bint are_equal(const int64_t* a, const int64_t* b, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(size):
        if a[k] != b[k]:
            return False
    return True


cdef bint stands_in(const Items* part, const Items* whole) noexcept nogil:
    """Whether `part` stands unbroken in `whole`."""
    cdef Py_ssize_t start
    for start in range(whole.size - part.size + 1):
        if are_equal(part.values, whole.values + start, part.size):
            return True
    return False


cdef bint is_subsequence(const Items* part, const Items* whole) noexcept nogil:
    cdef Py_ssize_t k, found = 0
    for k in range(whole.size):
        found += found < part.size and whole.values[k] == part.values[found]
    return found == part.size


cdef bint is_reordering(const Items* a, const Items* b) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(a.size):
        if count_of(a, a.values[k]) != count_of(b, a.values[k]):
            return False
    return a.size == b.size


cdef Py_ssize_t count_flagged(const Span* span, int64_t flag) noexcept nogil:
    cdef Py_ssize_t k, count = 0
    for k in range(span.size):
        count += is_a(&span.nodes[k], flag)
    return count


cdef bint is_torn(const Span* span) noexcept nogil:
    """Whether the span holds half of a pair of brackets or quotation marks."""
    return (
        count_flagged(span, OPENING) != count_flagged(span, CLOSING)
        or count_flagged(span, QUOTE) % 2 == 1)


cdef void fill_forms(const Span* span, Items* forms) noexcept nogil:
    cdef Py_ssize_t k
    forms.size = 0
    for k in range(span.size):
        if is_a(&span.nodes[k], COUNTED):
            append(forms, span.words[k].form)


cdef bint has_as_name(const Span* span, int64_t stem) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(span.size):
        if span.words[k].stem == stem and (
            has(&span.words[k], REPLACED) or is_a(&span.nodes[k], PROPER_NOUN)
        ):
            return True
    return False


cdef uint64_t fill_lemmas(
    const Span* span, const Span* other, bint without_names, Items* lemmas
) noexcept nogil:
    """List the lemmas of the words that say something, and return the hash of them all joined."""
    cdef Py_ssize_t k
    cdef uint64_t joined = 0
    cdef int64_t stem
    lemmas.size = 0
    for k in range(span.size):
        stem = span.words[k].stem
        if without_names and (has_as_name(span, stem) or has_as_name(other, stem)):
            continue
        if is_a(&span.nodes[k], SAYS):
            append(lemmas, <int64_t>span.nodes[k].lemma)
            joined = joined * span.nodes[k].lemma_scale + span.nodes[k].lemma
    return joined


cdef bint is_trivial(const Span* a, const Span* b) noexcept nogil:
    """Whether the pair only inflects, adds words, changes a small word or names a pronoun."""
    cdef Items left, right
    fill_forms(a, &left)
    fill_forms(b, &right)
    if min(left.size, right.size) < 2 or stands_in(&left, &right) or stands_in(&right, &left):
        return True
    # "To Venus" and "on Venus" owe their likeness to the verbs before them.
    if is_a(a.nodes, PREPOSITION) and is_a(b.nodes, PREPOSITION) and left.size == right.size:
        if are_equal(left.values + 1, right.values + 1, left.size - 1):
            return True
    if count_flagged(a, AND) and is_reordering(&left, &right):
        return True
    cdef bint has_pronoun = count_flagged(a, PRONOUN) + count_flagged(b, PRONOUN) > 0
    if fill_lemmas(a, b, has_pronoun, &left) == fill_lemmas(b, a, has_pronoun, &right):
        return True
    return is_subsequence(&left, &right) or is_subsequence(&right, &left)


cdef void fill_other_than_numerals(const Span* span, Items* forms) noexcept nogil:
    cdef Py_ssize_t k
    forms.size = 0
    for k in range(span.size):
        if not has(&span.words[k], NUMERAL):
            append(forms, span.words[k].form)


cdef bint is_renumbered(const Span* a, const Span* b) noexcept nogil:
    """Whether the pair only writes a number in another way."""
    cdef Items left, right
    fill_other_than_numerals(a, &left)
    fill_other_than_numerals(b, &right)
    return left.size < a.size and left.size == right.size and stands_in(&left, &right)


cdef bint is_whole(
    const int64_t[:, ::1] words, const int64_t* sentence, const int64_t* span
) noexcept nogil:
    cdef Py_ssize_t word
    for word in range(sentence[0], sentence[1]):
        if words[word, FLAGS] & WORD and not span[0] <= word - sentence[0] < span[1]:
            return False
    return True


def classify(
    const int64_t[:, ::1] words, const int64_t[:, ::1] nodes, const int64_t[:, ::1] bounds,
    const int64_t[:, ::1] spans,
):
    """Class each row of two spans: 0 if it rewords, 1 if it only renumbers, and 2 if it is trivial.

    The same row of `bounds` says where their sentences lie in the tables of `words` and `nodes`.
    Two whole sentences, and a span with half of a pair of brackets, count as trivial.
    """
    sizes = np.diff(np.asarray(spans).reshape(-1, 2))
    if not ((sizes > 0) & (sizes <= LONGEST)).all():
        raise ValueError(f"a span must have from 1 to {LONGEST} words")
    result = np.empty(spans.shape[0], np.uint8)
    cdef uint8_t[::1] classes = result
    cdef Py_ssize_t k, side, first
    cdef Span both[2]
    cdef bint whole
    with nogil:
        for k in range(spans.shape[0]):
            whole = True
            for side in range(2):
                first = bounds[k, 2 * side] + spans[k, 2 * side]
                both[side] = Span(
                    <const Word*>&words[first, 0], <const Node*>&nodes[first, 0],
                    spans[k, 2 * side + 1] - spans[k, 2 * side])
                whole = whole and is_whole(words, &bounds[k, 2 * side], &spans[k, 2 * side])
            if whole or is_torn(&both[0]) or is_torn(&both[1]) or is_trivial(&both[0], &both[1]):
                classes[k] = TRIVIAL
            else:
                classes[k] = RENUMBERED if is_renumbered(&both[0], &both[1]) else REWORDED
    return result
