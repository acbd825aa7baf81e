"""Settings for a process that does nothing but paraext's work."""

import atexit
import gc
import threading

_DEDICATED = threading.Event()


def dedicate_process() -> None:
    """Declare that this process does only paraext's work, and tune its garbage collector.

    Only the command and its workers call this. A host program's process is left as it is.
    """
    gc.set_threshold(200_000)  # Imports and groups make many objects, and few cycles.
    atexit.register(gc.freeze)  # The collections on the way out would only cost time.
    _DEDICATED.set()


def is_dedicated_process() -> bool:
    """Tell whether process-wide settings are paraext's to change."""
    return _DEDICATED.is_set()
