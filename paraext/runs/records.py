"""A group's result as the lines that it adds to each file of a run."""

import json
from collections import Counter
from dataclasses import asdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from paraext.coref.replacements import Replacement
from paraext.files import Record, json_line
from paraext.results import Fragment, Result
from paraext.sentences import Sentence

FORMAT_VERSION = 1
MANIFEST = "run.json"
FILES = {name: f"{name}.jsonl" for name in ("sentences", "table", "links", "fragments")}
WORD_MODEL, REPORT = "words.npz", "report.html"
TOKEN_FILES = "tokens.a.txt", "tokens.b.txt"

quote = json.encoder.encode_basestring


class Output(NamedTuple):
    """`lines` has the bytes for each of FILES."""

    lines: dict[str, bytes]
    counts: Counter[str]
    skipped: list[Record]
    warnings: list[Record]
    failed: list[Record]


def serialise(result: Result) -> Output:
    # A sentence is in several links, so it is turned into JSON once and the lines are joined up.
    group, places, sentences = f'{{"group": {quote(result.group)}, '.encode(), [], []
    for document in result.documents:
        name = quote(document.name).encode()
        own = [
            b'"doc": %b, "sentence": %d, "text": %b' % (name, index, quote(text).encode())
            for index, text in enumerate(document.sentences)
        ]
        more = [b', "start": %d, "end": %d' % span for span in document.offsets or ()] or [
            b""
        ] * len(own)
        for index, tokens in document._tokens.items():
            more[index] += b', "tokens": ' + json.dumps(tokens, ensure_ascii=False).encode()
        sentences += [b"%b%b%b}\n" % (group, *parts) for parts in zip(own, more, strict=True)]
        places += own
    rows, pairs, scores = result._alignment
    links = np.empty((len(pairs), 5), object)
    links[:, 0], links[:, 2] = group + b'"a": {', b'}, "b": {'
    links[:, [1, 3]] = np.array(places, object)[pairs]
    links[:, 4] = list(map(_link_end, scores.tolist()))
    names = json.dumps([document.name for document in result.documents], ensure_ascii=False)
    table = (
        f'"row": {k}, "docs": {names}, "sentences": {r}}}\n' for k, r in enumerate(rows.tolist())
    )
    lines = {
        "sentences": b"".join(sentences),
        "table": b"".join(group + line.encode() for line in table),
        "links": b"".join(links.ravel().tolist()),
        "fragments": "".join(map(fragment_line, result.fragments)).encode(),
    }
    counts = Counter(groups=1, documents=len(result.documents), sentences=len(sentences))
    counts.update(rows=len(rows), links=len(pairs), fragments=len(result.fragments))
    skipped, warnings = (
        [{"group": result.group, **notice._asdict()} for notice in notices]
        for notices in (result.skipped, result.warnings)
    )
    return Output(lines, counts, skipped, warnings, [])


def failure(group: str, reason: str) -> Output:
    return Output(
        dict.fromkeys(FILES, b""), Counter(), [], [], [{"group": group, "reason": reason}]
    )


@lru_cache(maxsize=1 << 15)
def _link_end(score: float) -> bytes:
    return b'}, "score": %r}\n' % (score + 0.0)


def fragment_line(fragment: Fragment) -> str:
    return json_line(asdict(fragment))


def replacement_line(group: str, doc: str, sentences: list[Sentence], found: Replacement) -> str:
    record: Record = {"group": group, "doc": doc}
    for role, (index, first, last) in found._asdict().items():
        start, end = sentences[index].offsets(first, last)
        text = sentences[index].text[start:end]
        record[role] = {"sentence": index, "start": start, "end": end, "text": text}
    return json_line(record)
