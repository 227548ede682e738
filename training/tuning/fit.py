"""Tune the encoder and its heads: python -m training.tuning.fit FOLDER

FOLDER holds `base.npz` and `lessons.npz`, from `training.lessons`, and gets `tuned.npz`.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from . import second_names
from .batches import ROW, Array, Batch, Lessons
from .network import LAYERS, Encoder, Heads, Said, layer_of, names_loss, pooled

# What a weight's change is rounded to, as a share of the usual change in its matrix. Coarser saves space.
STEP = 0.25
# One row in so many is also read by the base model.
ANCHORED_ROWS = 6


@dataclass(frozen=True)
class Recipe:
    """Each layer learns at `lower` times the rate of the one above. The last five weigh the losses.

    `anchor` holds the sentence embedding where it was, for topics, groups and codebooks that no lesson covers.
    """

    seed: int = 0
    steps: int = 3000
    frozen: int = 4
    rate: float = 3e-4
    head_rate: float = 3e-3
    lower: float = 0.93
    averaging: float = 0.99
    points: float = 1.0
    labels: float = 1.0
    names: float = 8.0
    tags: float = 0.3
    anchor: float = 2.0


def _points_loss(logits: Tensor, batch: Batch) -> Tensor:
    """A sentence's odds are the sum of its clauses'. So a label need not say which clause makes the point."""
    inside = logits.masked_fill(~batch.made, -1e4).logsumexp(1)
    outside = logits.masked_fill(batch.made, -1e4).logsumexp(1)
    costs = (functional.softplus(-inside) * batch.made.any(1) + functional.softplus(outside)).sum(1)
    return (costs * batch.weights * batch.read).sum() / batch.read.sum()


def _labels_loss(logits: Tensor, batch: Batch, sizes: list[int]) -> Tensor:
    total = torch.zeros((), device=logits.device)
    for scores, allowed in zip(logits.split(sizes, 1), batch.allowed.split(sizes, 1), strict=True):
        costs = scores.logsumexp(1) - scores.masked_fill(~allowed, -1e4).logsumexp(1)
        known = allowed.any(1)
        total = total + (costs * batch.weights * known).sum() / known.sum().clamp(min=1)
    return total


def _loss(said: Said, batch: Batch, sizes: list[int], recipe: Recipe) -> Tensor:
    return (
        recipe.points * _points_loss(said.points, batch)
        + recipe.labels * _labels_loss(said.labels, batch, sizes)
        + recipe.names * names_loss(said.names, batch.names)
        + recipe.tags * functional.cross_entropy(said.tags, batch.tags, ignore_index=-1)
    )


def _drift(untuned: Encoder, layers: list[Tensor], batch: Batch, first: int) -> Tensor:
    """How far the sentences of some rows have turned from the base model's, in layer 12 and a little in layer 9."""
    rows = torch.arange(first, len(batch.owners), ANCHORED_ROWS, device=batch.owners.device)
    with torch.no_grad():
        before = untuned.layers(layers[untuned.frozen][rows], batch.owners[rows], range(untuned.frozen, LAYERS))
    row = batch.sentences[:, :1] // ROW
    spans = (batch.sentences + (row // ANCHORED_ROWS - row) * ROW)[row[:, 0] % ANCHORED_ROWS == first]
    low, top = (
        functional.cosine_similarity(pooled(layers[n][rows], spans), pooled(before[n], spans)) for n in (-4, -1)
    )
    return (1 - low.mean()) / 4 + 1 - top.mean()


def _optimiser(encoder: Encoder, heads: Heads, recipe: Recipe) -> torch.optim.Optimizer:
    layers: list[list[Tensor]] = [[] for _ in range(LAYERS)]
    for name, weights in encoder.named.items():
        if weights.requires_grad:
            layers[layer_of(name)].append(weights)
    groups = [
        {"params": weights, "lr": recipe.rate * recipe.lower**depth, "weight_decay": 0.0}
        for depth, weights in enumerate(reversed(layers[recipe.frozen :]))
    ]
    return torch.optim.AdamW([*groups, {"params": heads.parameters(), "lr": recipe.head_rate}], fused=True)


@torch.no_grad()
def average_precision(encoder: Encoder, heads: Heads, lessons: Lessons, group: int, asked: Tensor) -> float:
    """Over every pair of a point and one of the group's sentences."""
    passages, scores, gold = lessons.passages(group), [], []
    for start in range(0, len(passages), 200):
        batch = lessons.batch(np.concatenate(passages[start : start + 200]))
        with torch.autocast(batch.pieces.device.type, torch.bfloat16):
            scores.append(heads(batch, encoder(batch), asked).points.logsumexp(1).flatten())
        gold.append(batch.made.any(1).flatten())
    hits = torch.cat(gold)[torch.cat(scores).argsort(descending=True)].cpu()
    return float((hits.cumsum(0) / torch.arange(1, len(hits) + 1))[hits].mean())


def _rounded(name: str, change: Tensor) -> dict[str, Array]:
    coarse = STEP * float(change.std()) if change.ndim > 1 and name.startswith("encoder.") else 0
    step = max(coarse, float(change.abs().max()) / 127, 1e-9)
    return {name: (change / step).round().to(torch.int8).cpu().numpy(), f"{name}.step": np.array(step, np.float32)}


def fit(folder: Path, recipe: Recipe) -> dict[str, Array]:
    """The encoder's changes as whole steps, under `encoder/`, and the weights under `heads/` and `second/`."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    lessons = Lessons(folder / "lessons.npz", device)
    arrays = lessons.arrays
    with np.load(folder / "base.npz") as stored:
        base = {name: torch.from_numpy(array).to(device) for name, array in stored.items()}
    sizes, asked = arrays["class_counts"].tolist(), torch.from_numpy(arrays["asked"]).to(device)
    torch.manual_seed(recipe.seed)
    encoder, untuned = Encoder(base, recipe.frozen), Encoder(base, recipe.frozen).eval()
    heads = Heads(sum(sizes), len(arrays["points"]), int(arrays["sign_count"])).to(device)
    weights = [each for each in (*encoder.parameters(), *heads.parameters()) if each.requires_grad]
    averages = [each.detach().clone() for each in weights]
    optimiser = _optimiser(encoder, heads, recipe)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min(30 * (n + 1) / recipe.steps, 1 - 0.8 * n / recipe.steps)
    )
    for step, batch in zip(range(recipe.steps), lessons.draw(np.random.default_rng(recipe.seed)), strict=False):
        with torch.autocast(device, torch.bfloat16):
            layers = encoder(batch)
            said, drift = heads(batch, layers, asked), _drift(untuned, layers, batch, step % ANCHORED_ROWS)
        loss = _loss(said, batch, sizes, recipe) + recipe.anchor * drift
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 5.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        with torch.no_grad():
            torch._foreach_lerp_(averages, weights, max(1 - recipe.averaging, 5 / (step + 5)))
        if step % (recipe.steps // 10 + 1) == 0:
            print(f"Step {step} of {recipe.steps}: loss {loss.item():.3f}", flush=True)
    with torch.no_grad():
        torch._foreach_copy_(weights, averages)
    for group in np.flatnonzero(arrays["shares"] == 0):
        figure = average_precision(encoder.eval(), heads.eval(), lessons, int(group), asked)
        print(f"Points, {arrays['group_names'][group]}: average precision {figure:.3f}")
    changes = {name: each.detach() - base[name] for name, each in encoder.named.items() if each.requires_grad}
    changes |= {f"opinion.{part}": each for part, each in heads.opinion.state_dict().items()}
    tuned = {f"encoder/{key}": array for name in changes for key, array in _rounded(name, changes[name]).items()}
    tuned |= {f"second/{name}": each for name, each in second_names.fit(untuned, lessons).items()}
    return tuned | {f"heads/{name}": each.cpu().numpy() for name, each in heads.state_dict().items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    np.savez_compressed(folder / "tuned.npz", **fit(folder, Recipe()))  # type: ignore[arg-type]


if __name__ == "__main__":
    main()
