"""What the scripts that write paraext/weights.json share."""

import json

import numpy as np
from sklearn.linear_model import LogisticRegression

from paraext.base.weights import PATH


def regress(inputs, labels, importance, ridge=1e-3):
    """The weights of a logistic regression. A label between 0 and 1 counts in part as each."""
    model = LogisticRegression(
        C=1 / ridge, fit_intercept=False, solver="newton-cholesky", tol=1e-10
    )
    shares = np.concatenate([importance * labels, importance * (1.0 - labels)])
    return model.fit(np.tile(inputs, (2, 1)), np.repeat([1, 0], len(inputs)), shares).coef_[0]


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
