"""The encoder and its heads in PyTorch. `apps/nlp/engine/` computes the same in ONNX Runtime and NumPy."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import Batch

WIDTH, LAYERS, ATTENTION_HEADS = 384, 12, 12
WORD_LAYERS = (3, 6, 9)
PURPOSES, TAGS = 4, 16
POINT_UNITS, WORD_UNITS, WINDOW_UNITS = 512, 128, 96
REACH, LISTED_SIGNS = 2, 3
DROPOUT, STATE_DROPOUT = 0.1, 0.5
# The templates' people all come from the name lists, and real ones often do not.
LIST_DROPOUT = 0.35
# A missed name costs more than a masked word.
NAME_WEIGHT = 1.5


def layer_of(name: str) -> int:
    """From 0, and -1 for the embeddings."""
    return int(name.split(".")[2]) if name.startswith("encoder.") else -1


def pooled(states: Tensor, spans: Tensor) -> Tensor:
    """The mean of each span's pieces."""
    sizes = spans[:, 1] - spans[:, 0]
    offsets = sizes.cumsum(0) - sizes
    shifts = (spans[:, 0] - offsets).repeat_interleave(sizes)
    pieces = shifts + torch.arange(len(shifts), device=spans.device)
    return functional.embedding_bag(pieces, states.flatten(0, 1).float(), offsets)


def word_states(layers: list[Tensor], batch: Batch) -> Tensor:
    return pooled(torch.cat([layers[number] for number in WORD_LAYERS], 2), batch.words)


def _dropped(states: Tensor) -> Tensor:
    """Dropout with one mask for all rows. They hold different sentences, and drawing a mask is slow on a CPU."""
    return states * functional.dropout(torch.ones_like(states[0]), DROPOUT)


