"""A random checkpoint of Llama-2-7B's shape, and a way to watch a process's memory."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import LlamaConfig, LlamaForCausalLM


def write_checkpoint(folder: Path) -> None:
    """13.5 GB of bf16 weights, a block to a file, unless they are there already."""
    if (folder / "model.safetensors.index.json").exists():
        return
    config = LlamaConfig(
        hidden_size=4096, intermediate_size=11008, num_hidden_layers=32, vocab_size=32000, dtype=torch.bfloat16
    )
    config.save_pretrained(folder)
    with torch.device("meta"):
        shapes = {name: tensor.shape for name, tensor in LlamaForCausalLM(config).state_dict().items()}
    torch.manual_seed(0)
    files = {}
    for number, (_, names) in enumerate(groupby(shapes, key=lambda name: name.split(".")[:3])):
        tensors = {n: torch.empty(shapes[n]).normal_(float(len(shapes[n]) == 1), 0.02).bfloat16() for n in names}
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
