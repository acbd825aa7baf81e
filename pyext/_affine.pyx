"""Pairwise alignment with affine gaps: global, with free end gaps, or local.

affine.h has the recurrence, and paraext.core checks the arguments. No trace is stored. The matrix
is cut into tiles, and the forward pass keeps only their top and left edges. The way back then fills
again the few tiles that the path crosses. With tiles of side (height * width) ** (1 / 3), memory
grows with the square of that side.

Cell (i, j) has aligned i rows and j columns, so its match is that of scores[i - 1, j - 1].
"""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from cython cimport floating
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int64_t
from libc.string cimport memcpy

cdef extern from "affine.h" nogil:
    ctypedef struct px_row_f32:
        const float* scores
        const float* diagonal
        const float* down
        const float* zero
        float* best
        float* next_down
        float* across
        Py_ssize_t size
        float bonus, opening, carry, peak, sum
    ctypedef struct px_row_f64:
        const double* scores
        const double* diagonal
        const double* down
        const double* zero
        double* best
        double* next_down
        double* across
        Py_ssize_t size
        double bonus, opening, carry, peak, sum
    void px_fill_row_f32(px_row_f32* row, bint avx2)
    void px_fill_row_f64(px_row_f64* row, bint avx2)

cdef enum:
    GLOBAL, FREE_ENDS, LOCAL  # As in paraext.core.
cdef enum:
    MATCH, DOWN, ACROSS
cdef enum:
    LANES = 8  # A tile's side is a multiple of this.
    SMALLEST_TILE = 128

ctypedef struct Job:
    # An item's scores are its row of `table`, at the other items' `columns`. Without `rows` and
    # `columns`, an item's id is its position. Without a table, equal ids score 1 and others 0.
    const void* table
    const int64_t* rows
    const int64_t* columns
    Py_ssize_t height, width, stride, side, tiles_across
    double gap, extend
    int mode
    bint avx2
    # All hold numbers of the table's type.
    void* zero  # What a score of 0 has become, by i + j.
    void* top_best  # For each row of tiles, `best` in the row above it,
    void* top_down  # and `down` in its first row.
    void* left  # For each row and each column of tiles: `best` before it, and its first `across`.
    void* looked_up  # The scores of a stretch of a row.
    void* scratch

ctypedef struct End:
    double score
    Py_ssize_t i, j

ctypedef struct Filled:
    double carry, peak, sum


cdef inline const floating* scores_at(
    const Job* job, floating* buffer, Py_ssize_t row, Py_ssize_t start, Py_ssize_t size
) noexcept nogil:
    """Find a stretch of one item's scores, or else look them up into the buffer."""
    cdef const floating* table = <const floating*>job.table
    cdef Py_ssize_t k
    if job.rows == NULL:
        return table + row * job.stride + start
    cdef int64_t item = job.rows[row]
    cdef const int64_t* columns = job.columns + start
    if table == NULL:
        for k in range(size):
            buffer[k] = <int>columns[k] == <int>item
    else:
        table += item * job.stride
        for k in range(size):
            buffer[k] = table[columns[k]]
    return buffer


cdef inline Filled fill_row(
    const Job* job, Py_ssize_t i, Py_ssize_t start, Py_ssize_t size, floating carry,
    const floating* diagonal, const floating* down, floating* best, floating* next_down,
    floating* across,
) noexcept nogil:
    """Fill so many cells of row i, after column `start`."""
    cdef const floating* scores = scores_at(job, <floating*>job.looked_up, i - 1, start, size)
    cdef const floating* zero = <floating*>job.zero + i - 1 + start if job.mode == LOCAL else NULL
    cdef floating bonus = 2 * job.extend, opening = job.gap - job.extend
    cdef px_row_f32 single
    cdef px_row_f64 double_
    if floating is float:
        single = px_row_f32(
            scores, diagonal, down, zero, best, next_down, across, size, bonus, opening, carry, 0, 0)
        px_fill_row_f32(&single, job.avx2)
        return Filled(single.carry, single.peak, single.sum)
    else:
        double_ = px_row_f64(
            scores, diagonal, down, zero, best, next_down, across, size, bonus, opening, carry, 0, 0)
        px_fill_row_f64(&double_, job.avx2)
        return Filled(double_.carry, double_.peak, double_.sum)


cdef inline floating border(const Job* job, const floating* zero, Py_ssize_t steps) noexcept nogil:
    """`best` after so many steps along the first row or column."""
    if job.mode == LOCAL:
        return -INFINITY
    return zero[steps] if job.mode == FREE_ENDS or not steps else job.extend - job.gap


