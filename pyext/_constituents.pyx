"""The grammatical phrases of many sentences: each head with what it needs, and perhaps more."""

import numpy as np

include "syntax_table.pxi"

cdef enum:
    LONGEST = 16
    LONGEST_CLAUSE = 24

ctypedef struct Subtree:
    int64_t first_child, next_sibling  # Or -1.
    int64_t first, last  # Its outermost words that are no punctuation.
    int64_t ends  # Bit k says that a phrase of this head may end k words after it.

ctypedef struct Tree:
    const Node* nodes
    Subtree* subtrees
    Py_ssize_t size
    int64_t* out
    Py_ssize_t count, capacity  # Phrases beyond the capacity are only counted.


cdef void fill_subtrees(Tree* tree) noexcept nogil:
    cdef Py_ssize_t word, head, _
    cdef Subtree* subtrees = tree.subtrees
    for word in range(tree.size):
        subtrees[word] = Subtree(-1, -1, word, word, 0)
    for word in range(tree.size - 1, -1, -1):
        head = tree.nodes[word].head
        if head >= 0:
            subtrees[word].next_sibling = subtrees[head].first_child
            subtrees[head].first_child = word
        if not is_a(&tree.nodes[word], PUNCTUATION):
            for _ in range(tree.size):  # A caller's parser may give a cycle.
                if head < 0:
                    break
                subtrees[head].first = min(subtrees[head].first, word)
                subtrees[head].last = max(subtrees[head].last, word)
                head = tree.nodes[head].head


cdef bint is_needed(const Tree* tree, Py_ssize_t head, Py_ssize_t child) noexcept nogil:
    """Beyond plain complements: "piece of", "depend on" and "is in" are no phrases without it."""
    cdef const Node* node = &tree.nodes[child]
    if is_a(node, PREPOSITION):
        return is_a(node, OF) or (child == head + 1 and not is_a(&tree.nodes[head], COMMON_NOUN))
    return is_a(node, NEEDED)


cdef int64_t ends_of(const Tree* tree, Py_ssize_t head) noexcept nogil:
    """A phrase may end wherever its last needed dependent may, or any one after that."""
    cdef int64_t ends = 0 if is_a(&tree.nodes[head], PREPOSITION) else 1 << 1
    cdef Py_ssize_t child = tree.subtrees[head].first_child
    while child >= 0:
        if child > head and not is_a(&tree.nodes[child], PUNCTUATION | CONJUNCTION):
            if is_needed(tree, head, child):
                ends = 0
            if child - head < LONGEST_CLAUSE:
                ends |= tree.subtrees[child].ends << (child - head)
        child = tree.subtrees[child].next_sibling
    return ends & ((2 << LONGEST_CLAUSE) - 1)


cdef bint belongs(const Tree* tree, Py_ssize_t word, Py_ssize_t head) noexcept nogil:
    """Whether the word is under the head, or is punctuation."""
    cdef Py_ssize_t _
    if is_a(&tree.nodes[word], PUNCTUATION):
        return True
    for _ in range(tree.size):
        if word == head or word < 0:
            break
        word = tree.nodes[word].head
    return word == head


cdef void add_phrases(Tree* tree, Py_ssize_t head, Py_ssize_t start, int64_t kind) noexcept nogil:
    """Add the head's phrases from this start to each end that it allows."""
    cdef Py_ssize_t longest = LONGEST_CLAUSE if kind == S or kind == SBAR else LONGEST, end
    cdef const Subtree* subtree = &tree.subtrees[head]
    cdef int64_t* row
    for end in range(start + 1, min(start + longest, subtree.last + 1) + 1):
        if not belongs(tree, end - 1, head):
            break
        if end > head and end - start > 1 and subtree.ends >> (end - head) & 1:
            if tree.count < tree.capacity:
                row = tree.out + tree.count * PHRASE_COLUMNS
                row[START], row[END], row[KIND], row[HEAD] = start, end, kind, head
                row[GOVERNOR] = head if tree.nodes[head].head < 0 else tree.nodes[head].head
                row[ROLE], row[CUT_SHORT] = tree.nodes[head].role, subtree.last >= end
            tree.count += 1


cdef Py_ssize_t start_with(const Tree* tree, Py_ssize_t head, int64_t modifiers) noexcept nogil:
    """Where the unbroken run of such modifiers before the head starts."""
    cdef Py_ssize_t start = head, child = tree.subtrees[head].first_child
    cdef const Node* node
    while 0 <= child < head:
        node = &tree.nodes[child]
        if is_a(node, modifiers) and not is_a(node, WH_WORD):
            start = tree.subtrees[child].first if start == head else start
        elif not is_a(node, PUNCTUATION):
            start = head
        child = tree.subtrees[child].next_sibling
    return start


