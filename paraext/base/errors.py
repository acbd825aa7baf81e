"""The errors that a user can mend. The command line prints them without a traceback."""

import re

UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\udc80-\udcff]")


class ParaextError(Exception):
    """Base of the errors below."""


class InputError(ParaextError, ValueError):
    """A file, document or option is wrong. The message names the place."""


class ModelError(ParaextError, RuntimeError):
    """A model or optional package that was asked for cannot be loaded."""


def printable(path: object) -> str:
    """Return a path or a message as text, with escapes for control characters and stray bytes."""
    return UNPRINTABLE.sub(lambda byte: f"\\x{ord(byte[0]) & 0xFF:02x}", str(path))
