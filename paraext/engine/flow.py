"""Many groups through a plan: link, train the word model if it asks for that, and cut."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from paraext.base.spool import Spool
from paraext.engine.group import Linked
from paraext.engine.plan import Plan
from paraext.engine.workers import Workers
from paraext.words.hmm import WordModel
from paraext.words.training import train

T = TypeVar("T")
R = TypeVar("R")


class Failed(NamedTuple):
    """What stands in the place of a group that could not be done."""

    group: str
    reason: str


class Shelf(Protocol):
    """Where the linked groups wait for the word model."""

    def fill(self, linked: Iterable[Linked | Failed]) -> Iterable[Linked | Failed]:
        """Keep them, and give back all that the model is to be trained on."""

    def model(self, make: Callable[[], WordModel]) -> WordModel: ...

    def uncut(self) -> Iterable[Linked | Failed]: ...


class TemporaryShelf:
    """It keeps nothing but the model, and that only if it is given a path."""

    def __init__(self, model_path: Path | None = None) -> None:
        self._model_path = model_path

    def fill(self, linked: Iterable[Linked | Failed]) -> Iterable[Linked | Failed]:
        self._linked = Spool(linked)
        return self._linked

    def model(self, make: Callable[[], WordModel]) -> WordModel:
        model = make()
        if self._model_path:
            model.save(self._model_path)
        return model

    def uncut(self) -> Iterable[Linked | Failed]:
        return self._linked


def link_train_cut(
    plan: Plan,
    items: Iterable[T],
    link: Callable[[Plan, T], Linked],
    cut: Callable[[Plan, Linked], R],
    workers: Workers,
    *,
    shelf: Shelf | None = None,
    lost: Callable[[T | Linked | Failed, Exception], Failed] | None = None,
) -> Iterator[R | Failed]:
    """The results in order. Without `lost`, an error is raised and nothing is `Failed`."""
    if not (plan.words and plan.words.trains):
        yield from workers.map(partial(_both, plan, link, cut), items, lost)
        return
    shelf = shelf or TemporaryShelf()
    kept = shelf.fill(workers.map(partial(link, plan), items, lost))
    pairs = (pair for own in kept if isinstance(own, Linked) for pair in own.pairs)
    model = shelf.model(lambda: train((a.forms, b.forms) for a, b in pairs))
    # In this process, since the model would go to a worker with every task.
    yield from Workers().map(partial(_cut, plan.with_word_model(model), cut), shelf.uncut(), lost)


def _both(
    plan: Plan, link: Callable[[Plan, T], Linked], cut: Callable[[Plan, Linked], R], item: T
) -> R | Failed:
    return cut(plan, link(plan, item))


def _cut(plan: Plan, cut: Callable[[Plan, Linked], R], linked: Linked | Failed) -> R | Failed:
    return linked if isinstance(linked, Failed) else cut(plan, linked)
