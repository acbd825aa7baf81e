"""Many groups, or many pairs, through the two halves of a pipeline.

Where the plan's word model is yet to be trained, that happens between the halves.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from paraext.base.spool import Spool
from paraext.engine.plan import Plan
from paraext.engine.workers import Workers
from paraext.model.sentences import Pair
from paraext.words.hmm import WordModel
from paraext.words.training import train


class Halfway(Protocol):
    """What the first half gives: anything with the pairs of sentences to train on."""

    @property
    def pairs(self) -> Sequence[Pair]: ...


T = TypeVar("T")
H = TypeVar("H", bound=Halfway)
R = TypeVar("R")


class Failure(NamedTuple):
    """What stands in the place of a group that could not be done."""

    group: str
    reason: str


class Checkpoint(Protocol):
    """Where the results of the first half wait for the word model."""

    def store(self, halfway: Iterable[Any]) -> Iterable[Halfway | Failure]:
        """Keep these, and return all that the model is to be trained on."""

    def model(self, make: Callable[[], WordModel]) -> WordModel:
        """Return the word model, which `make` trains."""

    def remaining(self) -> Iterable[Any]:
        """Return those that have yet to go through the second half."""


class TemporaryCheckpoint:
    """A checkpoint that leaves nothing but the model, and that only if it is given a path."""

    def __init__(self, model_path: Path | None = None) -> None:
        self._model_path = model_path

    def store(self, halfway: Iterable[Any]) -> Iterable[Halfway | Failure]:
        self._halfway = Spool(halfway)
        return self._halfway

    def model(self, make: Callable[[], WordModel]) -> WordModel:
        model = make()
        if self._model_path:
            model.save(self._model_path)
        return model

    def remaining(self) -> Iterable[Any]:
        return self._halfway


def process_all(
    plan: Plan,
    items: Iterable[T],
    first_half: Callable[[Plan, T], H],
    second_half: Callable[[Plan, H], R],
    workers: Workers,
    *,
    checkpoint: Checkpoint | None = None,
    on_error: Callable[[Any, Exception], Failure] | None = None,
    effort: Callable[[T], float] | None = None,
) -> Iterator[R | Failure]:
    """Yield each item's result, in order. `on_error` and `effort` are those of `Workers.map`."""
    if not (plan.words and plan.words.needs_training):
        yield from workers.map(
            partial(_both, plan, first_half, second_half), items, on_error, effort
        )
        return
    checkpoint = checkpoint or TemporaryCheckpoint()
    stored = checkpoint.store(workers.map(partial(first_half, plan), items, on_error))
    pairs = (pair for item in stored if not isinstance(item, Failure) for pair in item.pairs)
    model = checkpoint.model(lambda: train((a.forms, b.forms) for a, b in pairs))
    finish = partial(_unless_failed, plan.with_word_model(model), second_half)
    # In this process, since the model would go to a worker with every task.
    yield from Workers().map(finish, checkpoint.remaining(), on_error)


def _both(
    plan: Plan, first_half: Callable[[Plan, T], H], second_half: Callable[[Plan, H], R], item: T
) -> R | Failure:
    return second_half(plan, first_half(plan, item))


def _unless_failed(
    plan: Plan, second_half: Callable[[Plan, H], R], halfway: H | Failure
) -> R | Failure:
    return halfway if isinstance(halfway, Failure) else second_half(plan, halfway)
