"""Adding files to a project, bringing them up to date, and removing them: all or nothing.

`joining` makes segments of the files' rows, `planning` finds them among the project's, and
`writing` stores the difference. docs/reference/files.md gives the rules.
"""

from gpal.service.importing.removal import list_imports, preview_removal, remove
from gpal.service.importing.running import discard_abandoned, import_file, preview

__all__ = [
    "discard_abandoned",
    "import_file",
    "list_imports",
    "preview",
    "preview_removal",
    "remove",
]
