# Global alignment of two sequences, shared by the pairwise and the progressive kernel.

from cython cimport floating
from libc.math cimport NAN
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport calloc, free

cdef extern from "pairwise.h" nogil:
    bint px_has_avx2()
    bint px_row_f32(const float*, float, const float*, float*, uint8_t*, Py_ssize_t, bint)
    bint px_row_f64(const double*, double, const double*, double*, uint8_t*, Py_ssize_t, bint)


cdef inline Py_ssize_t trace_stride(Py_ssize_t width) noexcept nogil:
    return 2 * ((width + 7) // 8)


cdef void* zeroed(Py_ssize_t count, Py_ssize_t size) except NULL nogil:
    cdef void* block = calloc(count + 1, size)
    if block == NULL:
        with gil:
            raise MemoryError
    return block


cdef double fill(
    const floating* scores, Py_ssize_t stride, Py_ssize_t height, Py_ssize_t width,
    double bonus, uint8_t* trace, Py_ssize_t step, bint avx2,
) except? -1 nogil:
    """The best sum of (score + bonus) over ordered matches, or NaN if a score is not finite.

    Row i's trace goes to trace + i * step; a step of 0 keeps only the last.
    """
    cdef floating* cells = <floating*>zeroed(2 * width + 16, sizeof(floating))
    cdef floating* above = cells + 8
    cdef floating* row = above + width + 8
    cdef bint finite = True
    cdef Py_ssize_t i
    cdef double best
    for i in range(height):
        if floating is float:
            finite &= px_row_f32(
                scores + i * stride, <float>bonus, above, row, trace + i * step, width, avx2)
        else:
            finite &= px_row_f64(
                scores + i * stride, bonus, above, row, trace + i * step, width, avx2)
        above, row = row, above
    best = above[width - 1]
    free(cells)
    return best if finite else NAN


cdef Py_ssize_t trace_back(
    const uint8_t* trace, Py_ssize_t height, Py_ssize_t width, int64_t* path
) noexcept nogil:
    """Fill path, (height + width) x 2, from its end, and return the first step used."""
    cdef Py_ssize_t i = height - 1, j = width - 1, k = height + width
    cdef Py_ssize_t stride = trace_stride(width)
    cdef const uint8_t* bits
    cdef bint down, right
    while i >= 0 or j >= 0:
        down, right = i >= 0, j >= 0
        if down and right:
            bits = trace + i * stride + 2 * (j >> 3)
            if bits[0] >> (j & 7) & 1:
                right = False
            elif not bits[1] >> (j & 7) & 1:
                down = False
        k -= 1
        path[2 * k] = i if down else -1
        path[2 * k + 1] = j if right else -1
        i -= down
        j -= right
    return k