cdef inline void consider(End* end, double score, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    if score > end.score:
        end[0] = End(score, i, j)


cdef int forward(const Job* job, const floating* zero, End* end) except -1 nogil:
    """Store the tiles' edges, and find the last cell. Its score is NaN if a score is not valid.

    A local alignment's cell is only the first of its row in its tile.
    """
    cdef Py_ssize_t width = job.width, side = job.side, i, j, start
    cdef floating* above = <floating*>job.scratch
    cdef floating* best = above + width + 1
    cdef floating* down = best + width + 1
    cdef floating* across = down + width
    cdef floating* left = <floating*>job.left
    cdef floating opening = job.gap - job.extend
    cdef double check = 0
    cdef Filled filled
    for j in range(width + 1):
        above[j] = border(job, zero, j)
    for j in range(width):
        down[j] = above[j + 1] - opening
    end[0] = End(0, 0, 0 if job.mode == LOCAL else width)
    for i in range(1, job.height + 1):
        if (i - 1) % side == 0:
            start = (i - 1) // side * (width + 1)
            memcpy(<floating*>job.top_best + start, above, (width + 1) * sizeof(floating))
            memcpy(<floating*>job.top_down + start, down, width * sizeof(floating))
            if side > SMALLEST_TILE:
                with gil:
                    PyErr_CheckSignals()
        best[0] = border(job, zero, i)
        filled.carry = best[0] - opening
        start = 0
        while start < width:
            left[0], left[1] = best[start], filled.carry
            left += 2
            filled = fill_row(
                job, i, start, min(side, width - start), <floating>filled.carry, above + start,
                down + start, best + start + 1, down + start, across)
            if job.mode == LOCAL:
                consider(end, filled.peak, i, start + 1)
            if not filled.sum < INFINITY:
                check = NAN
            start += side
        if job.mode == FREE_ENDS:
            consider(end, best[width] - zero[i + width], i, width)
        above, best = best, above
    if job.mode == FREE_ENDS:
        for j in range(width):
            consider(end, above[j] - zero[job.height + j], job.height, j)
    elif job.mode == GLOBAL:
        end[0] = End(above[width], job.height, width)
    end.score += check
    return 0


cdef void fill_tile(
    const Job* job, floating* tile, Py_ssize_t last_i, Py_ssize_t last_j
) noexcept nogil:
    """Fill a cell's tile as far as that cell: its `best`, `down` and `across`, one after another.

    Each is (side + 1) × (side + 1). `best` starts with the row and the column before the tile.
    """
    cdef Py_ssize_t side = job.side, pitch = side + 1, row, i
    cdef Py_ssize_t top = (last_i - 1) // side, column = (last_j - 1) // side
    cdef Py_ssize_t start = column * side, size = last_j - start, at = top * (job.width + 1) + start
    cdef floating* down = tile + pitch * pitch
    cdef floating* across = down + pitch * pitch
    cdef const floating* left
    memcpy(tile, <floating*>job.top_best + at, (size + 1) * sizeof(floating))
    memcpy(down, <floating*>job.top_down + at, size * sizeof(floating))
    for row in range(last_i - top * side):
        i, at = top * side + row + 1, row * pitch
        left = <floating*>job.left + 2 * ((i - 1) * job.tiles_across + column)
        tile[at + pitch] = left[0]
        fill_row(
            job, i, start, size, left[1], tile + at, down + at, tile + at + pitch + 1,
            down + at + pitch, across + at)


cdef inline floating match_at(
    const Job* job, floating diagonal, Py_ssize_t i, Py_ssize_t j
) noexcept nogil:
    cdef floating buffer, bonus = 2 * job.extend
    if job.mode == LOCAL:
        diagonal = max(diagonal, (<floating*>job.zero)[i + j - 2])
    return diagonal + (scores_at(job, &buffer, i - 1, j - 1, 1)[0] + bonus)


cdef Py_ssize_t backward(
    const Job* job, const floating* zero, End end, int64_t[:, ::1] path
) noexcept nogil:
    """Write the path from its end, and return the number of its first step."""
    cdef Py_ssize_t side = job.side, pitch = side + 1, i = end.i, j = end.j, k = path.shape[0], at
    cdef Py_ssize_t top, start
    cdef floating* tile = <floating*>job.scratch
    cdef floating opening = job.gap - job.extend, match, down, across, diagonal
    cdef int later = MATCH  # The step after the one that is being chosen.
    if job.mode == LOCAL and i:
        fill_tile(job, tile, i, min(j - 1 + side, job.width))
        at = (i - 1) % side * pitch
        while j < job.width and j % side:
            if <floating>(match_at(job, tile[at], i, j) - zero[i + j]) >= end.score:
                break
            j, at = j + 1, at + 1
    elif job.mode == FREE_ENDS:
        k = gaps_back(path, k, job.height, job.width, i, j)
    while i and j:
        fill_tile(job, tile, i, j)
        top, start = (i - 1) // side * side, (j - 1) // side * side
        while i > top and j > start:
            at = (i - 1 - top) * pitch + j - 1 - start
            diagonal, down, across = tile[at], tile[pitch * pitch + at], tile[2 * pitch * pitch + at]
            match = match_at(job, diagonal, i, j) - (opening if later != MATCH else 0)
            down -= opening if later == ACROSS else 0
            across -= opening if later == DOWN else 0
            if job.mode == LOCAL and k == path.shape[0]:
                later = MATCH
            elif down >= match and down >= across:
                later = DOWN
            else:
                later = MATCH if match >= across else ACROSS
            i, j, k = i - (later != ACROSS), j - (later != DOWN), k - 1
            path[k, 0], path[k, 1] = -1 if later == ACROSS else i, -1 if later == DOWN else j
            if job.mode == LOCAL and later == MATCH and diagonal <= zero[i + j]:
                return k
    return k if job.mode == LOCAL else gaps_back(path, k, i, j, 0, 0)


cdef Py_ssize_t gaps_back(
    int64_t[:, ::1] path, Py_ssize_t k, Py_ssize_t i, Py_ssize_t j, Py_ssize_t to_i, Py_ssize_t to_j
) noexcept nogil:
    """Write the gaps from one cell back to another, before step k. Returns their first step."""
    while i > to_i:
        i, k = i - 1, k - 1
        path[k, 0], path[k, 1] = i, -1
    while j > to_j:
        j, k = j - 1, k - 1
        path[k, 0], path[k, 1] = -1, j
    return k


cdef double score_of(const Job* job, floating* buffer, const int64_t[:, ::1] path) noexcept nogil:
    """Add up a path's matches and gaps, in double precision."""
    cdef Py_ssize_t k, i = 0, j = 0
    cdef int step, earlier = MATCH
    cdef bint is_at_an_end
    cdef double total = 0
    for k in range(path.shape[0]):
        step = ACROSS if path[k, 0] < 0 else DOWN if path[k, 1] < 0 else MATCH
        is_at_an_end = i in (0, job.height) if step == ACROSS else j in (0, job.width)
        if step == MATCH:
            total += scores_at(job, buffer, path[k, 0], path[k, 1], 1)[0]
        elif not (job.mode == FREE_ENDS and is_at_an_end):
            total -= job.extend if step == earlier else job.gap
        i, j, earlier = i + (step != ACROSS), j + (step != DOWN), step
    return total


def align(
    const floating[:, ::1] table, const int64_t[::1] rows, const int64_t[::1] columns,
    double gap, double extend, int mode, bint avx2, Py_ssize_t side=0,
):
    """Return the best score, which is NaN if the input is not valid, and its path.

    `rows` and `columns` are the two sequences as ids in the `table` of scores. If they are None,
    the table has a row and a column for each item. With an empty table, equal ids score 1 and
    others 0. `side` is that of a tile, for tests.
    """
    cdef Job job
    job.height = table.shape[0] if rows is None else rows.shape[0]
    job.width = table.shape[1] if rows is None else columns.shape[0]
    cdef Py_ssize_t height = job.height, width = job.width, first
    cdef bint has_cells = height and width
    job.table = &table[0, 0] if table.shape[0] and table.shape[1] else NULL
    job.rows = &rows[0] if rows is not None and has_cells else NULL
    job.columns = &columns[0] if rows is not None and has_cells else NULL
    job.stride, job.gap, job.extend, job.mode, job.avx2 = table.shape[1], gap, extend, mode, avx2
    side = side or max(int((height * width) ** (1.0 / 3)) // LANES * LANES, SMALLEST_TILE)
    job.side, job.tiles_across = side, (width + side - 1) // side

    dtype = np.float32 if floating is float else np.float64
    cdef floating[::1] zero = (np.arange(height + width + 2) * extend).astype(dtype)
    cdef floating[:, ::1] tops = np.empty((2, (height // side + 1) * (width + 1)), dtype)
    cdef floating[::1] left = np.empty(2 * height * job.tiles_across + 1, dtype)
    cdef floating[::1] looked_up = np.empty(side, dtype)
    cdef floating[::1] scratch = np.empty(3 * max((side + 1) * (side + 1), width + side), dtype)
    job.zero, job.top_best, job.top_down = &zero[0], &tops[0, 0], &tops[1, 0]
    job.left, job.looked_up, job.scratch = &left[0], &looked_up[0], &scratch[0]
    steps = np.empty((height + width, 2), np.int64)
    cdef int64_t[:, ::1] path = steps
    cdef End end
    cdef double score = NAN
    with nogil:
        forward(&job, &zero[0], &end)
        first = height + width
        if end.score - end.score == 0:
            first = backward(&job, &zero[0], end, path)
            score = score_of(&job, &looked_up[0], path[first:])
    return score, steps[first:]


def score_all(score, list a, list b):
    """Call a Python function on each item of `a` with each of `b`: len(a) × len(b)."""
    table = np.empty((len(a), len(b)))
    cdef double[:, ::1] cells = table
    cdef Py_ssize_t i, j
    for i in range(cells.shape[0]):
        item = a[i]
        for j in range(cells.shape[1]):
            cells[i, j] = score(item, b[j])
        PyErr_CheckSignals()
    return table
