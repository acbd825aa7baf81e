"""A GPT-2 language model in NumPy, for texts that share their prefixes.

It is published for torch, which the default install lacks.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from paraext.base.arrays import Floats
from paraext.base.errors import ModelError
from paraext.encoders.hub import TOKENIZER, fetch
from paraext.encoders.pieces import Tokenizer

NAME, REVISION = "distilbert/distilgpt2", "2290a62682d06624634c1f46a6ad5be0f47f38aa"
FILES = "config.json", TOKENIZER, "model.safetensors"
Tokens = tuple[int, ...]


@lru_cache(maxsize=1)
def load(folder: Path | None) -> "Gpt2":
    """Load the model in a folder, or without one the default model from the hub."""
    try:
        return Gpt2(*(folder / name if folder else fetch(NAME, name, REVISION) for name in FILES))
    except Exception as error:  # The hub and the files' readers each have kinds of their own.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"the language model {folder or NAME} cannot be loaded ({cause}); give --lm a folder "
            f"with GPT-2's {', '.join(FILES)}, or pass --lm table, which needs no model"
        ) from error


class Gpt2:
    """A model and its tokenizer, from the files that Hugging Face publishes."""

    def __init__(self, config: Path, tokenizer: Path, weights: Path) -> None:
        from safetensors.numpy import load_file

        settings = json.loads(config.read_bytes())
        self._layers = settings["n_layer"]
        self._heads = settings["n_head"]
        self._start_token = settings["bos_token_id"]
        self._epsilon = settings["layer_norm_epsilon"]
        self._tokenizer = Tokenizer(tokenizer)
        self._weights: dict[str, Floats] = {
            name.removeprefix("transformer."): array.astype(np.float32, copy=False)
            for name, array in load_file(weights).items()
        }
        self([(0,)])  # Missing or misshapen weights fail here.

    def tokens(self, text: str) -> Tokens:
        return tuple(self._tokenizer.pieces(text))

    def __call__(self, texts: Sequence[Tokens]) -> list[Floats]:
        """Return each text's log probabilities: one for each token, after those before it.

        Each distinct prefix is one state, which attends to its own prefixes alone.
        """
        states: dict[Tokens, int] = {(): 0}
        paths = [
            [states.setdefault(text[:k], len(states)) for k in range(len(text))] for text in texts
        ]
        mask = np.full((len(states), len(states)), -np.inf, np.float32)
        mask[0, 0] = 0
        for path in paths:
            for k, state in enumerate(path, 1):
                mask[state, path[:k]] = 0
        embeddings = self._weights["wte.weight"]
        positions = self._weights["wpe.weight"]
        x = embeddings[[prefix[-1] if prefix else self._start_token for prefix in states]]
        x += positions[list(map(len, states))]
        for layer in range(self._layers):
            x = self._block(x, mask, f"h.{layer}")
        logits = self._layer_norm(x, "ln_f") @ embeddings.T
        logits -= logits.max(1, keepdims=True)
        chosen = [logits[path, list(text)] for path, text in zip(paths, texts, strict=True)]
        totals = np.log(np.exp(logits, out=logits).sum(1))
        return [row - totals[path] for row, path in zip(chosen, paths, strict=True)]

    def _block(self, x: Floats, mask: Floats, name: str) -> Floats:
        """Apply one transformer block to `x`, of shape (states, width)."""
        from scipy.special import softmax

        joint = self._dense(self._layer_norm(x, f"{name}.ln_1"), f"{name}.attn.c_attn")
        query, key, value = joint.reshape(len(x), 3, self._heads, -1).transpose(1, 2, 0, 3)
        attended = softmax(query @ key.mT * key.shape[2] ** -0.5 + mask, 2) @ value
        x = x + self._dense(attended.swapaxes(0, 1).reshape(x.shape), f"{name}.attn.c_proj")
        h = self._dense(self._layer_norm(x, f"{name}.ln_2"), f"{name}.mlp.c_fc")
        h *= 0.5 + 0.5 * np.tanh((2 / np.pi) ** 0.5 * h * (1 + 0.044715 * h * h))
        return x + self._dense(h, f"{name}.mlp.c_proj")

    def _dense(self, x: Floats, name: str) -> Floats:
        return x @ self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]

    def _layer_norm(self, x: Floats, name: str) -> Floats:
        spread = np.sqrt(x.var(1, keepdims=True) + self._epsilon)
        scaled: Floats = (x - x.mean(1, keepdims=True)) / spread
        return scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
