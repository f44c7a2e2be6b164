"""The corpus's Triton kernels. Run this file to write their assembly again; it needs no GPU."""

import os
from pathlib import Path
from typing import Any

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, CompiledKernel


@triton.jit
def triton_softmax(out: tl.tensor, x: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    column = tl.arange(0, BLOCK)
    at = tl.program_id(0) * columns + column
    row = tl.load(x + at, mask=column < columns, other=-float("inf"))
    weights = tl.exp(row - tl.max(row, axis=0))
    tl.store(out + at, weights / tl.sum(weights, axis=0), mask=column < columns)


@triton.jit
def triton_matmul(c: tl.tensor, a: tl.tensor, b: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    span = tl.arange(0, BLOCK)
    rows = tl.program_id(0) * BLOCK + span[:, None]
    columns = tl.program_id(1) * BLOCK + span[None, :]
    sums = tl.zeros((BLOCK, BLOCK), dtype=tl.float32)
    for k in range(0, n, BLOCK):
        left = tl.load(a + rows * n + k + span[None, :])
        right = tl.load(b + (k + span[:, None]) * n + columns)
        sums = tl.dot(left, right, sums)
    tl.store(c + rows * n + columns, sums)


@triton.jit
def triton_cumsum(out: tl.tensor, x: tl.tensor, BLOCK: tl.constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.cumsum(tl.load(x + at), axis=0))


def build(kernel: Any, types: list[str], block: int, hints: bool = False) -> CompiledKernel:
    """Compiles for workgroups of 128. With hints of alignment and range, Triton uses wide buffer accesses."""
    signature = dict(zip(kernel.arg_names, [*types, "constexpr"], strict=True))
    attrs = {
        (index,): [["tt.divisibility", 16]] + [["tt.pointer_range", 32]] * name.startswith("*")
        for index, name in enumerate(types)
    }
    source = ASTSource(kernel, signature, constexprs={"BLOCK": block}, attrs=attrs if hints else None)
    return triton.compile(
        source, target=GPUTarget("hip", "gfx1100", 32), options={"num_warps": 4, "enable_fp_fusion": True}
    )


def softmax() -> CompiledKernel:
    return build(triton_softmax, ["*fp32", "*fp32", "i32"], block=512)


def matmul() -> CompiledKernel:
    return build(triton_matmul, ["*fp32", "*fp16", "*fp16", "i32"], block=32, hints=True)


def cumsum() -> CompiledKernel:
    return build(triton_cumsum, ["*i32", "*i32"], block=512, hints=True)


if __name__ == "__main__":
    os.environ["TRITON_DISABLE_LINE_INFO"] = "1"  # It would record this checkout's path.
    for compiled in softmax(), matmul(), cumsum():
        heading = f"; Made by producers/triton_kernels.py. It needs {compiled.metadata.shared} bytes of dynamic LDS.\n"
        (Path(__file__).parent.parent / "assembly" / f"{compiled.name}.s").write_text(heading + compiled.asm["amdgcn"])
