"""Where a torch model runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from paraext.base.errors import ModelError

CPU = "cpu"


def check_device(name: str) -> str:
    """Return the name of a device, or raise ModelError if torch cannot use it."""
    import torch

    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"torch cannot use the device {name!r}: {cause}") from None
    return name


@contextmanager
def one_torch_thread() -> Iterator[None]:
    """Run torch on one thread, since sums split over threads round differently.

    The caller's own setting comes back afterwards.
    """
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
