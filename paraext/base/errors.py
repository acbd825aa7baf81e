"""The errors that a user can mend. The command line prints them without a traceback."""

import re


class ParaextError(Exception):
    """Base of the errors below."""


class InputError(ParaextError, ValueError):
    """A file, document or option is wrong. The message names the place."""


class ModelError(ParaextError, RuntimeError):
    """A model or optional package that was asked for cannot be loaded."""


def printable(path: object) -> str:
    """Return a path as text, with escapes for the bytes of a name that is not UTF-8."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"\\x{ord(byte[0]) & 0xFF:x}", str(path))
