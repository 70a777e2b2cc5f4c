"""Objectives of a user's own, and toy data for ours, for simulated CUDA and the GPU report."""

import random
from typing import Any

from torch import Tensor

from fsdp_qlora import Predictions, per_example
from fsdp_qlora.examples import write_jsonl


def focal(predictions: Predictions) -> Tensor:
    log_probs = predictions.log_probs
    return -((1 - log_probs.exp()) ** 2) * log_probs


@per_example
def total_surprise(predictions: Predictions) -> Tensor:
    return -predictions.sum_by_example(predictions.sum_by_sequence(predictions.log_probs))


def by_position(completions: list[str], **columns: Any) -> list[float]:
    """A reward that tells a group's answers apart, even if they are all the same."""
    return [number % 3 for number in range(len(completions))]


def rows_for(objective: str) -> dict[str, Any]:
    """The flags of one of our objectives, on a few rows that are also held out."""
    things = "tea", "some bread", "rice", "a glass of milk", "jam"
    rows: list[dict[str, Any]] = [{"prompt": f"Ask for {thing}."} for thing in things]
    flags: dict[str, Any] = {"objective": objective}
    if objective == "grpo":
        flags |= {"reward_funcs": [by_position], "num_generations": 3, "max_new_tokens": 3}
        flags["temperature"] = 1
    for number, row in enumerate(rows if objective == "kto" else ()):
        row |= {"completion": f"{things[number]}, please", "label": number % 2 == 0}
    for number, row in enumerate(rows if objective not in ("kto", "grpo") else ()):
        row |= {"chosen": f"{things[number]}, please", "rejected": "Now."}
    return flags | {"dataset": write_jsonl(rows), "eval_dataset": write_jsonl(rows[:2])}


def longest_rows(objective: str, context: int, count: int) -> dict[str, Any]:
    """Flags for rows that fill the context under `tiny_tokenizer`, and share next to nothing."""
    letters = "^~|`"  # Each is a token by itself.
    rng = random.Random(0)

    def text(length: int) -> str:
        return "".join(rng.choices(letters, k=length))

    if objective == "grpo":
        rows = [{"prompt": text(context - 3)} for _ in range(count)]
        return {"dataset": write_jsonl(rows), "reward_funcs": [by_position]}
    pairs = [
        {"prompt": text(1), "chosen": text(context - 4), "rejected": text(context - 4)}
        for _ in range(count)
    ]
    return {"dataset": write_jsonl(pairs)}
