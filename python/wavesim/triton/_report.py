"""The report of a session: a list of its launches, and a page for each that differs from the earlier ones."""

import json
import os
import pathlib
import re
from collections.abc import Sequence
from html import escape

from .. import _native
from .._options import Path
from ._launch import Launch

_MOST_PAGES = 200
_SIGNATURE = "wavesim's list of launches"
"""The start of each file has this, which shows that it may be replaced."""

_STYLE = """
body { font: 14px/1.4 system-ui, sans-serif; color: #222; margin: 1em 1.5em; }
table { border-collapse: collapse; width: 100%; }
th, td { padding: .3em .6em; text-align: left; vertical-align: top; border-bottom: 1px solid #e6e6e6; }
th { position: sticky; top: 0; background: #f3f3f3; }
a { color: #0072b2; }
small, .autotune { color: #666; }
.time { white-space: nowrap; min-width: 8em; }
.time { background: linear-gradient(to right, #a9d0e8 var(--share), transparent 0); }
.error { color: #b84d00; font-weight: 600; }
"""


class Report:
    def __init__(self, folder: Path, force: bool) -> None:
        self.folder, self._pages = pathlib.Path(folder).absolute(), 0
        if self.folder.exists() and not self.folder.is_dir():
            raise _native.Error(f"{folder}: this is a file, and a report needs a folder")
        for path in self.folder / "index.html", self.folder / "launches.json":
            if path.exists() and not force and _SIGNATURE.encode() not in path.read_bytes()[:200]:
                raise _native.Error(f"{path}: this is not {_SIGNATURE}, and would be replaced; choose another folder")

    def add(self, launch: Launch, run: _native.Run) -> str | None:
        """Writes the page of a launch now, since its tensors are not kept."""
        if self._pages == _MOST_PAGES:
            return None
        self._pages += 1
        name = f"{self._pages:03}-{re.sub(r'[^A-Za-z0-9_]', '', launch.kernel)[:80]}"
        run.write_report(self.folder / name)
        return f"{name}/index.html"

    def finish(self, launches: Sequence[Launch], card: str) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._write("index.html", _page(launches, card, is_full=self._pages == _MOST_PAGES))
        listed = {"about": _SIGNATURE, "schema": 1, "launches": [_fields(launch) for launch in launches]}
        self._write("launches.json", json.dumps(listed, indent=1, default=str))

    def _write(self, name: str, text: str) -> None:
        draft = self.folder / f".{name}.{os.getpid()}"
        draft.write_text(text, encoding="utf-8")
        draft.replace(self.folder / name)


def _fields(launch: Launch) -> dict[str, object]:
    keys = "purpose", "caller", "grid", "config", "arguments", "page", "microseconds"
    return {key: getattr(launch, key) for key in keys} | launch.json


def _page(launches: Sequence[Launch], card: str, *, is_full: bool) -> str:
    longest = max((launch.microseconds or 0 for launch in launches), default=0) or 1
    rows = "".join(_row(number, launch, longest) for number, launch in enumerate(launches, 1))
    total = sum(launch.microseconds or 0 for launch in launches if launch.purpose != "autotune")
    about = f"{len(launches):,} in all. Without the autotuner's trials they take {total:,.2f} µs on the {escape(card)}."
    about += f" Only the first {_MOST_PAGES} that differ have a page." * is_full
    titles = "".join(
        f"<th>{title}" for title in ("", "kernel", "grid", "configuration", "time", "limited by", "findings and hints")
    )
    return (
        f'<!doctype html>\n<!-- {_SIGNATURE} -->\n<html lang="en">\n<meta charset="utf-8">\n'
        f'<link rel="icon" href="data:,">\n<title>wavesim: launches</title>\n<style>{_STYLE}</style>\n'
        f"<h1>Launches</h1>\n<p>{about}</p>\n<table>\n<tr>{titles}\n{rows}</table>\n</html>\n"
    )


def _row(number: int, launch: Launch, longest: float) -> str:
    name = f'<a href="{launch.page}">{escape(launch.kernel)}</a>' if launch.page else escape(launch.kernel)
    caller = f"{pathlib.Path(launch.caller.path).name}:{launch.caller.line}" if launch.caller else ""
    why = caller if launch.purpose == "launch" else f"{caller}, {launch.purpose}"
    config = ", ".join(f"{key}={value}" for key, value in launch.config.items())
    time = "" if launch.microseconds is None else f"{launch.microseconds:,.2f} µs{', sampled' * launch.is_sampled}"
    remarks = [("error", "fault", launch.fault)] if launch.fault else []
    remarks += [(finding.severity, finding.rule, finding.message) for finding in launch.findings]
    remarks += [("", f"{hint.kind} at line {hint.line}", hint.message) for hint in launch.hints]
    listed = "<br>".join(
        f'<span class="{kind}" title="{escape(text)}">{escape(title)}</span>' for kind, title, text in remarks
    )
    return (
        f'<tr class="{launch.purpose}"><td>{number}<td>{name}<br><small>{escape(why)}</small>'
        f"<td>{'×'.join(map(str, launch.grid))}<td>{escape(config)}"
        f"<br><small>{escape(', '.join(launch.arguments))}</small>"
        f'<td class="time" style="--share:{(launch.microseconds or 0) / longest:.0%}">{time}'
        f"<td>{escape((launch.json['timing'] or {}).get('limit', ''))}<td>{listed}\n"
    )
