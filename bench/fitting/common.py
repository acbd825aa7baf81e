"""What the scripts that write paraext/weights share."""

import hashlib
import json
import pickle
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from paraext.weights import PATH, _models, load_perceptron

FOLDER = Path(__file__).parents[2] / "build/fit"


def cached(name, inputs, work):
    """Return `work()`, cached in build/fit under this name and these inputs."""
    path = FOLDER / f"{name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]}.pickle"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(work()))
        draft.replace(path)
    return pickle.loads(path.read_bytes())


def regress(inputs, labels, importance, ridge=1e-3):
    """Fit a logistic regression to `inputs`, examples × features, and return its weights.

    A label between 0 and 1 counts in part as each.
    """
    model = LogisticRegression(
        C=1 / ridge, fit_intercept=False, solver="newton-cholesky", tol=1e-10
    )
    shares = np.concatenate([importance * labels, importance * (1.0 - labels)])
    return model.fit(np.tile(inputs, (2, 1)), np.repeat([1, 0], len(inputs)), shares).coef_[0]


def fit_perceptron(features, labels, importance, is_open, units, ridge):
    """Fit the weights of a `Perceptron` to features by name, from a fixed start.

    The hidden layer sees only the examples that are `is_open`, and the last layer all.
    """
    inputs = np.stack(list(features.values()), 1)
    means, spreads = inputs.mean(0), inputs.std(0) + 1e-3
    inputs = np.float32(np.pad((inputs - means) / spreads, [(0, 0), (0, 1)], constant_values=1))
    weights = _fit_hidden_layer(inputs[is_open], labels[is_open], importance[is_open], units, ridge)
    last = regress(
        np.hstack([np.maximum(inputs @ weights, 0), inputs]).astype(float),
        labels,
        importance,
        ridge,
    )
    output, weights = last[:units], np.column_stack([weights, last[units:]])
    weights[:-1] *= (inputs[:, :-1].any(0) / spreads)[:, None]
    weights[-1] -= means @ weights[:-1]
    rows = zip([*features, "bias", "output"], [*weights, output], strict=True)
    return {name: row.round(3).tolist() for name, row in rows}


def _fit_hidden_layer(inputs, labels, importance, units, ridge):
    """Fit a whole perceptron, and return its hidden units' weights: (inputs, units)."""

    def unpacked(flat):
        return np.float32(flat[:-units]).reshape(-1, units + 1), np.float32(flat[-units:])

    def loss(flat):
        weights, output = unpacked(flat)
        sums = inputs @ weights
        hidden = np.maximum(sums[:, :-1], 0)
        odds = hidden @ output + sums[:, -1]
        errors = np.float32(importance * (expit(odds) - labels))
        of_sums = np.column_stack([np.outer(errors, output) * (hidden > 0), errors])
        value = importance @ (np.logaddexp(0, odds) - labels * odds) + ridge * flat @ flat / 2
        return value, np.append(inputs.T @ of_sums, errors @ hidden) + ridge * flat

    start = np.random.default_rng(0).normal(0, 0.1, inputs.shape[1] * (units + 1) + units)
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300})
    return unpacked(fitted.x)[0][:, :-1]


def feature_matrix(features):
    """Stack features by name into examples × (features + 1). The last column is for the bias."""
    columns = list(features.values())
    return np.stack([*columns, np.ones(len(columns[0]))], 1)


def named_weights(features, weights):
    """Round the weights and key them by their features' names. The last is the bias."""
    return {
        name: round(float(weight), 3)
        for name, weight in zip([*features, "bias"], weights, strict=True)
    }


def concatenated(parts):
    """Concatenate dictionaries of arrays, key by key."""
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def save_weights(models):
    """Write these models beside the stored ones, with a line for each feature."""
    blocks = []
    for model, weights in sorted((json.loads(PATH.read_text()) | models).items()):
        lines = [f"    {json.dumps(name)}: {json.dumps(value)}" for name, value in weights.items()]
        blocks.append(f"  {json.dumps(model)}: {{\n" + ",\n".join(lines) + "\n  }")
    PATH.write_text("{\n" + ",\n".join(blocks) + "\n}\n")
    _models.cache_clear()
    load_perceptron.cache_clear()
