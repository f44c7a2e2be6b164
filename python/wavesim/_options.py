"""The keyword options that every call takes. Each is named after its flag on the command line."""

import difflib
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict, get_args

import numpy as np

from . import _native
from ._arguments import Arguments, add_arguments, scalar

Path: TypeAlias = str | os.PathLike[str]
Integer: TypeAlias = int | np.integer[Any]
Sizes: TypeAlias = Integer | Sequence[Integer] | str
"""One to three sizes, along x, y and z."""


class Options(TypedDict, total=False):
    """The launch, the simulation and the outputs of a call. None is the same as leaving an option out."""

    launch: Path | None
    """A RON file that describes the launch. The other options override it."""
    kernel: str | None
    """One of several kernels in a file."""
    check_prefix: str | Sequence[str] | None
    """Takes the code from a test's FileCheck lines with these prefixes."""
    chip: str | None
    """The chip to run or compile for, such as `gfx1151`."""
    groups: Sizes | None
    """The workgroups in the grid."""
    first_group: Sizes | None
    """The id of the first of them. The grid also has the earlier ones, which do not run."""
    block: Sizes | None
    """The work-items in a workgroup."""
    arg: Mapping[Any, str | np.generic] | str | None
    """Arguments by position or name, as `--arg` takes them. Arrays go in the call's `args`."""
    dump: Mapping[Any, Path] | str | None
    """The buffers to write afterwards, each with its file."""
    lds: Integer | None
    """The bytes of dynamic LDS for each workgroup."""
    scratch: Integer | None
    """The bytes of scratch for each work-item."""
    wave_size: Literal[32, 64] | None
    """The wave size, where the file does not say."""
    reg: Mapping[str, int | np.generic | str] | str | None
    """Initial registers, such as `{"s0": 7, "s1": np.float32(1.5), "v0": "id"}`."""
    mem: Mapping[Any, str] | str | None
    """What to map at each address, such as `{0x1000: "@table.bin"}`."""
    fill: Literal["garbage", "zero"] | None
    """What registers, LDS and scratch hold at the start."""

    functional: bool | None
    """Computes only values, with no timing and no checks."""
    no_check: bool | None
    """Computes values and timing, with no checks."""
    allow: str | Sequence[str] | None
    """The rules to switch off."""
    global_races: bool | None
    """Looks for races in every workgroup of a large grid, and not only in some."""
    writeback: Literal["early", "timed", "late"] | None
    """When the result of a load reaches its register."""
    seed: Integer | None
    """Decides the chosen inputs, the garbage and the jitter."""
    budget: Integer | None
    """The most instructions that one workgroup may execute."""
    sample: bool | None
    """Times a part of a large grid and extrapolates. With `no_check`, only that part is executed."""
    caches: Literal["cold", "warm"] | None
    """What L2 and the Infinity Cache hold at launch."""
    jitter: Integer | None
    """Lengthens each memory latency at random, by up to this percentage."""
    model: Path | None
    """The name of a built-in machine model, or a model file."""
    set: Mapping[str, Integer] | str | None
    """Changes to parameters of the model, such as `{"dram.latency": 800}`."""
    threads: Integer | None
    """The number of threads, on which no result depends."""

    trials: Integer | None
    """How many sets of inputs a comparison or a check tries."""
    effort: Integer | None
    """How much work goes into a proof or a search for a difference, in units of about a second. With 0, none does."""
    solver: Path | None
    """`z3` or `bitwuzla`, by name or by path, in place of the built-in solver."""
    live_out: str | Sequence[str] | None
    """The registers on which two fragments are compared."""
    after_groups: Sizes | None
    """The second kernel's workgroups, if it divides the same work differently."""
    after_block: Sizes | None
    """The second kernel's work-items in a workgroup."""
    after_lds: Integer | None
    """The second kernel's bytes of dynamic LDS."""
    ulps: Integer | None
    """Lets floats be this many units in the last place apart."""
    rtol: float | None
    """Lets floats differ by this share of the larger one."""
    atol: float | None
    """Lets floats differ by this much."""
    moderate: bool | None
    """Chooses no NaN, infinity or integer near overflow."""
    restrict: bool | None
    """Chooses no buffers that overlap, and no lanes that share an address."""
    align: Integer | None
    """Chooses only pointers that are multiples of this many bytes."""
    repeat: str | None
    """Compares on one input alone, as the report of a difference gives it."""
    savings: Literal["never", "if-quick", "always"] | None
    """When a comparison also times both sides on a full GPU, with other memory latencies, and for the noise."""

    details: bool | None
    """Makes a run or a comparison print every row of every list."""
    registers: bool | None
    """Keeps the final registers of the first workgroup."""
    report: Path | None
    """The folder to which a run, a comparison or a sweep writes its report. A sweep also resumes from it."""
    force: bool | None
    """Lets a report or a saved baseline replace files that wavesim did not write."""
    no_hints: bool | None
    """Makes a run seek no hints, which saves timing the kernel again for each."""
    trace: Path | None
    """The CSV file to which a run writes a row for each instruction issued."""
    output: Path | None
    """The file to which `transform` writes its code."""
    emit: Literal["asm", "mir"] | None
    """The language that `transform` writes."""
    baseline: Path | None
    """Makes a sweep fail on a verdict that is not this baseline's, or on a slowdown against it."""
    save_baseline: Path | None
    """The file in which a sweep saves its verdicts and cycles."""
    threshold: float | None
    """The slowdown that a sweep allows, in percent."""
    require: Literal["tested", "bounded", "proved"] | None
    """Makes a sweep fail on an `equal` or `fixed` with a weaker basis than this."""


