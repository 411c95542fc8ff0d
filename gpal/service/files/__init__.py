"""The files that people give: how to read them, and the labels in them."""
