"""The built-in network in torch. paraext/network/reading.py runs its export."""

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils import rnn

INPUT, HIDDEN, ARC, RELATION = 128, 96, 64, 48
REACH = 20  # Words, beyond which all distances to a head count alike.


class Network(nn.Module):
    """Two layers of bidirectional LSTM, then a biaffine parser (Dozat & Manning 2017), a tagger,
    and a correction of each word's static vector by its context.

    Arrays are words × sentences × features, but arcs are sentences × words × heads, with a
    word's score as the root on the diagonal.
    """

    def __init__(self, width, spellings, tags, relations):
        super().__init__()
        self.spellings = nn.Embedding(spellings + 1, INPUT, padding_idx=spellings)
        nn.init.normal_(self.spellings.weight[:-1].data, std=0.02)
        self.project = nn.Linear(width, INPUT)
        self.layers = nn.ModuleList(
            nn.LSTM(size, HIDDEN, bidirectional=True) for size in (INPUT, 2 * HIDDEN)
        )
        self.roles = nn.Linear(2 * HIDDEN, 2 * ARC + 2 * RELATION)
        self.bilinear = nn.Linear(ARC, ARC)
        self.root = nn.Linear(ARC, 1)
        self.distances = nn.Parameter(-0.1 * torch.arange(-REACH, REACH + 1.0).abs())
        self.tag = nn.Linear(2 * HIDDEN, tags)
        self.relation = nn.Linear(RELATION, relations, bias=False)
        self.context = nn.Linear(2 * HIDDEN, width + 1)
        self.dropout = 0.0

    def matrices(self):
        hidden = [*self.layers.parameters(), self.project.weight, self.roles.weight]
        return [weights for weights in [*hidden, self.context.weight] if weights.ndim == 2]

    def forward(self, static, spelling, lengths=None):
        """Without `lengths`, the sentences have no padding."""
        scaled = static * static.shape[2] ** 0.5
        states = functional.layer_norm(self.project(scaled) + 4 * spelling, [INPUT])
        first = self.read(self.layers[0], self.dropped(states), lengths)
        states = self.dropped(first + self.read(self.layers[1], self.dropped(first), lengths))
        roles = functional.leaky_relu(self.roles(states), 0.1)
        dependent, head, as_dependent, as_head = roles.split([ARC, ARC, RELATION, RELATION], 2)
        context = self.context(states)
        vectors = static * context[..., :1].sigmoid() + 0.1 * context[..., 1:]
        arcs = self.arcs(dependent.transpose(0, 1), head.transpose(0, 1))
        return vectors, self.tag(states), arcs, as_dependent, as_head

    def read(self, layer, states, lengths):
        if lengths is None:
            return layer(states)[0]
        return rnn.pad_packed_sequence(layer(rnn.pack_padded_sequence(states, lengths))[0])[0]

    def dropped(self, states):
        if not self.training:
            return states
        return states * functional.dropout(torch.ones_like(states[:1]), self.dropout)

    def arcs(self, dependent, head):
        places = torch.arange(dependent.shape[1])
        steps = places[None, :] - places[:, None]
        scores = self.bilinear(dependent) @ head.transpose(1, 2)
        scores = scores + 4 * self.distances[steps.clamp(-REACH, REACH) + REACH]
        return torch.where(steps == 0, self.root(dependent), scores)

    def relations(self, as_dependent, as_head, heads):
        """Score each word's relations to the head that it is given."""
        of_heads = as_head.gather(0, heads[..., None].expand_as(as_head))
        return self.relation((as_dependent - of_heads).relu())
