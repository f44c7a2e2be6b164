"""The settings that the script runner and the pytest plug-in share."""

from collections.abc import Callable
from typing import Any

from ._session import Session, activate

DEFAULT_REPORT = "wavesim-launches"


def add_flags(add: Callable[..., Any], prefix: str) -> None:
    """Declares the flags through argparse's `add_argument`, or pytest's `addoption`."""

    def flag(name: str, about: str, **settings: Any) -> None:
        add(f"--{prefix}{name}", dest=f"wavesim_{name.replace('-', '_')}", help=about, **settings)

    flag(
        "report",
        f"write a page for every launch here (default: {DEFAULT_REPORT})",
        metavar="DIR",
        default=DEFAULT_REPORT,
    )
    flag("no-report", "write no report", action="store_true")
    flag("strict", "raise an exception, and not a warning, if a kernel breaks a rule", action="store_true")
    flag("functional", "compute only values, with no timing, no checks and no report", action="store_true")
    flag("allow", "switch these rules off", metavar="RULE,...")
    flag("chip", "the chip to compile for, such as gfx1151", metavar="NAME")
    flag("model", "a built-in machine such as rx7900xt, or a model file", metavar="NAME")


def report_folder(flags: Any) -> str | None:
    return None if flags.wavesim_no_report or flags.wavesim_functional else str(flags.wavesim_report)


def start(flags: Any, report: str | None) -> Session:
    options = {key: getattr(flags, f"wavesim_{key}") for key in ("strict", "functional", "allow", "chip", "model")}
    return activate(report=report, **options)
