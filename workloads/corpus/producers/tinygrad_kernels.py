"""The corpus's tinygrad kernels. Run this file to write their assembly again; it needs LLVM 22 and no GPU."""

import os
import platform
import subprocess
from dataclasses import dataclass
from pathlib import Path

# tinygrad reads these as it is imported. Its NULL device compiles kernels and runs nothing.
os.environ["DEV"] = "NULL:AMDLLVM:gfx1100"
os.environ["CACHELEVEL"] = "0"
os.environ.setdefault("LLVM_PATH", f"/usr/lib/{platform.machine()}-linux-gnu/libLLVM-22.so")

from tinygrad import Tensor, dtypes
from tinygrad.engine.realize import compile_linear
from tinygrad.uop.ops import Ops


@dataclass
class Kernel:
    ir: str
    relocatable_object: bytes
    groups: tuple[int, ...]
    block: tuple[int, ...]


def build(result: Tensor) -> Kernel:
    """The one kernel that computes the tensor. Its arguments are the output, then the inputs."""
    (call,) = compile_linear(result.schedule_linear()).src
    program = call.src[0]
    parts = {part.op: part.arg for part in program.src}
    return Kernel(parts[Ops.SOURCE], parts[Ops.BINARY], *program.arg.launch_dims({}))


def linear_relu() -> Kernel:
    return build((Tensor.empty(64, 16) @ Tensor.empty(16, 64)).relu())


def matmul_f16() -> Kernel:
    return build(Tensor.empty(32, 32, dtype=dtypes.half) @ Tensor.empty(32, 32, dtype=dtypes.half))


def sum_of_exp() -> Kernel:
    return build(Tensor.empty(4, 256).exp().sum(axis=1))


if __name__ == "__main__":
    clang = (
        "clang-22 -x ir -target amdgcn-amd-amdhsa -mcpu=gfx1100 -mcumode -nogpulib -O2 -fno-verbose-asm -w -S -o - -"
    )
    for make in linear_relu, matmul_f16, sum_of_exp:
        kernel = make()
        heading = f"; Made by producers/tinygrad_kernels.py, for {kernel.groups} workgroups of {kernel.block}.\n"
        assembly = subprocess.check_output(clang.split(), input=kernel.ir, text=True)
        (Path(__file__).parent.parent / "assembly" / f"tinygrad_{make.__name__}.s").write_text(heading + assembly)
