"""What holding code against its IR returns."""

import json
from dataclasses import dataclass
from typing import Any

from . import _native
from ._evidence import Fields, Finding, Location, Writer, findings_of, location_of, writer_of
from ._results import Verdict


@dataclass(frozen=True)
class Violation:
    """A run of the code that its IR does not allow. It is either a `fault`, or a `location` with a wrong value."""

    inputs: dict[str, str]
    """The arguments of the work-item that shows it, and what that loaded."""
    repeat: str
    """The value of the option `repeat` that makes this run alone."""
    location: Location | None = None
    expected: str | None = None
    """The values that the IR allows, in words."""
    ir_line: int | None = None
    got: str | None = None
    writer: Writer | None = None
    fault: str | None = None
    """Why the code stopped where the IR runs to its end."""


class ValidatedEntry:
    """A kernel, function or shader that was held against its IR."""

    def __init__(self, fields: Fields) -> None:
        self.name: str = fields["kernel"]
        self.verdict: Verdict = fields["verdict"]
        self.reason: str | None = fields["reason"]
        """Why its outputs were not judged."""
        self.trials: int = fields["trials"]
        self.violation: Violation | None = fields["difference"] and _violation(fields["difference"])
        self.findings: list[Finding] = findings_of(fields)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.verdict}>"


class Validation:
    """Every entry of a file of IR. It prints as the command line's text."""

    def __init__(self, native: _native.Validation, details: bool) -> None:
        self._result, self._details = native, details
        self.json: dict[str, Any] = json.loads(native.json())
        """Everything, as the command line's `--json` gives it."""
        self.verdict: Verdict = self.json["verdict"]
        """The worst of any entry."""
        self.entries: list[ValidatedEntry] = [ValidatedEntry(fields) for fields in self.json["entries"]]

    def __repr__(self) -> str:
        return self._result.text(self._details) + "".join(f"note: {note}\n" for note in self._result.notes())


def _violation(found: Fields) -> Violation:
    run = {given["name"]: given["value"] for given in found["inputs"]}, found["repeat"][-1]
    if "fault" in found:
        return Violation(*run, fault=found["fault"]["message"])
    writer = writer_of(found["written_by"])
    return Violation(*run, location_of(found), found["expected"], found["ir_line"], found["got"], writer)
