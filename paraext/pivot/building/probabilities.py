"""Counting phrase pairs and pivoting over them, in a scratch DuckDB database that spills to disk.

With e1 and e2 English phrases, f a foreign one and s a label, each corpus gives

    p(e2 | e1, s) = sum over f of p(f | e1, s) × p(e2 | f, s)

and the corpora are averaged. Sums are taken in whole trillionths, so their order changes no bit.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from paraext.pivot.options import BuildOptions

UNIT = 10**12
CHUNK = 1 << 20

# One corpus's terms. The support of a pair is how often its two phrases are expected to meet.
PIVOT = """
    INSERT INTO terms
    WITH counted AS MATERIALIZED (
        SELECT e, f, label, count(*) AS n FROM pairs WHERE corpus = $corpus
        GROUP BY ALL HAVING n >= $min_count
    ), totals AS (SELECT e, label, sum(n)::BIGINT AS total FROM counted GROUP BY ALL),
    pivots AS (
        SELECT f, label, sum(n)::BIGINT AS total FROM counted GROUP BY ALL HAVING count(*) > 1
    ), shared AS MATERIALIZED (SELECT * FROM counted JOIN pivots USING (f, label)),
    back AS (
        SELECT f, label, e, n / total AS p FROM shared
        QUALIFY row_number() OVER (PARTITION BY f, label ORDER BY n DESC, e) <= $keep + 1
    )
    SELECT forth.e, back.e, forth.label, sum((forth.n / totals.total * p * $unit)::BIGINT)::BIGINT,
        sum((forth.n * p * 1e6)::BIGINT)::BIGINT
    FROM shared AS forth JOIN back USING (f, label)
    JOIN totals ON (forth.e, forth.label) = (totals.e, totals.label)
    WHERE forth.e != back.e AND forth.n * p >= $min_support
    GROUP BY ALL
"""
# Fragments need no pivot: f holds the paraphrase itself.
DIRECT = """
    INSERT INTO terms
    SELECT e, f, label, (n / sum(n) OVER (PARTITION BY e, label) * $unit)::BIGINT, n * 1000000
    FROM (
        SELECT e, f, label, count(*) AS n FROM pairs WHERE corpus = $corpus
        GROUP BY ALL HAVING n >= $min_count
    )
"""
AVERAGE = """
    CREATE TABLE kept AS
    SELECT e1, e2, label, sum(p) / $unit / $corpora AS probability, sum(support) / 1e6 AS expected
    FROM terms GROUP BY e1, e2, label HAVING probability >= $min_probability
    QUALIFY row_number() OVER (PARTITION BY e1, label ORDER BY probability DESC, e2) <= $keep
"""
NUMBER_PHRASES = """
    CREATE TABLE phrases AS
    WITH used AS (SELECT e1 AS e FROM kept UNION SELECT e2 FROM kept),
    places AS (
        SELECT e, min(start) AS start, min(length) AS length FROM spans SEMI JOIN used USING (e)
        GROUP BY e
    ), counts AS (SELECT e, count(*) AS n FROM pairs SEMI JOIN used USING (e) GROUP BY e)
    SELECT row_number() OVER (ORDER BY e) AS id, * FROM places JOIN counts USING (e)
"""
# Patterns pivot as phrases do. The support of a rule is the same in both directions.
PIVOT_PATTERNS = """
    WITH counted AS MATERIALIZED (
        SELECT corpus, e, f, crossed, count(*) AS n FROM patterns GROUP BY ALL
        HAVING n >= $min_count
    ), totals AS MATERIALIZED (SELECT e, sum(n)::BIGINT AS total FROM counted GROUP BY e),
    pivots AS (
        SELECT corpus, f, sum(n)::BIGINT AS total FROM counted GROUP BY ALL HAVING count(*) > 1
    ), shared AS MATERIALIZED (
        SELECT * FROM counted JOIN pivots USING (corpus, f)
        QUALIFY row_number() OVER (PARTITION BY corpus, f ORDER BY n DESC, e, crossed) <= $keep
    ), joined AS (
        SELECT a.e AS e1, b.e AS e2, a.crossed != b.crossed AS turned,
            sum((a.n * b.n / a.total * 1e6)::BIGINT) / 1e6 AS support
        FROM shared AS a JOIN shared AS b USING (corpus, f) WHERE a.e != b.e
        GROUP BY ALL HAVING support >= $least
    ), named AS MATERIALIZED (
        SELECT e, min(text) AS text FROM wordings SEMI JOIN joined ON e = e1 GROUP BY e
    )
    SELECT a.text, b.text, turned, support, x.total, y.total FROM joined
    JOIN named AS a ON a.e = e1 JOIN named AS b ON b.e = e2
    JOIN totals AS x ON x.e = e1 JOIN totals AS y ON y.e = e2
    ORDER BY support DESC, a.text, b.text, turned
