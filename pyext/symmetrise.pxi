# Joining the links of two directions (Och & Ney 2003; Koehn et al. 2003).

cdef enum:
    FORWARD = 1
    BACKWARD = 2
    CHOSEN = 4
    GROW = 1  # Add neighbours from the union that link a free word.
    FINAL = 2  # Then add any link of the union with one free word,
    FINAL_AND = 4  # or only those with two.
    UNION = 8


cdef void combine(uint8_t* grid, Py_ssize_t n, Py_ssize_t m, int steps) noexcept nogil:
    """Mark cells of an n x m grid of directions as CHOSEN. n + m bytes after it are scratch."""
    cdef uint8_t* rows = grid + n * m
    cdef uint8_t* columns = rows + n
    cdef Py_ssize_t i, j, x, y
    cdef int side
    cdef bint grown = steps & GROW
    memset(rows, 0, n + m)
    for i in range(n):
        for j in range(m):
            if grid[i * m + j] == FORWARD | BACKWARD or (steps & UNION and grid[i * m + j]):
                grid[i * m + j] |= CHOSEN
                rows[i] = columns[j] = 1
    while grown:
        grown = False
        for i in range(n):
            for j in range(m):
                if grid[i * m + j] & CHOSEN:
                    for x in range(max(i - 1, 0), min(i + 2, n)):
                        for y in range(max(j - 1, 0), min(j + 2, m)):
                            if grid[x * m + y] and not (rows[x] and columns[y]):
                                grid[x * m + y] |= CHOSEN
                                rows[x] = columns[y] = grown = True
    for side in range(2 if steps & (FINAL | FINAL_AND) else 0):
        for i in range(n):
            for j in range(m):
                if grid[i * m + j] >> side & 1 and rows[i] + columns[j] <= (steps & FINAL != 0):
                    grid[i * m + j] |= CHOSEN
                    rows[i] = columns[j] = 1


def symmetrise(const uint8_t[:, ::1] directions, int steps):
    """Which cells are chosen. `steps` is a sum of GROW, FINAL, FINAL_AND and UNION."""
    cdef Py_ssize_t n = directions.shape[0], m = directions.shape[1]
    cells = np.concatenate([np.ravel(directions), np.zeros(n + m + 1, np.uint8)])
    cdef uint8_t[::1] grid = cells
    combine(&grid[0], n, m, steps)
    return cells[: n * m].reshape(n, m) >= CHOSEN
