"""Every causal or image-text architecture in the installed transformers, shrunk and tried.

Each is `right`, `refused` with a reason, or `not shrunk`. The exit status is 1 if any is `wrong` or
`crashed`. Results are added to the file as they come, and a second run goes on from there.
"""

import argparse
import json
import shutil
import sys
import traceback
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
import transformers
from peft import PeftModel
from shrinking import shrink
from transformers import AutoConfig, PreTrainedModel
from transformers.models.auto import modeling_auto

from fsdp_qlora import UserError, export, launch
from fsdp_qlora.examples import hide_gpus, scratch_folder, tiny_records, tiny_tokenizer, write_jsonl
from fsdp_qlora.results.runs import Run
from fsdp_qlora.runs.run import run_job
from fsdp_qlora.testing import TinyRuns

ARCHITECTURES = sorted(
    {*modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES}
    | {*modeling_auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES}
)
RECORDS = tiny_records(3, longest=20)
TOLERANCE = 1e-4


class Wrong(Exception):
    """We ran, and computed something other than stock transformers does."""


def load(folder: Path, attention: str | None = "eager") -> PreTrainedModel:
    (name,) = AutoConfig.from_pretrained(folder).architectures
    model, report = getattr(transformers, name).from_pretrained(
        folder, dtype=torch.float32, attn_implementation=attention, output_loading_info=True
    )
    if report["missing_keys"]:
        raise Wrong(f"transformers finds no {min(report['missing_keys'])}")
    return model


def stock_loss(model: torch.nn.Module) -> torch.Tensor:
    """The mean over all the targets, from one record at a time."""
    rows = [torch.tensor([record["input_ids"]]) for record in RECORDS]
    logits = torch.cat([model(input_ids=row, use_cache=False).logits[0, :-1] for row in rows])
    labels = torch.tensor([label for record in RECORDS for label in record["labels"][1:]])
    return F.cross_entropy(logits, labels)


def stock_figures(model: PreTrainedModel) -> tuple[float, float]:
    """The loss and its gradient's norm, leaving out the routers, which we never train."""
    loss = stock_loss(model.train())
    loss.backward()
    mixtures = [name.removesuffix("experts") for name, _ in model.named_modules()]
    mixtures = [name for name in mixtures if name.endswith(".")]
    routers = tuple(f"{name}{word}." for name in mixtures for word in ("gate", "router"))
    gradients = [
        parameter.grad
        for name, parameter in model.named_parameters()
        if parameter.grad is not None and not name.startswith(routers)
    ]
    return loss.item(), torch.nn.utils.get_total_norm(gradients).item()


def compare(what: str, ours: float, stock: float) -> None:
    if not abs(ours - stock) <= TOLERANCE * max(1, abs(stock)):
        raise Wrong(f"{what} is {ours:.6g}, and should be {stock:.6g}")


def train(tiny: TinyRuns, flags: dict[str, Any]) -> Run:
    job = tiny.job(flags)
    with tiny.quietly():
        run_job(job)
    return Run(job.folder)


def check(folder: Path, loss: float, norm: float) -> None:
    """A step of full training; then one of QLoRA, whose result PEFT and transformers must load."""
    data = write_jsonl(RECORDS)
    common = {"model_name": folder / "base", "dataset": data, "batch_size": len(RECORDS)}
    # Offloading makes FSDP wrap every unit, even on one rank.
    tiny = TinyRuns(common | {"use_cpu_offload": True, "log_to": "stdout", "context_length": 32})
    full = train(tiny, {"train_type": "full", "save_model": False, "output_dir": folder / "full"})
    compare("the loss", full.values("loss")[0], loss)
    try:
        compare("the gradient norm", full.values("grad_norm")[0], norm)
    except Wrong:  # In a deep random model, transformers' own two attentions can differ by more.
        _, norm = stock_figures(load(folder / "base", attention=None))
        compare("the gradient norm", full.values("grad_norm")[0], norm)

    flags = {"lora_rank": 4, "lr": 3e-3, "eval_dataset": data, "output_dir": folder / "qlora"}
    run = train(tiny, flags)
    with tiny.quietly():
        merged = export(run, output_dir=folder / "merged")
        unrounded = export(run, output_dir=folder / "unrounded", base="original")
    with torch.no_grad():
        compare("the export's loss", stock_loss(load(merged)).item(), run.values("eval_loss")[-1])
        adapted = PeftModel.from_pretrained(load(folder / "base"), run.folder)
        compare("PEFT's loss", stock_loss(adapted).item(), stock_loss(load(unrounded)).item())


def is_decoder(model: PreTrainedModel) -> bool:
    """Whether it takes tokens alone, and predicts each from those before it."""
    if model.config.is_encoder_decoder:
        return False
    tokens = torch.tensor([[5, 6, 7, 8], [5, 6, 9, 10]])
    first, second = (model(input_ids=row[None], use_cache=False).logits[0, :2] for row in tokens)
    return torch.allclose(first, second, atol=1e-4)


def in_a_line(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


def try_architecture(model_type: str, folder: Path) -> dict[str, Any]:
    try:
        shrink(model_type).save_pretrained(folder / "base")
        tiny_tokenizer().save_pretrained(folder / "base")
        model = load(folder / "base")
        found = {"is_decoder": is_decoder(model)}
        figures = stock_figures(model) if found["is_decoder"] else (torch.nan, torch.nan)
    except Exception as error:  # No code of ours has run yet.
        return {"verdict": "not shrunk", "reason": in_a_line(error)}
    try:
        check(folder, *figures)
    except UserError as error:
        return found | {"verdict": "refused", "reason": str(error).replace(str(folder), "")}
    except Wrong as error:
        return found | {"verdict": "wrong", "reason": str(error)}
    except Exception as error:
        details = {"reason": in_a_line(error), "traceback": traceback.format_exc()}
        return found | {"verdict": "crashed"} | details
    return found | {"verdict": "right", "reason": ""}


def work_through(model_types: list[str], file: Path) -> None:
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    transformers.logging.disable_progress_bar()
    for model_type in model_types:
        folder = scratch_folder()
        result = {"model_type": model_type} | try_architecture(model_type, folder)
        shutil.rmtree(folder)
        with file.open("a") as lines:
            print(json.dumps(result), file=lines)
        print(f"{model_type:28}{result['verdict']:12}{result['reason'][:150]}", flush=True)


def read_results(file: Path) -> dict[str, dict[str, Any]]:
    """The latest result for each architecture."""
    results = map(json.loads, file.read_text().splitlines()) if file.exists() else ()
    return {result["model_type"]: result for result in results}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="where to keep the results, as JSON lines")
    parser.add_argument("only", nargs="*", help="try these again; by default, all that are new")
    options = parser.parse_args()
    hide_gpus()
    done = read_results(options.file)
    wanted = options.only or [name for name in ARCHITECTURES if name not in done]
    if wanted:
        launch(work_through, wanted, options.file, ranks=1)

    results = read_results(options.file).values()
    verdicts = Counter(result["verdict"] for result in results)
    decoders = Counter(result["verdict"] for result in results if result.get("is_decoder"))
    print(
        f"transformers {transformers.__version__}, {len(results)} architectures: {dict(verdicts)}"
    )
    share = decoders["right"] / max(1, decoders.total())
    print(
        f"{decoders['right']} of the {decoders.total()} decoders that shrink are right: {share:.1%}"
    )
    sys.exit(1 if verdicts["wrong"] or verdicts["crashed"] else 0)


if __name__ == "__main__":
    main()
