"""A document on its way from the input: as an entry, or as a draft that has yet to be made one."""

from collections.abc import Callable
from typing import NamedTuple

from paraext.model.documents import Document


class Entry(NamedTuple):
    """A document, with its place in the input and the name of its group.

    `if_twice` is the advice for when its group has a document of that name already. `position` is
    that of the argument that names it, where it is a file of its own.
    """

    where: str
    group: str
    document: Document
    if_twice: str = "give one of them another name"
    position: int | None = None


class Draft(NamedTuple):
    """The slow part of reading an entry, which any process on this machine can do.

    That is decoding a file, and splitting sentences. `size` measures the work, in bytes of raw
    text. With a size of 0, it is done where it was read.
    """

    make: Callable[[], Entry]
    size: int


def finished(item: Entry | Draft) -> Entry:
    return item.make() if isinstance(item, Draft) else item
