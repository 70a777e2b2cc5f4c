"""Each rank's peak memory while two load a 7B model in NF4, against its share of the model.

With --formats, the same for a checkpoint in each maker's format, of about 1 GiB a rank.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import large_checkpoint
import torch.distributed as dist

from fsdp_qlora import launch
from fsdp_qlora.building.assembly import load_model
from fsdp_qlora.building.model_spec import ModelSpec
from fsdp_qlora.building.resolving import resolve_model
from fsdp_qlora.building.weight_sources import with_weights
from fsdp_qlora.data.records import Tokens
from fsdp_qlora.ranks.layout import make_mesh
from fsdp_qlora.settings.hardware import ShardingSettings
from fsdp_qlora.settings.model import LoraSettings, ModelSettings
from fsdp_qlora.settings.training import OptimizerSettings
from fsdp_qlora.tokens.passes import collate
from fsdp_qlora.training.optimizers import Updater
from fsdp_qlora.training.runner import Accumulation
from fsdp_qlora.training.schedules import Schedule
from fsdp_qlora.training.step import Step
from fsdp_qlora.training.training_loop import Trainer

# A kind of checkpoint, the train type, and the number of blocks.
FORMATS = [
    ("fp8", "lora", 10),
    ("fp8", "qlora", 19),
    ("mxfp4", "qlora", 4),
    ("nvfp4_modelopt", "qlora", 18),
    ("nvfp4", "qlora", 18),
    ("int4", "qlora", 18),
    ("int4_zeros", "qlora", 17),
]


def load_and_step(spec: ModelSpec, step: bool = True) -> str:
    mesh = make_mesh((1, 2))
    start = time.perf_counter()
    with large_checkpoint.watching_memory() as samples:
        model = load_model(spec, mesh, ShardingSettings(), seed=0, progress=False)
    seconds = time.perf_counter() - start
    idle = samples[0]
    peak = max(samples) - idle
    share = sum(p.numel() * p.element_size() for p in model.parameters() if not p.requires_grad) / 2
    sizes = " | ".join(f"{size / 2**30:.2f} GiB" for size in (share, peak))
    loading = f"| {dist.get_rank()} | {sizes} | {peak / share:.2f} | {seconds:.0f} s |"
    if not step:
        return loading

    trainer = Trainer(
        Accumulation(model),
        Updater(model, OptimizerSettings()),
        Schedule(OptimizerSettings(lr=2e-4), 1),
        seed=0,
    )
    ids = list(range(100 * dist.get_rank(), 100 * dist.get_rank() + 32))
    with large_checkpoint.watching_memory() as samples:
        loss, norm = trainer.take_step(0, Step([collate([Tokens(ids, ids)])], {"loss": 62}, 64))
    most = (max(samples) - idle) / 2**30
    return f"{loading} loss {loss:.2f}, norm {norm:.2f}, peak {most:.2f} GiB |"


def measure_format(folder: Path, kind: str, train_type: str, blocks: int) -> None:
    with TemporaryDirectory(dir=folder) as place:
        large_checkpoint.write_quantized_checkpoint(Path(place), kind, blocks)
        settings = ModelSettings(place, train_type=train_type, precision="bf16")
        # The share is of frozen weights, so the adapters are kept small.
        spec = with_weights(resolve_model(settings, LoraSettings(lora_rank=4)))
        for line in launch(load_and_step, spec, False, ranks=2):
            print(f"| {kind} | {train_type} {line}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep the 13.5 GB checkpoint")
    parser.add_argument("--formats", action="store_true", help="needs 4 GB there, and keeps none")
    arguments = parser.parse_args()
    folder = arguments.folder
    if arguments.formats:
        folder.mkdir(parents=True, exist_ok=True)
        for case in FORMATS:
            measure_format(folder, *case)
        return
    large_checkpoint.write_checkpoint(folder)
    spec = with_weights(resolve_model(ModelSettings(str(folder)), LoraSettings(lora_rank=16)))
    print(*launch(load_and_step, spec, ranks=2), sep="\n")


if __name__ == "__main__":
    main()
