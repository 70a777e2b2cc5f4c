"""The simulated device. Tensors on the host are real, and those on `cuda` have no values."""

import inspect
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
import torch.distributed as dist
from torch import Tensor
from torch._guards import active_fake_mode
from torch._subclasses import FakeTensor, FakeTensorMode, fake_tensor
from torch.distributed._tools import fake_collectives  # noqa: F401 (it registers their shapes)
from torch.distributed.tensor import DTensor
from torch.distributed.tensor.debug import _clear_sharding_prop_cache
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.testing._internal.distributed.fake_pg import FakeStore
from torch.utils._python_dispatch import (
    TorchDispatchMode,
    _disable_current_modes,
    _get_current_dispatch_mode_stack,
)
from torch.utils._pytree import tree_map_only

from fsdp_qlora.planning.meta_tensors import grouped_result
from simulation import streams
from simulation.rules import Refused, check_collective, is_kernel, is_sync, tensors_in, written_by


@dataclass(frozen=True)
class Card:
    """What torch would say of a GPU."""

    name: str
    major: int
    minor: int
    total_memory: int
    multi_processor_count: int
    uuid: str = "simulated"


H100 = Card("NVIDIA H100 80GB HBM3", 9, 0, 79 * 2**30, 132)
T4 = Card("Tesla T4", 7, 5, 15 * 2**30, 40)


@dataclass(frozen=True)
class Call:
    """An operator, or a compiled function, that was given tensors on the device."""

    function: Any
    args: tuple
    kwargs: dict[str, Any]
    result: Any
    compiled: bool = False


def _place() -> str:
    """The innermost function of ours, of transformers or of FSDP that is running."""
    frame = inspect.currentframe()
    while frame:
        file = Path(frame.f_code.co_filename)
        if {"fsdp_qlora", "transformers", "_fully_shard"} & set(
            file.parts[-4:-1]
        ) and "benchmarks" not in file.parts:
            return f"{file.stem}.{frame.f_code.co_name}"
        frame = frame.f_back
    return "autograd"


def _is_on_device(tensor: Tensor) -> bool:
    return isinstance(tensor, FakeTensor) and tensor.is_cuda


