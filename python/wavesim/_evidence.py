"""The values that say why: findings, the first difference, and what the trials of a comparison covered.

Each is made from the fields of the JSON that the command line prints.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

Fields: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Instruction:
    """An instruction of a kernel, and where it is."""

    pc: int
    """Its offset in bytes from the kernel's entry."""
    line: int | None
    """Its line, if the kernel is text."""
    text: str


@dataclass(frozen=True)
class Finding:
    """A rule that an instruction breaks, or may break."""

    kernel: str
    rule: str
    """The rule's name, as `allow` takes it."""
    severity: Literal["error", "warning"]
    pc: int
    line: int | None
    message: str
    cure: str | None
    witness: str | None
    """What a race or a stale read did to the outputs when it was made to happen."""
    instruction: str
    """The instruction at fault, as assembly."""
    other: Instruction | None
    """The other instruction involved, such as the load that was not waited for."""
    register: str | None
    """The register that the two clash over."""
    counter: str | None
    """The counter on which a wait is missing, such as `vmcnt`."""
    count: int
    """How often a wave broke the rule here."""


@dataclass(frozen=True)
class Location:
    """Where an output is. The fields that do not apply to its space are None."""

    space: Literal["global", "lds", "scratch", "register"]
    buffer: str | None
    """The argument or device global, in global memory."""
    offset: int | None
    """The offset in bytes within the buffer, or within the work-item's scratch."""
    address: int | None
    register: str | None
    work_item: int | None


@dataclass(frozen=True)
class Writer:
    """An instruction that wrote an output, and the lane in which it ran."""

    instruction: Instruction
    group: int
    wave: int
    lane: int | None
    """This is None for a scalar instruction."""


@dataclass(frozen=True)
class Value:
    """What one kernel left in an element of an output."""

    type: str
    """The element's type, such as `f32`."""
    bits: int
    number: int | float
    """What the bits stand for."""
    writer: Writer | None
    """What wrote it last, if anything did."""


@dataclass(frozen=True)
class Difference:
    """The first difference that a comparison found. It is either a `fault`, or a `location` with two values."""

    trial: int
    """The trial that showed it, counted from 0."""
    groups: tuple[int, ...]
    block: tuple[int, ...]
    inputs: dict[str, str]
    """A description of each input of that trial."""
    location: Location | None = None
    before: Value | None = None
    after: Value | None = None
    fault: str | None = None
    """Why the second kernel stopped where the first ran to its end."""


@dataclass(frozen=True)
class Coverage:
    """How much of one kernel ran in the trials of a comparison."""

    share_executed: float
    changed_not_run: list[Instruction]
    """The instructions that the other kernel lacks and that could alter a result, but which never ran."""


@dataclass(frozen=True)
class Evidence:
    """What the trials of a comparison covered, and the conditions under which its verdict holds."""

    trials: int
    trials_discarded: int
    """The trials that were set aside because the first kernel did not finish, or has no defined result on them."""
    bytes_compared: int
    floats_tolerated: int
    """The floats whose bits differ, but which are both NaN or within the tolerance."""
    assumed_dead: list[str]
    """What a fragment changes without its being compared. The verdict holds only if later code reads none of it."""
    reason: str | None
    """Why the outputs are inconclusive, and what would help."""
    before: Coverage
    after: Coverage


def findings_of(run: Fields) -> list[Finding]:
    words = "rule", "severity", "message", "cure", "witness"
    keys = *words, "pc", "line", "instruction", "register", "counter", "count"
    return [
        Finding(run["kernel"], other=found["other"] and _instruction(found["other"]), **_picked(found, *keys))
        for found in run["findings"]
    ]


def difference_of(comparison: Fields) -> Difference | None:
    found = comparison["difference"]
    if found is None:
        return None
    inputs = {given["name"]: given["value"] for given in found["inputs"]}
    trial = found["trial"], tuple(found["groups"]), tuple(found["block"]), inputs
    if "fault" in found:
        return Difference(*trial, fault=found["fault"]["message"])
    before, after = (_value(found["type"], found[side]) for side in ("before", "after"))
    return Difference(*trial, location_of(found), before, after)


def location_of(found: Fields) -> Location:
    return Location(found["space"], *(found.get(key) for key in ("buffer", "offset", "address", "register", "work_item")))


def writer_of(by: Fields | None) -> Writer | None:
    return None if by is None else Writer(_instruction(by), by["group"], by["wave"], by["lane"])


def evidence_of(comparison: Fields) -> Evidence:
    before, after = (
        Coverage(comparison["share_executed"][side], [_instruction(at) for at in comparison["changed_not_run"][side]])
        for side in ("before", "after")
    )
    keys = "trials", "trials_discarded", "bytes_compared", "floats_tolerated", "assumed_dead", "reason"
    return Evidence(before=before, after=after, **_picked(comparison, *keys))


def _picked(fields: Fields, *keys: str) -> dict[str, Any]:
    return {key: fields[key] for key in keys}


def _instruction(place: Fields) -> Instruction:
    return Instruction(place["pc"], place["line"], place["instruction"])


def _value(element: str, side: Fields) -> Value:
    bits, by = int(side["bits"], 16), side["written_by"]
    # A bf16 is the upper half of an f32.
    kind, width, shift = ("f", 4, 16) if element == "bf16" else (element[0], int(element[1:]) // 8, 0)
    number = np.frombuffer((bits << shift).to_bytes(width, "little"), f"<{kind}{width}").item()
    return Value(element, bits, number, writer_of(by))
