"""Random checkpoints of real models' shapes, and a way to watch a process's memory."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import LlamaConfig, LlamaForCausalLM

LLAMA_2_7B = {"hidden_size": 4096, "intermediate_size": 11008, "num_hidden_layers": 32, "vocab_size": 32000}
LLAMA_3_8B = LLAMA_2_7B | {"intermediate_size": 14336, "num_key_value_heads": 8, "vocab_size": 128256}
LLAMA_2_70B = {"hidden_size": 8192, "intermediate_size": 28672, "num_hidden_layers": 80, "vocab_size": 32000}
LLAMA_2_70B |= {"num_attention_heads": 64, "num_key_value_heads": 8}


def write_checkpoint(folder: Path, shape: dict[str, int] = LLAMA_2_7B, device: str = "cpu") -> None:
    """Weights in bf16, a block to a file, unless they are there already."""
    if (folder / "model.safetensors.index.json").exists():
        return
    config = LlamaConfig(**shape, dtype=torch.bfloat16)
    config.save_pretrained(folder)
    with torch.device("meta"):
        shapes = {name: tensor.shape for name, tensor in LlamaForCausalLM(config).state_dict().items()}
    torch.manual_seed(0)
    files = {}
    for number, (_, names) in enumerate(groupby(shapes, key=lambda name: name.split(".")[:3])):
        tensors = {n: torch.empty(shapes[n], device=device).normal_(float(len(shapes[n]) == 1), 0.02) for n in names}
        tensors = {name: tensor.bfloat16().cpu() for name, tensor in tensors.items()}
        save_file(tensors, folder / f"model-{number:05}.safetensors", metadata={"format": "pt"})
        files |= dict.fromkeys(tensors, f"model-{number:05}.safetensors")
    (folder / "model.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": files}))


def anonymous_memory() -> int:
    """Resident bytes that no file backs, which are the ones that the kernel cannot reclaim. Linux only."""
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields["RssAnon"].split()[0]) * 1024


@contextmanager
def watching_memory() -> Iterator[list[int]]:
    """A list of this process's anonymous memory, sampled every 2 ms."""
    samples, done = [anonymous_memory()], threading.Event()

    def watch() -> None:
        while not done.wait(0.002):
            samples.append(anonymous_memory())

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield samples
    finally:
        done.set()
        samples.append(anonymous_memory())
