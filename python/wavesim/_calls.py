"""Kernels, and what can be done with them."""

from __future__ import annotations

import json
import os
import pathlib
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._arguments import Arguments, arrays
from ._evidence import Finding, findings_of
from ._options import Options, Path, native_options
from ._results import Comparison, Comparisons, Run, Sweep
from ._validation import Validation

if TYPE_CHECKING:
    # `typing` has this only from Python 3.11 on.
    from typing_extensions import Unpack

_SHARDS_PER_THREAD = 4
"""Small shards even out the load, and lose little when a worker dies."""

_MERGE_OPTIONS = "report", "force", "baseline", "save_baseline", "threshold"
"""These are about the whole of a sweep, so they apply where its shards are merged."""


@dataclass(frozen=True)
class Kernel:
    """Assembly, a code object, MIR, LLVM IR, HIP or OpenCL C. It is parsed or compiled when it is used."""

    contents: str | bytes = field(repr=False)
    _: KW_ONLY
    label: str = "<kernel>"
    """Stands for the file's name in messages."""
    name: str | None = None
    """One of several kernels in the file."""
    passes: str | None = None
    """Built-in passes, as for `--passes`."""
    llc: Path | None = None
    """The llc that compiles LLVM IR or MIR."""
    llc_flags: str | None = None
    flags: str | None = None
    """The compiler's flags, such as clang's for source. This is `llc_flags` by a better name."""
    defines: Sequence[str] = ()
    """Macros for source, each `NAME` or `NAME=VALUE`."""
    argument_names: Sequence[str] = ()
    """For a compiler that leaves them out of the metadata."""
    sources: Sequence[tuple[str, str]] = field(default=(), repr=False)
    """The path and the text of each file that the code was compiled from, where that is not on disk."""
    path: Path | None = field(default=None, compare=False, repr=False)
    """The file that it was read from, which no dump may replace."""


class _KernelFields(TypedDict, total=False):
    label: str
    name: str | None
    passes: str | None
    llc: Path | None
    llc_flags: str | None
    flags: str | None
    defines: Sequence[str]
    argument_names: Sequence[str]


def load(path: Path, **fields: Unpack[_KernelFields]) -> Kernel:
    """Reads a file. The keywords are the other fields of `Kernel`."""
    fields.setdefault("label", str(path))
    return Kernel(_native.read(path), path=pathlib.Path(path).absolute(), **fields)


def _native_kernel(kernel: Kernel | Path, passes: str | None) -> _native.Kernel:
    if isinstance(kernel, str) and "\n" in kernel:
        raise _native.Error("a string is taken for a path; pass the text of a kernel as wavesim.Kernel(text)")
    if isinstance(kernel, str | os.PathLike):
        kernel = load(kernel)
    if not isinstance(kernel, Kernel):
        hint = "; wavesim.triton takes compiled Triton kernels" if hasattr(kernel, "asm") else ""
        raise _native.Error(f"a kernel is a path or a wavesim.Kernel, not a {type(kernel).__name__}{hint}")
    contents = kernel.contents.encode() if isinstance(kernel.contents, str) else bytes(kernel.contents)
    passes = kernel.passes if passes is None else passes
    if isinstance(kernel.defines, str | Mapping):
        raise _native.Error('`defines` is a list, such as ["TILE=16"]')
    return _native.Kernel(kernel, contents, passes)


def run(
    kernel: Kernel | Path, /, args: Arguments = (), *, passes: str | None = None, **options: Unpack[Options]
) -> Run:
    """Simulates a kernel. The arrays in `args` are not changed: `Run.output` gives the results.

    Raises `NoAnswer` if the kernel faults or does not finish.
    """
    native = _native.run(_native_kernel(kernel, passes), native_options(options, args))
    if fault := native.fault():
        raise _native.NoAnswer(fault)
    return Run(native, arrays(args), bool(options.get("details")))


def compare(
    before: Kernel | Path,
    after: Kernel | Path,
    /,
    args: Arguments = (),
    *,
    before_passes: str | None = None,
    passes: str | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Runs both kernels on the same inputs. As on the command line, `passes` are those of `after`.

    Of files with several entries, the result is that of the one with the worst verdict.
    """
    kernels = _native_kernel(before, before_passes), _native_kernel(after, passes)
    return Comparison(_native.compare(*kernels, native_options(options, args)), bool(options.get("details")))


def compare_all(
    before: Kernel | Path,
    after: Kernel | Path,
    /,
    args: Arguments = (),
    *,
    before_passes: str | None = None,
    passes: str | None = None,
    **options: Unpack[Options],
) -> Comparisons:
    """Like `compare`, with a result for every kernel, function and shader. Those that are unchanged are skipped."""
    kernels = _native_kernel(before, before_passes), _native_kernel(after, passes)
    return Comparisons(_native.compare_all(*kernels, native_options(options, args)), bool(options.get("details")))


def validate(
    ir: Kernel | Path,
    code: Kernel | Path | None = None,
    /,
    args: Arguments = (),
    *,
    passes: str | None = None,
    **options: Unpack[Options],
) -> Validation:
    """Holds what llc makes of LLVM IR, or the given `code`, against the meaning of the IR, for every entry in it."""
    given = None if code is None else _native_kernel(code, passes)
    native = _native.validate(_native_kernel(ir, passes), given, native_options(options, args))
    return Validation(native, bool(options.get("details")))


def check(
    kernel: Kernel | Path,
    /,
    args: Arguments = (),
    *,
    static: bool = False,
    passes: str | None = None,
    **options: Unpack[Options],
) -> list[Finding]:
    """The errors and warnings of every entry in the file. With `static`, over all paths and with nothing run."""
    found = json.loads(_native.check(_native_kernel(kernel, passes), native_options(options, args), static))
    return [finding for fields in found["entries"] for finding in findings_of(fields)]


def transform(kernel: Kernel | Path, /, passes: str, **options: Unpack[Options]) -> str:
    """The assembly that these passes make of a kernel, in place of any that it names itself."""
    return _native.transform(_native_kernel(kernel, passes), native_options(options))


def sweep(*paths: Path, client: Any = None, shards: int | None = None, **options: Unpack[Options]) -> Sweep:
    """Makes the comparisons of a suite file, of two folders, or with no path the built-in ones.

    With a Dask `client`, its workers make them, in that many `shards`. They must see the files at the same paths.
    """
    if len(paths) > 2:
        raise _native.Error(f"a sweep takes a suite or two folders, not {len(paths)} paths")
    if client is None:
        return Sweep(_native.sweep(paths, native_options(options)))
    count = shards or _SHARDS_PER_THREAD * max(1, sum(client.nthreads().values()))
    for_merge = native_options({key: value for key, value in options.items() if key in _MERGE_OPTIONS})
    # Dask gives each task one thread.
    for_shards = {"threads": 1} | {key: value for key, value in options.items() if key not in _MERGE_OPTIONS}
    task = [pathlib.Path(path).absolute() for path in paths], for_shards, count
    futures = [client.submit(_shard, *task, index, pure=False) for index in range(1, count + 1)]
    try:
        return Sweep(_native.merge(client.gather(futures), for_merge))
    finally:
        client.cancel(futures)


def _shard(paths: list[pathlib.Path], options: dict[str, Any], count: int, index: int) -> bytes:
    return _native.sweep_shard(paths, native_options(options), index, count)
