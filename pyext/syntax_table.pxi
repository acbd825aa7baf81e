# The columns and flags of a table of parsed words, as fragments/syntax_table.py makes it.

from libc.stdint cimport int64_t, uint64_t

cdef enum:
    # By relation.
    PUNCTUATION = 1 << 0
    CONJUNCTION = 1 << 1
    PREPOSITION = 1 << 2
    NEEDED = 1 << 3
    OF_A_NOUN = 1 << 4
    OF_A_VERB = 1 << 5
    HEADS_NOTHING = 1 << 6
    OBJECT = 1 << 7
    OPEN_COMPLEMENT = 1 << 8
    CLAUSAL_COMPLEMENT = 1 << 9
    NEGATOR = 1 << 10
    SUBJECT = 1 << 11
    MARKER = 1 << 12
    RELATIVE_CLAUSE = 1 << 13
    FILLS_A_GAP = 1 << 14
    # By tag.
    COMMON_NOUN = 1 << 15
    NOMINAL = 1 << 16
    ADJECTIVE = 1 << 17
    VERB = 1 << 18
    PROPER_NOUN = 1 << 19
    WH_WORD = 1 << 20
    INFINITIVE_TO = 1 << 21
    PARTICIPLE = 1 << 22
    PRONOUN = 1 << 23
    # By word.
    OF = 1 << 24
    AND = 1 << 25
    COUNTED = 1 << 26
    SAYS = 1 << 27
    OPENING = 1 << 28
    CLOSING = 1 << 29
    QUOTE = 1 << 30

ctypedef struct Node:
    int64_t head, role, flags
    uint64_t lemma, lemma_scale  # The hash of x + y is x.lemma * y.lemma_scale + y.lemma.

# The columns of a phrase.
cdef enum:
    START, END, KIND, HEAD, GOVERNOR, ROLE, CUT_SHORT, PHRASE_COLUMNS

cdef enum:
    NP, PP, OF_PHRASE, ADJP, VP, TO, S, SBAR


cdef inline bint is_a(const Node* node, int64_t flag) noexcept nogil:
    return node.flags & flag != 0
