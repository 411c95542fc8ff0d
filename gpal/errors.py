"""Errors whose message is written for the person who meets them."""

from collections.abc import Iterator
from contextlib import contextmanager


class GpalError(Exception):
    """Shown as it is, without a traceback."""


class InputError(GpalError, ValueError):
    """A file, option or request is wrong. The message names the cause and the place."""


class NotFoundError(GpalError):
    """The project, claim or link does not exist."""


class ConflictError(GpalError):
    """The request was sound, but things have moved on. `details` tell a program how."""

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message)
        self.details = details


class ChangedError(ConflictError):
    """What a write would replace or delete is not what its author was shown."""


class UnconfirmedError(ConflictError):
    """A change would take much away, and was not confirmed."""


class UnavailableError(GpalError):
    """The database cannot be used just now. Nothing was stored; trying again may work."""


class InternalError(GpalError):
    """A job crashed inside gpal. The request may well have been sound."""


class UnreadableModelError(GpalError):
    """A stored model is damaged, or does not match today's recipe. Its labels are unharmed."""


def check_unchanged(seen: object, current: object, wanted: object = None) -> None:
    """Refuse a write whose author saw a value other than the current one. Call it under the lock.

    `seen` is None for a caller that showed nothing, such as a command. A write of the value that
    is there already, `wanted`, loses nothing and passes.
    """
    if seen is not None and current not in (seen, wanted):
        raise ChangedError("Something has changed since this was shown. Check it, and try again.")


@contextmanager
def confirmed_by(option: str) -> Iterator[None]:
    """Add to an `UnconfirmedError` which option confirms the change."""
    try:
        yield
    except UnconfirmedError as error:
        raise UnconfirmedError(f"{error} To go on, add {option}.") from error


@contextmanager
def reading_stored_model(kind: type[Exception] = Exception) -> Iterator[None]:
    """Turn this `kind` of error into an `UnreadableModelError`."""
    try:
        yield
    except kind as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise UnreadableModelError(
            f"The stored model cannot be read ({cause}), so it is fitted again from the labels."
        ) from error


def check_range(value: float | None, what: str, least: float, most: float) -> None:
    """Raise an `InputError` if a number is given, and is not within these limits."""
    if value is not None and not least <= value <= most:
        raise InputError(f"{what} must be between {least:g} and {most:,.0f}, not {value:g}.")
