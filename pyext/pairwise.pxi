# Global alignment of two sequences, shared by the pairwise and the progressive kernel.

from cython cimport floating
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

cdef extern from "pairwise.h" nogil:
    ctypedef struct px_layout:
        Py_ssize_t trace_bytes, scratch_bytes
    bint px_has_avx2()
    px_layout px_plan(Py_ssize_t height, Py_ssize_t width, Py_ssize_t size, bint avx2)
    double px_fill_f32(px_layout, const float*, Py_ssize_t, float, uint8_t*, float*)
    double px_fill_f64(px_layout, const double*, Py_ssize_t, double, uint8_t*, double*)
    Py_ssize_t px_trace_back(px_layout, const uint8_t* trace, int64_t* path)


cdef void* allocate(Py_ssize_t size, Py_ssize_t zeroed) except NULL nogil:
    cdef void* block = malloc(size + 1)
    if block == NULL:
        with gil:
            raise MemoryError
    return memset(block, 0, zeroed)


cdef double best_path(
    const floating* scores, Py_ssize_t stride, Py_ssize_t height, Py_ssize_t width, double gap,
    int64_t* path, Py_ssize_t* first, bint avx2,
) except? -1 nogil:
    """What the best alignment gains over one of gaps alone; NaN if a score is NaN or +inf.

    Unless path is NULL, its steps from first[0] to height + width take the alignment.
    """
    cdef px_layout plan = px_plan(height, width, sizeof(floating), avx2)
    cdef floating* scratch = <floating*>allocate(
        plan.scratch_bytes + plan.trace_bytes, plan.scratch_bytes)
    cdef uint8_t* trace = <uint8_t*>scratch + plan.scratch_bytes
    cdef double gain
    if floating is float:
        gain = px_fill_f32(plan, scores, stride, <float>(2 * gap), trace, scratch)
    else:
        gain = px_fill_f64(plan, scores, stride, 2 * gap, trace, scratch)
    if path != NULL:
        first[0] = px_trace_back(plan, trace, path)
    free(scratch)
    return gain
