"""Errors whose message is written for the person who meets them."""


class GpalError(Exception):
    """Shown as it is, without a traceback."""


class InputError(GpalError, ValueError):
    """A file, option or request is wrong. The message names the cause and the place."""


class NotFoundError(GpalError):
    """The project, claim or link does not exist."""


class ConflictError(GpalError):
    """The request was sound, but things have moved on."""


class UnavailableError(GpalError):
    """The database cannot be used just now. Nothing was stored; trying again may work."""
