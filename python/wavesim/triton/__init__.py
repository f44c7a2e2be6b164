"""Runs Triton kernels without a GPU.

`activate()` makes wavesim Triton's driver, so that `kernel[grid](...)` works on CPU tensors.
`python -m wavesim.triton script.py` and `pytest --wavesim` do that for code that is not to be edited.

`run`, `compare` and `kernel` take what `triton.compile` returns, and need no driver.
"""

from .._warnings import KernelWarning
from ._arrays import tensor
from ._compiled import Grid, compare, kernel, run
from ._faults import KernelAssertionError, KernelError, KernelFault
from ._launch import Launch
from ._session import Session, activate

__all__ = [
    "Grid",
    "KernelAssertionError",
    "KernelError",
    "KernelFault",
    "KernelWarning",
    "Launch",
    "Session",
    "activate",
    "compare",
    "kernel",
    "run",
    "tensor",
]
