"""Turns keyword arguments into the command line's options, and NumPy values into kernel arguments."""

import os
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


def flags(options: Mapping[str, Any]) -> list[str]:
    """`no_check=True` is `--no-check`, `block=(8, 8)` is `--block=8,8`, and `set={"a": 1}` is `--set=a=1`."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, Mapping):
            words.extend(f"{flag}={key}={_assigned(name, key, item)}" for key, item in value.items())
        elif isinstance(value, list | tuple):
            words.append(f"{flag}={','.join(map(str, value))}")
        elif value is not None and value is not False:
            words.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return words


def _assigned(option: str, key: Any, value: Any) -> Any:
    """A value of `reg` or `arg`. An integer for a register stays a number, so that a negative one is sign-extended."""
    is_typed = option == "arg" or option == "reg" and not isinstance(value, np.integer)
    return scalar(str(key), value) if is_typed and isinstance(value, np.generic) else value


def scalar(key: str, value: np.generic) -> str:
    """A NumPy scalar as `--arg` takes it. It is given by its bits, which no conversion has touched."""
    return f"{element(key, value.dtype)}:{int.from_bytes(value.tobytes(), sys.byteorder):#x}"


def arrays(arguments: Arguments) -> dict[str, NDArray[Any]]:
    return {key: value for key, value in by_key(arguments).items() if isinstance(value, np.ndarray)}


def by_key(arguments: Arguments) -> dict[str, Argument]:
    if isinstance(arguments, np.ndarray | str):
        raise _native.Error("`args` is a list or a dict of arguments, not one argument")
    pairs = arguments.items() if isinstance(arguments, Mapping) else enumerate(arguments)
    return {str(key): value for key, value in pairs}


def native_options(arguments: Arguments, options: Mapping[str, Any]) -> _native.Options:
    native = _native.Options(flags(options))
    for key, value in by_key(arguments).items():
        if isinstance(value, str):
            native.argument(key, value)
        elif isinstance(value, np.generic):
            native.argument(key, scalar(key, value))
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
    return native


def element(key: str, dtype: np.dtype[Any]) -> str:
    name = "bf16" if dtype.name == "bfloat16" else ELEMENTS.get(dtype.name)
    if name is None:
        raise _native.Error(f"argument {key} has the type {dtype}; view it as integers or floats")
    return name
