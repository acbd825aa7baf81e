"""Word links from word vectors, for many pairs of sentences in one call.

A pair of sentences is a matrix with a cell for each two words. Each feature of words/vec.py is one
such matrix, and the features of a pair lie one after another, in the order of their names there.
"""

import numpy as np

from libc.math cimport fabsf, sqrtf

include "posterior.pxi"
include "word_table.pxi"

cdef extern from "vectors.h" nogil:
    ctypedef struct px_two_sentences:
        const float* a
        const float* b
        Py_ssize_t height, width, size
        float* scratch
        float* cosines
    ctypedef struct px_model:
        const float* features
        const float* weights
        Py_ssize_t count, cells
        float* chances
    ctypedef struct px_floats:
        float* values
        Py_ssize_t size
    void px_centred_cosines(const px_two_sentences* arguments, int avx2)
    void px_logistic(const px_model* arguments, int avx2)
    void px_exps(const px_floats* arguments, int avx2)
    void px_logs(const px_floats* arguments, int avx2)

cdef enum:
    # Of the first pass.
    COSINE, CONTENT_COSINE, SAME, CONTENT_SAME, ELSEWHERE, PREFERENCE, LOG_PREFERENCE, BEHIND
    IN_ORDER, NEIGHBOURS, DISTANCE, MIXED
    # Of the second pass only.
    FIRST_PASS, BOTH_FREE, BOTH_TAKEN, TAKEN_BY_LIKE, DIAGONAL, LONE_STOP, NEAR, NEAR_STOP
    BESIDE, JOINS, JOINS_AFAR, CLOSES_GAP, ARTICLE_JOINS, PARTICLE_JOINS
    FEATURES

cdef enum:
    BORDER = 2  # Cells around a matrix whose neighbours are read.
    SHARPNESS = 10  # Of the softmax over a word's similarities.
    NO_PARTNER = 20  # The weight, in that softmax, of linking to nothing.
    ORDER_SHARPNESS = 7  # Of the weights of the ordered alignments.
    ADJOIN = 5  # What those gain by a step to the diagonal neighbour.

cdef float STEM_BONUS = 0.2, NEUTRAL = 0.35, EXTEND = 0.05
cdef float REWORDED_ALIKE = 0.6  # The least cosine of the words of a rewording.
cdef float FADING = 0.513417  # What is left of a link's pull after a word: exp(-1 / 1.5).
cdef float EDGE = 0.4  # The similarity of what lies beyond a sentence's ends.
cdef float LOG_FLOOR = 0.01, NEARBY_FLOOR = 0.05  # Added before a logarithm.
cdef float MOST_RIVALS = 1.5  # More rival links than these say nothing new.

ctypedef struct Totals:
    # Of a word, over the other sentence's words.
    float weight, same, best, links, links_to_like

ctypedef struct Pair:
    const Word* a
    const Word* b
    Py_ssize_t height, width, cells
    Py_ssize_t stride  # Of the two bordered matrices.
    float* features
    float* bordered
    float* reworded
    Totals* rows
    Totals* columns
    double* chains
    const int64_t* rewordings
    Py_ssize_t rewording_count
    bint avx2


cdef inline float* feature(const Pair* pair, int which) noexcept nogil:
    return pair.features + which * pair.cells


cdef inline float* clear(const Pair* pair, float* matrix, float edge) noexcept nogil:
    """Fill a bordered matrix with `edge`, and return its first inner cell."""
    cdef Py_ssize_t k
    for k in range((pair.height + 2 * BORDER) * pair.stride):
        matrix[k] = edge
    return matrix + BORDER * pair.stride + BORDER


cdef inline void take_logs(const Pair* pair, int which) noexcept nogil:
    cdef px_floats values = px_floats(feature(pair, which), pair.cells)
    px_logs(&values, pair.avx2)


cdef inline void take_exps(const Pair* pair, int which) noexcept nogil:
    cdef px_floats values = px_floats(feature(pair, which), pair.cells)
    px_exps(&values, pair.avx2)


cdef inline bint is_rewording(const Pair* pair, const Word* a, const Word* b) noexcept nogil:
    """Search the sorted keys for that of two words."""
    cdef const int64_t* keys = pair.rewordings
    cdef int64_t key = a.form ^ b.form
    cdef Py_ssize_t count = pair.rewording_count, half
    if not count:
        return False
    while count > 1:
        half = count >> 1
        keys += half * (keys[half] <= key)
        count -= half
    return keys[0] == key


