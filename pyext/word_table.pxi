# The columns and flags of a table of words, as words/table.py makes it.

from libc.stdint cimport int64_t

cdef enum:
    FORM, STEM, FLAGS

cdef enum:
    WORD = 1 << 0
    CONTENT = 1 << 1
    NEGATION = 1 << 2
    DIGITS = 1 << 3
    CAPITAL = 1 << 4
    REPLACED = 1 << 5
    ARTICLE = 1 << 6
    PARTICLE = 1 << 7
    NUMERAL = 1 << 8

# The columns of a pair of spans.
cdef enum:
    A_START, A_END, B_START, B_END

ctypedef struct Word:
    int64_t form, stem, flags

cdef float NAMED_ALIKE = 0.9


cdef inline bint has(const Word* word, int64_t flag) noexcept nogil:
    return word.flags & flag != 0


cdef inline float with_names(float cosine, const Word* a, const Word* b) noexcept nogil:
    """A replaced pronoun still has a pronoun's vector, but is like the name that it stands for."""
    return NAMED_ALIKE if a.stem == b.stem and (a.flags | b.flags) & REPLACED else cosine
