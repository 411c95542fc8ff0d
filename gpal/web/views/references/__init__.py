"""The Brief and Questions pages: instructions, glossary, memories and answers."""
