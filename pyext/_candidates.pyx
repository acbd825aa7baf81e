"""The pairs of phrases that word links join: finding, describing and choosing among them."""

from libc.stdint cimport uint8_t

include "aligned_pairs.pxi"
include "syntax_table.pxi"

cdef double LEAST_JOINED = 0.5

# The columns of a candidate.
cdef enum:
    LINK, A_PHRASE, B_PHRASE, CANDIDATE_COLUMNS

# The features, in the order of their names in fragments/candidates.py.
cdef enum:
    HEADS_LINKED, HEADS_ALIKE, PARALLEL_HEADS_ALIKE, OTHER_PREPOSITION, GOVERNORS_LINKED, SAME_ROLE
    A_CUT_SHORT, B_CUT_SHORT, NOUN_PHRASE, PREPOSITIONAL_PHRASE, CLAUSE, UNLIKE_KINDS
    FEATURES


def search(
    arrays, const int64_t[:, ::1] phrases, const int64_t[:, ::1] phrase_bounds,
    const uint8_t[:, ::1] compatible, double most_leakage,
):
    """Find the phrases, of compatible kinds, that links join and do not clearly leave.

    `phrase_bounds` says which `phrases` each pair's two sentences have. Returns rows of a pair's
    index and of two phrases' indices.
    """
    cdef _Pairs pairs = _Pairs(arrays)
    cdef int64_t[:, ::1] out
    cdef Py_ssize_t capacity = 0, count = 16 * phrase_bounds.shape[0] + 64, k, i, j
    cdef const int64_t* a
    cdef const int64_t* b
    cdef Pair pair
    while count > capacity:  # Once more, if the first guess was too low.
        out, capacity, count = np.empty((count, CANDIDATE_COLUMNS), np.int64), count, 0
        with nogil:
            for k in range(phrase_bounds.shape[0]):
                pair = pairs.at(k)
                fill_sums(&pair)
                for i in range(phrase_bounds[k, A_START], phrase_bounds[k, A_END]):
                    for j in range(phrase_bounds[k, B_START], phrase_bounds[k, B_END]):
                        a, b = &phrases[i, 0], &phrases[j, 0]
                        if (
                            compatible[a[KIND], b[KIND]]
                            and inside(&pair, a[START], a[END], b[START], b[END]).links > LEAST_JOINED
                            and leakage(&pair, a[START], a[END], b[START], b[END]) < most_leakage
                        ):
                            if count < capacity:
                                out[count, LINK], out[count, A_PHRASE], out[count, B_PHRASE] = k, i, j
                            count += 1
    return np.asarray(out[:count])


def describe(
    arrays, const int64_t[:, ::1] phrases, const int64_t[:, ::1] candidates,
    const float[:] parallel,
):
    """Give each candidate a row of the features that come from its parses."""
    cdef _Pairs pairs = _Pairs(arrays)
    result = np.empty((candidates.shape[0], FEATURES), np.float32)
    cdef float[:, ::1] out = result
    cdef const int64_t* a
    cdef const int64_t* b
    cdef int64_t kind
    cdef Py_ssize_t k
    cdef Pair pair
    with nogil:
        for k in range(candidates.shape[0]):
            pair = pairs.at(candidates[k, LINK])
            a, b = &phrases[candidates[k, A_PHRASE], 0], &phrases[candidates[k, B_PHRASE], 0]
            kind = a[KIND] if a[KIND] == b[KIND] else -1
            out[k, HEADS_LINKED] = chance(&pair, a[HEAD], b[HEAD])
            out[k, HEADS_ALIKE] = similarity(&pair, a[HEAD], b[HEAD])
            out[k, PARALLEL_HEADS_ALIKE] = out[k, HEADS_ALIKE] * parallel[k]
            out[k, OTHER_PREPOSITION] = kind == PP and pair.a[a[HEAD]].stem != pair.b[b[HEAD]].stem
            out[k, GOVERNORS_LINKED] = chance(&pair, a[GOVERNOR], b[GOVERNOR])
            out[k, SAME_ROLE] = a[ROLE] == b[ROLE]
            out[k, A_CUT_SHORT], out[k, B_CUT_SHORT] = a[CUT_SHORT], b[CUT_SHORT]
            out[k, NOUN_PHRASE] = kind == NP
            out[k, PREPOSITIONAL_PHRASE] = kind == PP or kind == OF_PHRASE
            out[k, CLAUSE] = kind == S or kind == SBAR
            out[k, UNLIKE_KINDS] = kind == -1
    return result


def choose(const int64_t[:, ::1] places, Py_ssize_t words, int depth):
    """Take rows of two spans in their order, while none of the `words` is in over `depth` of them.

    Returns whether each row is taken.
    """
    result = np.zeros(places.shape[0], bool)
    cdef uint8_t[::1] taken = result.view(np.uint8)
    cdef int[::1] uses = np.zeros(words, np.intc)
    cdef Py_ssize_t k, side, word
    with nogil:
        for k in range(places.shape[0]):
            taken[k] = True
            for side in range(A_START, B_END, 2):
                for word in range(places[k, side], places[k, side + 1]):
                    taken[k] &= uses[word] < depth
            for side in range(A_START, B_END, 2):
                for word in range(places[k, side], places[k, side + 1]):
                    uses[word] += taken[k]
    return result
