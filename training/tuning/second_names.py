"""A second name head, which learns from the untuned encoder. The tuned states stay near enough for it to read them.

The tuned layers learn the examples' people by heart, and their own head is then too sure that a stranger is no person.
"""

import numpy as np
import torch

from .batches import Array, Lessons
from .network import WIDTH, WORD_LAYERS, Encoder, NameHead, names_loss, word_states

EPOCHS, SENTENCES, RATE, DECAY, STATE_DROPOUT = 4, 64, 2e-3, 0.5, 0.65
# The states' standard deviation. Any larger, a thousand of them would drown the signs.
SPREAD = 0.25


def fit(untuned: Encoder, lessons: Lessons) -> dict[str, Array]:
    chance, arrays = np.random.default_rng(0), lessons.arrays
    sentences = chance.permutation(np.flatnonzero(arrays["group_names"][arrays["groups"]] == "names"))
    read = []
    for chosen in np.array_split(sentences, len(sentences) // SENTENCES):
        batch = lessons.batch(chosen)
        with torch.no_grad(), torch.autocast(batch.pieces.device.type, torch.bfloat16):
            states = word_states(untuned(batch, max(WORD_LAYERS)), batch)
        read.append((states.half(), batch.signs, batch.word_owners, batch.names))
    sample = torch.cat([states for states, *_ in read[:50]]).float()
    mean, scale = sample.mean(0), SPREAD / sample.std(0)
    head = NameHead(int(arrays["sign_count"]), STATE_DROPOUT).to(mean.device)
    optimiser = torch.optim.AdamW(head.parameters(), RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, EPOCHS * len(read))
    for number in np.concatenate([chance.permutation(len(read)) for _ in range(EPOCHS)]):
        states, signs, owners, names = read[number]
        names_loss(head.names((states - mean) * scale, signs, owners), names).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    with torch.no_grad():
        on_states = head.word.weight[:, : len(WORD_LAYERS) * WIDTH].mul_(scale)
        head.word.bias -= on_states @ mean
    return {name: each.cpu().numpy() for name, each in head.state_dict().items()}