def native_options(options: Mapping[str, Any], arguments: Arguments = ()) -> _native.Options:
    """Checks the keywords at run time too, since most callers use no type checker."""
    native = _native.Options()
    for keyword, value in options.items():
        if keyword not in Options.__annotations__:
            close = difflib.get_close_matches(keyword, Options.__annotations__, n=1)
            hint = f"did you mean `{close[0]}`?" if close else "`wavesim.Options` lists them"
            raise _native.Error(f"there is no option `{keyword}`; {hint}")
        # `details` is only about how Python prints the result.
        if value is None or value is False or keyword == "details":
            continue
        try:
            for item in _native_values(keyword, value):
                native.set(keyword, item)
        except (_native.Error, TypeError, ValueError, OverflowError) as error:
            raise _native.Error(f"{keyword}={value!r}: {error}") from None
    add_arguments(native, arguments)
    return native


def _native_values(keyword: str, value: Any) -> Iterator[object]:
    """Reduces a value to what the native setter takes. That is called once for each item of a dict."""
    declared = get_args(Options.__annotations__[keyword])
    match keyword:
        case "groups" | "block" | "after_groups" | "after_block":
            sizes = [_integer(size) for size in _members(value)]
            if not 1 <= len(sizes) <= 3:
                raise ValueError("give one to three sizes")
            yield (*sizes, 1, 1)[:3]
        case "first_group":
            ids = [_integer(number) for number in _members(value)]
            if not 1 <= len(ids) <= 3:
                raise ValueError("give one to three numbers")
            yield (*ids, 0, 0)[:3]
        case "arg" | "dump" | "reg" | "mem" | "set":
            yield from (_assignment(keyword, key, item) for key, item in _items(value))
        case "allow":
            yield from _members(value)
        case "live_out" | "check_prefix":
            yield ",".join(_members(value))
        case "wave_size":
            yield str(value)
        case _ if int in declared:
            yield _integer(value)
        case _ if float in declared:
            yield float(value)
        case _:
            yield value


def _integer(value: Any) -> Any:
    """Reads a number that was given as text, as the command line has it."""
    if isinstance(value, bool):
        raise TypeError("give a number")
    return int(value, 16 if "x" in value.lower() else 10) if isinstance(value, str) else value


def _members(value: Any) -> list[Any]:
    if isinstance(value, str):
        return list(value.split(","))
    return list(value) if isinstance(value, Sequence | np.ndarray) else [value]


def _items(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, Mapping):
        return list(value.items())
    if not isinstance(value, str) or "=" not in value:
        raise TypeError('give a dict, or text of the form "KEY=VALUE"')
    key, _, item = value.partition("=")
    return [(key, item)]


def _assignment(keyword: str, key: Any, value: Any) -> tuple[object, object]:
    match keyword:
        case "set":
            return str(key).strip(), _integer(value)
        case "mem":
            return _integer(key), value
        case "dump":
            return str(key), value
    # An integer for a register stays a number, so that a negative one is sign-extended.
    has_type = isinstance(value, np.generic) and not (keyword == "reg" and isinstance(value, np.integer))
    return str(key), scalar(str(key), value) if has_type else str(value)
