"""From the bytes of sentences to their terms and pooled vectors, and to lines of output.

A ragged array is its values end to end, and where each of its rows starts, with the total last.
"""

import numpy as np

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

include "hashing.pxi"

cdef extern from "pooling.h" nogil:
    ctypedef struct px_rows:
        const int8_t* table
        const float* weights
        const int32_t* rows
        Py_ssize_t count, width
        float* sum
    void px_add_rows(const px_rows*, int avx2)

cdef enum:
    SPACE = 32
    LONGEST_CHUNK = 64
    FIRST_SLOTS = 1 << 13  # Of the hash table, which doubles whenever it is half full.


cdef inline bint is_space(uint8_t byte) noexcept nogil:
    return byte == SPACE or 9 <= byte <= 13


def number(const uint8_t[::1] text, const int64_t[::1] starts):
    """Number the words of each row, between ASCII white space, in the order of first appearance.

    Returns the ragged numbers, and the ragged distinct words.
    """
    cdef Py_ssize_t rows = starts.shape[0] - 1, most = (text.shape[0] + rows) // 2 + 1
    numbers, number_starts = np.empty(most, np.int32), np.zeros(rows + 1, np.int64)
    distinct = np.empty(text.shape[0] + rows + 1, np.uint8)
    cdef int32_t[::1] said = numbers, table = np.full(FIRST_SLOTS, -1, np.int32)
    cdef int64_t[::1] said_starts = number_starts, word_starts = np.empty(most + 1, np.int64)
    cdef uint64_t[::1] hashes = np.empty(most, np.uint64)
    cdef uint8_t[::1] words = distinct
    cdef Py_ssize_t row, at, end, first, slot, size, count = 0, slots = FIRST_SLOTS
    cdef int32_t word, known = 0
    cdef uint64_t hashed
    word_starts[0] = 0
    with nogil:
        for row in range(rows):
            at, end = starts[row], starts[row + 1]
            while at < end:
                first, hashed = at, FNV_BASIS
                while at < end and not is_space(text[at]):
                    hashed = (hashed ^ text[at]) * FNV_PRIME
                    at += 1
                size, at = at - first, at + 1
                if not size:
                    continue
                slot = slot_of(hashed, slots)
                while (word := table[slot]) >= 0 and (
                    hashes[word] != hashed
                    or word_starts[word + 1] - word_starts[word] != size
                    or memcmp(&words[word_starts[word]], &text[first], size)
                ):
                    slot = (slot + 1) & (slots - 1)
                if word < 0:
                    word = table[slot] = known
                    memcpy(&words[word_starts[word]], &text[first], size)
                    hashes[word], word_starts[word + 1] = hashed, word_starts[word] + size
                    known += 1
                said[count] = word
                count += 1
                if 2 * known > slots:
                    slots *= 2
                    with gil:
                        table = np.full(slots, -1, np.int32)
                    for word in range(known):
                        slot = slot_of(hashes[word], slots)
                        while table[slot] >= 0:
                            slot = (slot + 1) & (slots - 1)
                        table[slot] = word
            said_starts[row + 1] = count
    spellings = distinct[: word_starts[known]].tobytes(), np.array(word_starts[: known + 1])
    return numbers[:count], number_starts, spellings


def word_pieces(str chunk not None, dict vocabulary not None):
    """Cut a chunk into the ids of its longest word pieces, as int32, as an uncased BERT does.

    Returns None for one that is long, is not printable ASCII, or has a part with no pieces.
    """
    cdef int32_t ids[LONGEST_CHUNK]
    cdef Py_ssize_t size = len(chunk), start = 0, word_start = 0, word_end = 0, end, count = 0
    if size > LONGEST_CHUNK or not (chunk.isascii() and chunk.isprintable()):
        return None
    chunk = chunk.lower()
    while start < size:
        if start == word_end:  # A word is letters and digits, or any other one character.
            word_start, word_end = start, start + 1
            while word_end < size and chunk[start].isalnum() and chunk[word_end].isalnum():
                word_end += 1
        for end in range(word_end, start, -1):
            piece = vocabulary.get(chunk[start:end] if start == word_start else "##" + chunk[start:end])
            if piece is not None:
                break
        else:
            return None
        ids[count], count, start = piece, count + 1, end
    return PyBytes_FromStringAndSize(<char*>ids, count * sizeof(int32_t))


def has_any(str text not None, bytes is_sought not None):
    """Whether the text has a character whose code is flagged. Those past the flags are not."""
    cdef const char* flags = is_sought
    cdef Py_ssize_t known = len(is_sought)
    cdef Py_UCS4 character
    for character in text:
        if <Py_ssize_t>character < known and flags[<Py_ssize_t>character]:
            return True
    return False


def compose(
    const int32_t[::1] outer, const int64_t[::1] outer_starts,
    const int32_t[::1] inner, const int64_t[::1] inner_starts, Py_ssize_t kinds,
):
    """For each row of `outer`, the distinct values of the rows of `inner` that it names.

    They are below `kinds`, and come in the order of first appearance.
    """
    cdef Py_ssize_t rows = outer_starts.shape[0] - 1, row, k, at, count = 0
    for k in range(outer.shape[0]):
        count += inner_starts[outer[k] + 1] - inner_starts[outer[k]]
    values, starts = np.empty(count + 1, np.int32), np.zeros(rows + 1, np.int64)
    cdef int32_t[::1] out = values
    cdef int64_t[::1] out_starts = starts, last_row = np.full(kinds, -1, np.int64)
    count = 0
    with nogil:
        for row in range(rows):
            for k in range(outer_starts[row], outer_starts[row + 1]):
                for at in range(inner_starts[outer[k]], inner_starts[outer[k] + 1]):
                    out[count] = inner[at]
                    count += last_row[inner[at]] != row
                    last_row[inner[at]] = row
            out_starts[row + 1] = count
    return values[:count], starts


def pool(
    const int32_t[::1] rows, const int64_t[::1] starts,
    const int8_t[:, ::1] table, const float[::1] weights, bint avx2,
):
    """For each ragged row, the sum of the table's rows that it names, each times its weight."""
    result = np.zeros((starts.shape[0] - 1, table.shape[1]), np.float32)
    cdef float[:, ::1] out = result
    cdef px_rows job
    cdef Py_ssize_t k
    with nogil:
        for k in range(out.shape[0]):
            if starts[k + 1] > starts[k]:
                job = px_rows(
                    &table[0, 0], &weights[0], &rows[starts[k]], starts[k + 1] - starts[k],
                    table.shape[1], &out[k, 0])
                px_add_rows(&job, avx2)
    return result


def join(const uint8_t[::1] text, const int64_t[::1] starts, const int32_t[::1] chosen):
    """The chosen rows of ragged bytes, end to end."""
    cdef Py_ssize_t k, size = 0
    for k in range(chosen.shape[0]):
        size += starts[chosen[k] + 1] - starts[chosen[k]]
    result = PyBytes_FromStringAndSize(NULL, size)
    cdef char* out = PyBytes_AS_STRING(result)
    with nogil:
        for k in range(chosen.shape[0]):
            if size := starts[chosen[k] + 1] - starts[chosen[k]]:
                memcpy(out, &text[starts[chosen[k]]], size)
                out += size
    return result
