"""A memo from bytes to bytes that answers a whole buffer of keys at once, with no Python object."""

import numpy as np

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcmp, memcpy, memset

include "hashing.pxi"

cdef extern from "simd.h" nogil:
    void px_prefetch(const void* address)

cdef enum:
    AHEAD = 8  # Keys whose slots and values are being fetched from memory.
    BYTES_FOR_A_KEY = 128  # On average, with its value. Longer ones are forgotten sooner.

ctypedef struct Buffer:
    char* data
    Py_ssize_t size, capacity

ctypedef struct Slot:
    # The key is in the arena from `start`, and its value follows it.
    uint32_t start, key_size, value_size, check


cdef inline uint32_t check_of(uint64_t hashed) noexcept:
    return hashed >> 32 | 1


cdef int append(Buffer* buffer, const char* data, Py_ssize_t size) except -1:
    cdef Py_ssize_t capacity = 2 * (buffer.size + size) + 1
    cdef char* grown
    if buffer.size + size >= buffer.capacity:
        grown = <char*>realloc(buffer.data, capacity)
        if grown == NULL:
            raise MemoryError
        buffer.data, buffer.capacity = grown, capacity
    memcpy(buffer.data + buffer.size, data, size)
    buffer.size += size
    return 0


@cython.final
@cython.auto_pickle(False)
cdef class BytesMemo:
    """Remembers what `function` gives for each key, and forgets all once it holds `capacity` keys.

    It keeps the GIL, except while the function runs, so threads may share it.
    """

    cdef object function
    cdef Slot* slots  # One is free if its `check` is 0.
    cdef Py_ssize_t slot_count, count, capacity
    cdef Buffer arena

    def __cinit__(self, function, Py_ssize_t capacity=1 << 17):
        self.function, self.capacity, self.slot_count = function, capacity, 2
        while self.slot_count < 2 * capacity:
            self.slot_count *= 2
        self.slots = <Slot*>calloc(self.slot_count, sizeof(Slot))
        if self.slots == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.slots)
        free(self.arena.data)

    cdef Slot* find(self, const char* key, Py_ssize_t size, uint64_t hashed) noexcept:
        """Find the key's slot, or else the free one that it would take."""
        cdef Py_ssize_t at = slot_of(hashed, self.slot_count)
        cdef Slot* slot = &self.slots[at]
        while slot.check and (
            slot.check != check_of(hashed)
            or slot.key_size != size
            or memcmp(self.arena.data + slot.start, key, size)
        ):
            at = (at + 1) & (self.slot_count - 1)
            slot = &self.slots[at]
        return slot

    cdef Slot* add(self, const char* key, Py_ssize_t size, uint64_t hashed) except NULL:
        cdef bytes value = self.function(PyBytes_FromStringAndSize(key, size))
        if self.count >= self.capacity or self.arena.size > BYTES_FOR_A_KEY * self.capacity:
            memset(self.slots, 0, self.slot_count * sizeof(Slot))
            self.count = self.arena.size = 0
        cdef Py_ssize_t start = self.arena.size
        append(&self.arena, key, size)
        append(&self.arena, value, len(value))
        cdef Slot* slot = self.find(key, size, hashed)
        slot[0] = Slot(start, size, len(value), check_of(hashed))
        self.count += 1
        return slot

    def __call__(self, bytes keys not None, const int64_t[::1] starts):
        """Return the values of ragged keys end to end, and where each starts, with the total."""
        value_starts = np.zeros(starts.shape[0], np.int64)
        cdef int64_t[::1] ends = value_starts
        cdef Buffer values = Buffer(NULL, 0, 0)
        cdef const char* key
        cdef Py_ssize_t count = starts.shape[0] - 1, k, at, size
        cdef uint64_t[::1] hashes = np.zeros(count + 2 * AHEAD, np.uint64)
        cdef uint64_t hashed
        cdef Slot* slot
        for k in range(count):
            hashed, key = FNV_BASIS, keys
            for at in range(starts[k], starts[k + 1]):
                hashed = (hashed ^ <uint8_t>key[at]) * FNV_PRIME
            hashes[k] = hashed
        try:
            for k in range(count):
                px_prefetch(&self.slots[slot_of(hashes[k + 2 * AHEAD], self.slot_count)])
                slot = &self.slots[slot_of(hashes[k + AHEAD], self.slot_count)]
                px_prefetch(self.arena.data + slot.start)
                key, size = <const char*>keys + starts[k], starts[k + 1] - starts[k]
                slot = self.find(key, size, hashes[k])
                if not slot.check:
                    slot = self.add(key, size, hashes[k])
                append(&values, self.arena.data + slot.start + size, slot.value_size)
                ends[k + 1] = values.size
            return PyBytes_FromStringAndSize(values.data, values.size), value_starts
        finally:
            free(values.data)
