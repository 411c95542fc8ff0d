"""The Import page, and the file chooser."""
