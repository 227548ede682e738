"""Comparisons across modules and years, summed on request from the cells that the gate gives a reader."""
