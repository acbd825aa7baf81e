"""What the scripts that write paraext/weights share."""

import hashlib
import json
import pickle
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from paraext.weights import PATH, _models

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
