"""Clients of MT services. They take and give XML fragments, and know no project."""
