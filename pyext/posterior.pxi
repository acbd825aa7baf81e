# The forward-backward pass that _posterior.pyx describes.

from libc.stdint cimport int32_t

cdef extern from "posterior.h" nogil:
    ctypedef struct px_chains:
        const float* weights
        Py_ssize_t height, width
        double extend, adjoin
        double* ahead
        double* behind
        double* rows
        double* total
        float* out
    void px_posteriors(const px_chains* arguments, int avx2)

cdef double BASE = 2.0**256


cdef struct Cell:
    double match, chains  # Both times BASE ** power.
    int32_t power


cdef inline double scale(int32_t power) noexcept nogil:
    """BASE ** power; what lies three powers below another number cannot add to it."""
    if power == 0:
        return 1
    if power < 0:
        return 1 / BASE if power == -1 else 1 / BASE / BASE if power == -2 else 0
    return BASE if power == 1 else BASE * BASE


cdef Cell forward(
    const float* weights, Py_ssize_t step, Py_ssize_t height, Py_ssize_t width,
    double extend, double adjoin, Cell* row, double* matches, int32_t* powers,
    float* posterior, Cell total,
) noexcept nogil:
    """Store M in matches and powers or, given `posterior`, join the stored M with this pass's."""
    cdef Py_ssize_t i, j, at = 0
    cdef Cell diagonal, up, cell
    cdef double in_row, arriving, factor
    cdef int32_t power
    for j in range(width):
        row[j] = Cell(0, 1, 0)
    cell = Cell(0, 1, 0)
    for i in range(height):
        diagonal = cell = Cell(0, 1, 0)
        in_row = 0
        for j in range(width):
            up = row[j]
            if up.power > cell.power:
                factor = scale(cell.power - up.power)
                cell.match *= factor
                in_row *= factor
                cell.power = up.power
            factor = scale(up.power - cell.power)
            arriving = (
                (diagonal.chains + adjoin * diagonal.match) * scale(diagonal.power - cell.power)
                + extend * up.match * factor) + extend * cell.match
            cell.match = weights[at] * arriving
            if posterior == NULL:
                matches[at], powers[at] = cell.match, cell.power
            else:
                power = powers[at] + cell.power - total.power
                posterior[at] = <float>(matches[at] * scale(power) * arriving * total.match)
            in_row += cell.match
            cell.chains = up.chains * factor + in_row
            if cell.chains > BASE:
                cell = Cell(cell.match / BASE, cell.chains / BASE, cell.power + 1)
                in_row /= BASE
            diagonal, row[j] = up, cell
            at += step
    return cell


cdef inline Py_ssize_t doubles_needed(Py_ssize_t height, Py_ssize_t width) noexcept nogil:
    """For both passes' matrices with their borders, and six rows."""
    return (2 * (height + 1) + 6) * (width + 2)


cdef void fill_posteriors(
    const float* weights, Py_ssize_t height, Py_ssize_t width, double extend, double adjoin,
    double* memory, float* out, bint avx2,
) noexcept nogil:
    cdef Py_ssize_t size = (height + 1) * (width + 2), last = height * width - 1
    cdef double plain = 0
    cdef px_chains chains = px_chains(
        weights, height, width, extend, adjoin, memory, memory + size, memory + 2 * size,
        &plain, out)
    cdef Cell* row = <Cell*>chains.rows
    cdef int32_t* powers = <int32_t*>chains.behind
    cdef Cell total = Cell(0, 1, 0)
    px_posteriors(&chains, avx2)
    if not plain:
        total = forward(weights, 1, height, width, extend, adjoin, row, memory, powers, NULL, total)
        total.match = 1 / total.chains
        forward(
            weights + last, -1, height, width, extend, adjoin, row, memory + last, powers + last,
            out + last, total)
