"""Run, check, time and compare gfx1100 (RDNA3) kernels without a GPU.

The calls take the keywords of `Options`, such as `groups=(4, 4)`, `functional=True` or `ulps=2`.
"""

from ._calls import Kernel, check, compare, compare_all, load, run, sweep, transform, validate
from ._evidence import Coverage, Difference, Evidence, Finding, Instruction, Location, Value, Writer
from ._native import VERSION, Error, NoAnswer
from ._options import Options
from ._results import Comparison, Comparisons, Entry, Run, Summary, Sweep
from ._validation import ValidatedEntry, Validation, Violation
from .emulator import Emulator

__version__ = VERSION
__all__ = [
    "Comparison",
    "Comparisons",
    "Coverage",
    "Difference",
    "Emulator",
    "Entry",
    "Error",
    "Evidence",
    "Finding",
    "Instruction",
    "Kernel",
    "Location",
    "NoAnswer",
    "Options",
    "Run",
    "Summary",
    "Sweep",
    "ValidatedEntry",
    "Validation",
    "Value",
    "Violation",
    "Writer",
    "check",
    "compare",
    "compare_all",
    "load",
    "run",
    "sweep",
    "transform",
    "validate",
]
