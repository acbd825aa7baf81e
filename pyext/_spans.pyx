"""What word links say of any two spans, for many pairs of sentences in one call."""

from libc.math cimport log1pf, sqrt

include "aligned_pairs.pxi"

cdef extern from "vectors.h" nogil:
    float px_dot(const float* a, const float* b, Py_ssize_t size)

# The features, in the order of their names in meaning/overlap.py.
cdef enum:
    PARALLEL, LEAKAGE, POOLED, FIRST, LAST, OF_THE_PAIR

cdef enum:
    LENGTH, SURPLUS, UNLINKED, UNLINKED_SHARE, SIMILARITY, LEAST, SAME, STRANGER, LONE_STOPS
    OF_A_SIDE

cdef enum:
    IF_PARALLEL = OF_THE_PAIR + OF_A_SIDE * 2
    FEATURES = IF_PARALLEL + 8


cdef float fill_side(
    const Pair* pair, const int64_t* span, const int64_t* other, bint turned, float* out
) noexcept nogil:
    """Each word counts with its best chance and similarity in the other span.

    Returns the number of content words.
    """
    cdef Py_ssize_t k, m, i, j
    cdef const Word* word
    cdef float best_chance, best_similarity, count = 0, unlinked = 0, stops = 0
    cdef bint same
    out[LEAST] = 1
    for k in range(span[0], span[1]):
        word = &pair.b[k] if turned else &pair.a[k]
        if not has(word, WORD):
            continue
        best_chance = best_similarity = same = 0
        for m in range(other[0], other[1]):
            i, j = (m, k) if turned else (k, m)
            best_chance = max(best_chance, chance(pair, i, j))
            best_similarity = max(best_similarity, similarity(pair, i, j))
            same |= pair.a[i].stem == pair.b[j].stem
        if has(word, CONTENT):
            count += 1
            unlinked += 1 - best_chance
            out[SIMILARITY] += best_similarity
            out[LEAST] = min(out[LEAST], best_similarity)
            out[SAME] += same
            out[STRANGER] = max(out[STRANGER], has(word, CAPITAL) - same)
        else:
            stops += 1 - best_chance
    out[LENGTH], out[UNLINKED], out[LONE_STOPS] = log1pf(count), log1pf(unlinked), log1pf(stops)
    out[UNLINKED_SHARE] = (unlinked + 0.1) / (count + 0.2)
    out[SIMILARITY] = (out[SIMILARITY] + 0.05) / (count + 0.1)
    out[SAME] /= count + 0.1
    return count


cdef void add_up(
    const float* vectors, Py_ssize_t count, Py_ssize_t size, float* total
) noexcept nogil:
    cdef Py_ssize_t k, d
    for d in range(size):
        total[d] = 0
    for k in range(count):
        for d in range(size):
            total[d] += vectors[k * size + d]


cdef double cosine(const float* a, const float* b, Py_ssize_t size) noexcept nogil:
    cdef double squares = <double>px_dot(a, a, size) * px_dot(b, b, size)
    return px_dot(a, b, size) / sqrt(squares) if squares else 0


cdef void fill_features(const Pair* pair, const int64_t* spans, float* out) noexcept nogil:
    """All but those that POOLED and LEAKAGE give, which are in place."""
    cdef float* a = out + OF_THE_PAIR
    cdef float* b = a + OF_A_SIDE
    cdef Py_ssize_t k
    # Where the sentences say the same throughout, words in the same place can be trusted to.
    out[PARALLEL] = min(
        inside(pair, 0, pair.height, 0, pair.width).links / max(pair.height, pair.width), 1)
    out[FIRST] = chance(pair, spans[A_START], spans[B_START])
    out[LAST] = chance(pair, spans[A_END] - 1, spans[B_END] - 1)
    cdef float surplus = (
        fill_side(pair, spans + A_START, spans + B_START, False, a)
        - fill_side(pair, spans + B_START, spans + A_START, True, b))
    a[SURPLUS], b[SURPLUS] = log1pf(max(surplus, 0)), log1pf(max(-surplus, 0))
    cdef float* repeated = out + IF_PARALLEL
    repeated[0], repeated[1], repeated[2], repeated[3] = (
        out[LEAKAGE], out[POOLED], out[FIRST], out[LAST])
    repeated[4], repeated[5], repeated[6], repeated[7] = (
        a[UNLINKED], b[UNLINKED], a[LONE_STOPS], b[LONE_STOPS])
    for k in range(FEATURES - IF_PARALLEL):
        repeated[k] *= out[PARALLEL]


def measure(
    arrays, const float[:, ::1] vectors, const int64_t[::1] links, const int64_t[:, ::1] spans,
    double most_leakage,
):
    """Give a row of features to each row of two spans, none of them empty, in the pair `links[k]`.

    With vectors of no width, the links stand in for the similarity of the spans. It is quickest
    where the rows of one pair stand together.
    """
    cdef _Pairs pairs = _Pairs(arrays)
    result = np.zeros((spans.shape[0], FEATURES), np.float32)
    cdef Py_ssize_t k, size = vectors.shape[1], longer
    cdef float[:, ::1] out = result, totals = np.empty((2, size + 1), np.float32)
    cdef int64_t a_start, a_end, b_start, b_end
    cdef Pair pair
    with nogil:
        for k in range(spans.shape[0]):
            if k == 0 or links[k] != links[k - 1]:
                pair = pairs.at(links[k])
                fill_sums(&pair)
            a_start, a_end = spans[k, A_START], spans[k, A_END]
            b_start, b_end = spans[k, B_START], spans[k, B_END]
            out[k, LEAKAGE] = min(leakage(&pair, a_start, a_end, b_start, b_end), most_leakage)
            if size:
                add_up(
                    &vectors[pairs.bounds[links[k], A_START] + a_start, 0], a_end - a_start, size,
                    &totals[0, 0])
                add_up(
                    &vectors[pairs.bounds[links[k], B_START] + b_start, 0], b_end - b_start, size,
                    &totals[1, 0])
                out[k, POOLED] = cosine(&totals[0, 0], &totals[1, 0], size)
            else:
                longer = max(a_end - a_start, b_end - b_start)
                out[k, POOLED] = min(
                    0.5 + inside(&pair, a_start, a_end, b_start, b_end).links / longer / 2, 1)
            fill_features(&pair, &spans[k, 0], &out[k, 0])
    return result


def explained(arrays):
    """Give each content word its best similarity in the other sentence, and other words 0.

    The words of the pairs lie end to end, those of the first sentence first.
    """
    cdef _Pairs pairs = _Pairs(arrays)
    result = np.zeros(np.diff(np.asarray(pairs.bounds).reshape(-1, 2)).sum(), np.float32)
    cdef float[::1] out = result
    cdef Py_ssize_t k, i, j, a = 0, b
    cdef float value
    cdef Pair pair
    with nogil:
        for k in range(pairs.bounds.shape[0]):
            pair = pairs.at(k)
            b = a + pair.height
            for i in range(pair.height):
                for j in range(pair.width):
                    value = similarity(&pair, i, j) if pair.cosines else chance(&pair, i, j)
                    out[a + i] = max(out[a + i], value * has(&pair.a[i], CONTENT))
                    out[b + j] = max(out[b + j], value * has(&pair.b[j], CONTENT))
            a = b + pair.width
    return result
