"""Whether the job files of `init` are good: against our bare defaults, and against TRL itself.

`advice` trains on the first records of GSM8K twice, with no flags and with the file that `init`
writes. `convert` has TRL run a config, and then runs our translation of it.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

import yaml
from peer import read_rows

from fsdp_qlora import init, train
from fsdp_qlora.examples import scratch_folder

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FOR_TRL = {
    "model_name_or_path": MODEL,
    "use_peft": True,
    "lora_target_modules": "all-linear",
    "learning_rate": 3e-4,
    "lr_scheduler_type": "cosine",
    "warmup_steps": 2,
    "num_train_epochs": 1,
    "per_device_train_batch_size": 2,
    "gradient_accumulation_steps": 4,
    "per_device_eval_batch_size": 2,
    "eval_strategy": "epoch",
    "save_strategy": "epoch",
    "gradient_checkpointing": False,
    "use_cpu": True,
    "bf16": False,
}


def against_defaults(training: list[dict], test: list[dict]) -> None:
    folder = scratch_folder()
    flags = {"model_name": MODEL, "dataset": training, "test_dataset": test}
    print(init(**flags, output_file=folder / "job.yaml"))
    start = time.perf_counter()
    advised = train(folder / "job.yaml", output_dir=folder / "advised")
    minutes = (time.perf_counter() - start) / 60
    bare = train(**flags, output_dir=folder / "bare", log_every=50)
    print(f"| no flags | {bare.values('test_loss')[0]:.4f} |")
    print(f"| `init` | {advised.values('test_loss')[0]:.4f} | {minutes:.1f} minutes |")


def against_trl(training: list[dict], test: list[dict]) -> None:
    folder = scratch_folder()
    (folder / "data").mkdir()
    for name, rows in ("train", training), ("test", test):
        pairs = [{"prompt": row["question"] + "\n", "completion": row["answer"]} for row in rows]
        (folder / f"data/{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in pairs))
    config = FOR_TRL | {"dataset_name": str(folder / "data"), "output_dir": str(folder / "theirs")}
    (folder / "trl.yaml").write_text(yaml.safe_dump(config))

    print(init(convert=folder / "trl.yaml", output_file=folder / "job.yaml"))
    ours = train(folder / "job.yaml", output_dir=folder / "ours").values("eval_loss")
    subprocess.run(
        [sys.executable, "-m", "trl.scripts.sft", "--config", folder / "trl.yaml"], check=True
    )
    (state,) = folder.glob("theirs/checkpoint-*/trainer_state.json")
    theirs = json.loads(state.read_text())["log_history"][-1]["eval_loss"]
    print(f"| before | {ours[0]:.4f} |\n| ours | {ours[-1]:.4f} |\n| TRL's | {theirs:.4f} |")


def main() -> None:
    comparisons = {"advice": against_defaults, "convert": against_trl}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comparison", choices=comparisons)
    parser.add_argument("train", type=Path, help="GSM8K's training set, as JSONL")
    parser.add_argument("test", type=Path, help="Its test set")
    parser.add_argument("--records", type=int, default=160)
    options = parser.parse_args()
    comparisons[options.comparison](
        read_rows(options.train, options.records), read_rows(options.test, 64)
    )


if __name__ == "__main__":
    main()
