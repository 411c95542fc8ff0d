"""A project's checks: one source of warnings for editor, pages and commands."""

from gpal.checks import CHECKS
from gpal.service.checks.checker import project_warnings

__all__ = ["CHECKS", "project_warnings"]