cdef void fill_similarity_features(const Pair* pair) noexcept nogil:
    """From the cosines, which are in place."""
    cdef Py_ssize_t height = pair.height, width = pair.width, cells = pair.cells, i, j
    cdef Py_ssize_t diagonal = pair.stride + 1
    cdef float* similarities = clear(pair, pair.bordered, EDGE)
    cdef float* out = pair.features
    cdef float* similarity
    cdef Totals* row
    cdef Totals* column
    cdef float cosine, same, content, place
    for i in range(height):
        for j in range(width):
            same = pair.a[i].stem == pair.b[j].stem
            content = pair.a[i].flags & pair.b[j].flags & CONTENT != 0
            cosine = with_names(out[COSINE * cells], &pair.a[i], &pair.b[j])
            if is_rewording(pair, &pair.a[i], &pair.b[j]):
                cosine, same = max(cosine, REWORDED_ALIKE), 1
            similarities[i * pair.stride + j] = cosine + STEM_BONUS * same
            out[COSINE * cells] = cosine
            out[CONTENT_COSINE * cells] = cosine * content
            out[SAME * cells] = same
            out[CONTENT_SAME * cells] = same * content
            out[MIXED * cells] = (pair.a[i].flags ^ pair.b[j].flags) & WORD != 0
            out[PREFERENCE * cells] = SHARPNESS * (cosine + STEM_BONUS * same)
            out[BEHIND * cells] = ORDER_SHARPNESS * (cosine + STEM_BONUS * same - NEUTRAL)
            out += 1
    take_exps(pair, PREFERENCE)
    take_exps(pair, BEHIND)  # Until that feature is due, it holds the weights of the matches.
    fill_posteriors(
        feature(pair, BEHIND), height, width, EXTEND, ADJOIN, pair.chains,
        feature(pair, IN_ORDER), pair.avx2)

    for i in range(height + width):
        pair.rows[i] = Totals(NO_PARTNER, 0, -2, 0, 0)  # The columns follow the rows.
    out = pair.features
    for i in range(height):
        row = &pair.rows[i]
        for j in range(width):
            column, similarity = &pair.columns[j], &similarities[i * pair.stride + j]
            row.weight += out[PREFERENCE * cells]
            column.weight += out[PREFERENCE * cells]
            row.same = max(row.same, out[SAME * cells])
            column.same = max(column.same, out[SAME * cells])
            row.best = max(row.best, similarity[0])
            column.best = max(column.best, similarity[0])
            out += 1
    for i in range(height + width):
        pair.rows[i].weight = 1 / sqrtf(pair.rows[i].weight)

    out = pair.features
    cdef float step = <float>1 / width
    for i in range(height):
        row, place = &pair.rows[i], (i + 0.5) / height - 0.5 / width
        for j in range(width):
            column, similarity = &pair.columns[j], &similarities[i * pair.stride + j]
            out[ELSEWHERE * cells] = (row.same + column.same) * (<float>1 - out[SAME * cells])
            out[PREFERENCE * cells] *= row.weight * column.weight
            out[LOG_PREFERENCE * cells] = out[PREFERENCE * cells] + LOG_FLOOR
            out[BEHIND * cells] = similarity[0] - min(row.best, column.best)
            out[IN_ORDER * cells] += LOG_FLOOR
            out[NEIGHBOURS * cells] = similarity[-diagonal] + similarity[diagonal]
            out[DISTANCE * cells] = fabsf(place - j * step)
            out += 1
    take_logs(pair, LOG_PREFERENCE)
    take_logs(pair, IN_ORDER)


cdef inline void fade(
    const float* values, float* out, Py_ssize_t count, Py_ssize_t step
) noexcept nogil:
    """Give each of a line's cells the sum of the others, less the further they are."""
    cdef Py_ssize_t k
    cdef float pull = 0
    for k in range(count):
        out[k * step] = pull
        pull = (pull + values[k * step]) * FADING
    pull = 0
    for k in range(count - 1, -1, -1):
        out[k * step] += pull
        pull = (pull + values[k * step]) * FADING


