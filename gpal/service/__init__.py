"""What people do with gpal. The pages, the routes and the command line all come through here."""

from gpal.store import backups
from gpal.store.backends.ownership import database_of
from gpal.store.database import Database
from gpal.store.schema import Link, Project, Role

__all__ = ["Database", "Link", "Project", "Role", "backups", "database_of"]
