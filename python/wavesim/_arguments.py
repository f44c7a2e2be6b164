"""Turns keyword arguments into the command line's options, and NumPy values into kernel arguments."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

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
            words.extend(f"{flag}={key}={item}" for key, item in value.items())
        elif isinstance(value, list | tuple):
            words.append(f"{flag}={','.join(map(str, value))}")
        elif value is not None and value is not False:
            words.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return words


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
        elif isinstance(value, np.ndarray):
            little = value.astype(value.dtype.newbyteorder("<"), copy=False)
            native.buffer(key, _element(key, value.dtype), little.tobytes())
        elif isinstance(value, np.generic):
            native.argument(key, f"{_element(key, value.dtype)}:{value.item() + 0}")
        elif value is not None:
            raise _native.Error(
                f"argument {key} is a {type(value).__name__}, which has no width: "
                'pass a NumPy array or scalar such as np.int32(7), or text such as "u32:7"'
            )
    return native


def _element(key: str, dtype: np.dtype[Any]) -> str:
    element = "bf16" if dtype.name == "bfloat16" else ELEMENTS.get(dtype.name)
    if element is None:
        raise _native.Error(f"argument {key} has the type {dtype}; view it as integers or floats")
    return element
