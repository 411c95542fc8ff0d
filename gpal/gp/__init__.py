"""Exact Warped Gaussian Process regression on LAPACK. Knows nothing of text or translation."""
