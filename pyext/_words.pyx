"""The features of the vec word aligner, a matrix each, in the order of their names in words/vec.py.

`a` and `b` have a row for each word, with 1 where it is a content word, a word (and not
punctuation), an article and a particle.
"""

import numpy as np

from libc.math cimport exp, expf, fabsf, logf, sqrtf

cdef enum:
    CONTENT, WORD, ARTICLE, PARTICLE

cdef enum:
    SPREAD = 12  # Links this far away count for nothing.
    LIKENESS_FEATURES = 12
    CONTEXT_FEATURES = 14
    SHARPNESS = 10  # Of the softmax over a word's likenesses.
    NO_PARTNER = 20  # The weight, in that softmax, of linking to nothing.
    LIFT = 2  # Makes every likeness positive, so that a maximum can start from 0.

cdef double FADING = 1.5  # The words over which a link's pull on its neighbours falls to 1 / e.
cdef double EDGE = 0.4  # The likeness of what lies beyond a sentence's ends.
cdef double LOG_FLOOR = 0.01, NEARBY_FLOOR = 0.05  # Added before a logarithm.
cdef double MOST_RIVALS = 1.5  # More rival links than these say nothing new.


cdef inline float at(
    const float[:, ::1] values, Py_ssize_t i, Py_ssize_t j, float edge
) noexcept nogil:
    return values[i, j] if 0 <= i < values.shape[0] and 0 <= j < values.shape[1] else edge


cdef inline float joining(
    const float[:, ::1] links, Py_ssize_t i, Py_ssize_t j, Py_ssize_t step, float a, float b
) noexcept nogil:
    """The partner's link to the word `step` further on, weighed for either side's word."""
    return at(links, i + step, j, 0) * a + at(links, i, j + step, 0) * b


def likeness(
    const float[:, ::1] cosine, const float[:, ::1] same, const float[:, ::1] alike,
    const float[:, ::1] ordered, const float[:, ::1] a, const float[:, ::1] b,
):
    cdef Py_ssize_t height = cosine.shape[0], width = cosine.shape[1], i, j
    result = np.empty((LIKENESS_FEATURES, height, width), np.float32)
    cdef float[:, :, ::1] out = result
    # For each word: its sum of weights, whether its stem is in the other sentence, and its best.
    cdef float[:, ::1] rows = np.zeros((height, 3), np.float32)
    cdef float[:, ::1] columns = np.zeros((width, 3), np.float32)
    cdef float content, weight
    with nogil:
        for i in range(height):
            for j in range(width):
                weight = out[5, i, j] = expf(SHARPNESS * alike[i, j])
                rows[i, 0] += weight
                columns[j, 0] += weight
                rows[i, 1] = max(rows[i, 1], same[i, j])
                columns[j, 1] = max(columns[j, 1], same[i, j])
                rows[i, 2] = max(rows[i, 2], alike[i, j] + LIFT)
                columns[j, 2] = max(columns[j, 2], alike[i, j] + LIFT)
        for i in range(height):
            for j in range(width):
                content = a[i, CONTENT] * b[j, CONTENT]
                out[0, i, j] = cosine[i, j]
                out[1, i, j] = cosine[i, j] * content
                out[2, i, j] = same[i, j]
                out[3, i, j] = same[i, j] * content
                out[4, i, j] = (rows[i, 1] + columns[j, 1]) * (1 - same[i, j])
                out[5, i, j] /= sqrtf((rows[i, 0] + NO_PARTNER) * (columns[j, 0] + NO_PARTNER))
                out[6, i, j] = logf(out[5, i, j] + LOG_FLOOR)
                out[7, i, j] = alike[i, j] + LIFT - min(rows[i, 2], columns[j, 2])
                out[8, i, j] = logf(ordered[i, j] + LOG_FLOOR)
                out[9, i, j] = at(alike, i - 1, j - 1, EDGE) + at(alike, i + 1, j + 1, EDGE)
                out[10, i, j] = fabsf((i + 0.5) / height - (j + 0.5) / width)
                out[11, i, j] = fabsf(a[i, WORD] - b[j, WORD])
    return result


cdef void spread(const float[:, ::1] values, float[:, ::1] out) noexcept nogil:
    """out[j, i] sums column j of values over the other rows, less the further they are from i."""
    cdef Py_ssize_t height = values.shape[0], i, j, k
    cdef float decay[SPREAD]
    cdef float total
    for k in range(SPREAD):
        decay[k] = <float>exp(-k / FADING) if k else 0
    for i in range(height):
        for j in range(values.shape[1]):
            total = 0
            for k in range(max(i - SPREAD + 1, 0), i):
                total += values[k, j] * decay[i - k]
            for k in range(i + 1, min(i + SPREAD, height)):
                total += values[k, j] * decay[k - i]
            out[j, i] = total


def context(
    const float[:, ::1] links, const float[:, ::1] same,
    const float[:, ::1] a, const float[:, ::1] b,
):
    """`links` are the probabilities from the first pass."""
    cdef Py_ssize_t height = links.shape[0], width = links.shape[1], i, j
    result = np.empty((CONTEXT_FEATURES, height, width), np.float32)
    cdef float[:, :, ::1] out = result
    cdef float[:, ::1] reworded = np.empty((height, width), np.float32)
    cdef float[:, ::1] turned = np.empty((width, height), np.float32)
    # For each word: the sum of its links, and of those to its own stem.
    cdef float[:, ::1] rows = np.zeros((height, 2), np.float32)
    cdef float[:, ::1] columns = np.zeros((width, 2), np.float32)
    cdef float link, x, y, before, after, stop
    with nogil:
        for i in range(height):
            for j in range(width):
                reworded[i, j] = links[i, j] * (1 - same[i, j])
                rows[i, 0] += links[i, j]
                columns[j, 0] += links[i, j]
                rows[i, 1] += links[i, j] * same[i, j]
                columns[j, 1] += links[i, j] * same[i, j]
        spread(links, turned)
        spread(turned, out[6])
        for i in range(height):
            for j in range(width):
                link, stop = links[i, j], 1 - a[i, CONTENT] * b[j, CONTENT]
                x, y = max(1 - rows[i, 0] + link, 0), max(1 - columns[j, 0] + link, 0)
                before, after = at(links, i - 1, j - 1, 0), at(links, i + 1, j + 1, 0)
                out[0, i, j] = link
                out[1, i, j] = x * y
                out[2, i, j] = min(min(rows[i, 0], columns[j, 0]) - link, MOST_RIVALS)
                out[3, i, j] = min(rows[i, 1] + columns[j, 1] - 2 * link * same[i, j], 2)
                out[4, i, j] = before + after
                out[5, i, j] = same[i, j] * stop * max(1 - before - after, 0)
                out[6, i, j] = logf(out[6, i, j] + NEARBY_FLOOR)
                out[7, i, j] = out[6, i, j] * stop
                out[8, i, j] = joining(links, i, j, 1, 1, 1) + joining(links, i, j, -1, 1, 1)
                out[9, i, j] = joining(reworded, i, j, 1, x, y) + joining(reworded, i, j, -1, x, y)
                out[10, i, j] = joining(reworded, i, j, 2, x, y) + joining(reworded, i, j, -2, x, y)
                out[11, i, j] = (
                    joining(links, i, j, -1, x, y) * after + joining(links, i, j, 1, x, y) * before)
                out[12, i, j] = joining(links, i, j, 1, x * a[i, ARTICLE], y * b[j, ARTICLE])
                out[13, i, j] = joining(reworded, i, j, -1, x * a[i, PARTICLE], y * b[j, PARTICLE])
    return result
