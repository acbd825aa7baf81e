from collections.abc import Callable
from typing import final

from paraext.base.arrays import Ints

@final
class BytesMemo:
    def __new__(cls, function: Callable[[bytes], bytes], capacity: int = ...) -> BytesMemo: ...
    def __call__(self, keys: bytes, starts: Ints) -> tuple[bytes, Ints]: ...
