"""The exceptions of a launch, whose tracebacks end at the kernel's own line."""

import ast
from typing import NoReturn

from .._evidence import SourceLine
from .._native import Error, NoAnswer


class KernelError(Error):
    """A kernel breaks a rule of the hardware, and the session is strict."""


class KernelFault(NoAnswer):
    """A kernel did not run to its end. Its tensors are as they were before the launch."""


class KernelAssertionError(KernelFault, AssertionError):
    """A `tl.device_assert` failed."""


def raise_in_kernel(error: Exception, kernel: str, source: SourceLine | None) -> NoReturn:
    __tracebackhide__ = True
    if source:
        statement = ast.parse("raise error")
        for node in ast.walk(statement):
            # Without columns, Python shows the line and underlines no part of it.
            vars(node).update(lineno=source.line, end_lineno=source.line, col_offset=-1, end_col_offset=-1)
        exec(compile(statement, source.path, "exec").replace(co_name=kernel), {"error": error})
    raise error
