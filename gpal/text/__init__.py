"""From raw text to numbers: tokens, dense features and n-grams."""
