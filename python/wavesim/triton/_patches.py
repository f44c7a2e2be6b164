"""Replaces attributes of other packages for as long as a session lasts."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_ABSENT = object()


@contextmanager
def replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    original = vars(owner).get(name, _ABSENT)
    setattr(owner, name, value)
    try:
        yield
    finally:
        if original is _ABSENT:
            delattr(owner, name)
        else:
            setattr(owner, name, original)


def is_library(frame: FrameType) -> bool:
    """Whether a frame runs code of torch, Triton or wavesim, and not the user's."""
    return str(frame.f_globals.get("__name__")).partition(".")[0] in ("torch", "triton", "wavesim")
