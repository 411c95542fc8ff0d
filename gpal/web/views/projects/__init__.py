"""The dashboard, and a project's settings."""
