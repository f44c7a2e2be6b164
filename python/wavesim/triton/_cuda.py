"""Lets code that was written for a card run on a torch without one: the device `cuda` stands for the CPU.

Requests for that device are redirected wherever they come from. What torch *says* of devices is changed only for the
user's code, since torch itself must go on seeing that it has no GPU.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from types import BuiltinFunctionType, ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any

from ._patches import is_library, replaced

if TYPE_CHECKING:
    from ._session import Session

_MARK = "_is_on_wavesims_card"


class _Either(str):
    """The name of a device that is both the card and the CPU. torch takes it for `cpu`."""

    def __eq__(self, other: object) -> bool:
        return str(other).partition(":")[0] in ("cpu", "cuda")

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


class _Device(_Either):
    type = _Either("cuda")
    index = 0  # type: ignore[assignment]

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return sys.modules["torch"].device


def device_interface(session: Session) -> SimpleNamespace:
    """What stands in for `torch.cuda`. Launches end before they return, so there is nothing to wait for."""

    def nothing(*_: Any, **__: Any) -> None:
        pass

    def constant(value: Any) -> Callable[..., Any]:
        return lambda *_, **__: value

    class Event:
        __init__ = synchronize = wait = nothing
        query = constant(True)

        def record(self, stream: Any = None) -> None:
            self.microseconds = session.microseconds

        def elapsed_time(self, end: Event) -> float:
            return (end.microseconds - self.microseconds) / 1e3

    class Stream:
        __init__ = synchronize = wait_stream = wait_event = __enter__ = __exit__ = nothing
        cuda_stream = 0

    minor = int(session.chip[-2])
    properties = SimpleNamespace(
        name=f"AMD Radeon {session.card.removeprefix('Radeon ')}",
        gcnArchName=session.chip,
        major=11,
        minor=minor,
        multi_processor_count=session.parameters["chip.wgps"],
        warp_size=32,
        L2_cache_size=session.parameters["l2.size"] << 10,
    )
    return SimpleNamespace(
        Event=Event,
        Stream=Stream,
        **dict.fromkeys(("synchronize", "set_device", "set_stream", "empty_cache", "reset_peak_memory_stats"), nothing),
        **dict.fromkeys(("is_available", "is_bf16_supported"), constant(True)),
        **dict.fromkeys(("device", "stream"), constant(nullcontext())),
        **dict.fromkeys(("current_stream", "default_stream"), constant(Stream())),
        current_device=constant(0),
        device_count=constant(1),
        get_device_name=constant(properties.name),
        get_device_capability=constant((11, minor)),
        get_device_properties=constant(properties),
    )


def _for_users(stand_in: Callable[[Any], Any], original: Callable[[Any], Any]) -> property:
    return property(lambda owner: (original if is_library(sys._getframe(1)) else stand_in)(owner))


@contextmanager
def _overlaid(module: ModuleType, stand_ins: dict[str, Any]) -> Iterator[None]:
    """Has the user's code see other attributes of a module."""

    def attribute(name: str) -> property:
        chosen = _for_users(lambda _: stand_ins[name], lambda _: vars(module)[name])
        return chosen.setter(lambda _, value: stand_ins.__setitem__(name, value))

    original = type(module)
    module.__class__ = type(
        original.__name__, (original,), {name: attribute(name) for name in stand_ins if name in vars(module)}
    )
    try:
        yield
    finally:
        module.__class__ = original


@contextmanager
def installed(session: Session) -> Iterator[None]:
    try:
        import torch
    except ImportError:
        yield
        return
    base, was_asked_for = torch._C.TensorBase, False

    def is_card(device: Any) -> bool:
        nonlocal was_asked_for
        is_named = isinstance(device, str | torch.device) and str(device).startswith("cuda")
        was_asked_for |= is_named or type(device) is int
        return is_named or type(device) in (int, _Device)

    def marked(tensor: Any) -> Any:
        if isinstance(tensor, torch.Tensor) and tensor.layout == torch.strided:
            setattr(tensor.untyped_storage(), _MARK, True)
        return tensor

    def is_marked(tensor: Any) -> bool:
        return (
            was_asked_for
            and isinstance(tensor, torch.Tensor)
            and tensor.layout == torch.strided
            and hasattr(tensor.untyped_storage(), _MARK)
        )

    def redirected(make: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(make)
        def on_cpu(*args: Any, **kwargs: Any) -> Any:
            kwargs.pop("pin_memory", None)
            if is_card(kwargs.get("device")):
                return marked(make(*args, **kwargs | {"device": "cpu"}))
            made = make(*args, **kwargs)
            return marked(made) if args and kwargs.get("device") is None and is_marked(args[0]) else made

        return on_cpu

    # A move to or from a card copies, and scripts rely on that to keep a reference which the kernel does not change.
    def to(tensor: Any, *args: Any, **kwargs: Any) -> Any:
        device = kwargs.get("device", args[0] if args else None)
        if is_card(device):
            args, kwargs = (args, kwargs | {"device": "cpu"}) if "device" in kwargs else (("cpu", *args[1:]), kwargs)
            moved = base.to(tensor, *args, **kwargs)
            is_there = moved is not tensor or is_marked(tensor) or type(device) is _Device
            return marked(moved if is_there else moved.clone())
        moved = base.to(tensor, *args, **kwargs)
        if isinstance(device, str | torch.device):
            return moved.clone() if was_asked_for and moved is tensor and not is_library(sys._getframe(1)) else moved
        return marked(moved) if is_marked(tensor) else moved

    def cpu(tensor: Any, **kwargs: Any) -> Any:
        moved = base.cpu(tensor, **kwargs)
        return moved.clone() if was_asked_for and not is_library(sys._getframe(1)) else moved

    def device(tensor: Any) -> Any:
        real = base.device.__get__(tensor)
        return _Device("cpu") if was_asked_for and real.type == "cpu" else real

    class Generator(type):
        """The type of what stands in for `torch.Generator`, and makes real ones."""

        def __call__(cls, device: Any = "cpu") -> Any:
            return torch._C.Generator("cpu" if is_card(device) else device)

        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, torch._C.Generator)

    def set_default_device(device: Any) -> None:
        vars(torch)["set_default_device"](None if is_card(device) else device)

    def takes_device(function: Any) -> bool:
        return (
            isinstance(function, BuiltinFunctionType)
            and "device=" in (function.__doc__ or "").lstrip().partition("\n\n")[0]
        )

    methods = {name: redirected(getattr(base, name)) for name in dir(base) if name.startswith("new_")} | {
        "to": to,
        "cuda": lambda tensor, *_, **__: to(tensor, "cuda"),
        "cpu": cpu,
        "pin_memory": lambda tensor: tensor.clone(),
        "device": _for_users(device, base.device.__get__),
        "is_cuda": _for_users(base.is_cpu.__get__, base.is_cuda.__get__),
    }
    functions = {
        name: redirected(function)
        for name, function in vars(torch).items()
        if takes_device(function) or name == "normal"
    }
    with ExitStack() as patches:
        for owner, attributes in (torch.Tensor, methods), (torch, functions):
            for name, value in attributes.items():
                patches.enter_context(replaced(owner, name, value))
        interface = vars(device_interface(session))
        patches.enter_context(_overlaid(torch.cuda, interface))
        # Triton's tutorials reach these through `getattr(torch, device.type)`.
        for name in interface.keys() - vars(torch.cpu).keys():
            patches.enter_context(replaced(torch.cpu, name, interface[name]))
        patches.enter_context(
            _overlaid(torch, {"Generator": Generator("Generator", (), {}), "set_default_device": set_default_device})
        )
        yield
