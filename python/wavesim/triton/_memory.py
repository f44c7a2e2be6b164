"""The arguments of a launch: copies the memory behind its tensors to the simulator, and its stores back.

A tensor brings its whole storage, as on a card. So strides, views and arguments that alias each other need no care.
"""

import ctypes
import gc
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .. import _native
from .._arguments import ELEMENTS, Argument, add_arguments
from ._compiled import element_of, scalar

_POINTERS = range(1 << 32, 1 << 47)
"""An integer in this range may be the address of a tensor."""

_INDIRECT = 0x4000_0000_0000
_SPACING = (1 << 37) + 0x21000
"""Where storage goes that is reached through such an integer. An odd number of pages spreads it over cache sets."""


class Parameter(NamedTuple):
    """An argument as the compiled code takes it."""

    name: str
    kind: str
    value: Any

    def __str__(self) -> str:
        if not hasattr(self.value, "shape"):
            return f"{self.name}={self.value}"
        return f"{self.name}={self.kind.lstrip('*k')}{list(self.value.shape)}"


def flattened(names: Iterable[str], kinds: Iterable[Any], values: Iterable[Any]) -> Iterator[Parameter]:
    """Drops the constexprs, and takes tuples and tensor descriptors apart."""
    for name, kind, value in zip(names, kinds, values, strict=True):
        if isinstance(kind, str) and kind.startswith("tensordesc"):
            from triton.backends.driver import decompose_descriptor, expand_signature

            kind, value = tuple(expand_signature([kind], None, "tensordesc")), decompose_descriptor(value)
        if isinstance(kind, tuple):
            yield from flattened((f"{name}[{index}]" for index in range(len(kind))), kind, value)
        elif kind != "constexpr":
            yield Parameter(name, kind, value)


@dataclass
class _Storage:
    """A range of this process's addresses."""

    start: int
    end: int
    views: list[tuple[str, str, int]] = field(default_factory=list)
    """The position, the element type and the address of each argument that points into it."""
    address: int | None = None
    """Its address in the simulator, if that must be known in advance because integers hold it."""

    def contents(self) -> bytes:
        return (ctypes.c_char * (self.end - self.start)).from_address(self.start).raw

    def key(self) -> str:
        return self.views[0][0] if self.address is None else hex(self.address)


