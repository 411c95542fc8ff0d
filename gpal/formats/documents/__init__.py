"""A client's own files: their text to sentences, and the translations back in."""
