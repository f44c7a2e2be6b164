"""Copies NumPy arrays as they lie in memory, so that a kernel sees their strides and their overlap."""

import ctypes
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Layout:
    """Where an array's elements lie in the copy of its memory."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int
    """The offset in bytes of the element whose indices are all 0, which the kernel's pointer points to."""

    def view(self, memory: bytes | NDArray[np.uint8]) -> NDArray[Any]:
        """Returns the array as a view of such a copy, which is always little-endian."""
        return np.ndarray(self.shape, self.dtype.newbyteorder("<"), memory, self.offset, self.strides)


@dataclass
class Allocation:
    """A range of addresses, and the arrays that lie in it."""

    start: int
    end: int
    arrays: dict[str, NDArray[Any]]

    def layouts(self) -> dict[str, Layout]:
        return {
            key: Layout(array.dtype, array.shape, array.strides, array.ctypes.data - self.start)
            for key, array in self.arrays.items()
        }

    def contents(self) -> bytes:
        """Copies all its bytes, even those between the elements. Big-endian elements are byte-swapped."""
        if self.start == self.end:
            return b""
        original = (ctypes.c_char * (self.end - self.start)).from_address(self.start).raw
        big_endian = [key for key, array in self.arrays.items() if array.dtype != array.dtype.newbyteorder("<")]
        if not big_endian:
            return original
        memory, layouts = np.frombuffer(original, np.uint8).copy(), self.layouts()
        for key in big_endian:
            layouts[key].view(memory)[...] = self.arrays[key]
        return memory.tobytes()


def allocations(arrays: Mapping[str, NDArray[Any]]) -> Iterator[Allocation]:
    """Groups the arrays whose ranges of addresses overlap."""
    current = None
    for span in sorted((_span(key, array) for key, array in arrays.items()), key=lambda span: span.start):
        if span.start == span.end:
            yield span
        elif current is not None and span.start < current.end:
            current.end = max(current.end, span.end)
            current.arrays |= span.arrays
        else:
            if current is not None:
                yield current
            current = span
    if current is not None:
        yield current


def _span(key: str, array: NDArray[Any]) -> Allocation:
    first = array.ctypes.data
    if array.size == 0:
        return Allocation(first, first, {key: array})
    reaches = [(length - 1) * stride for length, stride in zip(array.shape, array.strides, strict=True)]
    below, above = sum(min(reach, 0) for reach in reaches), sum(max(reach, 0) for reach in reaches)
    return Allocation(first + below, first + above + array.itemsize, {key: array})
