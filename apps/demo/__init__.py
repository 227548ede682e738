"""The invented universities of `gnomi demo`. Their people and ratings are made up, and their comments model-written.

`data/universities/` holds each catalogue, with a story of how good each aspect of teaching was in each year and notes
on what each module shows. `source` turns the stories into responses: a student's experience of an aspect is the story
plus chance, and it sets both their ratings and what they praise or complain of. `commenters` decides what each has to
say and at what length, `composer` builds the answer from the `phrasebook`, `mentions` names the tutor and `voices`
types it out. Apart from non-answers, no phrase is used twice in one offering. Phrases do recur across offerings, so
programme reports and topic studies meet more repetition than real surveys have.

`load` stores the responses and takes them through analysis, review and approval. The last term is left unreleased,
with dates counted from the day of loading. A few comments are written to raise alerts. In reviewed offerings the loader
withholds those, whether or not they were flagged; elsewhere they stay as the analysis found them.
"""
