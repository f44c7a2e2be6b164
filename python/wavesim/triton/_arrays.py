"""NumPy arrays as arguments of `kernel[grid](...)`, for those who have no torch."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._memory import allocations


class Tensor(np.ndarray[Any, Any]):
    """An array with the methods that Triton asks of a tensor."""

    def data_ptr(self) -> int:
        return int(self.ctypes.data)

    def ptr_range(self) -> int:
        """Triton takes a small range to lie above the pointer, and then uses unsigned offsets."""
        extent = self.extent()
        return len(extent) if extent.start >= self.data_ptr() else 2**32

    def extent(self) -> range:
        """The addresses from its lowest byte to its highest."""
        (span,) = allocations({"": self})
        return range(span.start, span.end)

    def stride(self, axis: int) -> int:
        return int(self.strides[axis] // self.itemsize)

    def zero_(self) -> None:
        self[...] = 0

    def clone(self) -> "Tensor":
        return self.copy()

    def copy_(self, other: NDArray[Any]) -> None:
        self[...] = other


def tensor(array: NDArray[Any]) -> Tensor:
    """A view of an array that Triton takes for a tensor. A kernel changes the array in place."""
    return array.view(Tensor)
