"""The invented universities of `gnomi demo`."""
