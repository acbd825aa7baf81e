"""What the scripts that write paraext/weights.json share."""

import json

import numpy as np
from scipy.special import expit

from paraext.weights import PATH


def regress(inputs, labels, importance, ridge=1e-3):
    """The weights of a logistic regression, by Newton's method."""
    weights = np.zeros(inputs.shape[1])
    for _ in range(12):
        chances = expit(inputs @ weights)
        curvature = (inputs.T * (importance * chances * (1 - chances))) @ inputs
        slope = inputs.T @ (importance * (labels - chances)) - ridge * weights
        weights += np.linalg.solve(curvature + ridge * np.eye(len(weights)), slope)
    return weights


def matrix(features):
    """A column for each feature, and one for the bias."""
    columns = list(features.values())
    return np.stack([*columns, np.ones(len(columns[0]))], 1)


def named(features, weights):
    return {name: round(float(w), 3) for name, w in zip([*features, "bias"], weights, strict=True)}


def joined(parts):
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def save(models):
    stored = json.loads(PATH.read_text()) if PATH.exists() else {}
    PATH.write_text(json.dumps(stored | models, indent=2) + "\n")
