"""Simulated answers and classes whose topics and effects are known."""

import numpy as np

from apps.nlp.engine.drivers.classes import CLASS_SCORES, Remarks, Satisfaction
from apps.nlp.engine.topics.corpus import Document

TOPICS = ["exam", "materials", "teacher", "labs", "other"]


def answers(shares, count, *, seed=0, words=25, length=12):
    """Documents, and the topic that gave four fifths of each one's words. Word `t2w7` belongs to topic 2."""
    random = np.random.default_rng(seed)
    falling = 1 / np.arange(2, words + 2)
    main = random.choice(len(shares), count, p=shares)
    documents = []
    for topic in main:
        topics = np.where(random.random(length) < 0.8, topic, random.choice(len(shares), length, p=shares))
        ranks = random.choice(words, length, p=falling / falling.sum())
        terms = [f"t{t}w{rank}" for t, rank in zip(topics, ranks, strict=True)]
        documents.append(Document(" ".join(terms), [terms]))
    return documents, main


def classes(count, *, seed=0, tone=(0, 0, 0, 0, 0), link=0.0, spread=0.5, worry=0.0, modules=0):
    """Classes of 5 to 150 sentences. `tone` is how each topic shifts a sentence's tone, `link` how a class's tone
    shifts its ratings, `spread` how much classes differ otherwise, and `worry` how worried exam sentences sound.
    With `modules`, the classes of each write about much the same topics and share a tone and a level of ratings."""
    random = np.random.default_rng(seed)
    sizes = np.exp(random.uniform(np.log(5), np.log(150), count)).astype(int)
    mixes = random.dirichlet([3] * 5, count) if spread else np.full((count, 5), 0.2)
    module, shared = np.arange(count) % max(modules, 1), np.zeros((2, count))
    if modules:
        mixes = 0.3 * mixes + 0.7 * random.dirichlet([3] * 5, modules)[module]
        shared = random.normal(0, 0.5, (2, modules))[:, module]
    owners = np.repeat(np.arange(count), sizes)
    topics = (random.random(len(owners))[:, None] > mixes.cumsum(axis=1)[owners]).sum(axis=1).clip(max=4)
    own = random.normal(0, spread, count) + shared[0]
    feeling = np.array(tone)[topics] + own[owners] + random.normal(0, 1, len(owners))
    moods = random.dirichlet([2] * 5, len(owners))
    moods[:, 3] += 0.3 * (feeling > 0)
    moods[:, 0] += worry * (topics == 0)
    joyful = feeling + random.normal(0, 1, len(owners)) > 0
    emotions = np.where(joyful, 0, random.integers(1, 4, len(owners)))
    ratings = []
    for level, size, name in zip(link * (mixes @ np.array(tone) + own) + shared[1], sizes, module, strict=True):
        points = np.rint(random.normal(2.4 + level, 1, size)).clip(0, 4).astype(int)
        ratings.append(Satisfaction(points.mean() / 4, list(CLASS_SCORES)[int(7 * (points < 3).mean())], str(name)))
    return Remarks(owners, topics, np.digitize(-feeling, [-0.3, 0.3]), emotions, moods), ratings
