"""What runs, comparisons and sweeps return."""

import html
import json
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import ELEMENTS
from ._memory import allocations

_DTYPES = {element: dtype for dtype, element in ELEMENTS.items() if dtype != "bool"} | {"bf16": "uint16"}


@dataclass(frozen=True)
class Finding:
    """An error or a warning from a check."""

    kernel: str
    rule: str
    severity: str
    pc: int
    line: int | None
    message: str
    cure: str | None


class Summary:
    """The figures of one run. Those of timing are None or empty with `functional=True`."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.cycles: int | None = fields["cycles"]
        self.microseconds: float | None = (fields["timing"] or {}).get("microseconds")
        self.instructions: int = fields["instructions"]
        self.stalls: dict[str, int] = fields["stalls"]
        """Wave-cycles by cause."""
        self.vgprs: int = fields["vgprs"]
        self.occupancy: int = fields["occupancy"]
        self.notes: list[str] = fields["notes"]
        """What was guessed or is approximate."""
        self.fault: str | None = (fields["fault"] or {}).get("message")
        """Why a side of a comparison did not finish."""
        keys = "rule", "severity", "pc", "line", "message", "cure"
        self.findings = [Finding(fields["kernel"], *(found[key] for key in keys)) for found in fields["findings"]]


class _Report:
    """Prints as the command line's text, and shows in a notebook as the HTML report."""

    _native: _native.Run | _native.Comparison | _native.Sweep

    @cached_property
    def json(self) -> dict[str, Any]:
        """Everything, as the command line's `--json` gives it."""
        return dict(json.loads(self._native.json()))

    def write_report(self, folder: str | PathLike[str]) -> None:
        """Writes `index.html` and the plots."""
        self._native.write_report(folder)

    def __repr__(self) -> str:
        return self._native.text() + "".join(f"{remark}\n" for remark in self._remarks())

    def _remarks(self) -> list[str]:
        """What the command line prints on standard error."""
        return [f"note: {note}" for note in self.json.get("notes", ())]

    def _repr_html_(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            self.write_report(folder)
            page = Path(folder, "index.html").read_text(encoding="utf-8")
        # A frame keeps the page's styles and script apart from the notebook's.
        style = "width: 100%; height: 45em; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class Run(_Report, Summary):
    """A kernel that ran to its end."""

    def __init__(self, native: _native.Run, given: Mapping[str, NDArray[Any]]) -> None:
        self._native = self._run = native
        self._layouts = {
            native.position(key): layout for group in allocations(given) for key, layout in group.layouts().items()
        }
        self._names: Sequence[str] = ()
        Summary.__init__(self, self.json)
        self.notes.extend(
            f"argument {key} keeps its strides, {array.strides} in bytes; `np.ascontiguousarray` gives C order"
            for key, array in given.items()
            if not array.flags.c_contiguous
        )

    def _name_arguments(self, names: Sequence[str]) -> None:
        """For a producer that leaves the names out of the code's metadata."""
        self._names = names

    def output(self, argument: int | str) -> NDArray[Any]:
        """The final contents of a buffer, by its position or name.

        One that was given as an array has that array's type and shape, and its elements only. Others are flat.
        """
        key = str(argument)
        if self._names and not key.isdigit():
            if key not in self._names:
                raise _native.Error(f"there is no argument `{key}`: the kernel takes {', '.join(self._names)}")
            key = str(self._names.index(key))
        element, contents = self._run.output(key)
        if layout := self._layouts.get(self._run.position(key)):
            return layout.view(contents).astype(layout.dtype)
        dtype = np.dtype(_DTYPES[element or "u8"])
        return np.frombuffer(contents, dtype.newbyteorder("<")).astype(dtype)


class Comparison(_Report):
    """Two kernels on the same inputs."""

    def __init__(self, native: _native.Comparison) -> None:
        self._native = native
        self.verdict: str = self.json["verdict"]
        """The first that applies of `hazard`, `fixed`, `differs`, `inconclusive` and `equal`."""
        self.cycles_recovered: int | None = self.json["cycles_recovered"]
        self.stall_cycles_recovered: int | None = self.json["stall_cycles_recovered"]
        self.before = Summary(self.json["before"])
        self.after = Summary(self.json["after"])

    def _remarks(self) -> list[str]:
        notes = dict.fromkeys([*self.before.notes, *self.after.notes, *self.json["notes"]])
        faults = {"BEFORE": self.before.fault, "AFTER": self.after.fault}
        stops = [f"{side} stopped: {fault}" for side, fault in faults.items() if fault]
        return [f"note: {note}" for note in notes] + stops


class Sweep(_Report):
    """The results of a suite."""

    def __init__(self, native: _native.Sweep) -> None:
        self._native = native
        self.passed: bool = native.passed()
        """Whether every comparison came out as the suite expects."""
