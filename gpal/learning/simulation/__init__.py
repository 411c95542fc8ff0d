"""Replays active learning on a pool whose times are known, to compare models and strategies."""
