"""A simulated step of the real engine at full size, on tensors that have shapes and no memory, beside the planner.

One rank of the job runs over a fake process group, in bf16. Three things stand in for what only a GPU has: attention
takes the FlashAttention path, the norm allocates as the fused kernel does, and what is offloaded is counted apart.
"""

import argparse
import json
import subprocess
import sys
from contextlib import ExitStack
from itertools import count
from unittest.mock import patch

import torch
import torch.distributed as dist
from counting import Meter, metered
from torch._subclasses import FakeTensorMode
from torch.distributed._tools import fake_collectives  # noqa: F401 (it registers their shapes)
from torch.distributed.pipelining import schedules
from torch.distributed.pipelining._utils import InferenceMode
from torch.testing._internal.distributed.fake_pg import FakeStore

from fsdp_qlora import plan
from fsdp_qlora.data.batches import heaviest_step
from fsdp_qlora.devices import choose_layout, local, make_mesh, spread_like
from fsdp_qlora.examples import SAMPLES, scratch_folder
from fsdp_qlora.language.assembly import distribute, make_runner
from fsdp_qlora.language.blueprint import draft, sketch
from fsdp_qlora.parsing import parse_settings
from fsdp_qlora.sharding import wrap_policies
from fsdp_qlora.training import pipelining

COMMON = {"lora_rank": 16, "context_length": 2048, "precision": "bf16_autocast", "world_size": 2}
OFFLOAD = {"use_activation_cpu_offload": True}
PIPELINE = {"pipeline_parallel_degree": 2, "total_batch_size": 2}
CASES = {
    "8B, QLoRA, sharded": ("llama-3.1-8b", {}, 0),
    "8B, full, sharded over 8": ("llama-3.1-8b", {"train_type": "full", "world_size": 8}, 0),
    "70B, QLoRA, sharded, activations offloaded": ("llama-2-70b", OFFLOAD, 0),
    "70B, QLoRA, stage 0 of 2, activations offloaded": ("llama-2-70b", OFFLOAD | PIPELINE, 0),
    "70B, QLoRA, stage 1 of 2, activations offloaded": ("llama-2-70b", OFFLOAD | PIPELINE, 1),
}


class FusedNorm(torch.autograd.Function):
    @staticmethod
    def forward(ctx, inputs, weight, eps):
        ctx.save_for_backward(inputs, weight, inputs.new_empty(inputs.shape[:-1], dtype=torch.float32))
        return torch.empty_like(inputs)

    @staticmethod
    def backward(ctx, gradient):
        return torch.empty_like(gradient), torch.empty_like(ctx.saved_tensors[1]), None


def stand_ins(host: Meter) -> ExitStack:
    def to_host(weights, tensor):
        if tensor.untyped_storage() in weights:
            return tensor
        host.note((copy := torch.empty_like(tensor, device="meta")).untyped_storage())
        return copy

    def known_shapes(schedule, stages, *_):  # The stages would agree on this by messages.
        stages[0]._inference_mode = InferenceMode.STATIC

    stack, numbers = ExitStack(), count()
    for replacement in [
        patch("fsdp_qlora.model.attention._flash_fits", lambda *_: True),
        patch("fsdp_qlora.model.fusing._RMSNorm", FusedNorm),
        patch.object(wrap_policies, "_to_host", to_host),
        patch.object(wrap_policies, "_from_host", lambda t: torch.empty_like(t, device="cpu") if t.is_meta else t),
        patch.object(schedules, "_batch_p2p", lambda *_, **__: []),
        patch.object(schedules._PipelineSchedule, "_warmup_p2p", known_shapes),
        patch.object(pipelining._Stage, "forward", lambda stage, received, number: stage.run(next(numbers), received)),
    ]:
        stack.enter_context(replacement)
    return stack


def simulate(shape: str, flags: dict, rank: int) -> dict[str, float]:
    (folder := scratch_folder()).joinpath("config.json").write_text((SAMPLES / f"shapes/{shape}.json").read_text())
    settings = parse_settings(COMMON | flags | {"model_name": folder})
    ranks, blueprint = settings.launch.world_size, sketch(draft(settings.model, settings.lora))
    dist.init_process_group("fake", store=FakeStore(), rank=rank, world_size=ranks)
    mesh = make_mesh(layout := choose_layout(settings.sharding, ranks, ranks))
    model, _ = distribute(blueprint, mesh, settings.sharding)
    records, runner = (
        settings.batches.records_in_step(layout.data_ranks),
        make_runner(model, blueprint, mesh, settings.sharding),
    )
    step = heaviest_step(
        [2048] * records, layout.data_ranks, 2048, False, pipelining.count_microbatches(settings.sharding, records)
    )
    with FakeTensorMode(allow_non_fake_inputs=True) as mode, stand_ins(host := Meter()):
        for module in model.modules():  # What `allocate` does, with fake tensors.
            for name, parameter in list(module.named_parameters(recurse=False)):
                piece = torch.empty(local(parameter).shape, dtype=parameter.dtype)
                module._parameters[name] = torch.nn.Parameter(spread_like(piece, parameter), parameter.requires_grad)
        for module in model.modules():
            for group in getattr(getattr(module, "_get_fsdp_state", lambda: None)(), "_fsdp_param_groups", []):
                for parameter in group.fsdp_params:
                    parameter.reset_sharded_param()
        moments = [torch.empty_like(local(p)) for p in model.parameters() if p.requires_grad for _ in range(2)]
        passes = [
            {k: mode.from_tensor(v) if torch.is_tensor(v) else v for k, v in each.items()} for each in step.passes
        ]
        frozen = sum(local(p).nbytes for p in model.parameters() if not p.requires_grad)
        with metered([list(model.parameters()), moments]) as meter:
            runner.run(passes, lambda sums: sums["loss"])
    return {"peak": meter.peak / 2**30, "frozen": frozen / 2**30, "host": host.peak / 2**30}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--child", type=int, help=argparse.SUPPRESS)
    if (child := parser.parse_args().child) is not None:
        print(json.dumps(simulate(*list(CASES.values())[child])))
        return
    print("| Run | Frozen weights, GiB | Peak | Planned | Offloaded | Host RAM of the node, planned |")
    for number, (name, (shape, flags, rank)) in enumerate(CASES.items()):
        found = json.loads(subprocess.check_output([sys.executable, __file__, "--child", str(number)]))
        planned = plan(model_name=shape, **COMMON | flags, gpu_memory=999)
        figures = (
            found["frozen"],
            found["peak"],
            sum(planned["stages"][rank].values()),
            found["host"],
            planned["host_memory_gib"],
        )
        print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |", flush=True)


if __name__ == "__main__":
    main()
