"""Experiments: their settings, the grid of seeded runs, and the records that evaluation makes of them."""
