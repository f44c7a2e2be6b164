"""A tinygrad device whose kernels are compiled for gfx1100 and executed by wavesim.

Importing this module adds the device `WAVESIM`, and makes it the default unless DEV names another.
`mock_gpu` puts wavesim under tinygrad's own AMD driver instead.
tinygrad compiles with the LLVM library that the environment variable LLVM_PATH names.
"""

import importlib
import sys
from types import SimpleNamespace
from typing import Any

import numpy as np
from tinygrad.device import Allocator, Compiled, Program
from tinygrad.helpers import DEV
from tinygrad.renderer.llvmir import AMDLLVMRenderer

from . import _calls
from ._arguments import Argument
from ._native import Error
from ._options import Options
from ._results import Run, Summary
from ._warnings import warn
from .emulator import Emulator

DEVICE = "WAVESIM"

options: Options = {"functional": True, "budget": 2**32, "no_hints": True}
"""These are passed to `wavesim.run`. Without `functional`, tinygrad is told the predicted time of each kernel."""

runs: list[Run] | None = None
"""Set this to a list to collect the result of every kernel."""


class _Allocator(Allocator):
    def _alloc(self, size: int, options: Any) -> memoryview:
        return memoryview(bytearray(size))

    def _copyin(self, dest: memoryview, src: memoryview) -> None:
        dest[:] = src

    def _copyout(self, dest: memoryview, src: memoryview) -> None:
        dest[:] = src

    def _offset(self, buf: memoryview, size: int, offset: int) -> memoryview:
        return buf[offset : offset + size]


class _Program(Program):
    def __init__(self, device: Any, elf: Any) -> None:
        self.kernel = _calls.Kernel(elf.lib, label=elf.name)
        self.signature = elf.signature

    def __call__(
        self,
        *buffers: memoryview,
        global_size: tuple[int, ...] = (1, 1, 1),
        local_size: tuple[int, ...] | None = None,
        vals: tuple[int, ...] = (),
        **_: Any,
    ) -> float:
        arrays = [np.frombuffer(buffer, np.uint8) for buffer in buffers]
        types = [dtype for _, _, dtype, _ in self.signature[len(buffers) :]]
        scalars = [f"i{dtype.bitsize}:{value}" for dtype, value in zip(types, vals, strict=True)]
        arguments: list[Argument] = [*arrays, *scalars]
        launch: Options = {"groups": global_size, "block": local_size or 1}
        result = _calls.run(self.kernel, arguments, **options | launch)
        for position, array in enumerate(arrays):
            np.copyto(array, result.output(position))
        if runs is not None:
            runs.append(result)
        return (result.microseconds or 0.0) * 1e-6


class WavesimDevice(Compiled):
    def __init__(self, device: str) -> None:
        super().__init__(device, _Allocator(self), [AMDLLVMRenderer], _Program, arch="gfx1100")


class MockGpu(Emulator):
    """The emulator under tinygrad's mock GPU."""

    def __init__(self, options: Options) -> None:
        super().__init__()
        self.options = options
        self.runs: list[Summary] = []
        """The results of every kernel, if they are timed or checked."""
        self.seconds = 0.0
        """The predicted time of all kernels so far."""

    def run_asm(self, *dispatch: int) -> int:
        status = super().run_asm(*dispatch)
        if self.last and not self.options.get("functional"):
            self.runs.append(self.last)
            self.seconds += (self.last.microseconds or 0.0) * 1e-6
            for finding in self.last.findings:
                if finding.severity == "error":
                    warn(finding)
        return status


def mock_gpu(*, timing: bool = False, checks: bool = False) -> MockGpu:
    """Makes tinygrad's mock AMD GPU the default device, with wavesim as its emulator.

    With `timing`, the mock GPU's clock shows predicted times, to `DEBUG=2` and to a beam search. With `checks`, which
    includes timing, a kernel that breaks a rule gives a `KernelWarning`.
    """
    if not DEV.interface.startswith("MOCK"):
        if "tinygrad.runtime.support.hcq" in sys.modules:
            raise Error("tinygrad has already chosen its driver; call mock_gpu() sooner, or set DEV=MOCKKFD+AMD:LLVM")
        DEV.value = "MOCKKFD+AMD:LLVM"
    try:
        gpu: Any = importlib.import_module("test.mockgpu.amd.amdgpu")
    except ModuleNotFoundError as error:
        raise Error(
            "the mock GPU is in tinygrad's repository, not in its wheel; put a checkout on PYTHONPATH"
        ) from error
    emulator = gpu.remu = MockGpu({"functional": not (timing or checks), "no_check": not checks})
    if timing or checks:
        # A timestamp of zero would pass for one that has not been written.
        gpu.time = SimpleNamespace(**vars(gpu.time) | {"perf_counter": lambda: 1.0 + emulator.seconds})
    return emulator


# tinygrad finds a device by importing the module of its name.
sys.modules["tinygrad.runtime.ops_wavesim"] = sys.modules[__name__]
if not DEV.device:
    DEV.value = DEVICE
