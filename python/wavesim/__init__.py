"""Run, check, time and compare gfx1100 (RDNA3) kernels without a GPU.

Keyword options are those of the command line: `groups=(4, 4)`, `functional=True`, `ulps=2`.
"""

from ._calls import Kernel, check, compare, load, run, sweep, transform
from ._native import VERSION, Error, NoAnswer
from ._results import Comparison, Finding, Run, Summary, Sweep
from .emulator import Emulator

__version__ = VERSION
__all__ = [
    "Comparison",
    "Emulator",
    "Error",
    "Finding",
    "Kernel",
    "NoAnswer",
    "Run",
    "Summary",
    "Sweep",
    "check",
    "compare",
    "load",
    "run",
    "sweep",
    "transform",
]
