"""The time that Python and torch's dispatcher take over a pass, which short kernels cannot hide.

Fake tensors are far slower than real ones, so these are real and tiny, and only say that they are
on CUDA. Compiled functions are really compiled, for the CPU. The kernels that only a GPU has are
replaced by their allocations.
"""

import statistics
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch
import torch.distributed as dist
from torch import Tensor
from torch.testing._internal.distributed.fake_pg import FakeStore

from fsdp_qlora.building.assembly import load_model, make_runner
from fsdp_qlora.building.resolving import resolve_model
from fsdp_qlora.building.weight_sources import with_weights
from fsdp_qlora.examples import hide_gpus, tiny_checkpoint
from fsdp_qlora.ranks.layout import Layout, make_mesh
from fsdp_qlora.settings.parsing import parse_settings
from fsdp_qlora.tokens.batches import heaviest_step


def _norm(inputs: Tensor, *_: Any) -> tuple[Tensor, Tensor]:
    return torch.zeros_like(inputs), torch.empty(())


def _norm_backward(gradient: Tensor, *_: Any) -> tuple[Tensor, None]:
    return torch.zeros_like(gradient), None


def _attention(query: Tensor, *_: Any, **__: Any) -> tuple[Tensor, ...]:
    unused = torch.empty(())
    return torch.zeros_like(query), unused, unused, unused, unused


def _attention_backward(gradient: Tensor, *tensors: Any, **_: Any) -> tuple[Tensor, ...]:
    return tuple(map(torch.zeros_like, tensors[:3]))


def _dequantize(
    codes: Tensor, scales: Tensor, group: int, levels: str, shape: list[int], dtype: torch.dtype
) -> Tensor:
    return torch.zeros(shape, dtype=dtype)


@contextmanager
def _cuda_branches() -> Iterator[None]:
    aten = torch.library.Library("aten", "IMPL")
    bitsandbytes = torch.library.Library("bitsandbytes", "IMPL")
    with warnings.catch_warnings(action="ignore"):  # Of overriding a kernel.
        aten.impl("_fused_rms_norm", _norm, "CPU")
        aten.impl("_fused_rms_norm_backward", _norm_backward, "CPU")
        aten.impl("_flash_attention_forward", _attention, "CPU")
        aten.impl("_flash_attention_backward", _attention_backward, "CPU")
        bitsandbytes.impl("dequantize_4bit", _dequantize, "CPU", allow_override=True)
    with (
        patch.object(Tensor, "is_cuda", property(lambda _: True)),
        patch.object(Tensor, "is_cpu", property(lambda _: False)),
        patch("fsdp_qlora.packing.flash.has_fast_bf16", lambda: True),
        patch(
            "torch.nn.functional.rms_norm", lambda *arguments: torch._fused_rms_norm(*arguments)[0]
        ),
        # Its set-up for each product would count as the host's time.
        torch.backends.mkldnn.flags(False, allow_tf32=None),
    ):
        yield


def time_passes(turns: Iterable[Any]) -> Iterator[float]:
    """For each of `turns`, the median seconds of five passes of QLoRA."""
    hide_gpus()
    folder = tiny_checkpoint(
        dtype=torch.bfloat16, num_hidden_layers=32, intermediate_size=64, num_key_value_heads=1
    )
    settings = parse_settings({"model_name": folder, "lora_rank": 16, "precision": "bf16_autocast"})
    spec = with_weights(resolve_model(settings.model, settings.lora))
    dist.init_process_group("fake", store=FakeStore(), rank=0, world_size=1)
    mesh = make_mesh(Layout())
    model = load_model(spec, mesh, settings.sharding, seed=0, progress=False)
    runner = make_runner(model, spec, mesh, settings.sharding)
    step = heaviest_step([2], ranks=1, budget=2, padded=False)

    def one_pass() -> float:
        model.zero_grad()
        start = time.perf_counter()
        runner.train(step, 1.0)
        return time.perf_counter() - start

    with _cuda_branches():
        for _ in turns:
            yield statistics.median(one_pass() for _ in range(5))
