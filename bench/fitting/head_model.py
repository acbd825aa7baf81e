"""The default judge's network in torch. paraext/meaning/head.py runs its export."""

import torch
from torch import nn
from torch.nn import functional

from paraext.meaning.head import INPUT_FLAGS

PROJECTED, HIDDEN, POOLED = 80, 112, 64
MEASURES = 6  # Of a word's attention.


class HeadNetwork(nn.Module):
    """Each word attends to the other span and is compared with what it finds there (Parikh et al.
    2016). The comparisons are pooled, and the pools of both spans give the evidence.

    `project` is applied outside `forward`, so that it runs once for a word and not once for each
    question about it. Arrays are questions × words × features.
    """

    def __init__(self, width):
        super().__init__()
        self.project = nn.Linear(width, PROJECTED, bias=False)
        self.against = nn.Parameter(torch.tensor([-1.0, -1.0, 1.0, -0.3]))
        self.sharpness = nn.Parameter(torch.tensor([1.0, 0.3, 0.2]))
        self.compare = nn.Sequential(
            nn.Linear(3 * PROJECTED + 2 * len(INPUT_FLAGS) + MEASURES, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, POOLED),
            nn.ReLU(),
        )
        self.objection = nn.Linear(POOLED, 1)
        self.decide = nn.Sequential(nn.Linear(4 * POOLED, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 3))

    def matrices(self):
        return [layer.weight for layer in (self.project, *self.compare[::2], self.decide[0])]

    def forward(self, a, b, a_flags, b_flags, cosines, same):
        return torch.sigmoid(self.odds(a, b, a_flags, b_flags, cosines, same))

    def odds(self, a, b, a_flags, b_flags, cosines, same):
        x, x_against = self.pool(a, b, a_flags, b_flags, cosines, same)
        y, y_against = self.pool(
            b, a, b_flags, a_flags, cosines.transpose(1, 2), same.transpose(1, 2)
        )
        forth, back = self.decide(torch.cat([x, y], 1)), self.decide(torch.cat([y, x], 1))
        odds = torch.cat([forth[:, :1], back[:, :1], (forth + back)[:, 1:] / 2], 1)
        return odds + (x_against + y_against) * self.against

    def pool(self, words, others, flags, other_flags, cosines, same):
        """Compare one span's words with the other's. Returns their pool and worst objection."""
        mask, other_mask = flags[..., :1], other_flags[..., :1].transpose(1, 2)
        place = (mask.cumsum(1) - 0.5) / (mask.sum(1, True) + 0.01)
        moved = (other_mask.cumsum(2) - 0.5) / (other_mask.sum(2, True) + 0.01) - place
        by_cosine, by_stem, by_place = 10 * self.sharpness
        scores = by_cosine * cosines + by_stem * same - by_place * moved.abs() + 50 * other_mask
        attention = scores.softmax(2)
        found = attention @ others
        # A word whose partner has a better one is itself left over.
        behind = cosines - cosines.amax(1, True).clamp(min=0)
        measures = [
            cosines.amax(2, True).clamp(min=0),
            (same * other_mask).amax(2, True),
            *((attention * values).sum(2, True) for values in (cosines, moved, behind)),
            place,
        ]
        parts = [words, (words - found).abs(), words * found, flags, attention @ other_flags]
        compared = self.compare(torch.cat([*parts, 4 * torch.cat(measures, 2)], 2)) * mask
        pools = compared.amax(1), 3 * compared.sum(1) / (mask.sum(1) + 2)
        # One word can speak against a pair, however long the rest of it is.
        objection = (functional.softplus(self.objection(compared)) * mask).amax(1)
        return torch.cat(pools, 1), objection
