"""Topic studies: LDA tuned by coherence, with its map, phrases, labelling and frozen models."""