"""


class Counts:
    """The scratch database of one build."""

    def __init__(self, folder: Path, options: BuildOptions, threads: int) -> None:
        import duckdb

        self._options = options
        config = {"memory_limit": f"{options.memory}MB", "threads": threads}
        config |= {"autoinstall_known_extensions": False, "preserve_insertion_order": False}
        self._database = duckdb.connect(folder / "counts.duckdb", config=config)  # type: ignore[arg-type]
        self._database.execute(
            """
            SET enable_progress_bar = false;
            SET force_compression = 'uncompressed';
            CREATE TABLE pairs (corpus INTEGER, e BIGINT, f BIGINT, label INTEGER);
            CREATE TABLE spans (e BIGINT, start BIGINT, length INTEGER);
            CREATE TABLE ngrams (hash BIGINT, n BIGINT);
            CREATE TABLE patterns (corpus INTEGER, e BIGINT, f BIGINT, crossed BOOLEAN);
            CREATE TABLE wordings (e BIGINT, text VARCHAR);
            CREATE TABLE terms (e1 BIGINT, e2 BIGINT, label INTEGER, p BIGINT, support BIGINT);
            """
        )

    def close(self) -> None:
        self._database.close()

    def add(self, table: str, *columns: np.ndarray) -> None:
        """Append rows, given as columns, to any of the tables above but `terms`."""
        if len(columns[0]):
            named = {f"c{k}": np.ascontiguousarray(column) for k, column in enumerate(columns)}
            self._database.register("new_rows", named)
            self._database.execute(f"INSERT INTO {table} SELECT * FROM new_rows")
            self._database.unregister("new_rows")

    def pivot(self, bitexts: int, runs: int) -> None:
        """Compute the paraphrase probabilities. Corpora are numbered from 0, the bitexts first."""
        parameters = vars(self._options) | {"unit": UNIT, "corpora": bitexts + runs}
        for corpus in range(bitexts + runs):
            self._execute(PIVOT if corpus < bitexts else DIRECT, parameters | {"corpus": corpus})
        self._execute(AVERAGE, parameters)
        self._execute(NUMBER_PHRASES, parameters)

    def _execute(self, query: str, parameters: dict[str, object]) -> None:
        self._database.execute(
            query, {name: value for name, value in parameters.items() if f"${name}" in query}
        )

    def phrases(self) -> Iterator[tuple[list[np.ndarray], list[np.ndarray]]]:
        """Yield the phrases and their entries in chunks, as columns, by id from 1.

        A phrase has an id, a start, a length and a count. An entry has a phrase, a paraphrase, a
        label, a probability and a support, and a phrase's likeliest entry comes first.
        """
        self._database.execute(
            """
            CREATE TABLE entries AS
            SELECT a.id AS phrase, b.id AS paraphrase, label, probability, expected
            FROM kept JOIN phrases AS a ON a.e = e1 JOIN phrases AS b ON b.e = e2 ORDER BY phrase
            """
        )
        phrases, entries = self._size("phrases"), self._size("entries")
        step = max(phrases * CHUNK // max(entries, phrases, 1), 1)
        for low in range(1, phrases + 1, step):
            within = f"BETWEEN {low} AND {low + step - 1}"
            order = "phrase, probability DESC, expected DESC, paraphrase, label"
            yield (
                self._columns(
                    f"SELECT id, start, length, n FROM phrases WHERE id {within} ORDER BY id"
                ),
                self._columns(f"SELECT * FROM entries WHERE phrase {within} ORDER BY {order}"),
            )

    def ngrams(self) -> Iterator[tuple[int, int]]:
        """Yield each n-gram's hash and count."""
        self._database.execute(
            "SELECT hash, sum(n)::BIGINT FROM ngrams GROUP BY hash ORDER BY hash"
        )
        return self._rows()

    def pattern_pairs(self, min_support: float) -> Iterator[tuple[str, str, bool, float, int, int]]:
        """Yield the pairs of patterns that share pivots, the best supported first.

        Each has two keys, whether their slots cross, the support, and the two patterns' counts.
        """
        self._execute(PIVOT_PATTERNS, vars(self._options) | {"least": min_support})
        return self._rows()

    def _size(self, table: str) -> int:
        return int(self._columns(f"SELECT count(*) FROM {table}")[0][0])

    def _rows(self) -> Iterator[Any]:
        while rows := self._database.fetchmany(CHUNK // 16):
            yield from rows

    def _columns(self, query: str) -> list[np.ndarray]:
        return list(map(np.asarray, self._database.execute(query).fetchnumpy().values()))
