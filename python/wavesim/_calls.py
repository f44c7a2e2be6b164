"""Kernels, and what can be done with them."""

from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._arguments import Arguments, arrays, flags, native_options
from ._results import Comparison, Finding, Run, Sweep

_Path: TypeAlias = str | PathLike[str]

_SHARDS_PER_THREAD = 4
"""Small shards even out the load, and lose little when a worker dies."""


@dataclass(frozen=True)
class Kernel:
    """Assembly, a code object, MIR or LLVM IR, told by its content. It is read when it is used."""

    contents: str | bytes = field(repr=False)
    _: KW_ONLY
    label: str = "<kernel>"
    """Stands for the file's name in messages."""
    name: str | None = None
    """One of several kernels in the file."""
    passes: str | None = None
    """Built-in passes, as for `--passes`."""
    llc: _Path | None = None
    llc_flags: str | None = None
    path: _Path | None = field(default=None, compare=False, repr=False)
    """The file that it was read from, which no dump may replace."""


def load(path: _Path, **fields: Any) -> Kernel:
    """Reads a file. The keywords are the other fields of `Kernel`."""
    defaults: dict[str, Any] = {"label": str(path), "path": Path(path).absolute()}
    return Kernel(_native.read(path), **defaults | fields)


def _native_kernel(kernel: Kernel | _Path, passes: str | None) -> _native.Kernel:
    if isinstance(kernel, str) and "\n" in kernel:
        raise _native.Error("a string is taken for a path; pass the text of a kernel as wavesim.Kernel(text)")
    if isinstance(kernel, str | PathLike):
        kernel = load(kernel)
    if not isinstance(kernel, Kernel):
        hint = "; wavesim.triton takes compiled Triton kernels" if hasattr(kernel, "asm") else ""
        raise _native.Error(f"a kernel is a path or a wavesim.Kernel, not a {type(kernel).__name__}{hint}")
    contents = kernel.contents.encode() if isinstance(kernel.contents, str) else bytes(kernel.contents)
    passes = kernel.passes if passes is None else passes
    return _native.Kernel(kernel.label, contents, kernel.name, passes, kernel.llc, kernel.llc_flags, kernel.path)


def run(kernel: Kernel | _Path, /, args: Arguments = (), *, passes: str | None = None, **options: Any) -> Run:
    """Simulates a kernel. The arrays in `args` are not changed: `Run.output` gives the results.

    Raises `NoAnswer` if the kernel faults or does not finish.
    """
    return Run(_native.run(_native_kernel(kernel, passes), native_options(args, options)), arrays(args))


def compare(
    before: Kernel | _Path,
    after: Kernel | _Path,
    /,
    args: Arguments = (),
    *,
    before_passes: str | None = None,
    passes: str | None = None,
    **options: Any,
) -> Comparison:
    """Runs both kernels on the same inputs. As on the command line, `passes` are those of `after`."""
    kernels = _native_kernel(before, before_passes), _native_kernel(after, passes)
    return Comparison(_native.compare(*kernels, native_options(args, options)))


def check(
    kernel: Kernel | _Path, /, args: Arguments = (), *, static: bool = False, passes: str | None = None, **options: Any
) -> list[Finding]:
    """The errors and warnings of every kernel in the file. With `static`, over all paths and with nothing run."""
    found = _native.check(_native_kernel(kernel, passes), native_options(args, options), static)
    return [Finding(*fields) for fields in found]


def transform(kernel: Kernel | _Path, /, passes: str, **options: Any) -> str:
    """The assembly that these passes make of a kernel, in place of any that it names itself."""
    return _native.transform(_native_kernel(kernel, passes), native_options((), options))


def sweep(*paths: _Path, client: Any = None, shards: int | None = None, **options: Any) -> Sweep:
    """Makes the comparisons of a suite file, of two folders, or with no path the built-in ones.

    With a Dask `client`, its workers make them, in that many `shards`. They must see the files at the same paths.
    """
    if len(paths) > 2:
        raise _native.Error(f"a sweep takes a suite or two folders, not {len(paths)} paths")
    if client is None:
        return Sweep(_native.sweep(paths, native_options((), options)))
    count = shards or _SHARDS_PER_THREAD * max(1, sum(client.nthreads().values()))
    # Dask gives each task one thread.
    task = [str(Path(path).absolute()) for path in paths], flags({"threads": 1} | options), count
    futures = [client.submit(_shard, *task, index, pure=False) for index in range(1, count + 1)]
    try:
        return Sweep(_native.merge(client.gather(futures)))
    finally:
        client.cancel(futures)


def _shard(paths: list[str], words: list[str], count: int, index: int) -> bytes:
    return _native.sweep_shard(paths, _native.Options(words), index, count)
