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


class Linear(NamedTuple):
    """A logistic model over an array whose first axis has its features, in order."""

    weights: Floats
    bias: float

    @classmethod
    def of(cls, weights: Weights, names: tuple[str, ...]) -> "Linear":
        """Build the model for the features with these names, in this order."""
        return cls(np.array([weights[name] for name in names], np.float32), weights["bias"])

    def __call__(self, *parts: Floats) -> Floats:
        """Return probabilities, in the shape of a part without its first axis.

        The features may come in several arrays, which follow each other along that axis.
        """
        logits: Floats | float = self.bias
        start = 0
        for part in parts:
            logits = logits + np.einsum(
                "k,k...->...", self.weights[start : start + len(part)], part
            )
            start += len(part)
        return sigmoid(logits)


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
