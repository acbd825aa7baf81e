# FNV-1a, for hash tables of short strings.

from libc.stdint cimport uint64_t

cdef uint64_t FNV_BASIS = 14695981039346656037, FNV_PRIME = 1099511628211


cdef inline Py_ssize_t slot_of(uint64_t hashed, Py_ssize_t slots) noexcept nogil:
    """FNV mixes its high bits best. `slots` is a power of two."""
    return (hashed ^ hashed >> 32) & (slots - 1)