cdef bint has_a_gap(const Tree* tree, Py_ssize_t head, int64_t before) noexcept nogil:
    """A gap ("the car that he bought") makes any phrase without its filler incomplete."""
    cdef Py_ssize_t child = tree.subtrees[head].first_child
    cdef bint complemented = False, filled = False, stranded = False
    cdef const Node* node
    while child >= 0:
        node = &tree.nodes[child]
        complemented |= is_a(node, OBJECT | OPEN_COMPLEMENT)
        filled |= is_a(node, FILLS_A_GAP) and is_a(node, WH_WORD)
        stranded |= is_a(node, PREPOSITION) and tree.subtrees[child].first_child < 0
        child = tree.subtrees[child].next_sibling
    if before & OBJECT or (before & CLAUSAL_COMPLEMENT and not complemented):
        return True
    return not filled if is_a(&tree.nodes[head], RELATIVE_CLAUSE) else stranded


cdef void add_verb_phrases(Tree* tree, Py_ssize_t head) noexcept nogil:
    cdef Py_ssize_t start = start_with(tree, head, OF_A_VERB), first
    cdef Py_ssize_t child = tree.subtrees[head].first_child
    cdef int64_t before = 0  # The flags of the dependents before the verb.
    while 0 <= child < head:
        if not is_a(&tree.nodes[child], PUNCTUATION):
            before |= tree.nodes[child].flags
        child = tree.subtrees[child].next_sibling
    if has_a_gap(tree, head, before):
        return
    add_phrases(tree, head, start, TO if before & INFINITIVE_TO else VP)
    if start < head and not (before & NEGATOR or is_a(&tree.nodes[head], PARTICIPLE)):
        add_phrases(tree, head, head, VP)
    child = tree.subtrees[head].first_child
    while 0 <= child < head:
        first = tree.subtrees[child].first
        if is_a(&tree.nodes[child], SUBJECT):
            add_phrases(tree, head, first, SBAR if is_a(&tree.nodes[first], WH_WORD) else S)
        elif is_a(&tree.nodes[child], MARKER) and not is_a(&tree.nodes[child], PUNCTUATION):
            add_phrases(tree, head, first, SBAR)
        child = tree.subtrees[child].next_sibling


cdef void add_sentence(Tree* tree) noexcept nogil:
    cdef Py_ssize_t head
    cdef const Node* node
    fill_subtrees(tree)
    for head in range(tree.size - 1, -1, -1):
        node = &tree.nodes[head]
        if is_a(node, PUNCTUATION):
            continue
        tree.subtrees[head].ends = ends_of(tree, head)
        if tree.subtrees[head].first_child < 0 or is_a(node, HEADS_NOTHING):
            continue
        if is_a(node, PREPOSITION):
            add_phrases(tree, head, head, OF_PHRASE if is_a(node, OF) else PP)
        elif is_a(node, NOMINAL):
            add_phrases(tree, head, start_with(tree, head, OF_A_NOUN), NP)
        elif is_a(node, ADJECTIVE):
            add_phrases(tree, head, start_with(tree, head, OF_A_VERB), ADJP)
        elif is_a(node, VERB):
            add_verb_phrases(tree, head)


def phrases(const int64_t[:, ::1] nodes, const int64_t[::1] starts):
    """List the phrases of the sentences that begin at `starts` in the table of `nodes`.

    Returns a row for each phrase, its words counted within its sentence, and for each sentence
    the row of its first phrase. A root is its own governor.
    """
    firsts = np.zeros(starts.shape[0], np.int64)
    cdef int64_t[::1] first_rows = firsts
    cdef int64_t[:, ::1] out, subtrees = np.empty(
        (np.diff(starts).max(initial=1), sizeof(Subtree) // sizeof(int64_t)), np.int64)
    cdef Tree tree = Tree(NULL, <Subtree*>&subtrees[0, 0], 0, NULL, 2 * nodes.shape[0] + 1, 0)
    cdef Py_ssize_t k
    while tree.count > tree.capacity:  # Once more, if the first guess was too low.
        out = np.empty((tree.count, PHRASE_COLUMNS), np.int64)
        tree.out, tree.capacity, tree.count = &out[0, 0], tree.count, 0
        with nogil:
            for k in range(starts.shape[0] - 1):
                tree.size = starts[k + 1] - starts[k]
                if tree.size:
                    tree.nodes = <const Node*>&nodes[starts[k], 0]
                    add_sentence(&tree)
                first_rows[k + 1] = tree.count
    return np.asarray(out[: tree.count]), firsts