class Arguments:
    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self._scalars: dict[int, Argument] = {}
        storages = []
        for position, (name, kind, value) in enumerate(parameters):
            if not kind.startswith("*"):
                self._scalars[position] = _scalar(name, kind, value)
            elif extent := hasattr(value, "data_ptr") and _extent(name, value):
                element = element_of(kind) if element_of(kind) in (*ELEMENTS.values(), "bf16") else "u8"
                storages.append(_Storage(extent.start, extent.stop, [(str(position), element, value.data_ptr())]))
            else:
                self._scalars[position] = f"u64:{value if isinstance(value, int) else 0}"
        self._tables = [
            storage for storage in storages if storage.views[0][1] in ("i64", "u64") and _addresses(storage).size
        ]
        self._integers = {
            at: value for at, (_, _, value) in enumerate(parameters) if type(value) is int and value in _POINTERS
        }
        self._kept_alive: list[Any] = []
        self._storages = _merged(storages + self._indirect())

    def _indirect(self) -> list[_Storage]:
        """The storage of the tensors whose addresses are passed as numbers, as in a grouped matmul."""
        wanted = np.concatenate([np.array([*self._integers.values()], np.int64), *map(_addresses, self._tables)])
        torch = sys.modules.get("torch")
        if not wanted.size or torch is None:
            return []
        found = []
        for candidate in gc.get_objects():
            if (
                type(candidate) in (torch.Tensor, torch.nn.Parameter)
                and candidate.is_cpu
                and candidate.layout == torch.strided
            ):
                extent = _extent("", candidate)
                if (hits := np.flatnonzero((wanted >= extent.start) & (wanted < extent.stop))).size:
                    found.append((hits[0], extent))
                    self._kept_alive.append(candidate)
        # Their order is that of the numbers, which is the same in every run.
        found.sort(key=lambda hit: hit[0])
        order = dict.fromkeys(extent for _, extent in found)
        return [
            _Storage(extent.start, extent.stop, address=_INDIRECT + nth * _SPACING) for nth, extent in enumerate(order)
        ]

    def _moves(self) -> Iterator[tuple[_Storage, int]]:
        """Each storage whose simulated address is fixed, with what to add to a pointer into it."""
        return ((storage, storage.address - storage.start) for storage in self._storages if storage.address is not None)

    def _translated(self, storage: _Storage, contents: bytes, *, back: bool) -> bytes:
        """Moves the pointers in a table to the simulator's addresses, or back."""
        if not any(storage.start <= table.start < storage.end for table in self._tables):
            return contents
        words = np.frombuffer(contents, np.int64, len(contents) // 8)
        moved = words.copy()
        for target, distance in self._moves():
            offset = distance if back else 0
            moved[(words >= target.start + offset) & (words < target.end + offset)] += -distance if back else distance
        return moved.tobytes() + contents[words.nbytes :]

    def add_to(self, options: _native.Options) -> None:
        scalars = dict(self._scalars)
        for storage, distance in self._moves():
            scalars |= {int(position): f"u64:{pointer + distance}" for position, _, pointer in storage.views}
            scalars |= {
                at: f"u64:{value + distance}"
                for at, value in self._integers.items()
                if storage.start <= value < storage.end
            }
        add_arguments(options, scalars)
        for storage in self._storages:
            contents = self._translated(storage, storage.contents(), back=False)
            match storage.views:
                case _ if storage.address is not None:
                    options.map(storage.address, contents)
                case [(position, element, storage.start)]:
                    options.buffer(position, element, contents)
                case views:
                    options.views(
                        contents, [(position, element, at - storage.start) for position, element, at in views]
                    )

    def write_back(self, run: _native.Run) -> None:
        for storage in self._storages:
            if run.has_stored_to(storage.key()):
                contents = self._translated(storage, run.output(storage.key())[1], back=True)
                ctypes.memmove(storage.start, contents, storage.end - storage.start)


def _scalar(name: str, kind: str, value: Any) -> Argument:
    if kind == "fp32" and isinstance(value, int | float):
        with np.errstate(over="ignore"):
            return np.float32(value)
    return scalar(name, kind, element_of(kind), value)


def _extent(name: str, value: Any) -> range:
    """The addresses that a kernel may reach through a tensor."""
    if hasattr(value, "untyped_storage"):
        if not value.is_cpu:
            raise _native.Error(f"{name} is on {value.device}, and wavesim works on tensors in the host's memory")
        storage = value.untyped_storage()
        return range(storage.data_ptr(), storage.data_ptr() + storage.nbytes())
    if hasattr(value, "extent"):
        return range(value.extent().start, value.extent().stop)
    # `triton.reinterpret` wraps a tensor.
    if getattr(value, "base", None) is not None:
        return _extent(name, value.base)
    raise _native.Error(f"{name} is a {type(value).__name__}; pass a torch tensor, or wavesim.triton.tensor(array)")


def _addresses(storage: _Storage) -> np.ndarray[Any, Any]:
    """The words of a tensor of integers, if all that are not null could be pointers."""
    words = np.frombuffer(storage.contents(), np.int64, (storage.end - storage.start) // 8)
    words = words[words != 0]
    could_point = (words >= _POINTERS.start) & (words < _POINTERS.stop)
    return np.asarray(words if could_point.all() else words[:0])


def _merged(storages: Iterable[_Storage]) -> list[_Storage]:
    merged: list[_Storage] = []
    for storage in sorted(storages, key=lambda storage: storage.start):
        if merged and storage.start < merged[-1].end:
            last = merged[-1]
            merged[-1] = _Storage(
                last.start, max(last.end, storage.end), last.views + storage.views, last.address or storage.address
            )
        else:
            merged.append(storage)
    return merged