cdef inline float joining(
    const float* cell, Py_ssize_t stride, Py_ssize_t step, float a, float b
) noexcept nogil:
    """The partner's link to the word `step` further on, weighed for either side's word."""
    return cell[step * stride] * a + cell[step] * b


cdef void fill_context_features(const Pair* pair) noexcept nogil:
    """From the chances of the first pass, which are in place."""
    cdef Py_ssize_t height = pair.height, width = pair.width, cells = pair.cells, i, j
    cdef Py_ssize_t stride = pair.stride
    cdef float* all_links = clear(pair, pair.bordered, 0)
    cdef float* all_reworded = clear(pair, pair.reworded, 0)
    cdef float* out = pair.features
    cdef const float* links
    cdef const float* reworded
    cdef Totals* row
    cdef Totals* column
    cdef float link, same, a_free, b_free, before, after, stop, one = 1, nothing = 0
    for i in range(height):
        for j in range(width):
            link, same = out[FIRST_PASS * cells], out[SAME * cells]
            all_links[i * stride + j] = link
            all_reworded[i * stride + j] = link * (one - same)
            pair.rows[i].links += link
            pair.columns[j].links += link
            pair.rows[i].links_to_like += link * same
            pair.columns[j].links_to_like += link * same
            out += 1
    for j in range(width):
        fade(feature(pair, FIRST_PASS) + j, feature(pair, NEAR_STOP) + j, height, width)
    for i in range(height):
        fade(feature(pair, NEAR_STOP) + i * width, feature(pair, NEAR) + i * width, width, 1)
    for i in range(cells):
        feature(pair, NEAR)[i] += NEARBY_FLOOR
    take_logs(pair, NEAR)

    out = pair.features
    for i in range(height):
        row = &pair.rows[i]
        for j in range(width):
            column = &pair.columns[j]
            links, reworded = all_links + i * stride + j, all_reworded + i * stride + j
            link, same = links[0], out[SAME * cells]
            stop = pair.a[i].flags & pair.b[j].flags & CONTENT == 0
            a_free = max(one - row.links + link, nothing)
            b_free = max(one - column.links + link, nothing)
            before, after = links[-stride - 1], links[stride + 1]
            out[BOTH_FREE * cells] = a_free * b_free
            out[BOTH_TAKEN * cells] = min(min(row.links, column.links) - link, MOST_RIVALS)
            out[TAKEN_BY_LIKE * cells] = min(
                row.links_to_like + column.links_to_like - (link + link) * same, one + one)
            out[DIAGONAL * cells] = before + after
            out[LONE_STOP * cells] = same * stop * max(one - before - after, nothing)
            out[NEAR_STOP * cells] = out[NEAR * cells] * stop
            out[BESIDE * cells] = joining(links, stride, 1, 1, 1) + joining(links, stride, -1, 1, 1)
            out[JOINS * cells] = (
                joining(reworded, stride, 1, a_free, b_free)
                + joining(reworded, stride, -1, a_free, b_free))
            out[JOINS_AFAR * cells] = (
                joining(reworded, stride, 2, a_free, b_free)
                + joining(reworded, stride, -2, a_free, b_free))
            out[CLOSES_GAP * cells] = (
                joining(links, stride, -1, a_free, b_free) * after
                + joining(links, stride, 1, a_free, b_free) * before)
            out[ARTICLE_JOINS * cells] = joining(
                links, stride, 1,
                a_free * has(&pair.a[i], ARTICLE), b_free * has(&pair.b[j], ARTICLE))
            out[PARTICLE_JOINS * cells] = joining(
                reworded, stride, -1,
                a_free * has(&pair.a[i], PARTICLE), b_free * has(&pair.b[j], PARTICLE))
            out += 1


cdef void associate(
    const Pair* pair, const float* chances, float threshold, float* associations
) noexcept nogil:
    """Give each word its best link's chance or, if it has no link, its best cosine less 1."""
    cdef Py_ssize_t i, j, cell = 0
    cdef const float* cosines = feature(pair, COSINE)
    cdef float* of_b = associations + pair.height
    cdef float value, nothing = 0
    for i in range(pair.height + pair.width):
        associations[i] = -1
    for i in range(pair.height):
        for j in range(pair.width):
            value = chances[cell] if chances[cell] > threshold else min(cosines[cell] - 1, nothing)
            associations[i] = max(associations[i], value)
            of_b[j] = max(of_b[j], value)
            cell += 1


