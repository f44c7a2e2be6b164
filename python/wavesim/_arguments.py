"""Turns NumPy values into the arguments of a kernel."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._memory import allocations

Argument: TypeAlias = NDArray[Any] | np.generic | str | None
"""An array, a NumPy scalar, text as for `--arg` (`"u32:7"`, `"f32[64]:zero"`), or None to have it chosen."""

Arguments: TypeAlias = Sequence[Argument] | Mapping[int, Argument] | Mapping[str, Argument]

ELEMENTS = {
    **{f"int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"u{bits}" for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    "bool": "u8",
}
"""wavesim's name for each NumPy type."""


def scalar(key: str, value: np.generic) -> str:
    """Writes a NumPy scalar as `--arg` takes it. Its bits are given in hexadecimal, so that none is lost."""
    return f"{element(key, value.dtype)}:{int.from_bytes(value.tobytes(), sys.byteorder):#x}"


def arrays(arguments: Arguments) -> dict[str, NDArray[Any]]:
    return {key: value for key, value in by_key(arguments).items() if isinstance(value, np.ndarray)}


def by_key(arguments: Arguments) -> dict[str, Argument]:
    if isinstance(arguments, np.ndarray | str):
        raise _native.Error("`args` is a list or a dict of arguments, not one argument")
    pairs = arguments.items() if isinstance(arguments, Mapping) else enumerate(arguments)
    return {str(key): value for key, value in pairs}


def add_arguments(native: _native.Options, arguments: Arguments) -> None:
    for key, value in by_key(arguments).items():
        if isinstance(value, str | np.generic):
            spec = value if isinstance(value, str) else scalar(key, value)
            try:
                native.set("arg", (key, spec))
            except _native.Error as error:
                raise _native.Error(f"argument {key}: {error}") from None
        elif value is not None and not isinstance(value, np.ndarray):
            raise _native.Error(
                f"argument {key} is a {type(value).__name__}, which has no width: "
                'pass a NumPy array or scalar such as np.int32(7), or text such as "u32:7"'
            )
    for allocation in allocations(arrays(arguments)):
        views = [(key, element(key, layout.dtype), layout.offset) for key, layout in allocation.layouts().items()]
        match views:
            case [(key, name, 0)]:
                native.buffer(key, name, allocation.contents())
            case _:
                native.views(allocation.contents(), views)


def element(key: str, dtype: np.dtype[Any]) -> str:
    name = "bf16" if dtype.name == "bfloat16" else ELEMENTS.get(dtype.name)
    if name is None:
        raise _native.Error(f"argument {key} has the type {dtype}; view it as integers or floats")
    return name
