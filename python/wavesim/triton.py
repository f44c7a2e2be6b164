"""Runs compiled Triton kernels. Triton itself is not imported."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _calls
from ._arguments import ELEMENTS, Argument
from ._native import Error
from ._results import Comparison, Run

_ELEMENTS = {"fp16": "f16", "fp32": "f32", "fp64": "f64", "i1": "u8", "u1": "u8"}


def kernel(compiled: Any) -> _calls.Kernel:
    """The code of what `triton.compile` returned."""
    if "amdgcn" not in getattr(compiled, "asm", ()):
        raise Error('expected what triton.compile(..., target=GPUTarget("hip", "gfx1100", 32)) returns')
    return _calls.Kernel(compiled.asm["amdgcn"], label=f"{compiled.name}.s")


def run(compiled: Any, grid: int | Sequence[int], *args: Any, **options: Any) -> Run:
    """Runs a grid of programs. `args` are the kernel's own, without the constexprs.

    Arrays are not changed: `Run.output` gives the results, by the argument's position or name.
    """
    result = _calls.run(kernel(compiled), **_launch(compiled, grid, args) | options)
    result._positions = {name: position for position, name in enumerate(_signature(compiled))}
    return result


def compare(before: Any, after: Any, grid: int | Sequence[int], *args: Any, **options: Any) -> Comparison:
    """Compares two builds that take the same launch. Both get the larger of their LDS sizes."""
    kernels = kernel(before), kernel(after)
    first, second = _launch(before, grid, args), _launch(after, grid, args)
    if first["block"] != second["block"]:
        raise Error("the two have different numbers of warps, so no one launch suits both; run each on its own")
    return _calls.compare(*kernels, **first | {"lds": max(first["lds"], second["lds"])} | options)


def _signature(compiled: Any) -> dict[str, Any]:
    return {name: kind for name, kind in compiled.src.signature.items() if kind != "constexpr"}


def _launch(compiled: Any, grid: int | Sequence[int], args: Sequence[Any]) -> dict[str, Any]:
    signature, metadata = _signature(compiled), compiled.metadata
    if len(args) != len(signature):
        raise Error(f"{compiled.name} takes {len(signature)} arguments ({', '.join(signature)}), not {len(args)}")
    groups = (grid,) if isinstance(grid, int) else tuple(grid)
    arguments = [_argument(name, kind, value) for (name, kind), value in zip(signature.items(), args, strict=True)]
    # Triton's launcher adds these pointers after the kernel's own arguments.
    for scratch in "global_scratch_size", "profile_scratch_size":
        if hasattr(metadata, scratch):
            arguments.append(f"u8[{max(1, getattr(metadata, scratch) * math.prod(groups))}]:zero")
    block = metadata.num_warps * metadata.warp_size
    return {"args": arguments, "groups": groups, "block": block, "lds": metadata.shared}


def _argument(name: str, kind: Any, value: Any) -> Argument:
    if not isinstance(kind, str):
        raise Error(f"{name} is a tuple, which is not supported; pass its members separately")
    element = kind.lstrip("*k")
    element = _ELEMENTS.get(element, element)
    if value is None or isinstance(value, str):
        return value
    if not kind.startswith("*"):
        return f"{element}:{float(value) if 'f' in element else int(value)}"
    if not isinstance(value, np.ndarray):
        raise Error(f"{name} is a pointer ({kind}): pass a NumPy array, or None to have data chosen")
    # NumPy has no bf16 or fp8, so arrays of their bits pass unchecked.
    if element in ELEMENTS.values() and ELEMENTS.get(value.dtype.newbyteorder("=").name) != element:
        raise Error(f"{name} is {kind}, but its array is {value.dtype}")
    return value