class Encoder(nn.Module):
    """BERT. `named` has its weights under the base model's names. The embeddings and `frozen` layers do not learn."""

    def __init__(self, base: Mapping[str, Tensor], frozen: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.named = {name: nn.Parameter(array.clone(), layer_of(name) >= frozen) for name, array in base.items()}
        self.weights = nn.ParameterList(self.named.values())

    def _dense(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states, self.named[f"{name}.weight"], self.named[f"{name}.bias"])

    def _norm(self, states: Tensor, name: str) -> Tensor:
        weight, bias = (self.named[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, (WIDTH,), weight, bias, 1e-12)

    def _close(self, states: Tensor, skip: Tensor, name: str) -> Tensor:
        states = self._dense(states, f"{name}.dense")
        return self._norm((_dropped(states) if self.training else states) + skip, name)

    def layers(self, states: Tensor, owners: Tensor, numbers: range) -> list[Tensor]:
        """The states after each of those layers. A piece attends only to its own sentence."""
        apart, kept = ((owners[:, :, None] != owners[:, None, :])[:, None] * -1e4).bfloat16(), []
        for name in (f"encoder.layer.{number}" for number in numbers):
            query, key, value = (
                self._dense(states, f"{name}.attention.self.{part}").unflatten(2, (ATTENTION_HEADS, -1)).transpose(1, 2)
                for part in ("query", "key", "value")
            )
            # Written out, since on a CPU PyTorch's own attention is several times slower for rows this short.
            attended = ((query * query.shape[-1] ** -0.5) @ key.mT + apart).softmax(-1) @ value
            states = self._close(attended.transpose(1, 2).flatten(2), states, f"{name}.attention.output")
            inner = functional.gelu(self._dense(states, f"{name}.intermediate.dense"))
            states = self._close(inner, states, f"{name}.output")
            kept.append(states)
        return kept

    def forward(self, batch: Batch, depth: int = LAYERS) -> list[Tensor]:
        """The embeddings, and the states after each layer up to `depth`."""
        words, positions, types = (
            self.named[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        states = self._norm(words[batch.pieces] + positions[batch.places] + types[0], "embeddings")
        return [states, *self.layers(states, batch.owners, range(depth))]


class Said(NamedTuple):
    """`points` is sentences by clauses by points."""

    labels: Tensor
    points: Tensor
    names: Tensor
    tags: Tensor


class NameHead(nn.Module):
    def __init__(self, signs: int, state_dropout: float) -> None:
        super().__init__()
        self.state_dropout = state_dropout
        self.word = nn.Linear(3 * WIDTH + signs, WORD_UNITS)
        self.window = nn.Linear((2 * REACH + 1) * WORD_UNITS, WINDOW_UNITS)
        self.name = nn.Linear(WINDOW_UNITS, 1)

    def names(self, states: Tensor, signs: Tensor, owners: Tensor) -> Tensor:
        """The log-odds of each word. `owners` has its sentence."""
        signs = signs.clone()
        if self.training:
            signs[:, :LISTED_SIGNS] *= torch.rand_like(signs[:, :1]) > LIST_DROPOUT
        words = self.word(torch.cat([functional.dropout(states, self.state_dropout, self.training), signs], 1)).relu()
        words = functional.dropout(words, DROPOUT, self.training)
        shifts = range(REACH, -REACH - 1, -1)
        window = torch.cat([words.roll(shift, 0) * (owners.roll(shift) == owners)[:, None] for shift in shifts], 1)
        return self.name(self.window(window).relu())[:, 0].float()


def names_loss(logits: Tensor, names: Tensor) -> Tensor:
    """`names` is 1 for a name, 0 for another word, and -1 where nobody has said."""
    costs = functional.binary_cross_entropy_with_logits(logits, names.clamp(min=0).float(), reduction="none")
    return (costs * torch.where(names > 0, NAME_WEIGHT, 1.0))[names >= 0].mean()


class Heads(NameHead):
    def __init__(self, classes: int, points: int, signs: int) -> None:
        super().__init__(signs, STATE_DROPOUT)
        self.opinion = nn.Linear(WIDTH, WIDTH)
        self.labels = nn.Linear(2 * WIDTH, classes)
        self.purposes = nn.Parameter(torch.zeros(PURPOSES, classes))
        self.clause = nn.Linear(2 * WIDTH + PURPOSES, POINT_UNITS)
        self.points = nn.Linear(POINT_UNITS, points)
        self.tags = nn.Linear(3 * WIDTH, TAGS)
        with torch.no_grad():
            # The states are small and the points are rare. Starting from that saves hundreds of steps.
            self.opinion.weight.mul_(4)
            self.clause.weight.mul_(3)
            self.points.bias.fill_(-6)

    def forward(self, batch: Batch, layers: list[Tensor], asked: Tensor) -> Said:
        """`asked` marks the classes that may depend on the question."""
        opinions = functional.gelu(self.opinion(layers[-1]))
        opinion, meaning = pooled(opinions, batch.sentences), pooled(layers[-1], batch.sentences)
        vectors = functional.dropout(torch.cat([opinion, meaning], 1), DROPOUT, self.training)
        states = word_states(layers, batch)
        return Said(
            self.labels(vectors).float() + self.purposes[batch.purposes] * asked,
            self._points(batch, pooled(opinions, batch.clauses), opinion),
            self.names(states, batch.signs, batch.word_owners),
            self.tags(states).float(),
        )

    def _points(self, batch: Batch, clauses: Tensor, sentences: Tensor) -> Tensor:
        owners, places = batch.clause_slots.T
        before = sentences[batch.previous] * (batch.previous >= 0)[:, None]
        seen = functional.dropout(torch.cat([clauses, before[owners]], 1), DROPOUT, self.training)
        hidden = self.clause(torch.cat([seen, functional.one_hot(batch.purposes[owners], PURPOSES)], 1)).relu()
        logits = torch.full(batch.made.shape, -1e4, device=hidden.device)
        logits[owners, places] = self.points(functional.dropout(hidden, DROPOUT, self.training)).float()
        return logits
