"""The fitted weights in weights.json, which the scripts bench/fit_*.py write."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paraext.base.arrays import Floats

PATH = Path(__file__).with_name("weights.json")
SUREST = 0.002
Features = dict[str, Floats]
Weights = dict[str, float]


@cache
def fitted(model: str) -> Weights:
    weights: Weights = json.loads(PATH.read_text())[model]
    return weights


class Linear(NamedTuple):
    """A logistic model over an array whose first axis has its features, in order."""

    weights: Floats
    bias: float

    @classmethod
    def of(cls, weights: Weights, names: tuple[str, ...]) -> "Linear":
        return cls(np.array([weights[name] for name in names], np.float32), weights["bias"])

    def __call__(self, *parts: Floats) -> Floats:
        """The features may come in several arrays."""
        odds: Floats | float = self.bias
        start = 0
        for part in parts:
            odds = odds + np.einsum("k,k...->...", self.weights[start : start + len(part)], part)
            start += len(part)
        return sigmoid(odds)


def logistic(weights: Weights, features: Features) -> Floats:
    return sigmoid(
        sum(weights[name] * values for name, values in features.items()) + weights["bias"]
    )


def log_odds(chances: Floats) -> Floats:
    bounded = np.clip(chances, SUREST, 1 - SUREST)
    odds: Floats = np.log(bounded / (1 - bounded))
    return odds


def sigmoid(odds: Floats | float) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.maximum(odds, -60)))
    return chances