def link(
    const int64_t[:, ::1] words, const float[:, ::1] vectors, const int64_t[:, ::1] bounds,
    const int64_t[::1] rewordings, const float[::1] first, const float[::1] second,
    float threshold, bint avx2, bint keep_features=False,
):
    """Link the words of each pair of sentences, which is a row of `bounds` in the table of `words`.

    `rewordings` is sorted, and has the exclusive or of the forms of each two words that the corpus
    puts in each other's place. Those count as words of one stem.

    `first` and `second` are the weights of the two passes, each with its bias last. Returns, for
    the pairs end to end: the chance of a link in each cell; the cosine in each cell; each word's
    association, those of the first sentence first; and, if they are kept, the features.
    """
    sizes = np.diff(np.asarray(bounds).reshape(-1, 2, 2))[:, :, 0]
    areas, longest = sizes.prod(1), sizes.sum(1).max(initial=0)
    bordered_area = (sizes + 2 * BORDER).prod(1).max(initial=1)
    # Each has a spare item, so that an empty pair at the end still has an address.
    cdef float[::1] chances = np.empty(areas.sum() + 1, np.float32)
    cdef float[::1] cosines = np.empty(areas.sum() + 1, np.float32)
    cdef float[::1] associations = np.empty(sizes.sum() + 1, np.float32)
    cdef Py_ssize_t held = areas.sum() if keep_features else areas.max(initial=0)
    cdef float[::1] features = np.empty(FEATURES * held + 1, np.float32)
    cdef float[:, ::1] bordered = np.empty((2, bordered_area), np.float32)
    cdef float[:, ::1] totals = np.empty((longest + 1, sizeof(Totals) // sizeof(float)), np.float32)
    cdef float[::1] centred = np.empty((longest + 1) * vectors.shape[1], np.float32)
    cdef double[::1] chains = np.empty(2 * bordered_area + 6 * (longest + 2))
    cdef Py_ssize_t k, c, cell = 0, word = 0
    cdef Pair pair
    cdef px_two_sentences sentences
    cdef px_model model
    pair.bordered, pair.reworded = &bordered[0, 0], &bordered[1, 0]
    pair.rows, pair.chains, pair.avx2 = <Totals*>&totals[0, 0], &chains[0], avx2
    pair.rewording_count = rewordings.shape[0]
    pair.rewordings = &rewordings[0] if pair.rewording_count else NULL
    with nogil:
        for k in range(bounds.shape[0]):
            pair.height = bounds[k, A_END] - bounds[k, A_START]
            pair.width = bounds[k, B_END] - bounds[k, B_START]
            pair.cells, pair.stride = pair.height * pair.width, pair.width + 2 * BORDER
            pair.columns = pair.rows + pair.height
            pair.features = &features[FEATURES * cell if keep_features else 0]
            if pair.cells:
                pair.a = <const Word*>&words[bounds[k, A_START], 0]
                pair.b = <const Word*>&words[bounds[k, B_START], 0]
                sentences = px_two_sentences(
                    &vectors[bounds[k, A_START], 0], &vectors[bounds[k, B_START], 0],
                    pair.height, pair.width, vectors.shape[1], &centred[0], pair.features)
                px_centred_cosines(&sentences, avx2)
                fill_similarity_features(&pair)
                model = px_model(
                    pair.features, &first[0], FIRST_PASS, pair.cells, feature(&pair, FIRST_PASS))
                px_logistic(&model, avx2)
                fill_context_features(&pair)
                model = px_model(pair.features, &second[0], FEATURES, pair.cells, &chances[cell])
                px_logistic(&model, avx2)
                for c in range(pair.cells):
                    cosines[cell + c] = feature(&pair, COSINE)[c]
            associate(&pair, &chances[cell], threshold, &associations[word])
            cell += pair.cells
            word += pair.height + pair.width
    return (
        np.asarray(chances[:cell]), np.asarray(cosines[:cell]), np.asarray(associations[:word]),
        np.asarray(features[: FEATURES * cell]) if keep_features else None)
