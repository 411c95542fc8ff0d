"""Regression and classification of any text, with targets other than editing times."""
