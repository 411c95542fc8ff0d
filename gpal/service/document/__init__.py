"""The whole document: reading it, searching it, and changing many of its segments at once."""
