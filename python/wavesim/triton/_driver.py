"""The objects through which Triton loads, launches and times a kernel."""

from __future__ import annotations

import functools
import inspect
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import triton.testing
from triton.backends.amd.driver import ty_to_cpp
from triton.backends.compiler import GPUTarget
from triton.backends.driver import DriverBase
from triton.runtime import driver

from .._calls import Kernel
from ._cuda import device_interface
from ._launch import Request
from ._memory import flattened
from ._patches import replaced

if TYPE_CHECKING:
    from ._session import Session

_BENCHMARKS = "do_bench", "do_bench_cudagraph", "do_bench_proton", "do_bench_cudagraph_proton"


@contextmanager
def installed(session: Session) -> Iterator[None]:
    with ExitStack() as patches:
        patches.enter_context(replaced(driver, "_active", Driver(session)))
        # Triton's own would repeat a launch thousands of times. A module may have imported it by name already.
        originals = {name: getattr(triton.testing, name) for name in _BENCHMARKS if hasattr(triton.testing, name)}
        for module in list(sys.modules.values()):
            for name, original in originals.items():
                if getattr(module, "__dict__", {}).get(name) is original:
                    patches.enter_context(replaced(module, name, _stand_in(original)))
        yield


def _stand_in(original: Any) -> Callable[..., Any]:
    """A benchmark that takes the same arguments, and serves whichever session is active when it is called."""

    @functools.wraps(original)
    def benchmark(*args: Any, **kwargs: Any) -> Any:
        if not isinstance(driver._active, Driver):
            return original(*args, **kwargs)
        given = inspect.signature(original).bind(*args, **kwargs).arguments
        for tensor in given.get("grad_to_none") or ():
            tensor.grad = None
        # The autotuner calls this too, if it is given `warmup` or `rep`.
        is_tuning = sys._getframe(1).f_globals.get("__name__") == "triton.runtime.autotuner"
        time = driver._active.session.time(given["fn"], "autotune" if is_tuning else "benchmark")
        return _statistics(time, given.get("quantiles"), given.get("return_mode"))

    return benchmark


def _statistics(time: float, quantiles: Sequence[float] | None, mode: str | None = None) -> float | list[float]:
    """Every repeat of a simulation would take the same time."""
    if quantiles is not None:
        return time if len(quantiles) == 1 else [time] * len(quantiles)
    return [time] if mode == "all" else time


class Launcher:
    """Triton makes one for each compiled kernel, and keeps it for longer than a session may last."""

    def __init__(self, source: Any, metadata: Any) -> None:
        self._signature, self._metadata = source.signature, metadata
        function = getattr(source, "fn", None)
        names = getattr(function, "arg_names", ())
        constants = getattr(source, "constants", {}).items()
        is_declared = {parameter.name for parameter in getattr(function, "params", ()) if parameter.is_constexpr}
        self._constants = {
            names[path[0]]: value for path, value in constants if len(path) == 1 and names[path[0]] in is_declared
        }
        # A notebook's cell is in no file.
        path = function.fn.__code__.co_filename if function else ""
        self._sources = [(path, "".join(linecache.getlines(path)))] if path and not os.path.isfile(path) else []

    def __call__(
        self,
        x: int,
        y: int,
        z: int,
        stream: Any,
        binary: bytes,
        packed: Any,
        about: Any,
        enter: Any,
        leave: Any,
        *args: Any,
    ) -> None:
        __tracebackhide__ = True
        parameters = list(flattened(map(str, self._signature), self._signature.values(), args))
        names = [parameter.name for parameter in parameters]
        code = Kernel(binary, label=f"{self._metadata.name}.hsaco", argument_names=names, sources=self._sources)
        if enter is not None:
            enter(about)
        if 0 not in (x, y, z):
            grid = int(x), int(y), int(z)
            driver.active.session.launch(Request(code, self._metadata, grid, parameters, self._constants))
        if leave is not None:
            leave(about)


class Utilities:
    def __init__(self, session: Session) -> None:
        self._session = session

    def load_binary(self, name: str, binary: bytes, shared: int, device: Any) -> tuple[None, bytes, int, int, int]:
        """Returns the module, the function, the VGPRs, the spilled words, and the most threads.

        Triton would unload a module through whatever driver is active when the kernel is freed, so there is none.
        """
        return (
            None,
            binary,
            _recorded(binary, ".vgpr_count"),
            _recorded(binary, ".private_segment_fixed_size") // 4,
            1024,
        )

    def get_device_properties(self, device: Any = None) -> dict[str, Any]:
        parameters = self._session.parameters
        kilohertz = parameters["chip.clock"] * 1000
        return {
            "arch": self._session.chip,
            "warpSize": 32,
            "multiprocessor_count": parameters["chip.wgps"],
            "max_threads_per_sm": 4 * 32 * parameters["simd.wave_slots"],
            "max_shared_mem": 64 << 10,
            "max_num_regs": 64 << 10,
            "sm_clock_rate": kilohertz,
            # A bus of this width, at the chip's own clock and double data rate, has the model's bandwidth.
            "mem_clock_rate": kilohertz,
            "mem_bus_width": 4 * parameters["dram.bandwidth"],
            "cooperativeLaunch": True,
        }

    def set_printf_fifo_size(self, size: int) -> None:
        pass


def _recorded(binary: bytes, key: str) -> int:
    """A number in a code object's metadata. That is MessagePack, in which a small number follows its key directly."""
    found = re.search(re.escape(key.encode()) + rb"(?:([\x00-\x7f])|\xcc(.)|\xcd(..)|\xce(....))", binary, re.DOTALL)
    return int.from_bytes(b"".join(found.groups(b"")), "big") if found else 0


class Driver(DriverBase):
    launcher_cls = Launcher

    def __init__(self, session: Session) -> None:
        self.session, self.utils = session, Utilities(session)

    @classmethod
    def is_active(cls) -> bool:
        return isinstance(driver._active, cls)

    def get_current_target(self) -> Any:
        return GPUTarget("hip", self.session.chip, 32)

    def get_current_device(self) -> int:
        """Triton keeps compiled kernels by device, so each chip is a device of its own. gfx1100 is device 0."""
        return int(self.session.chip.removeprefix("gfx")) - 1100

    def set_current_device(self, device: Any) -> None:
        pass

    def get_current_stream(self, device: Any = None) -> int:
        return 0

    def get_device_capability(self, device: Any = None) -> tuple[int, int]:
        return 11, int(self.session.chip[-2])

    def get_active_torch_device(self) -> Any:
        import torch

        return torch.device("cpu")

    def get_device_interface(self) -> SimpleNamespace:
        return device_interface(self.session)

    def get_benchmarker(self) -> Callable[..., Any]:
        def benchmark(call: Callable[[], object], *, quantiles: Sequence[float] | None = None, **_: Any) -> Any:
            return _statistics(self.session.time(call, "autotune"), quantiles)

        return benchmark

    def get_empty_cache_for_benchmark(self) -> None:
        pass

    def clear_cache(self, cache: None) -> None:
        pass

    def map_python_to_cpp_type(self, kind: str) -> str:
        return str(ty_to_cpp(kind))
