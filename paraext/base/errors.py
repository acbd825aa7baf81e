"""The errors that a user can mend. The command line prints them without a traceback."""


class ParaextError(Exception):
    """Base of the errors below."""


class InputError(ParaextError, ValueError):
    """A file, document or option is wrong. The message names the place."""


class ModelError(ParaextError, RuntimeError):
    """A model or optional package that was asked for cannot be loaded."""
