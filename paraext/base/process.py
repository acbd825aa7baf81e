"""Settings for a process that does nothing but paraext's work."""

import atexit
import gc
import threading

_OWN = threading.Event()


def own_process() -> None:
    gc.set_threshold(200_000)  # Imports and groups make many objects, and few cycles.
    atexit.register(gc.freeze)  # The collections on the way out would only cost time.
    _OWN.set()


def is_own_process() -> bool:
    return _OWN.is_set()
