"""The fitted weights in weights.json, which the scripts bench/fit_*.py write."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from paraext.base.arrays import Floats

PATH = Path(__file__).with_name("weights.json")
Features = dict[str, Floats]
Weights = dict[str, float]


@cache
def fitted(model: str) -> Weights:
    weights: Weights = json.loads(PATH.read_text())[model]
    return weights


def logistic(weights: Weights, features: Features) -> Floats:
    return sigmoid(
        sum(weights[name] * values for name, values in features.items()) + weights["bias"]
    )


def sigmoid(odds: Floats | float) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.maximum(odds, -60)))
    return chances
