"""Runs and compares what `triton.compile` returns, on NumPy arrays. Triton itself is not imported."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from .. import _calls
from .._arguments import ELEMENTS, Argument
from .._native import Error
from .._options import Options
from .._results import Comparison, Run

if TYPE_CHECKING:
    from typing_extensions import Unpack

Grid: TypeAlias = int | Sequence[int] | Callable[[dict[str, Any]], int | Sequence[int]]
"""The number of programs along each axis, or, as in Triton, a function that gets the arguments and constexprs."""

_ELEMENTS = {"fp16": "f16", "fp32": "f32", "fp64": "f64", "i1": "u8", "u1": "u8"}


class _Shape(NamedTuple):
    """How Triton would launch one build."""

    groups: list[int]
    block: int
    lds: int


def kernel(compiled: Any) -> _calls.Kernel:
    """Makes a `Kernel` of what `triton.compile` returned."""
    if "amdgcn" not in getattr(compiled, "asm", ()):
        raise Error('expected what triton.compile(..., target=GPUTarget("hip", "gfx1100", 32)) returns')
    return _calls.Kernel(compiled.asm["amdgcn"], label=f"{compiled.name}.s", argument_names=list(_signature(compiled)))


def run(compiled: Any, grid: Grid, *args: Any, passes: str | None = None, **options: Unpack[Options]) -> Run:
    """Runs a grid of programs. `args` are the kernel's own, without the constexprs.

    Arrays are not changed: `Run.output` gives the results, by the argument's position or name.
    """
    code, shape = kernel(compiled), _shape(compiled, grid, args)
    launch: Options = {"groups": shape.groups, "block": shape.block, "lds": shape.lds}
    arguments = _arguments(compiled, args) + _scratch([(compiled, shape)])
    return _calls.run(code, arguments, passes=passes, **launch | options)


def compare(
    before: Any,
    after: Any,
    grid: Grid,
    *args: Any,
    before_passes: str | None = None,
    passes: str | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Compares two builds that take the same arguments.

    Each is launched with its own warps and LDS, and with its own grid if `grid` is a function.
    """
    kernels = kernel(before), kernel(after)
    types = [list(_signature(compiled).values()) for compiled in (before, after)]
    if types[0] != types[1]:
        raise Error(f"the two builds take different arguments: {types[0]} and {types[1]}")
    first, second = _shape(before, grid, args), _shape(after, grid, args)
    launch: Options = {
        "groups": first.groups,
        "block": first.block,
        "lds": first.lds,
        "after_groups": None if second.groups == first.groups else second.groups,
        "after_block": None if second.block == first.block else second.block,
        "after_lds": None if second.lds == first.lds else second.lds,
    }
    arguments = _arguments(before, args) + _scratch([(before, first), (after, second)])
    return _calls.compare(*kernels, arguments, before_passes=before_passes, passes=passes, **launch | options)


def element_of(kind: str) -> str:
    """wavesim's name for one of Triton's types, or for what a pointer type points to."""
    element = kind.lstrip("*k")
    return _ELEMENTS.get(element, element)


def _signature(compiled: Any) -> dict[str, Any]:
    return {name: kind for name, kind in compiled.src.signature.items() if kind != "constexpr"}


def _by_name(compiled: Any, args: Sequence[Any]) -> dict[str, Any]:
    names = _signature(compiled)
    if len(args) != len(names):
        listed = ", ".join(names)
        raise Error(f"without its constexprs, {compiled.name} takes {len(names)} arguments ({listed}), not {len(args)}")
    return dict(zip(names, args, strict=True))


def _shape(compiled: Any, grid: Grid, args: Sequence[Any]) -> _Shape:
    if callable(grid):
        names = compiled.src.fn.arg_names
        constexprs = {names[path[0]]: value for path, value in compiled.src.constants.items()}
        grid = grid(_by_name(compiled, args) | constexprs)
    groups = np.ravel(grid)
    if groups.dtype.kind not in "iu":
        raise Error(f"a grid is one to three integers, or a function that returns them, not {grid!r}")
    metadata = compiled.metadata
    return _Shape(groups.tolist(), metadata.num_warps * metadata.warp_size, metadata.shared)


def _arguments(compiled: Any, args: Sequence[Any]) -> list[Argument]:
    signature = _signature(compiled)
    return [_argument(name, signature[name], value) for name, value in _by_name(compiled, args).items()]


def _scratch(builds: Sequence[tuple[Any, _Shape]]) -> list[Argument]:
    """The pointers that Triton's launcher adds after the kernel's own arguments."""
    fields = [name for name in ("global_scratch_size", "profile_scratch_size") if hasattr(builds[0][0].metadata, name)]
    sizes = [[getattr(build.metadata, name) * math.prod(shape.groups) for build, shape in builds] for name in fields]
    return [f"u8[{max(1, *size)}]:zero" for size in sizes]


def _argument(name: str, kind: Any, value: Any) -> Argument:
    if not isinstance(kind, str):
        raise Error(f"{name} is a tuple, which is not supported; pass its members separately")
    element = element_of(kind)
    if value is None or isinstance(value, str):
        return value
    if not kind.startswith("*"):
        return scalar(name, kind, element, value)
    if not isinstance(value, np.ndarray):
        raise Error(f"{name} is a pointer ({kind}): pass a NumPy array, or None to have data chosen")
    if not _holds(value.dtype, element):
        wanted = next((f"np.{dtype}" for dtype, known in ELEMENTS.items() if known == element), "that type's bits")
        raise Error(f"{name} is {kind}, but its array is {value.dtype}; convert it to {wanted}")
    # The types of `ml_dtypes` that are one byte long have no name in wavesim.
    return value.view(np.uint8) if element.startswith("fp8") else value


def _holds(dtype: np.dtype[Any], element: str) -> bool:
    """Whether a pointer to `element` reads such an array rightly. NumPy has no bf16 or fp8, so integers hold those."""
    if element == "bf16":
        return dtype.name in ("bfloat16", "uint16", "int16", "uint8")
    if element.startswith("fp8"):
        return dtype.itemsize == 1
    return element not in ELEMENTS.values() or ELEMENTS.get(dtype.name) == element


def scalar(name: str, kind: str, element: str, value: Any) -> Argument:
    if isinstance(value, np.generic) and (ELEMENTS | {"bfloat16": "bf16"}).get(value.dtype.name) == element:
        return value
    number = value.item() if isinstance(value, np.generic) else value
    if not isinstance(number, int | float) or isinstance(number, float) and "f" not in element:
        raise Error(f"{name} is {kind}, which cannot hold {value!r}")
    if "f" not in element:
        return f"{element}:{int(number)}"
    if math.isnan(number):
        # Text would lose the sign and the payload. A bf16 is the upper half of an f32.
        with np.errstate(invalid="ignore"):
            narrowed: np.generic = np.dtype({"f16": "f2", "f64": "f8"}.get(element, "f4")).type(number)
        return f"bf16:{int(narrowed.view(np.uint32)) >> 16:#x}" if element == "bf16" else narrowed
    return f"{element}:{float(number)}"
