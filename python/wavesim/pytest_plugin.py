"""`pytest --wavesim` runs tests of Triton kernels, unchanged, with wavesim as Triton's driver."""

import os
from typing import Any

import pytest

from ._native import Error
from .triton import Session
from .triton._settings import add_flags, report_folder, start

_SESSION = pytest.StashKey[tuple[Session, str | None]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("wavesim")
    group.addoption("--wavesim", action="store_true", help="run Triton kernels on wavesim, and not on a GPU")
    add_flags(group.addoption, prefix="wavesim-")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A `conftest.py` may ask for the device as soon as it is imported."""
    _start(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    """The hook above is not called if a `conftest.py` is what loads this plug-in."""
    _start(config, config.option)


def _start(config: pytest.Config, flags: Any) -> None:
    if not flags.wavesim or _SESSION in config.stash:
        return
    report = report_folder(flags)
    # Each worker of pytest-xdist has a session of its own.
    if report and (worker := os.environ.get("PYTEST_XDIST_WORKER")):
        report = os.path.join(report, worker)
    try:
        session = start(flags, report)
    except (Error, ImportError) as error:
        raise pytest.UsageError(f"--wavesim: {error}") from None
    config.stash[_SESSION] = session, report
    config.add_cleanup(session.close)


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if _SESSION in config.stash:
        session, report = config.stash[_SESSION]
        terminalreporter.section("wavesim")
        terminalreporter.line(session.summary() or "no Triton kernel was launched")
        if report:
            terminalreporter.line(f"The report is in {os.path.join(report, 'index.html')}")
