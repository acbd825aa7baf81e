"""Everything that is fitted, and the logistic models that most of it is for.

`make fit` writes the files in this folder. NOTICE credits what they were fitted on.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraext.base.arrays import Floats

FOLDER = Path(__file__).parent
PATH = FOLDER / "weights.json"
LEAST_PROBABILITY = 0.002  # How near to 0 or 1 a probability may come in `log_odds`.
Features = dict[str, NDArray[Any]]  # Numbers, or truth values.
Weights = dict[str, float]
ClassWeights = dict[str, list[float]]  # For each feature, its weight for each class.


@cache
def _models() -> dict[str, Any]:
    models: dict[str, Any] = json.loads(PATH.read_bytes())
    return models


def load_weights(model: str) -> dict[str, Any]:
    """Load a model's `Weights`, or its `ClassWeights` if it has several classes."""
    weights: dict[str, Any] = _models()[model]
    return weights


class Perceptron(NamedTuple):
    """A network with one hidden layer of rectified units, and a direct path to its log odds.

    `weights` is (units + 1, features), and its last row is the direct path.
    """

    names: tuple[str, ...]
    weights: Floats
    biases: Floats
    output: Floats

    @classmethod
    def of(cls, weights: ClassWeights) -> "Perceptron":
        """Build it from each feature's weights in their order, the "bias" and the "output"."""
        by_name = dict(weights)
        biases, output = (np.array(by_name.pop(name), np.float32) for name in ("bias", "output"))
        return cls(tuple(by_name), np.array(list(by_name.values()), np.float32).T, biases, output)

    def __call__(self, *parts: Floats) -> Floats:
        """Return the log odds of each example, from its features in parts: (features, n)."""
        sums, start = self.biases[:, None], 0
        for part in parts:
            sums = sums + self.weights[:, start : start + len(part)] @ part
            start += len(part)
        odds: Floats = self.output @ np.maximum(sums[:-1], 0) + sums[-1]
        return odds


@cache
def load_perceptron(model: str) -> Perceptron:
    """Load a model that is a `Perceptron`."""
    return Perceptron.of(load_weights(model))


def logistic(weights: Weights, features: Features) -> Floats:
    """Return a logistic model's probabilities for named features, all of one shape."""
    return sigmoid(
        sum(weights[name] * values for name, values in features.items()) + weights["bias"]
    )


def log_odds(probabilities: Floats) -> Floats:
    """Return the log odds of probabilities, clipped so that they are finite."""
    bounded = np.clip(probabilities, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    logits: Floats = np.log(bounded / (1 - bounded))
    return logits


def sigmoid(logits: Floats | float) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-np.maximum(logits, -60)))
    return probabilities
