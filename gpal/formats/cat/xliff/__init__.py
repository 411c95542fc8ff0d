"""The segments of XLIFF 1.x and 2.x."""