class Device(TorchDispatchMode):
    """Sends each operator to the host or to the fake tensors, and holds it to a GPU's rules.

    Whatever is read back from the device is 1. `watchers` are told of every call, and `on_sync` of
    every stall.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fake = FakeTensorMode()
        self.watchers: list[Callable[[Call], None]] = []
        self.on_sync: Callable[[str], None] = lambda place: None
        self.last_write = weakref.WeakKeyDictionary[
            torch.UntypedStorage, tuple[streams.Stream, int]
        ]()

    def check_order(self, name: str, used: list[Tensor], written: list[Tensor]) -> None:
        """Refuse to use what another stream may still be writing."""
        stream = streams.current_stream()
        for tensor in filter(_is_on_device, used):
            writer, number = self.last_write.get(tensor.untyped_storage(), (stream, 0))
            if stream.seen[writer] < number:
                raise Refused(
                    f"{name}, in {_place()}, does not wait for the stream that writes its input."
                )
        stream.seen[stream] += 1
        for tensor in filter(_is_on_device, written):
            self.last_write[tensor.untyped_storage()] = stream, stream.seen[stream]

    def run_on_device(self, operator: Any, args: tuple, kwargs: dict[str, Any]) -> Any:
        name = operator._opname
        if name == "_local_scalar_dense":
            return torch.ones((), dtype=args[0].dtype).item()
        if name == "_grouped_mm" and args[0].dtype != torch.bfloat16:
            self.on_sync(_place())  # There is no kernel, so torch loops over the groups.
            operator = grouped_result
        if name == "copy_" and not args[0].is_cuda:
            return args[0]
        with self.fake:
            args, kwargs = tree_map_only(Tensor, _without_values, (args, kwargs))
            result = operator(*args, **kwargs)
        if name == "empty_like" and not result.is_cuda:  # Unwritten, it takes none of our RAM.
            return torch.empty_strided(result.shape, result.stride(), dtype=result.dtype)
        return tree_map_only(FakeTensor, lambda t: t if t.is_cuda else _ones_like(t), result)

    def __torch_dispatch__(
        self, operator: Any, types: tuple, args: tuple = (), kwargs: Any = None
    ) -> Any:
        if DTensor in types or any(
            kind not in (Tensor, FakeTensor, torch.nn.Parameter) for kind in types
        ):
            return NotImplemented
        kwargs = kwargs or {}
        tensors = tensors_in(args, kwargs)
        to_device = getattr(kwargs.get("device"), "type", None) == "cuda"
        only_shapes = (
            active_fake_mode() is not None
        )  # DTensor is working out a result's shape, in a mode of its own.
        if (
            only_shapes
            or operator.namespace == "prim"
            or not (to_device or any(map(_is_on_device, tensors)))
        ):
            return operator(*args, **kwargs)
        name = operator._opname
        if operator.namespace == "c10d":
            check_collective(name, args)
        if is_sync(name, args, kwargs):
            self.on_sync(_place())
        result = self.run_on_device(operator, args, kwargs)
        if is_kernel(operator):
            self.check_order(name, tensors, written_by(operator, args, kwargs, result))
        for watcher in self.watchers:
            watcher(Call(operator, args, kwargs, result))
        return result

    def paused(self) -> AbstractContextManager:
        """While this lasts, operators go where they would without the device."""
        return _disable_current_modes()


class _Kernel:
    """Stands in for a compiled function: it runs eagerly, and watchers see it as one call."""

    def __init__(self, function: Callable[..., Any], **_: Any) -> None:
        self.function = function

    def aot_compile(self, example: Any) -> "_Kernel":
        return self

    def disable_guard_check(self) -> None:
        pass

    def guard_check(self, first: Tensor, *_: Any) -> bool:
        return len(first) > 1

    def __call__(self, *args: Any) -> Any:
        device = next(
            mode for mode in _get_current_dispatch_mode_stack() if isinstance(mode, Device)
        )
        with patch.object(device, "watchers", []):
            result = self.function(*args)
        for watcher in device.watchers:
            watcher(Call(self.function, args, {}, result, compiled=True))
        return result


def _without_values(tensor: Tensor) -> Tensor:
    if isinstance(tensor, FakeTensor):
        return tensor
    return torch.empty_strided(
        tensor.shape, tensor.stride(), dtype=tensor.dtype, device=tensor.device
    )


def _ones_like(tensor: FakeTensor) -> Tensor:
    return torch.empty_strided(
        tensor.shape, tensor.stride(), dtype=tensor.dtype, device=tensor.fake_device
    ).fill_(1)


def _nothing(*_: Any, **__: Any) -> None:
    pass


def _cuda_module(card: Card, ranks: int) -> dict[str, Any]:
    functions = dict.fromkeys(
        ["_lazy_init", "set_device", "set_rng_state", "manual_seed_all", "synchronize"], _nothing
    )
    functions |= dict.fromkeys(["empty_cache", "reset_peak_memory_stats"], _nothing)
    return functions | {
        "is_available": lambda: True,
        "is_initialized": lambda: True,
        "is_current_stream_capturing": lambda: False,
        "device_count": lambda: ranks,
        "current_device": lambda: 0,
        "device": lambda _: nullcontext(),
        "get_device_name": lambda *_: card.name,
        "get_device_capability": lambda *_: (card.major, card.minor),
        "get_device_properties": lambda *_: card,
        "get_rng_state": lambda *_: torch.zeros(16, dtype=torch.uint8),
        "max_memory_allocated": lambda *_: 0,
        "Stream": streams.Stream,
        "Event": streams.Event,
        "stream": streams.stream,
        "current_stream": streams.current_stream,
    }


def _everyone_agrees(results: list[Any], value: Any, group: Any = None) -> None:
    results[:] = [value] * len(results)


def _move_buffers(parameters: list[Tensor], buffers: list[Tensor], device: torch.device) -> None:
    """FSDP moves buffers by assigning to `data`, which cannot make one fake. `allocate` will."""


# A CPU build of torch has no CUDA kernel for these, and would show us the several operators that
# each is made of.
_kernels = torch.library.Library("aten", "IMPL")
if not torch.backends.cuda.is_built():
    for _name in "_fused_rms_norm", "silu_backward", "mish_backward":
        _kernels.impl(_name, _nothing, "CUDA")


@contextmanager
def simulated(card: Card = H100, rank: int = 0, ranks: int = 1) -> Iterator[Device]:
    """Make this process `rank` of `ranks` of `card`. Its peers are never late and never heard."""
    device = Device()
    replacements = [
        patch.multiple(torch.cuda, **_cuda_module(card, ranks)),
        patch.dict("os.environ", CUDA_VISIBLE_DEVICES="0"),
        patch.object(torch.accelerator, "current_stream", streams.current_stream),
        patch.object(torch, "compile", _Kernel),
        sdpa_kernel(
            SDPBackend.MATH
        ),  # To choose another, a CUDA build of torch would ask the driver.
        patch.object(Tensor, "pin_memory", lambda tensor, *_: tensor),
        patch.object(FakeTensor, "tolist", lambda tensor: tensor.cpu().tolist()),
        patch.object(FakeTensorMode, "avoid_device_init", False),
        patch.object(fake_tensor, "init_gpu_context", _nothing),
        patch.object(dist, "all_gather_object", _everyone_agrees),
        patch(
            "torch.distributed.fsdp._fully_shard._fsdp_init._move_states_to_device", _move_buffers
        ),
    ]
    with ExitStack() as stack:
        for replacement in replacements:
            stack.enter_context(replacement)
        dist.init_process_group("fake", store=FakeStore(), rank=rank, world_size=ranks)
        stack.callback(dist.destroy_process_group)
        stack.callback(
            _clear_sharding_prop_cache
        )  # It would hand the next case this one's mesh, and its dead groups.
        torch._C._set_only_lift_cpu_tensors(
            True
        )  # Or `torch.tensor(..., device=)` would go round the dispatcher.
        stack.callback(torch._C._set_only_lift_cpu_tensors, False)
        stack.enter_context(torch.autograd.set_multithreading_enabled(False))
        yield stack.enter_context(device)
