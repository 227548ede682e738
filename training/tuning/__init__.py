"""Tunes the encoder and its heads together. It needs only PyTorch and NumPy, so it can run on another machine."""
