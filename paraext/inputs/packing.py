"""Documents as the bytes that a corpus keeps, made on as many processes as there are."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import msgspec

from paraext.base.batching import batches_by
from paraext.inputs.entries import Draft, Entry, finished

BATCH_BYTES = 1 << 15  # Of drafts that go to a worker together.
FEWEST_BATCHES = 32  # For which starting workers pays.


class PackedEntry(NamedTuple):
    """An `Entry` whose document is encoded as its `content`, with a hash of that and its group."""

    where: str
    group: str
    name: str
    content: bytes
    digest: int
    is_parsed: bool
    if_twice: str
    position: int | None


Batch = list[Draft]
Packer = Callable[[Batch], list[PackedEntry]]
Spread = Callable[[Packer, Iterable[Batch]], Iterator[list[PackedEntry]]]  # As `map` does.


def pack(item: Entry | Draft) -> PackedEntry:
    where, group, document, if_twice, position = finished(item)
    content = msgspec.msgpack.encode(document)
    digest = int.from_bytes(hashlib.sha256(group.encode() + b"\0" + content).digest()[:16])
    is_parsed = document.parses is not None
    return PackedEntry(where, group, document.name, content, digest, is_parsed, if_twice, position)


def pack_all(
    items: Iterable[Entry | Draft], spread: Spread, add: Callable[[PackedEntry], None]
) -> None:
    """Pack the items, and `add` each. Drafts go to workers in batches, while the rest is read."""

    def slow_drafts() -> Iterator[Draft]:
        for item in items:
            if isinstance(item, Draft) and item.size:
                yield item
            else:
                add(pack(item))

    remaining = batches_by(slow_drafts(), lambda draft: draft.size / BATCH_BYTES)
    first = deque(islice(remaining, FEWEST_BATCHES))
    apply = spread if len(first) == FEWEST_BATCHES else map
    held = (first.popleft() for _ in range(len(first)))  # Each is freed once it has been sent.
    for entry in chain.from_iterable(apply(_pack_batch, chain(held, remaining))):
        add(entry)


def _pack_batch(batch: Batch) -> list[PackedEntry]:
    return list(map(pack, batch))
