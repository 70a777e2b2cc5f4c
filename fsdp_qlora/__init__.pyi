# Made from the settings by `make test`. Do not edit.
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from transformers import PreTrainedModel, PreTrainedTokenizerBase

from fsdp_qlora.language.preview import Preview
from fsdp_qlora.multimodal.preview import Preview as MaskedPreview
from fsdp_qlora.results.runs import Run as Run
from fsdp_qlora.results.runs import plot_runs as plot_runs
from fsdp_qlora.objectives.predictions import Predictions as Predictions
from fsdp_qlora.objectives.predictions import per_example as per_example
from fsdp_qlora.objectives.predictions import reads as reads
from fsdp_qlora.ranks.launcher import launch as launch
from fsdp_qlora.errors import UserError as UserError
from fsdp_qlora.errors import Stopped as Stopped

_Path = str | os.PathLike[str]
__version__: str
__all__ = ['init', 'train', 'preview', 'evaluate', 'generate', 'export', 'plan', 'check', 'load', 'Run', 'plot_runs', 'Predictions', 'per_example', 'reads', 'launch', 'UserError', 'Stopped']

def init(
    config: _Path | None = None,
    *,
    model_name: _Path = ...,
    train_type: Literal['qlora', 'lora', 'full', 'hqq_lora', 'bnb_dora', 'hqq_dora', 'custom_qlora', 'custom_lora'] = ...,
    n_bits: Literal[2, 3, 4, 8] = ...,
    use_double_quant: bool = ...,
    precision: Literal['auto', 'fp32', 'bf16', 'fp16_autocast', 'bf16_autocast', 'bf16_buffers_autocast'] = ...,
    low_memory: bool = ...,
    model_revision: str | None = ...,
    trust_remote_code: bool = ...,
    tokenizer_name: _Path | None = ...,
    add_tokens: str | Sequence[str] = ...,
    num_freeze_layers: int = ...,
    model_config: _Path | None = ...,
    model_overrides: str | Sequence[str] | Mapping[str, Any] = ...,
    lora_rank: int = ...,
    lora_alpha: float = ...,
    lora_dropout: float = ...,
    lora_target_modules: str | Sequence[str] = ...,
    use_rslora: bool = ...,
    modules_to_save: str | Sequence[str] = ...,
    adapter: _Path | None = ...,
    lora_expert_rank: int | None = ...,
    train_projector: bool = ...,
    adapt_tower: bool = ...,
    dataset: Any = ...,
    dataset_weights: str | float | Sequence[float] | None = ...,
    dataset_args: str | Sequence[str] | Mapping[str, Any] = ...,
    dataset_samples: int | None = ...,
    eval_dataset: Any = ...,
    eval_split: float = ...,
    eval_samples: int | None = ...,
    test_dataset: Any = ...,
    test_split: float = ...,
    prompt_column: str | None = ...,
    prompt_template: str | None = ...,
    completion_column: str | None = ...,
    chat_template: str | None = ...,
    train_on_prompt: bool = ...,
    context_length: int = ...,
    cross_document_attention: bool = ...,
    encoding: str = ...,
    skip_bad_rows: bool = ...,
    messages_column: str | None = ...,
    chat_template_kwargs: _Path | Mapping[str, Any] | None | Mapping[str, Any] = ...,
    chat_template_date: str | None = ...,
    learn_every_turn: bool = ...,
    image_column: str | None = ...,
    image_folder: _Path | None = ...,
    max_image_size: int | None = ...,
    fetch_images: bool = ...,
    batch_size: int | Literal['auto'] = ...,
    gradient_accumulation_steps: int = ...,
    total_batch_size: int | None = ...,
    num_epochs: int | None = ...,
    max_steps: int | None = ...,
    seed: int = ...,
    skip_batches: str | int | Sequence[int] = ...,
    max_train_tokens: int | str | None = ...,
    microbatch_tokens: int | str | None | Literal['auto'] = ...,
    share_prefixes: bool | None = ...,
    optimizer: Literal['adamw', 'adam', 'sgd', 'adadelta'] = ...,
    lr: float | None = ...,
    blr: float | None = ...,
    lr_scheduler: Literal['constant', 'linear', 'cosine', 'cosine_restarts', 'inverse_sqrt', 'exponential', 'plateau', 'step'] = ...,
    warmup_steps: int | None = ...,
    warmup_tokens: int | str | None = ...,
    cooldown_steps: int = ...,
    cooldown_tokens: int | str | None = ...,
    min_lr_ratio: float | None = ...,
    lr_decay_steps: int | None = ...,
    plateau: float = ...,
    lr_timescale: int = ...,
    weight_decay_end: float | None = ...,
    gamma: float = ...,
    wd: float = ...,
    adam_beta1: float = ...,
    adam_beta2: float = ...,
    adam_eps: float = ...,
    momentum: float = ...,
    apply_gradient_clipping: bool = ...,
    grad_norm: float = ...,
    max_grad_norm: float | None = ...,
    warmup_ratio: float | None = ...,
    eval_every: int | None = ...,
    early_stopping_patience: int | None = ...,
    keep_best: bool = ...,
    eval_metrics: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = ...,
    metric_for_best_model: str = ...,
    greater_is_better: bool | None = ...,
    evals_per_epoch: int | None = ...,
    sharding_strategy: Literal['full_shard', 'shard_grad_op', 'ddp', 'hybrid_full_shard', 'hybrid_shard_grad_op'] | Literal['auto'] = ...,
    sharding_group_size: int | None = ...,
    use_gradient_checkpointing: bool | Literal['auto'] = ...,
    reentrant_checkpointing: bool = ...,
    use_cpu_offload: bool | Literal['auto'] = ...,
    use_activation_cpu_offload: bool | Literal['auto'] = ...,
    no_sync: bool | Literal['auto'] = ...,
    checkpoint_sublayers: bool = ...,
    checkpoint_every_n_blocks: int | Literal['auto'] = ...,
    tensor_parallel_degree: int | Literal['auto'] = ...,
    pipeline_parallel_degree: int | Literal['auto'] = ...,
    pipeline_schedule: Literal['1f1b', 'gpipe'] = ...,
    microbatches: int | None = ...,
    partition_assignment: str | int | Sequence[int] = ...,
    use_embedding_cpu_offload: bool | Literal['auto'] = ...,
    tile_tokens: int | None | Literal['auto'] = ...,
    world_size: int | None = ...,
    master_addr: str = ...,
    master_port: int | None = ...,
    peer_timeout: int = ...,
    save_every: int | None = ...,
    keep_checkpoints: int | None = ...,
    checkpoint_dir: _Path | None = ...,
    resume_from: _Path | None = ...,
    autoresume: bool = ...,
    max_restarts: int = ...,
    saves_per_epoch: int | None = ...,
    output_dir: _Path = ...,
    overwrite_output_dir: bool = ...,
    save_model: bool = ...,
    logits_output: _Path | None = ...,
    verbose: bool = ...,
    log_to: str | Literal['tqdm', 'stdout', 'wandb', 'tensorboard'] | Sequence[Literal['tqdm', 'stdout', 'wandb', 'tensorboard']] = ...,
    log_every: int = ...,
    log_param_norms: bool = ...,
    require: str | Sequence[str] = ...,
    project_name: str = ...,
    name: str | None = ...,
    group: str | None = ...,
    entity: str | None = ...,
    tags: str | Sequence[str] = ...,
    profile: bool = ...,
    profile_memory: bool = ...,
    callbacks: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = ...,
    relora: int | None = ...,
    relora_start: int = ...,
    relora_lr: float | None = ...,
    cycle_length: int | None = ...,
    restart_warmup_steps: int | None = ...,
    adjust_step: int = ...,
    train_scaling: bool = ...,
    reset_optimizer_on_relora: bool = ...,
    optimizer_random_pruning: float = ...,
    optimizer_magnitude_pruning: float = ...,
    task: Literal['language', 'multimodal'] = ...,
    modalities: _Path | Mapping[str, Any] | None = ...,
    data_config: _Path | Mapping[str, Any] | None = ...,
    text_tokenizer_path: _Path | None = ...,
    input_size: int = ...,
    patch_size: int = ...,
    num_input_tokens: int = ...,
    num_target_tokens: int = ...,
    min_input_tokens: int | None = ...,
    min_target_tokens: int | None = ...,
    num_register_tokens: int = ...,
    loss_type: Literal['mod', 'token'] = ...,
    epoch_size: int | None = ...,
    num_workers: int = ...,
    frozen_model_tokens: int | str | None = ...,
    frozen_model_blr: float | None = ...,
    frozen_embedding_domain: str | Sequence[str] = ...,
    fixed_eval: bool = ...,
    fixed_eval_input_tokens: int = ...,
    fixed_eval_target_tokens: int = ...,
    objective: str | Callable[..., Any] = ...,
    beta: float | None = ...,
    dpo_loss: Literal['sigmoid', 'ipo', 'hinge', 'robust'] = ...,
    label_smoothing: float = ...,
    sft_weight: float = ...,
    simpo_gamma: float = ...,
    desirable_weight: float = ...,
    undesirable_weight: float = ...,
    reward_funcs: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = ...,
    reward_weights: str | float | Sequence[float] = ...,
    num_generations: int = ...,
    grpo_loss: Literal['dapo', 'grpo', 'dr_grpo'] = ...,
    scale_rewards: bool = ...,
    mask_truncated_completions: bool = ...,
    max_new_tokens: int = ...,
    stop: str | Sequence[str] = ...,
    temperature: float = ...,
    top_p: float = ...,
    top_k: int | None = ...,
    num_samples: int = ...,
    eval_turns: Literal['auto', 'all', 'last'] = ...,
    max_num_seqs: int | None = ...,
    gpus: int | None = ...,
    gpu_memory: float | None = ...,
    gpus_per_node: int | None = ...,
    host_memory: float | None = ...,
    gpu_name: str | None = ...,
    link_bandwidth: float | None = ...,
    output_file: _Path | None = ...,
    convert: _Path | None = ...,
) -> str:
    """The text of a job file for `train`, which is also written to `output_file` if there is one.

    Args:
        model_name: A name on the Hugging Face Hub, or a folder. This or model_config is required.
        train_type: How the weights are stored, and what is trained. From scratch: full. Default: qlora.
        n_bits: Bits for each quantized weight. NF4 has only 4. Default: 4.
        use_double_quant: Store NF4's scales in 8 bits: about 4.13 bits a weight instead of 4.25.
            Default: false.
        precision: auto is bf16_autocast on recent GPUs, mostly fp16 on older, fp32 on CPUs. Default:
            auto.
        low_memory: Accepted for older scripts: each rank always loads only its own slice. Default:
            true.
        model_revision: A branch, tag or commit of a model on the Hub.
        trust_remote_code: Run the Python code that comes with the model or its tokenizer. Default:
            false.
        tokenizer_name: Another model or folder whose tokenizer to use. The embeddings grow to fit.
        add_tokens: Tokens to add to the tokenizer, if it lacks them, and to train.
        num_freeze_layers: Train nothing in the first N blocks. Default: 0.
        model_config: Start from random weights: a configuration file, a model, or a multimodal size.
        model_overrides: key=value changes to model_config, such as num_hidden_layers=4.
        lora_rank: The rank of each adapter. Default: 64.
        lora_alpha: An adapter's output is multiplied by lora_alpha / lora_rank. Default: 16.0.
        lora_dropout: Dropout on the adapters' input. Default: 0.0.
        lora_target_modules: all (the blocks' linear layers), default (PEFT's), or names. Default: all.
        use_rslora: Multiply by lora_alpha / sqrt(lora_rank) instead, which suits high ranks. Default:
            false.
        modules_to_save: Modules to train in full beside the adapters, such as lm_head.
        adapter: Continue training this PEFT LoRA adapter: an earlier run, a folder or a Hub name.
        lora_expert_rank: The rank of each expert's adapters, or 0 for none. Default: lora_rank.
        train_projector: Also train, in full, the layers between the tower and the decoder. Default:
            false.
        adapt_tower: Also give adapters to the tower, which reads pictures. Default: false.
        dataset: Files, folders, patterns, Hub names, module:function or named sets. Default:
            alpaca_sample.
        dataset_weights: Each source's share of the records. Default: by its size.
        dataset_args: key=value arguments for a source that is a function.
        dataset_samples: Train on only the first N records of each source.
        eval_dataset: Held-out sources, each as SOURCE or NAME=SOURCE.
        eval_split: Hold out this share of the training data instead. Default: 0.0.
        eval_samples: Evaluate on only N records of each held-out set.
        test_dataset: Sources that are evaluated once, on the saved result.
        test_split: Keep this share of the training data for that instead. Default: 0.0.
        prompt_column: The field that holds the prompt.
        prompt_template: A prompt made of several fields, such as '{schema}\\n{question}\\n'.
        completion_column: The field that holds the answer to learn.
        chat_template: A Jinja file, a model that has one, chatml, or plain for none. Default: the
            model's.
        train_on_prompt: Learn every token, not only the answers. Default: false.
        context_length: Records are cut, and plain text is split, to this many tokens. Default: 512.
        cross_document_attention: Let a document attend to those before it in its context. Default:
            false.
        encoding: The encoding of the data files. Default: utf-8.
        skip_bad_rows: Count and leave out rows that cannot be used, instead of stopping. Default:
            false.
        messages_column: The field that holds a whole conversation.
        chat_template_kwargs: Variables for the chat template, as JSON or as enable_thinking=false.
        chat_template_date: The day that the chat template's clock shows. Default: the day that the run
            started.
        learn_every_turn: Learn each answer as it would be generated, with reasoning that later turns
            drop. Default: false.
        image_column: The field with a row's pictures, or none to leave them out. Default: image or
            images.
        image_folder: Where the paths of pictures start. Default: the data file's folder.
        max_image_size: Give no picture more tokens than a square with this many pixels a side.
        fetch_images: Download pictures that are given as URLs. Default: false.
        batch_size: One forward pass holds at most batch_size x context_length tokens. Default: auto.
        gradient_accumulation_steps: Multiplies the default total_batch_size. Default: 1.
        total_batch_size: Records in a step. Default: batch_size x accumulation x data ranks.
        num_epochs: Passes over the data. Default: 1, or as many as max_steps needs.
        max_steps: Stop after this many steps.
        seed: Fixes the order of the records, the adapters' start and dropout. Default: 42.
        skip_batches: Steps, counted from 1, whose records are not to be learned.
        max_train_tokens: Stop after this many tokens, such as 100M.
        microbatch_tokens: The most tokens in one forward pass, in place of batch_size x context_length.
            Default: auto.
        share_prefixes: Compute once the tokens that a step's records begin with. Default: wherever it
            is exact.
        optimizer: One of torch's optimizers. Default: adamw.
        lr: The peak rate. In sft: 2e-4 for adapters, 1e-5 for full training, 3e-4 from scratch.
        blr: The peak rate for 256 records a step: lr is blr x total_batch_size / 256.
        lr_scheduler: The learning rate's schedule. With relora the default is cosine_restarts. Default:
            constant.
        warmup_steps: Rise from 0 for N steps. Default: a tenth, or none for constant and step.
        warmup_tokens: The same, in tokens.
        cooldown_steps: End with a straight fall to the floor, for N steps. Default: 0.
        cooldown_tokens: The same, in tokens.
        min_lr_ratio: The floor, as a share of the peak. Default: 0.1 if cosine or exponential, or 0.
        lr_decay_steps: Reach the floor at this step, and stay there. Default: at the end.
        plateau: The plateau schedule holds the peak for this share of the steps. Default: 0.4.
        lr_timescale: inverse_sqrt is 1 / sqrt(1 + step / lr_timescale). Default: 10000.
        weight_decay_end: Move from wd to this, along the curve of lr.
        gamma: The step schedule multiplies lr by this after each epoch. Default: 0.85.
        wd: Weight decay, never on biases and norms. In all but adamw it is an L2 penalty. Default: 0.1.
        adam_beta1: The decay of Adam's first moment. Default: 0.9.
        adam_beta2: The decay of Adam's second moment. Default: 0.95.
        adam_eps: Added to Adam's denominator. Default: 1e-08.
        momentum: SGD's momentum. Default: 0.0.
        apply_gradient_clipping: Scale down a gradient whose norm is above grad_norm. Default: false.
        grad_norm: The limit for apply_gradient_clipping. Default: 0.3.
        max_grad_norm: Clip the gradient's norm to this, in place of those two. 0 never clips.
        warmup_ratio: Warm up for this share of the steps.
        eval_every: Also evaluate after every N steps, besides at the start and the end.
        early_stopping_patience: Stop after this many evaluations in a row without a new best.
        keep_best: Save the weights of the best evaluation instead of the last. Default: false.
        eval_metrics: Generate answers and score them: exact_match, number, json, tool_call, or
            module:function.
        metric_for_best_model: The figure that keep_best and early stopping follow. Default: loss.
        greater_is_better: Its direction. Default: true, unless it is a loss or a perplexity.
        evals_per_epoch: Evaluate N times in each epoch, in place of eval_every.
        sharding_strategy: Which ranks split the weights, and how long they stay gathered. Default:
            auto.
        sharding_group_size: Ranks that share one copy in a hybrid strategy. Default: a node's.
        use_gradient_checkpointing: Recompute each block in backward instead of keeping its activations.
            Default: auto.
        reentrant_checkpointing: Use torch's older implementation of checkpointing. Default: false.
        use_cpu_offload: Keep weights, gradients and optimizer state in host memory. Default: auto.
        use_activation_cpu_offload: Keep what the blocks save for backward in host memory. Default:
            auto.
        no_sync: Reduce gradients once a step, holding them unsharded, instead of after every pass.
            Default: auto.
        checkpoint_sublayers: Recompute a block's attention and its MLP separately, for a lower peak.
            Default: false.
        checkpoint_every_n_blocks: Recompute only every nth block, and keep the activations of the rest.
            Default: auto.
        tensor_parallel_degree: Ranks that split each layer, and work on the same records. Default:
            auto.
        pipeline_parallel_degree: Stages, each with some of the blocks, that records pass through in
            turn. Default: auto.
        pipeline_schedule: gpipe runs every forward first, and holds more. Default: 1f1b.
        microbatches: The fewest passes that a pipeline cuts a step into. Default: up to 4 a stage.
        partition_assignment: The number of blocks in each stage. Default: balanced by memory.
        use_embedding_cpu_offload: Keep a frozen embedding in host memory, and send only the rows that
            are looked up. Default: auto.
        tile_tokens: Run each block's MLP and norms N tokens at a time, for a lower peak on long
            records. Default: auto.
        world_size: Ranks to start. Default, or -1: one for each GPU, or 1 without any.
        master_addr: The address at which the ranks meet. Default: localhost.
        master_port: The port at which they meet. Default: any free one.
        peer_timeout: Seconds that a rank waits for another before it ends the job. Default: 1800.
        save_every: Save a checkpoint after every N steps, and after the last.
        keep_checkpoints: Delete all but the newest N. Default: keep all.
        checkpoint_dir: A folder, or a URL such as s3://bucket/run. Default: checkpoints in output_dir.
        resume_from: Resume from this checkpoint, or from the newest of this run or checkpoint_dir.
        autoresume: Resume from this run's newest checkpoint, if there is one. Default: false.
        max_restarts: When a rank dies, start again from the newest checkpoint, up to N times. Default:
            0.
        saves_per_epoch: Save N checkpoints in each epoch, in place of save_every.
        output_dir: The run's folder. Default: output.
        overwrite_output_dir: Replace an earlier run in that folder. Default: false.
        save_model: Save the adapter, or the whole weights after full training. Default: true.
        logits_output: A new .npy file for the trained model's logits on the first held-out record.
        verbose: Also print every setting and the model's layers. Default: false.
        log_to: Besides metrics.jsonl. Off a terminal, tqdm is stdout. Default: tqdm.
        log_every: Show every N steps there. metrics.jsonl has them all. Default: 1.
        log_param_norms: Also log the norm of all that is trained, at each step. Default: false.
        require: Fail at the end unless these hold, as in 'eval_loss<2.5,seconds<600'.
        project_name: The W&B project. Default: fsdp_qlora.
        name: The W&B run's name.
        group: The W&B group.
        entity: The W&B user or team.
        tags: The W&B run's tags.
        profile: Write a trace of the first three steps to profile.json, for Perfetto. Default: false.
        profile_memory: On a GPU, write the first three steps' allocations to memory_snapshot.pickle.
            Default: false.
        callbacks: Functions of each line of metrics, which may add to it or stop the run.
        relora: Merge the adapters into the weights, and start new ones, every N steps.
        relora_start: Train at full rank for N steps first. Default: 0.
        relora_lr: The peak rate after relora_start. Default: twice lr.
        cycle_length: Steps between restarts of the learning rate and the optimizer. Default: relora.
        restart_warmup_steps: Warm up for N steps after each. Default: a tenth of the cycle.
        adjust_step: Shift the restarts N steps earlier. None comes within the first cycle. Default: 0.
        train_scaling: Multiply each adapter by the tanh of a trained number, not by alpha / rank.
            Default: false.
        reset_optimizer_on_relora: Zero the adapters' moments at a restart. Default: true.
        optimizer_random_pruning: Zero only this share of them, at random. Default: 0.0.
        optimizer_magnitude_pruning: Zero only this share of them, the smallest. Default: 0.0.
        task: A causal language model, or a masked multimodal one. Default: language.
        modalities: Each modality's type, vocabulary and limits: YAML, in place or as a file.
        data_config: The data sets and their masking: YAML, in place or as a file.
        text_tokenizer_path: A tokenizer.json, or a model that has one.
        input_size: Images are resized and cropped to a square of this side. Default: 224.
        patch_size: The side of a patch of pixels. Default: 16.
        num_input_tokens: The most tokens that the encoder sees of a sample. Default: 128.
        num_target_tokens: The most that the decoder predicts. Default: 128.
        min_input_tokens: Draw each sample's input budget from this up. Default: num_input_tokens.
        min_target_tokens: The same for targets.
        num_register_tokens: Learned tokens that go before the encoder's input. Default: 0.
        loss_type: The mean of the modalities' means, or the mean over tokens. Default: mod.
        epoch_size: Samples in an epoch. Default: all that there are.
        num_workers: Processes on each rank that load data in the background. Default: 2.
        frozen_model_tokens: Train only the embeddings and heads for N tokens first.
        frozen_model_blr: Their constant rate then, for 256 samples a step. Default: the peak.
        frozen_embedding_domain: Modalities that stay frozen even then.
        fixed_eval: Evaluate a second time, at the two budgets below. Default: false.
        fixed_eval_input_tokens: The input budget of that evaluation. Default: 128.
        fixed_eval_target_tokens: Its target budget. Default: 128.
        objective: The loss: sft, dpo, kto, orpo, simpo, grpo, or your own as module:function or
            file.py:function. Default: sft.
        beta: The scale of a preference's reward, or the weight of grpo's KL term. Default: 0.1, or 0.
        dpo_loss: The shape of dpo's loss. Default: sigmoid.
        label_smoothing: For robust: the share of pairs that are the wrong way round. Default: 0.0.
        sft_weight: Add this much of the chosen answers' cross-entropy. Default: 0.0.
        simpo_gamma: The margin that simpo asks for. Default: 0.5.
        desirable_weight: Of a good answer, in kto. Default: 1.0.
        undesirable_weight: Of a bad one. Default: 1.0.
        reward_funcs: grpo's rewards: task metrics, or module:function.
        reward_weights: One for each reward. Default: 1.
        num_generations: Answers that grpo samples for each prompt. Default: 8.
        grpo_loss: Divide by the step's tokens, by each answer's, or by max_new_tokens. Default: dapo.
        scale_rewards: Divide an advantage by its group's standard deviation. Default: true.
        mask_truncated_completions: Learn nothing from answers that are cut off. Default: false.
        max_new_tokens: The longest answer. Default: 256.
        stop: A text that ends an answer, or a JSON list of several. \\n is a new line.
        temperature: 0 always takes the likeliest token. Default: 0.0.
        top_p: Sample only from the likeliest tokens that add up to this probability. Default: 1.0.
        top_k: Sample only from the N likeliest tokens.
        num_samples: Answers to each question. Default: 1.
        eval_turns: Which of a conversation's answers to ask for. auto is all with eval_metrics, or else
            last. Default: auto.
        max_num_seqs: The most answers that a copy of the model writes at once. Default: auto.
        gpus: How many GPUs in all. Default: world_size, or this machine's.
        gpu_memory: The memory of each, in GiB. Default: what is free on this machine's.
        gpus_per_node: How many share a machine. Default: all, up to 8.
        host_memory: A node's RAM, in GiB. Default: this machine's, or 4 times its GPUs', at least 64.
        gpu_name: Their model, such as H100. Default: this machine's, or a usual one of that memory.
        link_bandwidth: GB/s between two GPUs of a node. Default: what is usual for that model.
        output_file: A new YAML file for the job. Default: only print it.
        convert: An axolotl, LlamaFactory or TRL config to translate.
    """

def train(
    config: _Path | None = None,
    *,
    model_name: _Path = '',
    train_type: Literal['qlora', 'lora', 'full', 'hqq_lora', 'bnb_dora', 'hqq_dora', 'custom_qlora', 'custom_lora'] = 'qlora',
    n_bits: Literal[2, 3, 4, 8] = 4,
    use_double_quant: bool = False,
    precision: Literal['auto', 'fp32', 'bf16', 'fp16_autocast', 'bf16_autocast', 'bf16_buffers_autocast'] = 'auto',
    low_memory: bool = True,
    model_revision: str | None = None,
    trust_remote_code: bool = False,
    tokenizer_name: _Path | None = None,
    add_tokens: str | Sequence[str] = (),
    num_freeze_layers: int = 0,
    model_config: _Path | None = None,
    model_overrides: str | Sequence[str] | Mapping[str, Any] = (),
    lora_rank: int = 64,
    lora_alpha: float = 16.0,
    lora_dropout: float = 0.0,
    lora_target_modules: str | Sequence[str] = ('all',),
    use_rslora: bool = False,
    modules_to_save: str | Sequence[str] = (),
    adapter: _Path | None = None,
    lora_expert_rank: int | None = None,
    train_projector: bool = False,
    adapt_tower: bool = False,
    dataset: Any = ('alpaca_sample',),
    dataset_weights: str | float | Sequence[float] | None = None,
    dataset_args: str | Sequence[str] | Mapping[str, Any] = (),
    dataset_samples: int | None = None,
    eval_dataset: Any = (),
    eval_split: float = 0.0,
    eval_samples: int | None = None,
    test_dataset: Any = (),
    test_split: float = 0.0,
    prompt_column: str | None = None,
    prompt_template: str | None = None,
    completion_column: str | None = None,
    chat_template: str | None = None,
    train_on_prompt: bool = False,
    context_length: int = 512,
    cross_document_attention: bool = False,
    encoding: str = 'utf-8',
    skip_bad_rows: bool = False,
    messages_column: str | None = None,
    chat_template_kwargs: _Path | Mapping[str, Any] | None | Mapping[str, Any] = None,
    chat_template_date: str | None = None,
    learn_every_turn: bool = False,
    image_column: str | None = None,
    image_folder: _Path | None = None,
    max_image_size: int | None = None,
    fetch_images: bool = False,
    batch_size: int | Literal['auto'] = ...,
    gradient_accumulation_steps: int = 1,
    total_batch_size: int | None = None,
    num_epochs: int | None = None,
    max_steps: int | None = None,
    seed: int = 42,
    skip_batches: str | int | Sequence[int] = (),
    max_train_tokens: int | str | None = None,
    microbatch_tokens: int | str | None | Literal['auto'] = ...,
    share_prefixes: bool | None = None,
    optimizer: Literal['adamw', 'adam', 'sgd', 'adadelta'] = 'adamw',
    lr: float | None = None,
    blr: float | None = None,
    lr_scheduler: Literal['constant', 'linear', 'cosine', 'cosine_restarts', 'inverse_sqrt', 'exponential', 'plateau', 'step'] = 'constant',
    warmup_steps: int | None = None,
    warmup_tokens: int | str | None = None,
    cooldown_steps: int = 0,
    cooldown_tokens: int | str | None = None,
    min_lr_ratio: float | None = None,
    lr_decay_steps: int | None = None,
    plateau: float = 0.4,
    lr_timescale: int = 10000,
    weight_decay_end: float | None = None,
    gamma: float = 0.85,
    wd: float = 0.1,
    adam_beta1: float = 0.9,
    adam_beta2: float = 0.95,
    adam_eps: float = 1e-08,
    momentum: float = 0.0,
    apply_gradient_clipping: bool = False,
    grad_norm: float = 0.3,
    max_grad_norm: float | None = None,
    warmup_ratio: float | None = None,
    eval_every: int | None = None,
    early_stopping_patience: int | None = None,
    keep_best: bool = False,
    eval_metrics: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = (),
    metric_for_best_model: str = 'loss',
    greater_is_better: bool | None = None,
    evals_per_epoch: int | None = None,
    sharding_strategy: Literal['full_shard', 'shard_grad_op', 'ddp', 'hybrid_full_shard', 'hybrid_shard_grad_op'] | Literal['auto'] = ...,
    sharding_group_size: int | None = None,
    use_gradient_checkpointing: bool | Literal['auto'] = ...,
    reentrant_checkpointing: bool = False,
    use_cpu_offload: bool | Literal['auto'] = ...,
    use_activation_cpu_offload: bool | Literal['auto'] = ...,
    no_sync: bool | Literal['auto'] = ...,
    checkpoint_sublayers: bool = False,
    checkpoint_every_n_blocks: int | Literal['auto'] = ...,
    tensor_parallel_degree: int | Literal['auto'] = ...,
    pipeline_parallel_degree: int | Literal['auto'] = ...,
    pipeline_schedule: Literal['1f1b', 'gpipe'] = '1f1b',
    microbatches: int | None = None,
    partition_assignment: str | int | Sequence[int] = (),
    use_embedding_cpu_offload: bool | Literal['auto'] = ...,
    tile_tokens: int | None | Literal['auto'] = ...,
    world_size: int | None = None,
    master_addr: str = 'localhost',
    master_port: int | None = None,
    peer_timeout: int = 1800,
    save_every: int | None = None,
    keep_checkpoints: int | None = None,
    checkpoint_dir: _Path | None = None,
    resume_from: _Path | None = None,
    autoresume: bool = False,
    max_restarts: int = 0,
    saves_per_epoch: int | None = None,
    output_dir: _Path = 'output',
    overwrite_output_dir: bool = False,
    save_model: bool = True,
    logits_output: _Path | None = None,
    verbose: bool = False,
    log_to: str | Literal['tqdm', 'stdout', 'wandb', 'tensorboard'] | Sequence[Literal['tqdm', 'stdout', 'wandb', 'tensorboard']] = ('tqdm',),
    log_every: int = 1,
    log_param_norms: bool = False,
    require: str | Sequence[str] = (),
    project_name: str = 'fsdp_qlora',
    name: str | None = None,
    group: str | None = None,
    entity: str | None = None,
    tags: str | Sequence[str] = (),
    profile: bool = False,
    profile_memory: bool = False,
    callbacks: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = (),
    relora: int | None = None,
    relora_start: int = 0,
    relora_lr: float | None = None,
    cycle_length: int | None = None,
    restart_warmup_steps: int | None = None,
    adjust_step: int = 0,
    train_scaling: bool = False,
    reset_optimizer_on_relora: bool = True,
    optimizer_random_pruning: float = 0.0,
    optimizer_magnitude_pruning: float = 0.0,
    task: Literal['language', 'multimodal'] = 'language',
    modalities: _Path | Mapping[str, Any] | None = None,
    data_config: _Path | Mapping[str, Any] | None = None,
    text_tokenizer_path: _Path | None = None,
    input_size: int = 224,
    patch_size: int = 16,
    num_input_tokens: int = 128,
    num_target_tokens: int = 128,
    min_input_tokens: int | None = None,
    min_target_tokens: int | None = None,
    num_register_tokens: int = 0,
    loss_type: Literal['mod', 'token'] = 'mod',
    epoch_size: int | None = None,
    num_workers: int = 2,
    frozen_model_tokens: int | str | None = None,
    frozen_model_blr: float | None = None,
    frozen_embedding_domain: str | Sequence[str] = (),
    fixed_eval: bool = False,
    fixed_eval_input_tokens: int = 128,
    fixed_eval_target_tokens: int = 128,
    objective: str | Callable[..., Any] = 'sft',
    beta: float | None = None,
    dpo_loss: Literal['sigmoid', 'ipo', 'hinge', 'robust'] = 'sigmoid',
    label_smoothing: float = 0.0,
    sft_weight: float = 0.0,
    simpo_gamma: float = 0.5,
    desirable_weight: float = 1.0,
    undesirable_weight: float = 1.0,
    reward_funcs: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = (),
    reward_weights: str | float | Sequence[float] = (),
    num_generations: int = 8,
    grpo_loss: Literal['dapo', 'grpo', 'dr_grpo'] = 'dapo',
    scale_rewards: bool = True,
    mask_truncated_completions: bool = False,
    max_new_tokens: int = 256,
    stop: str | Sequence[str] = (),
    temperature: float = 0.0,
    top_p: float = 1.0,
    top_k: int | None = None,
    num_samples: int = 1,
    eval_turns: Literal['auto', 'all', 'last'] = 'auto',
    max_num_seqs: int | None = None,
) -> Run:
    """Train with the settings in the YAML file `config`, overridden by `flags`, and return the run.

    Args:
        model_name: A name on the Hugging Face Hub, or a folder. This or model_config is required.
        train_type: How the weights are stored, and what is trained. From scratch: full. Default: qlora.
        n_bits: Bits for each quantized weight. NF4 has only 4. Default: 4.
        use_double_quant: Store NF4's scales in 8 bits: about 4.13 bits a weight instead of 4.25.
            Default: false.
        precision: auto is bf16_autocast on recent GPUs, mostly fp16 on older, fp32 on CPUs. Default:
            auto.
        low_memory: Accepted for older scripts: each rank always loads only its own slice. Default:
            true.
        model_revision: A branch, tag or commit of a model on the Hub.
        trust_remote_code: Run the Python code that comes with the model or its tokenizer. Default:
            false.
        tokenizer_name: Another model or folder whose tokenizer to use. The embeddings grow to fit.
        add_tokens: Tokens to add to the tokenizer, if it lacks them, and to train.
        num_freeze_layers: Train nothing in the first N blocks. Default: 0.
        model_config: Start from random weights: a configuration file, a model, or a multimodal size.
        model_overrides: key=value changes to model_config, such as num_hidden_layers=4.
        lora_rank: The rank of each adapter. Default: 64.
        lora_alpha: An adapter's output is multiplied by lora_alpha / lora_rank. Default: 16.0.
        lora_dropout: Dropout on the adapters' input. Default: 0.0.
        lora_target_modules: all (the blocks' linear layers), default (PEFT's), or names. Default: all.
        use_rslora: Multiply by lora_alpha / sqrt(lora_rank) instead, which suits high ranks. Default:
            false.
        modules_to_save: Modules to train in full beside the adapters, such as lm_head.
        adapter: Continue training this PEFT LoRA adapter: an earlier run, a folder or a Hub name.
        lora_expert_rank: The rank of each expert's adapters, or 0 for none. Default: lora_rank.
        train_projector: Also train, in full, the layers between the tower and the decoder. Default:
            false.
        adapt_tower: Also give adapters to the tower, which reads pictures. Default: false.
        dataset: Files, folders, patterns, Hub names, module:function or named sets. Default:
            alpaca_sample.
        dataset_weights: Each source's share of the records. Default: by its size.
        dataset_args: key=value arguments for a source that is a function.
        dataset_samples: Train on only the first N records of each source.
        eval_dataset: Held-out sources, each as SOURCE or NAME=SOURCE.
        eval_split: Hold out this share of the training data instead. Default: 0.0.
        eval_samples: Evaluate on only N records of each held-out set.
        test_dataset: Sources that are evaluated once, on the saved result.
        test_split: Keep this share of the training data for that instead. Default: 0.0.
        prompt_column: The field that holds the prompt.
        prompt_template: A prompt made of several fields, such as '{schema}\\n{question}\\n'.
        completion_column: The field that holds the answer to learn.
        chat_template: A Jinja file, a model that has one, chatml, or plain for none. Default: the
            model's.
        train_on_prompt: Learn every token, not only the answers. Default: false.
        context_length: Records are cut, and plain text is split, to this many tokens. Default: 512.
        cross_document_attention: Let a document attend to those before it in its context. Default:
            false.
        encoding: The encoding of the data files. Default: utf-8.
        skip_bad_rows: Count and leave out rows that cannot be used, instead of stopping. Default:
            false.
        messages_column: The field that holds a whole conversation.
        chat_template_kwargs: Variables for the chat template, as JSON or as enable_thinking=false.
        chat_template_date: The day that the chat template's clock shows. Default: the day that the run
            started.
        learn_every_turn: Learn each answer as it would be generated, with reasoning that later turns
            drop. Default: false.
        image_column: The field with a row's pictures, or none to leave them out. Default: image or
            images.
        image_folder: Where the paths of pictures start. Default: the data file's folder.
        max_image_size: Give no picture more tokens than a square with this many pixels a side.
        fetch_images: Download pictures that are given as URLs. Default: false.
        batch_size: One forward pass holds at most batch_size x context_length tokens. Default: auto.
        gradient_accumulation_steps: Multiplies the default total_batch_size. Default: 1.
        total_batch_size: Records in a step. Default: batch_size x accumulation x data ranks.
        num_epochs: Passes over the data. Default: 1, or as many as max_steps needs.
        max_steps: Stop after this many steps.
        seed: Fixes the order of the records, the adapters' start and dropout. Default: 42.
        skip_batches: Steps, counted from 1, whose records are not to be learned.
        max_train_tokens: Stop after this many tokens, such as 100M.
        microbatch_tokens: The most tokens in one forward pass, in place of batch_size x context_length.
            Default: auto.
        share_prefixes: Compute once the tokens that a step's records begin with. Default: wherever it
            is exact.
        optimizer: One of torch's optimizers. Default: adamw.
        lr: The peak rate. In sft: 2e-4 for adapters, 1e-5 for full training, 3e-4 from scratch.
        blr: The peak rate for 256 records a step: lr is blr x total_batch_size / 256.
        lr_scheduler: The learning rate's schedule. With relora the default is cosine_restarts. Default:
            constant.
        warmup_steps: Rise from 0 for N steps. Default: a tenth, or none for constant and step.
        warmup_tokens: The same, in tokens.
        cooldown_steps: End with a straight fall to the floor, for N steps. Default: 0.
        cooldown_tokens: The same, in tokens.
        min_lr_ratio: The floor, as a share of the peak. Default: 0.1 if cosine or exponential, or 0.
        lr_decay_steps: Reach the floor at this step, and stay there. Default: at the end.
        plateau: The plateau schedule holds the peak for this share of the steps. Default: 0.4.
        lr_timescale: inverse_sqrt is 1 / sqrt(1 + step / lr_timescale). Default: 10000.
        weight_decay_end: Move from wd to this, along the curve of lr.
        gamma: The step schedule multiplies lr by this after each epoch. Default: 0.85.
        wd: Weight decay, never on biases and norms. In all but adamw it is an L2 penalty. Default: 0.1.
        adam_beta1: The decay of Adam's first moment. Default: 0.9.
        adam_beta2: The decay of Adam's second moment. Default: 0.95.
        adam_eps: Added to Adam's denominator. Default: 1e-08.
        momentum: SGD's momentum. Default: 0.0.
        apply_gradient_clipping: Scale down a gradient whose norm is above grad_norm. Default: false.
        grad_norm: The limit for apply_gradient_clipping. Default: 0.3.
        max_grad_norm: Clip the gradient's norm to this, in place of those two. 0 never clips.
        warmup_ratio: Warm up for this share of the steps.
        eval_every: Also evaluate after every N steps, besides at the start and the end.
        early_stopping_patience: Stop after this many evaluations in a row without a new best.
        keep_best: Save the weights of the best evaluation instead of the last. Default: false.
        eval_metrics: Generate answers and score them: exact_match, number, json, tool_call, or
            module:function.
        metric_for_best_model: The figure that keep_best and early stopping follow. Default: loss.
        greater_is_better: Its direction. Default: true, unless it is a loss or a perplexity.
        evals_per_epoch: Evaluate N times in each epoch, in place of eval_every.
        sharding_strategy: Which ranks split the weights, and how long they stay gathered. Default:
            auto.
        sharding_group_size: Ranks that share one copy in a hybrid strategy. Default: a node's.
        use_gradient_checkpointing: Recompute each block in backward instead of keeping its activations.
            Default: auto.
        reentrant_checkpointing: Use torch's older implementation of checkpointing. Default: false.
        use_cpu_offload: Keep weights, gradients and optimizer state in host memory. Default: auto.
        use_activation_cpu_offload: Keep what the blocks save for backward in host memory. Default:
            auto.
        no_sync: Reduce gradients once a step, holding them unsharded, instead of after every pass.
            Default: auto.
        checkpoint_sublayers: Recompute a block's attention and its MLP separately, for a lower peak.
            Default: false.
        checkpoint_every_n_blocks: Recompute only every nth block, and keep the activations of the rest.
            Default: auto.
        tensor_parallel_degree: Ranks that split each layer, and work on the same records. Default:
            auto.
        pipeline_parallel_degree: Stages, each with some of the blocks, that records pass through in
            turn. Default: auto.
        pipeline_schedule: gpipe runs every forward first, and holds more. Default: 1f1b.
        microbatches: The fewest passes that a pipeline cuts a step into. Default: up to 4 a stage.
        partition_assignment: The number of blocks in each stage. Default: balanced by memory.
        use_embedding_cpu_offload: Keep a frozen embedding in host memory, and send only the rows that
            are looked up. Default: auto.
        tile_tokens: Run each block's MLP and norms N tokens at a time, for a lower peak on long
            records. Default: auto.
        world_size: Ranks to start. Default, or -1: one for each GPU, or 1 without any.
        master_addr: The address at which the ranks meet. Default: localhost.
        master_port: The port at which they meet. Default: any free one.
        peer_timeout: Seconds that a rank waits for another before it ends the job. Default: 1800.
        save_every: Save a checkpoint after every N steps, and after the last.
        keep_checkpoints: Delete all but the newest N. Default: keep all.
        checkpoint_dir: A folder, or a URL such as s3://bucket/run. Default: checkpoints in output_dir.
        resume_from: Resume from this checkpoint, or from the newest of this run or checkpoint_dir.
        autoresume: Resume from this run's newest checkpoint, if there is one. Default: false.
        max_restarts: When a rank dies, start again from the newest checkpoint, up to N times. Default:
            0.
        saves_per_epoch: Save N checkpoints in each epoch, in place of save_every.
        output_dir: The run's folder. Default: output.
        overwrite_output_dir: Replace an earlier run in that folder. Default: false.
        save_model: Save the adapter, or the whole weights after full training. Default: true.
        logits_output: A new .npy file for the trained model's logits on the first held-out record.
        verbose: Also print every setting and the model's layers. Default: false.
        log_to: Besides metrics.jsonl. Off a terminal, tqdm is stdout. Default: tqdm.
        log_every: Show every N steps there. metrics.jsonl has them all. Default: 1.
        log_param_norms: Also log the norm of all that is trained, at each step. Default: false.
        require: Fail at the end unless these hold, as in 'eval_loss<2.5,seconds<600'.
        project_name: The W&B project. Default: fsdp_qlora.
        name: The W&B run's name.
        group: The W&B group.
        entity: The W&B user or team.
        tags: The W&B run's tags.
        profile: Write a trace of the first three steps to profile.json, for Perfetto. Default: false.
        profile_memory: On a GPU, write the first three steps' allocations to memory_snapshot.pickle.
            Default: false.
        callbacks: Functions of each line of metrics, which may add to it or stop the run.
        relora: Merge the adapters into the weights, and start new ones, every N steps.
        relora_start: Train at full rank for N steps first. Default: 0.
        relora_lr: The peak rate after relora_start. Default: twice lr.
        cycle_length: Steps between restarts of the learning rate and the optimizer. Default: relora.
        restart_warmup_steps: Warm up for N steps after each. Default: a tenth of the cycle.
        adjust_step: Shift the restarts N steps earlier. None comes within the first cycle. Default: 0.
        train_scaling: Multiply each adapter by the tanh of a trained number, not by alpha / rank.
            Default: false.
        reset_optimizer_on_relora: Zero the adapters' moments at a restart. Default: true.
        optimizer_random_pruning: Zero only this share of them, at random. Default: 0.0.
        optimizer_magnitude_pruning: Zero only this share of them, the smallest. Default: 0.0.
        task: A causal language model, or a masked multimodal one. Default: language.
        modalities: Each modality's type, vocabulary and limits: YAML, in place or as a file.
        data_config: The data sets and their masking: YAML, in place or as a file.
        text_tokenizer_path: A tokenizer.json, or a model that has one.
        input_size: Images are resized and cropped to a square of this side. Default: 224.
        patch_size: The side of a patch of pixels. Default: 16.
        num_input_tokens: The most tokens that the encoder sees of a sample. Default: 128.
        num_target_tokens: The most that the decoder predicts. Default: 128.
        min_input_tokens: Draw each sample's input budget from this up. Default: num_input_tokens.
        min_target_tokens: The same for targets.
        num_register_tokens: Learned tokens that go before the encoder's input. Default: 0.
        loss_type: The mean of the modalities' means, or the mean over tokens. Default: mod.
        epoch_size: Samples in an epoch. Default: all that there are.
        num_workers: Processes on each rank that load data in the background. Default: 2.
        frozen_model_tokens: Train only the embeddings and heads for N tokens first.
        frozen_model_blr: Their constant rate then, for 256 samples a step. Default: the peak.
        frozen_embedding_domain: Modalities that stay frozen even then.
        fixed_eval: Evaluate a second time, at the two budgets below. Default: false.
        fixed_eval_input_tokens: The input budget of that evaluation. Default: 128.
        fixed_eval_target_tokens: Its target budget. Default: 128.
        objective: The loss: sft, dpo, kto, orpo, simpo, grpo, or your own as module:function or
            file.py:function. Default: sft.
        beta: The scale of a preference's reward, or the weight of grpo's KL term. Default: 0.1, or 0.
        dpo_loss: The shape of dpo's loss. Default: sigmoid.
        label_smoothing: For robust: the share of pairs that are the wrong way round. Default: 0.0.
        sft_weight: Add this much of the chosen answers' cross-entropy. Default: 0.0.
        simpo_gamma: The margin that simpo asks for. Default: 0.5.
        desirable_weight: Of a good answer, in kto. Default: 1.0.
        undesirable_weight: Of a bad one. Default: 1.0.
        reward_funcs: grpo's rewards: task metrics, or module:function.
        reward_weights: One for each reward. Default: 1.
        num_generations: Answers that grpo samples for each prompt. Default: 8.
        grpo_loss: Divide by the step's tokens, by each answer's, or by max_new_tokens. Default: dapo.
        scale_rewards: Divide an advantage by its group's standard deviation. Default: true.
        mask_truncated_completions: Learn nothing from answers that are cut off. Default: false.
        max_new_tokens: The longest answer. Default: 256.
        stop: A text that ends an answer, or a JSON list of several. \\n is a new line.
        temperature: 0 always takes the likeliest token. Default: 0.0.
        top_p: Sample only from the likeliest tokens that add up to this probability. Default: 1.0.
        top_k: Sample only from the N likeliest tokens.
        num_samples: Answers to each question. Default: 1.
        eval_turns: Which of a conversation's answers to ask for. auto is all with eval_metrics, or else
            last. Default: auto.
        max_num_seqs: The most answers that a copy of the model writes at once. Default: auto.
    """

def preview(
    config: _Path | None = None,
    *,
    model_name: _Path = '',
    train_type: Literal['qlora', 'lora', 'full', 'hqq_lora', 'bnb_dora', 'hqq_dora', 'custom_qlora', 'custom_lora'] = 'qlora',
    n_bits: Literal[2, 3, 4, 8] = 4,
    use_double_quant: bool = False,
    precision: Literal['auto', 'fp32', 'bf16', 'fp16_autocast', 'bf16_autocast', 'bf16_buffers_autocast'] = 'auto',
    low_memory: bool = True,
    model_revision: str | None = None,
    trust_remote_code: bool = False,
    tokenizer_name: _Path | None = None,
    add_tokens: str | Sequence[str] = (),
    num_freeze_layers: int = 0,
    model_config: _Path | None = None,
    model_overrides: str | Sequence[str] | Mapping[str, Any] = (),
    lora_rank: int = 64,
    lora_alpha: float = 16.0,
    lora_dropout: float = 0.0,
    lora_target_modules: str | Sequence[str] = ('all',),
    use_rslora: bool = False,
    modules_to_save: str | Sequence[str] = (),
    adapter: _Path | None = None,
    lora_expert_rank: int | None = None,
    train_projector: bool = False,
    adapt_tower: bool = False,
    dataset: Any = ('alpaca_sample',),
    dataset_weights: str | float | Sequence[float] | None = None,
    dataset_args: str | Sequence[str] | Mapping[str, Any] = (),
    dataset_samples: int | None = None,
    eval_dataset: Any = (),
    eval_split: float = 0.0,
    eval_samples: int | None = None,
    test_dataset: Any = (),
    test_split: float = 0.0,
    prompt_column: str | None = None,
    prompt_template: str | None = None,
    completion_column: str | None = None,
    chat_template: str | None = None,
    train_on_prompt: bool = False,
    context_length: int = 512,
    cross_document_attention: bool = False,
    encoding: str = 'utf-8',
    skip_bad_rows: bool = False,
    messages_column: str | None = None,
    chat_template_kwargs: _Path | Mapping[str, Any] | None | Mapping[str, Any] = None,
    chat_template_date: str | None = None,
    learn_every_turn: bool = False,
    image_column: str | None = None,
    image_folder: _Path | None = None,
    max_image_size: int | None = None,
    fetch_images: bool = False,
    batch_size: int | Literal['auto'] = ...,
    gradient_accumulation_steps: int = 1,
    total_batch_size: int | None = None,
    num_epochs: int | None = None,
    max_steps: int | None = None,
    seed: int = 42,
    skip_batches: str | int | Sequence[int] = (),
    max_train_tokens: int | str | None = None,
    microbatch_tokens: int | str | None | Literal['auto'] = ...,
    share_prefixes: bool | None = None,
    optimizer: Literal['adamw', 'adam', 'sgd', 'adadelta'] = 'adamw',
    lr: float | None = None,
    blr: float | None = None,
    lr_scheduler: Literal['constant', 'linear', 'cosine', 'cosine_restarts', 'inverse_sqrt', 'exponential', 'plateau', 'step'] = 'constant',
    warmup_steps: int | None = None,
    warmup_tokens: int | str | None = None,
    cooldown_steps: int = 0,
    cooldown_tokens: int | str | None = None,
    min_lr_ratio: float | None = None,
    lr_decay_steps: int | None = None,
    plateau: float = 0.4,
    lr_timescale: int = 10000,
    weight_decay_end: float | None = None,
    gamma: float = 0.85,
    wd: float = 0.1,
    adam_beta1: float = 0.9,
    adam_beta2: float = 0.95,
    adam_eps: float = 1e-08,
    momentum: float = 0.0,
    apply_gradient_clipping: bool = False,
    grad_norm: float = 0.3,
    max_grad_norm: float | None = None,
    warmup_ratio: float | None = None,
    eval_every: int | None = None,
    early_stopping_patience: int | None = None,
    keep_best: bool = False,
    eval_metrics: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = (),
    metric_for_best_model: str = 'loss',
    greater_is_better: bool | None = None,
    evals_per_epoch: int | None = None,
    sharding_strategy: Literal['full_shard', 'shard_grad_op', 'ddp', 'hybrid_full_shard', 'hybrid_shard_grad_op'] | Literal['auto'] = ...,
    sharding_group_size: int | None = None,
    use_gradient_checkpointing: bool | Literal['auto'] = ...,
    reentrant_checkpointing: bool = False,
    use_cpu_offload: bool | Literal['auto'] = ...,
    use_activation_cpu_offload: bool | Literal['auto'] = ...,
    no_sync: bool | Literal['auto'] = ...,
    checkpoint_sublayers: bool = False,
    checkpoint_every_n_blocks: int | Literal['auto'] = ...,
    tensor_parallel_degree: int | Literal['auto'] = ...,
    pipeline_parallel_degree: int | Literal['auto'] = ...,
    pipeline_schedule: Literal['1f1b', 'gpipe'] = '1f1b',
    microbatches: int | None = None,
    partition_assignment: str | int | Sequence[int] = (),
    use_embedding_cpu_offload: bool | Literal['auto'] = ...,
    tile_tokens: int | None | Literal['auto'] = ...,
    world_size: int | None = None,
    master_addr: str = 'localhost',
    master_port: int | None = None,
    peer_timeout: int = 1800,
    save_every: int | None = None,
    keep_checkpoints: int | None = None,
    checkpoint_dir: _Path | None = None,
    resume_from: _Path | None = None,
    autoresume: bool = False,
    max_restarts: int = 0,
    saves_per_epoch: int | None = None,
    output_dir: _Path = 'output',
    overwrite_output_dir: bool = False,
    save_model: bool = True,
    logits_output: _Path | None = None,
    verbose: bool = False,
    log_to: str | Literal['tqdm', 'stdout', 'wandb', 'tensorboard'] | Sequence[Literal['tqdm', 'stdout', 'wandb', 'tensorboard']] = ('tqdm',),
    log_every: int = 1,
    log_param_norms: bool = False,
    require: str | Sequence[str] = (),
    project_name: str = 'fsdp_qlora',
    name: str | None = None,
    group: str | None = None,
    entity: str | None = None,
    tags: str | Sequence[str] = (),
    profile: bool = False,
    profile_memory: bool = False,
    callbacks: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = (),
    relora: int | None = None,
    relora_start: int = 0,
    relora_lr: float | None = None,
    cycle_length: int | None = None,
    restart_warmup_steps: int | None = None,
    adjust_step: int = 0,
    train_scaling: bool = False,
    reset_optimizer_on_relora: bool = True,
    optimizer_random_pruning: float = 0.0,
    optimizer_magnitude_pruning: float = 0.0,
    task: Literal['language', 'multimodal'] = 'language',
    modalities: _Path | Mapping[str, Any] | None = None,
    data_config: _Path | Mapping[str, Any] | None = None,
    text_tokenizer_path: _Path | None = None,
    input_size: int = 224,
    patch_size: int = 16,
    num_input_tokens: int = 128,
    num_target_tokens: int = 128,
    min_input_tokens: int | None = None,
    min_target_tokens: int | None = None,
    num_register_tokens: int = 0,
    loss_type: Literal['mod', 'token'] = 'mod',
    epoch_size: int | None = None,
    num_workers: int = 2,
    frozen_model_tokens: int | str | None = None,
    frozen_model_blr: float | None = None,
    frozen_embedding_domain: str | Sequence[str] = (),
    fixed_eval: bool = False,
    fixed_eval_input_tokens: int = 128,
    fixed_eval_target_tokens: int = 128,
    objective: str | Callable[..., Any] = 'sft',
    beta: float | None = None,
    dpo_loss: Literal['sigmoid', 'ipo', 'hinge', 'robust'] = 'sigmoid',
    label_smoothing: float = 0.0,
    sft_weight: float = 0.0,
    simpo_gamma: float = 0.5,
    desirable_weight: float = 1.0,
    undesirable_weight: float = 1.0,
    reward_funcs: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = (),
    reward_weights: str | float | Sequence[float] = (),
    num_generations: int = 8,
    grpo_loss: Literal['dapo', 'grpo', 'dr_grpo'] = 'dapo',
    scale_rewards: bool = True,
    mask_truncated_completions: bool = False,
    max_new_tokens: int = 256,
    stop: str | Sequence[str] = (),
    temperature: float = 0.0,
    top_p: float = 1.0,
    top_k: int | None = None,
    num_samples: int = 1,
    eval_turns: Literal['auto', 'all', 'last'] = 'auto',
    max_num_seqs: int | None = None,
) -> Preview | MaskedPreview:
    """The data that `train` would see with the same arguments.

    Args:
        model_name: A name on the Hugging Face Hub, or a folder. This or model_config is required.
        train_type: How the weights are stored, and what is trained. From scratch: full. Default: qlora.
        n_bits: Bits for each quantized weight. NF4 has only 4. Default: 4.
        use_double_quant: Store NF4's scales in 8 bits: about 4.13 bits a weight instead of 4.25.
            Default: false.
        precision: auto is bf16_autocast on recent GPUs, mostly fp16 on older, fp32 on CPUs. Default:
            auto.
        low_memory: Accepted for older scripts: each rank always loads only its own slice. Default:
            true.
        model_revision: A branch, tag or commit of a model on the Hub.
        trust_remote_code: Run the Python code that comes with the model or its tokenizer. Default:
            false.
        tokenizer_name: Another model or folder whose tokenizer to use. The embeddings grow to fit.
        add_tokens: Tokens to add to the tokenizer, if it lacks them, and to train.
        num_freeze_layers: Train nothing in the first N blocks. Default: 0.
        model_config: Start from random weights: a configuration file, a model, or a multimodal size.
        model_overrides: key=value changes to model_config, such as num_hidden_layers=4.
        lora_rank: The rank of each adapter. Default: 64.
        lora_alpha: An adapter's output is multiplied by lora_alpha / lora_rank. Default: 16.0.
        lora_dropout: Dropout on the adapters' input. Default: 0.0.
        lora_target_modules: all (the blocks' linear layers), default (PEFT's), or names. Default: all.
        use_rslora: Multiply by lora_alpha / sqrt(lora_rank) instead, which suits high ranks. Default:
            false.
        modules_to_save: Modules to train in full beside the adapters, such as lm_head.
        adapter: Continue training this PEFT LoRA adapter: an earlier run, a folder or a Hub name.
        lora_expert_rank: The rank of each expert's adapters, or 0 for none. Default: lora_rank.
        train_projector: Also train, in full, the layers between the tower and the decoder. Default:
            false.
        adapt_tower: Also give adapters to the tower, which reads pictures. Default: false.
        dataset: Files, folders, patterns, Hub names, module:function or named sets. Default:
            alpaca_sample.
        dataset_weights: Each source's share of the records. Default: by its size.
        dataset_args: key=value arguments for a source that is a function.
        dataset_samples: Train on only the first N records of each source.
        eval_dataset: Held-out sources, each as SOURCE or NAME=SOURCE.
        eval_split: Hold out this share of the training data instead. Default: 0.0.
        eval_samples: Evaluate on only N records of each held-out set.
        test_dataset: Sources that are evaluated once, on the saved result.
        test_split: Keep this share of the training data for that instead. Default: 0.0.
        prompt_column: The field that holds the prompt.
        prompt_template: A prompt made of several fields, such as '{schema}\\n{question}\\n'.
        completion_column: The field that holds the answer to learn.
        chat_template: A Jinja file, a model that has one, chatml, or plain for none. Default: the
            model's.
        train_on_prompt: Learn every token, not only the answers. Default: false.
        context_length: Records are cut, and plain text is split, to this many tokens. Default: 512.
        cross_document_attention: Let a document attend to those before it in its context. Default:
            false.
        encoding: The encoding of the data files. Default: utf-8.
        skip_bad_rows: Count and leave out rows that cannot be used, instead of stopping. Default:
            false.
        messages_column: The field that holds a whole conversation.
        chat_template_kwargs: Variables for the chat template, as JSON or as enable_thinking=false.
        chat_template_date: The day that the chat template's clock shows. Default: the day that the run
            started.
        learn_every_turn: Learn each answer as it would be generated, with reasoning that later turns
            drop. Default: false.
        image_column: The field with a row's pictures, or none to leave them out. Default: image or
            images.
        image_folder: Where the paths of pictures start. Default: the data file's folder.
        max_image_size: Give no picture more tokens than a square with this many pixels a side.
        fetch_images: Download pictures that are given as URLs. Default: false.
        batch_size: One forward pass holds at most batch_size x context_length tokens. Default: auto.
        gradient_accumulation_steps: Multiplies the default total_batch_size. Default: 1.
        total_batch_size: Records in a step. Default: batch_size x accumulation x data ranks.
        num_epochs: Passes over the data. Default: 1, or as many as max_steps needs.
        max_steps: Stop after this many steps.
        seed: Fixes the order of the records, the adapters' start and dropout. Default: 42.
        skip_batches: Steps, counted from 1, whose records are not to be learned.
        max_train_tokens: Stop after this many tokens, such as 100M.
        microbatch_tokens: The most tokens in one forward pass, in place of batch_size x context_length.
            Default: auto.
        share_prefixes: Compute once the tokens that a step's records begin with. Default: wherever it
            is exact.
        optimizer: One of torch's optimizers. Default: adamw.
        lr: The peak rate. In sft: 2e-4 for adapters, 1e-5 for full training, 3e-4 from scratch.
        blr: The peak rate for 256 records a step: lr is blr x total_batch_size / 256.
        lr_scheduler: The learning rate's schedule. With relora the default is cosine_restarts. Default:
            constant.
        warmup_steps: Rise from 0 for N steps. Default: a tenth, or none for constant and step.
        warmup_tokens: The same, in tokens.
        cooldown_steps: End with a straight fall to the floor, for N steps. Default: 0.
        cooldown_tokens: The same, in tokens.
        min_lr_ratio: The floor, as a share of the peak. Default: 0.1 if cosine or exponential, or 0.
        lr_decay_steps: Reach the floor at this step, and stay there. Default: at the end.
        plateau: The plateau schedule holds the peak for this share of the steps. Default: 0.4.
        lr_timescale: inverse_sqrt is 1 / sqrt(1 + step / lr_timescale). Default: 10000.
        weight_decay_end: Move from wd to this, along the curve of lr.
        gamma: The step schedule multiplies lr by this after each epoch. Default: 0.85.
        wd: Weight decay, never on biases and norms. In all but adamw it is an L2 penalty. Default: 0.1.
        adam_beta1: The decay of Adam's first moment. Default: 0.9.
        adam_beta2: The decay of Adam's second moment. Default: 0.95.
        adam_eps: Added to Adam's denominator. Default: 1e-08.
        momentum: SGD's momentum. Default: 0.0.
        apply_gradient_clipping: Scale down a gradient whose norm is above grad_norm. Default: false.
        grad_norm: The limit for apply_gradient_clipping. Default: 0.3.
        max_grad_norm: Clip the gradient's norm to this, in place of those two. 0 never clips.
        warmup_ratio: Warm up for this share of the steps.
        eval_every: Also evaluate after every N steps, besides at the start and the end.
        early_stopping_patience: Stop after this many evaluations in a row without a new best.
        keep_best: Save the weights of the best evaluation instead of the last. Default: false.
        eval_metrics: Generate answers and score them: exact_match, number, json, tool_call, or
            module:function.
        metric_for_best_model: The figure that keep_best and early stopping follow. Default: loss.
        greater_is_better: Its direction. Default: true, unless it is a loss or a perplexity.
        evals_per_epoch: Evaluate N times in each epoch, in place of eval_every.
        sharding_strategy: Which ranks split the weights, and how long they stay gathered. Default:
            auto.
        sharding_group_size: Ranks that share one copy in a hybrid strategy. Default: a node's.
        use_gradient_checkpointing: Recompute each block in backward instead of keeping its activations.
            Default: auto.
        reentrant_checkpointing: Use torch's older implementation of checkpointing. Default: false.
        use_cpu_offload: Keep weights, gradients and optimizer state in host memory. Default: auto.
        use_activation_cpu_offload: Keep what the blocks save for backward in host memory. Default:
            auto.
        no_sync: Reduce gradients once a step, holding them unsharded, instead of after every pass.
            Default: auto.
        checkpoint_sublayers: Recompute a block's attention and its MLP separately, for a lower peak.
            Default: false.
        checkpoint_every_n_blocks: Recompute only every nth block, and keep the activations of the rest.
            Default: auto.
        tensor_parallel_degree: Ranks that split each layer, and work on the same records. Default:
            auto.
        pipeline_parallel_degree: Stages, each with some of the blocks, that records pass through in
            turn. Default: auto.
        pipeline_schedule: gpipe runs every forward first, and holds more. Default: 1f1b.
        microbatches: The fewest passes that a pipeline cuts a step into. Default: up to 4 a stage.
        partition_assignment: The number of blocks in each stage. Default: balanced by memory.
        use_embedding_cpu_offload: Keep a frozen embedding in host memory, and send only the rows that
            are looked up. Default: auto.
        tile_tokens: Run each block's MLP and norms N tokens at a time, for a lower peak on long
            records. Default: auto.
        world_size: Ranks to start. Default, or -1: one for each GPU, or 1 without any.
        master_addr: The address at which the ranks meet. Default: localhost.
        master_port: The port at which they meet. Default: any free one.
        peer_timeout: Seconds that a rank waits for another before it ends the job. Default: 1800.
        save_every: Save a checkpoint after every N steps, and after the last.
        keep_checkpoints: Delete all but the newest N. Default: keep all.
        checkpoint_dir: A folder, or a URL such as s3://bucket/run. Default: checkpoints in output_dir.
        resume_from: Resume from this checkpoint, or from the newest of this run or checkpoint_dir.
        autoresume: Resume from this run's newest checkpoint, if there is one. Default: false.
        max_restarts: When a rank dies, start again from the newest checkpoint, up to N times. Default:
            0.
        saves_per_epoch: Save N checkpoints in each epoch, in place of save_every.
        output_dir: The run's folder. Default: output.
        overwrite_output_dir: Replace an earlier run in that folder. Default: false.
        save_model: Save the adapter, or the whole weights after full training. Default: true.
        logits_output: A new .npy file for the trained model's logits on the first held-out record.
        verbose: Also print every setting and the model's layers. Default: false.
        log_to: Besides metrics.jsonl. Off a terminal, tqdm is stdout. Default: tqdm.
        log_every: Show every N steps there. metrics.jsonl has them all. Default: 1.
        log_param_norms: Also log the norm of all that is trained, at each step. Default: false.
        require: Fail at the end unless these hold, as in 'eval_loss<2.5,seconds<600'.
        project_name: The W&B project. Default: fsdp_qlora.
        name: The W&B run's name.
        group: The W&B group.
        entity: The W&B user or team.
        tags: The W&B run's tags.
        profile: Write a trace of the first three steps to profile.json, for Perfetto. Default: false.
        profile_memory: On a GPU, write the first three steps' allocations to memory_snapshot.pickle.
            Default: false.
        callbacks: Functions of each line of metrics, which may add to it or stop the run.
        relora: Merge the adapters into the weights, and start new ones, every N steps.
        relora_start: Train at full rank for N steps first. Default: 0.
        relora_lr: The peak rate after relora_start. Default: twice lr.
        cycle_length: Steps between restarts of the learning rate and the optimizer. Default: relora.
        restart_warmup_steps: Warm up for N steps after each. Default: a tenth of the cycle.
        adjust_step: Shift the restarts N steps earlier. None comes within the first cycle. Default: 0.
        train_scaling: Multiply each adapter by the tanh of a trained number, not by alpha / rank.
            Default: false.
        reset_optimizer_on_relora: Zero the adapters' moments at a restart. Default: true.
        optimizer_random_pruning: Zero only this share of them, at random. Default: 0.0.
        optimizer_magnitude_pruning: Zero only this share of them, the smallest. Default: 0.0.
        task: A causal language model, or a masked multimodal one. Default: language.
        modalities: Each modality's type, vocabulary and limits: YAML, in place or as a file.
        data_config: The data sets and their masking: YAML, in place or as a file.
        text_tokenizer_path: A tokenizer.json, or a model that has one.
        input_size: Images are resized and cropped to a square of this side. Default: 224.
        patch_size: The side of a patch of pixels. Default: 16.
        num_input_tokens: The most tokens that the encoder sees of a sample. Default: 128.
        num_target_tokens: The most that the decoder predicts. Default: 128.
        min_input_tokens: Draw each sample's input budget from this up. Default: num_input_tokens.
        min_target_tokens: The same for targets.
        num_register_tokens: Learned tokens that go before the encoder's input. Default: 0.
        loss_type: The mean of the modalities' means, or the mean over tokens. Default: mod.
        epoch_size: Samples in an epoch. Default: all that there are.
        num_workers: Processes on each rank that load data in the background. Default: 2.
        frozen_model_tokens: Train only the embeddings and heads for N tokens first.
        frozen_model_blr: Their constant rate then, for 256 samples a step. Default: the peak.
        frozen_embedding_domain: Modalities that stay frozen even then.
        fixed_eval: Evaluate a second time, at the two budgets below. Default: false.
        fixed_eval_input_tokens: The input budget of that evaluation. Default: 128.
        fixed_eval_target_tokens: Its target budget. Default: 128.
        objective: The loss: sft, dpo, kto, orpo, simpo, grpo, or your own as module:function or
            file.py:function. Default: sft.
        beta: The scale of a preference's reward, or the weight of grpo's KL term. Default: 0.1, or 0.
        dpo_loss: The shape of dpo's loss. Default: sigmoid.
        label_smoothing: For robust: the share of pairs that are the wrong way round. Default: 0.0.
        sft_weight: Add this much of the chosen answers' cross-entropy. Default: 0.0.
        simpo_gamma: The margin that simpo asks for. Default: 0.5.
        desirable_weight: Of a good answer, in kto. Default: 1.0.
        undesirable_weight: Of a bad one. Default: 1.0.
        reward_funcs: grpo's rewards: task metrics, or module:function.
        reward_weights: One for each reward. Default: 1.
        num_generations: Answers that grpo samples for each prompt. Default: 8.
        grpo_loss: Divide by the step's tokens, by each answer's, or by max_new_tokens. Default: dapo.
        scale_rewards: Divide an advantage by its group's standard deviation. Default: true.
        mask_truncated_completions: Learn nothing from answers that are cut off. Default: false.
        max_new_tokens: The longest answer. Default: 256.
        stop: A text that ends an answer, or a JSON list of several. \\n is a new line.
        temperature: 0 always takes the likeliest token. Default: 0.0.
        top_p: Sample only from the likeliest tokens that add up to this probability. Default: 1.0.
        top_k: Sample only from the N likeliest tokens.
        num_samples: Answers to each question. Default: 1.
        eval_turns: Which of a conversation's answers to ask for. auto is all with eval_metrics, or else
            last. Default: auto.
        max_num_seqs: The most answers that a copy of the model writes at once. Default: auto.
    """

def evaluate(
    model: _Path,
    config: _Path | None = None,
    *,
    model_name: _Path = ...,
    train_type: Literal['qlora', 'lora', 'full', 'hqq_lora', 'bnb_dora', 'hqq_dora', 'custom_qlora', 'custom_lora'] = ...,
    n_bits: Literal[2, 3, 4, 8] = ...,
    use_double_quant: bool = ...,
    precision: Literal['auto', 'fp32', 'bf16', 'fp16_autocast', 'bf16_autocast', 'bf16_buffers_autocast'] = ...,
    model_revision: str | None = ...,
    trust_remote_code: bool = ...,
    tokenizer_name: _Path | None = ...,
    dataset: Any = ...,
    dataset_args: str | Sequence[str] | Mapping[str, Any] = ...,
    dataset_samples: int | None = ...,
    eval_dataset: Any = ...,
    eval_split: float = ...,
    eval_samples: int | None = ...,
    test_dataset: Any = ...,
    test_split: float = ...,
    prompt_column: str | None = ...,
    prompt_template: str | None = ...,
    completion_column: str | None = ...,
    chat_template: str | None = ...,
    train_on_prompt: bool = ...,
    context_length: int = ...,
    cross_document_attention: bool = ...,
    encoding: str = ...,
    skip_bad_rows: bool = ...,
    messages_column: str | None = ...,
    chat_template_kwargs: _Path | Mapping[str, Any] | None | Mapping[str, Any] = ...,
    chat_template_date: str | None = ...,
    learn_every_turn: bool = ...,
    image_column: str | None = ...,
    image_folder: _Path | None = ...,
    max_image_size: int | None = ...,
    fetch_images: bool = ...,
    batch_size: int | Literal['auto'] = ...,
    seed: int = ...,
    microbatch_tokens: int | str | None | Literal['auto'] = ...,
    share_prefixes: bool | None = ...,
    eval_metrics: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = ...,
    sharding_strategy: Literal['full_shard', 'shard_grad_op', 'ddp', 'hybrid_full_shard', 'hybrid_shard_grad_op'] | Literal['auto'] = ...,
    sharding_group_size: int | None = ...,
    use_cpu_offload: bool | Literal['auto'] = ...,
    tensor_parallel_degree: int | Literal['auto'] = ...,
    pipeline_parallel_degree: int | Literal['auto'] = ...,
    partition_assignment: str | int | Sequence[int] = ...,
    use_embedding_cpu_offload: bool | Literal['auto'] = ...,
    world_size: int | None = ...,
    master_addr: str = ...,
    master_port: int | None = ...,
    peer_timeout: int = ...,
    data_config: _Path | Mapping[str, Any] | None = ...,
    num_input_tokens: int = ...,
    num_target_tokens: int = ...,
    min_input_tokens: int | None = ...,
    min_target_tokens: int | None = ...,
    loss_type: Literal['mod', 'token'] = ...,
    num_workers: int = ...,
    fixed_eval: bool = ...,
    fixed_eval_input_tokens: int = ...,
    fixed_eval_target_tokens: int = ...,
    objective: str | Callable[..., Any] = ...,
    beta: float | None = ...,
    dpo_loss: Literal['sigmoid', 'ipo', 'hinge', 'robust'] = ...,
    label_smoothing: float = ...,
    sft_weight: float = ...,
    simpo_gamma: float = ...,
    desirable_weight: float = ...,
    undesirable_weight: float = ...,
    reward_funcs: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = ...,
    reward_weights: str | float | Sequence[float] = ...,
    max_new_tokens: int = ...,
    stop: str | Sequence[str] = ...,
    temperature: float = ...,
    top_p: float = ...,
    top_k: int | None = ...,
    num_samples: int = ...,
    eval_turns: Literal['auto', 'all', 'last'] = ...,
    max_num_seqs: int | None = ...,
    output_file: _Path | None = ...,
    compare_base: bool = ...,
) -> dict[str, Any]:
    """The `loss`, `perplexity`, `accuracy`, `records` and `tokens`; under `sets`, those of each set.

    Args:
        model_name: The base model, if it is not where the adapter says.
        train_type: How to quantize the base. Default: as the run did, or not at all.
        n_bits: Bits for each HQQ weight. Default: the run's, or 4.
        use_double_quant: Store NF4's scales in 8 bits. Default: as the run did.
        precision: auto is bf16_autocast on recent GPUs, mostly fp16 on older, fp32 on CPUs. Default:
            auto.
        model_revision: A branch, tag or commit of a model on the Hub.
        trust_remote_code: Run the Python code that comes with the model or its tokenizer. Default:
            false.
        tokenizer_name: Another model or folder whose tokenizer to use. The embeddings grow to fit.
        dataset: The data to use: files, folders, patterns, Hub names, module:function or named sets.
        dataset_args: key=value arguments for a source that is a function.
        dataset_samples: Use only the first N records of each source.
        eval_dataset: Held-out sources, each as SOURCE or NAME=SOURCE.
        eval_split: Hold out this share of the training data instead. Default: 0.0.
        eval_samples: Evaluate on only N records of each held-out set.
        test_dataset: Sources that are evaluated once, on the saved result.
        test_split: Keep this share of the training data for that instead. Default: 0.0.
        prompt_column: The field that holds the prompt.
        prompt_template: A prompt made of several fields, such as '{schema}\\n{question}\\n'.
        completion_column: The field that holds the answer to learn.
        chat_template: A Jinja file, a model that has one, chatml, or plain for none. Default: the
            model's.
        train_on_prompt: Learn every token, not only the answers. Default: false.
        context_length: Records are cut to this many tokens. Default: the run's, or 512.
        cross_document_attention: Let a document attend to those before it in its context. Default:
            false.
        encoding: The encoding of the data files. Default: utf-8.
        skip_bad_rows: Count and leave out rows that cannot be used, instead of stopping. Default:
            false.
        messages_column: The field that holds a whole conversation.
        chat_template_kwargs: Variables for the chat template, as JSON or as enable_thinking=false.
        chat_template_date: The day that the chat template's clock shows. Default: the day that the run
            started.
        learn_every_turn: Learn each answer as it would be generated, with reasoning that later turns
            drop. Default: false.
        image_column: The field with a row's pictures, or none to leave them out. Default: image or
            images.
        image_folder: Where the paths of pictures start. Default: the data file's folder.
        max_image_size: Give no picture more tokens than a square with this many pixels a side.
        fetch_images: Download pictures that are given as URLs. Default: false.
        batch_size: In eval, the records in a pass. Default: the run's, or 1. In generate,
            --max_num_seqs.
        seed: Fixes sampling, and the draw of --eval_split.
        microbatch_tokens: The most tokens in one forward pass, in place of batch_size x context_length.
            Default: auto.
        share_prefixes: Compute once the tokens that a step's records begin with. Default: wherever it
            is exact.
        eval_metrics: Generate answers and score them: exact_match, number, json, tool_call, or
            module:function.
        sharding_strategy: Which ranks split the weights, and how long they stay gathered. Default:
            auto.
        sharding_group_size: Ranks that share one copy in a hybrid strategy. Default: a node's.
        use_cpu_offload: Keep weights, gradients and optimizer state in host memory. Default: auto.
        tensor_parallel_degree: Ranks that split each layer, and work on the same records. Default:
            auto.
        pipeline_parallel_degree: Stages, each with some of the blocks, that records pass through in
            turn. Default: auto.
        partition_assignment: The number of blocks in each stage. Default: balanced by memory.
        use_embedding_cpu_offload: Keep a frozen embedding in host memory, and send only the rows that
            are looked up. Default: auto.
        world_size: Ranks to start. Default, or -1: one for each GPU, or 1 without any.
        master_addr: The address at which the ranks meet. Default: localhost.
        master_port: The port at which they meet. Default: any free one.
        peer_timeout: Seconds that a rank waits for another before it ends the job. Default: 1800.
        data_config: The data sets and their masking: YAML, in place or as a file.
        num_input_tokens: The most tokens that the encoder sees of a sample. Default: 128.
        num_target_tokens: The most that the decoder predicts. Default: 128.
        min_input_tokens: Draw each sample's input budget from this up. Default: num_input_tokens.
        min_target_tokens: The same for targets.
        loss_type: The mean of the modalities' means, or the mean over tokens. Default: mod.
        num_workers: Processes on each rank that load data in the background. Default: 2.
        fixed_eval: Evaluate a second time, at the two budgets below. Default: false.
        fixed_eval_input_tokens: The input budget of that evaluation. Default: 128.
        fixed_eval_target_tokens: Its target budget. Default: 128.
        objective: The loss: sft, dpo, kto, orpo, simpo, grpo, or your own as module:function or
            file.py:function. Default: sft.
        beta: The scale of a preference's reward, or the weight of grpo's KL term. Default: 0.1, or 0.
        dpo_loss: The shape of dpo's loss. Default: sigmoid.
        label_smoothing: For robust: the share of pairs that are the wrong way round. Default: 0.0.
        sft_weight: Add this much of the chosen answers' cross-entropy. Default: 0.0.
        simpo_gamma: The margin that simpo asks for. Default: 0.5.
        desirable_weight: Of a good answer, in kto. Default: 1.0.
        undesirable_weight: Of a bad one. Default: 1.0.
        reward_funcs: grpo's rewards: task metrics, or module:function.
        reward_weights: One for each reward. Default: 1.
        max_new_tokens: The longest answer. Default: the run's, or 256.
        stop: A text that ends an answer, or a JSON list of several. \\n is a new line.
        temperature: 0 always takes the likeliest token. Default: 0.0.
        top_p: Sample only from the likeliest tokens that add up to this probability. Default: 1.0.
        top_k: Sample only from the N likeliest tokens.
        num_samples: Answers to each question. Default: 1.
        eval_turns: Which of a conversation's answers to ask for. auto is all with eval_metrics, or else
            last. Default: auto.
        max_num_seqs: The most answers that a copy of the model writes at once. Default: auto.
        output_file: A new JSONL file for the answers.
        compare_base: Also measure the base model of the run. Default: false.
    """

def generate(
    model: _Path,
    config: _Path | None = None,
    *,
    model_name: _Path = ...,
    train_type: Literal['qlora', 'lora', 'full', 'hqq_lora', 'bnb_dora', 'hqq_dora', 'custom_qlora', 'custom_lora'] = ...,
    n_bits: Literal[2, 3, 4, 8] = ...,
    use_double_quant: bool = ...,
    precision: Literal['auto', 'fp32', 'bf16', 'fp16_autocast', 'bf16_autocast', 'bf16_buffers_autocast'] = ...,
    model_revision: str | None = ...,
    trust_remote_code: bool = ...,
    dataset: Any = ...,
    dataset_args: str | Sequence[str] | Mapping[str, Any] = ...,
    dataset_samples: int | None = ...,
    eval_samples: int | None = ...,
    prompt_column: str | None = ...,
    prompt_template: str | None = ...,
    completion_column: str | None = ...,
    chat_template: str | None = ...,
    encoding: str = ...,
    skip_bad_rows: bool = ...,
    messages_column: str | None = ...,
    chat_template_kwargs: _Path | Mapping[str, Any] | None | Mapping[str, Any] = ...,
    chat_template_date: str | None = ...,
    image_column: str | None = ...,
    image_folder: _Path | None = ...,
    max_image_size: int | None = ...,
    fetch_images: bool = ...,
    batch_size: int | Literal['auto'] = ...,
    seed: int = ...,
    eval_metrics: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = ...,
    sharding_strategy: Literal['full_shard', 'shard_grad_op', 'ddp', 'hybrid_full_shard', 'hybrid_shard_grad_op'] | Literal['auto'] = ...,
    sharding_group_size: int | None = ...,
    use_cpu_offload: bool | Literal['auto'] = ...,
    tensor_parallel_degree: int | Literal['auto'] = ...,
    pipeline_parallel_degree: int | Literal['auto'] = ...,
    partition_assignment: str | int | Sequence[int] = ...,
    use_embedding_cpu_offload: bool | Literal['auto'] = ...,
    world_size: int | None = ...,
    master_addr: str = ...,
    master_port: int | None = ...,
    peer_timeout: int = ...,
    max_new_tokens: int = ...,
    stop: str | Sequence[str] = ...,
    temperature: float = ...,
    top_p: float = ...,
    top_k: int | None = ...,
    num_samples: int = ...,
    eval_turns: Literal['auto', 'all', 'last'] = ...,
    max_num_seqs: int | None = ...,
    prompt: Any = ...,
    system: str | None = ...,
    output_file: _Path | None = ...,
    held_out: bool = ...,
    tools: Any = ...,
    image: str | Sequence[str] = ...,
    inputs: str | Sequence[str] | Mapping[str, Any] = ...,
    targets: str | Sequence[str] = ...,
    decoding: Literal['maskgit', 'random', 'left_to_right'] = ...,
    decoding_steps: int = ...,
    guidance: float = ...,
) -> list[dict[str, Any]]:
    """For each `prompt` or row: the `prompt`, `answer`, `expected`, scores and other columns.

    Args:
        model_name: The base model, if it is not where the adapter says.
        train_type: How to quantize the base. Default: as the run did, or not at all.
        n_bits: Bits for each HQQ weight. Default: the run's, or 4.
        use_double_quant: Store NF4's scales in 8 bits. Default: as the run did.
        precision: auto is bf16_autocast on recent GPUs, mostly fp16 on older, fp32 on CPUs. Default:
            auto.
        model_revision: A branch, tag or commit of a model on the Hub.
        trust_remote_code: Run the Python code that comes with the model or its tokenizer. Default:
            false.
        dataset: The data to use: files, folders, patterns, Hub names, module:function or named sets.
        dataset_args: key=value arguments for a source that is a function.
        dataset_samples: Use only the first N records of each source.
        eval_samples: Evaluate on only N records of each held-out set.
        prompt_column: The field that holds the prompt.
        prompt_template: A prompt made of several fields, such as '{schema}\\n{question}\\n'.
        completion_column: The field that holds the answer to learn.
        chat_template: A Jinja file, a model that has one, chatml, or plain for none. Default: the
            model's.
        encoding: The encoding of the data files. Default: utf-8.
        skip_bad_rows: Count and leave out rows that cannot be used, instead of stopping. Default:
            false.
        messages_column: The field that holds a whole conversation.
        chat_template_kwargs: Variables for the chat template, as JSON or as enable_thinking=false.
        chat_template_date: The day that the chat template's clock shows. Default: the day that the run
            started.
        image_column: The field with a row's pictures, or none to leave them out. Default: image or
            images.
        image_folder: Where the paths of pictures start. Default: the data file's folder.
        max_image_size: Give no picture more tokens than a square with this many pixels a side.
        fetch_images: Download pictures that are given as URLs. Default: false.
        batch_size: In eval, the records in a pass. Default: the run's, or 1. In generate,
            --max_num_seqs.
        seed: Fixes sampling, and the draw of --eval_split.
        eval_metrics: Generate answers and score them: exact_match, number, json, tool_call, or
            module:function.
        sharding_strategy: Which ranks split the weights, and how long they stay gathered. Default:
            auto.
        sharding_group_size: Ranks that share one copy in a hybrid strategy. Default: a node's.
        use_cpu_offload: Keep weights, gradients and optimizer state in host memory. Default: auto.
        tensor_parallel_degree: Ranks that split each layer, and work on the same records. Default:
            auto.
        pipeline_parallel_degree: Stages, each with some of the blocks, that records pass through in
            turn. Default: auto.
        partition_assignment: The number of blocks in each stage. Default: balanced by memory.
        use_embedding_cpu_offload: Keep a frozen embedding in host memory, and send only the rows that
            are looked up. Default: auto.
        world_size: Ranks to start. Default, or -1: one for each GPU, or 1 without any.
        master_addr: The address at which the ranks meet. Default: localhost.
        master_port: The port at which they meet. Default: any free one.
        peer_timeout: Seconds that a rank waits for another before it ends the job. Default: 1800.
        max_new_tokens: The longest answer. Default: the run's, or 256.
        stop: A text that ends an answer, or a JSON list of several. \\n is a new line.
        temperature: 0 always takes the likeliest token. Default: 0.0.
        top_p: Sample only from the likeliest tokens that add up to this probability. Default: 1.0.
        top_k: Sample only from the N likeliest tokens.
        num_samples: Answers to each question. Default: 1.
        eval_turns: Which of a conversation's answers to ask for. auto is all with eval_metrics, or else
            last. Default: auto.
        max_num_seqs: The most answers that a copy of the model writes at once. Default: auto.
        prompt: What to answer. With none of this, --dataset and --held_out, the command chats.
        system: A system prompt to put before --prompt, or before a chat.
        output_file: A new JSONL file for the answers.
        held_out: Answer the rows that the run held out. Default: false.
        tools: Tools that the model may call, where a row has none: a JSON list, or a file of one.
        image: Pictures to show before --prompt or a chat, or at each <image> in the prompt.
        inputs: What is given, as modality=FILE or modality=TEXT. With --dataset, just the names.
        targets: The modalities to generate, in order. Each sees those before it.
        decoding: The order in which a grid is filled. Default: maskgit.
        decoding_steps: Passes in which a grid is filled. Default: 8.
        guidance: Above 1, moves away from what the model would do with no inputs. Default: 1.0.
    """

def export(
    model: _Path,
    config: _Path | None = None,
    *,
    model_name: _Path = ...,
    train_type: Literal['qlora', 'lora', 'full', 'hqq_lora', 'bnb_dora', 'hqq_dora', 'custom_qlora', 'custom_lora'] = ...,
    n_bits: Literal[2, 3, 4, 8] = ...,
    use_double_quant: bool = ...,
    model_revision: str | None = ...,
    trust_remote_code: bool = ...,
    lora_alpha: float = ...,
    output_dir: _Path = ...,
    to: Literal['merged', 'gguf', 'peft'] = ...,
    base: Literal['dequantized', 'original'] = ...,
    dtype: Literal['auto', 'fp32', 'bf16', 'fp16'] = ...,
    llama_cpp: _Path | None = ...,
    push_to_hub: str | None = ...,
    private: bool = ...,
) -> Any:
    """Write a run in the form that `to` names. Returns its folder, or its URL if it has none.

    Args:
        model_name: The base model, if it is not where the adapter says.
        train_type: How to quantize the base. Default: as the run did, or not at all.
        n_bits: Bits for each HQQ weight. Default: the run's, or 4.
        use_double_quant: Store NF4's scales in 8 bits. Default: as the run did.
        model_revision: A branch, tag or commit of a model on the Hub.
        trust_remote_code: Run the Python code that comes with the model or its tokenizer. Default:
            false.
        lora_alpha: With --to peft: the alpha that the weights were trained with. Default: 16.
        output_dir: A new folder. Required.
        to: A transformers model, a llama.cpp file, or a PEFT adapter. Default: merged.
        base: Merge into what training saw, or the unquantized weights. Default: dequantized.
        dtype: auto is what the run computed in, or bf16 over FP8, MXFP4, NVFP4 or int4. Default: auto.
        llama_cpp: A checkout of llama.cpp, for its converter.
        push_to_hub: Upload it to this repository, such as you/your-model.
        private: Upload only to a repository that is private. Default: true.
    """

def plan(
    config: _Path | None = None,
    *,
    model_name: _Path = '',
    train_type: Literal['qlora', 'lora', 'full', 'hqq_lora', 'bnb_dora', 'hqq_dora', 'custom_qlora', 'custom_lora'] = 'qlora',
    n_bits: Literal[2, 3, 4, 8] = 4,
    use_double_quant: bool = False,
    precision: Literal['auto', 'fp32', 'bf16', 'fp16_autocast', 'bf16_autocast', 'bf16_buffers_autocast'] = 'auto',
    low_memory: bool = True,
    model_revision: str | None = None,
    trust_remote_code: bool = False,
    tokenizer_name: _Path | None = None,
    add_tokens: str | Sequence[str] = (),
    num_freeze_layers: int = 0,
    model_config: _Path | None = None,
    model_overrides: str | Sequence[str] | Mapping[str, Any] = (),
    lora_rank: int = 64,
    lora_alpha: float = 16.0,
    lora_dropout: float = 0.0,
    lora_target_modules: str | Sequence[str] = ('all',),
    use_rslora: bool = False,
    modules_to_save: str | Sequence[str] = (),
    adapter: _Path | None = None,
    lora_expert_rank: int | None = None,
    train_projector: bool = False,
    adapt_tower: bool = False,
    dataset: Any = ('alpaca_sample',),
    dataset_weights: str | float | Sequence[float] | None = None,
    dataset_args: str | Sequence[str] | Mapping[str, Any] = (),
    dataset_samples: int | None = None,
    eval_dataset: Any = (),
    eval_split: float = 0.0,
    eval_samples: int | None = None,
    test_dataset: Any = (),
    test_split: float = 0.0,
    prompt_column: str | None = None,
    prompt_template: str | None = None,
    completion_column: str | None = None,
    chat_template: str | None = None,
    train_on_prompt: bool = False,
    context_length: int = 512,
    cross_document_attention: bool = False,
    encoding: str = 'utf-8',
    skip_bad_rows: bool = False,
    messages_column: str | None = None,
    chat_template_kwargs: _Path | Mapping[str, Any] | None | Mapping[str, Any] = None,
    chat_template_date: str | None = None,
    learn_every_turn: bool = False,
    image_column: str | None = None,
    image_folder: _Path | None = None,
    max_image_size: int | None = None,
    fetch_images: bool = False,
    batch_size: int | Literal['auto'] = ...,
    gradient_accumulation_steps: int = 1,
    total_batch_size: int | None = None,
    num_epochs: int | None = None,
    max_steps: int | None = None,
    seed: int = 42,
    skip_batches: str | int | Sequence[int] = (),
    max_train_tokens: int | str | None = None,
    microbatch_tokens: int | str | None | Literal['auto'] = ...,
    share_prefixes: bool | None = None,
    optimizer: Literal['adamw', 'adam', 'sgd', 'adadelta'] = 'adamw',
    lr: float | None = None,
    blr: float | None = None,
    lr_scheduler: Literal['constant', 'linear', 'cosine', 'cosine_restarts', 'inverse_sqrt', 'exponential', 'plateau', 'step'] = 'constant',
    warmup_steps: int | None = None,
    warmup_tokens: int | str | None = None,
    cooldown_steps: int = 0,
    cooldown_tokens: int | str | None = None,
    min_lr_ratio: float | None = None,
    lr_decay_steps: int | None = None,
    plateau: float = 0.4,
    lr_timescale: int = 10000,
    weight_decay_end: float | None = None,
    gamma: float = 0.85,
    wd: float = 0.1,
    adam_beta1: float = 0.9,
    adam_beta2: float = 0.95,
    adam_eps: float = 1e-08,
    momentum: float = 0.0,
    apply_gradient_clipping: bool = False,
    grad_norm: float = 0.3,
    max_grad_norm: float | None = None,
    warmup_ratio: float | None = None,
    eval_every: int | None = None,
    early_stopping_patience: int | None = None,
    keep_best: bool = False,
    eval_metrics: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = (),
    metric_for_best_model: str = 'loss',
    greater_is_better: bool | None = None,
    evals_per_epoch: int | None = None,
    sharding_strategy: Literal['full_shard', 'shard_grad_op', 'ddp', 'hybrid_full_shard', 'hybrid_shard_grad_op'] | Literal['auto'] = ...,
    sharding_group_size: int | None = None,
    use_gradient_checkpointing: bool | Literal['auto'] = ...,
    reentrant_checkpointing: bool = False,
    use_cpu_offload: bool | Literal['auto'] = ...,
    use_activation_cpu_offload: bool | Literal['auto'] = ...,
    no_sync: bool | Literal['auto'] = ...,
    checkpoint_sublayers: bool = False,
    checkpoint_every_n_blocks: int | Literal['auto'] = ...,
    tensor_parallel_degree: int | Literal['auto'] = ...,
    pipeline_parallel_degree: int | Literal['auto'] = ...,
    pipeline_schedule: Literal['1f1b', 'gpipe'] = '1f1b',
    microbatches: int | None = None,
    partition_assignment: str | int | Sequence[int] = (),
    use_embedding_cpu_offload: bool | Literal['auto'] = ...,
    tile_tokens: int | None | Literal['auto'] = ...,
    world_size: int | None = None,
    master_addr: str = 'localhost',
    master_port: int | None = None,
    peer_timeout: int = 1800,
    save_every: int | None = None,
    keep_checkpoints: int | None = None,
    checkpoint_dir: _Path | None = None,
    resume_from: _Path | None = None,
    autoresume: bool = False,
    max_restarts: int = 0,
    saves_per_epoch: int | None = None,
    output_dir: _Path = 'output',
    overwrite_output_dir: bool = False,
    save_model: bool = True,
    logits_output: _Path | None = None,
    verbose: bool = False,
    log_to: str | Literal['tqdm', 'stdout', 'wandb', 'tensorboard'] | Sequence[Literal['tqdm', 'stdout', 'wandb', 'tensorboard']] = ('tqdm',),
    log_every: int = 1,
    log_param_norms: bool = False,
    require: str | Sequence[str] = (),
    project_name: str = 'fsdp_qlora',
    name: str | None = None,
    group: str | None = None,
    entity: str | None = None,
    tags: str | Sequence[str] = (),
    profile: bool = False,
    profile_memory: bool = False,
    callbacks: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = (),
    relora: int | None = None,
    relora_start: int = 0,
    relora_lr: float | None = None,
    cycle_length: int | None = None,
    restart_warmup_steps: int | None = None,
    adjust_step: int = 0,
    train_scaling: bool = False,
    reset_optimizer_on_relora: bool = True,
    optimizer_random_pruning: float = 0.0,
    optimizer_magnitude_pruning: float = 0.0,
    task: Literal['language', 'multimodal'] = 'language',
    modalities: _Path | Mapping[str, Any] | None = None,
    data_config: _Path | Mapping[str, Any] | None = None,
    text_tokenizer_path: _Path | None = None,
    input_size: int = 224,
    patch_size: int = 16,
    num_input_tokens: int = 128,
    num_target_tokens: int = 128,
    min_input_tokens: int | None = None,
    min_target_tokens: int | None = None,
    num_register_tokens: int = 0,
    loss_type: Literal['mod', 'token'] = 'mod',
    epoch_size: int | None = None,
    num_workers: int = 2,
    frozen_model_tokens: int | str | None = None,
    frozen_model_blr: float | None = None,
    frozen_embedding_domain: str | Sequence[str] = (),
    fixed_eval: bool = False,
    fixed_eval_input_tokens: int = 128,
    fixed_eval_target_tokens: int = 128,
    objective: str | Callable[..., Any] = 'sft',
    beta: float | None = None,
    dpo_loss: Literal['sigmoid', 'ipo', 'hinge', 'robust'] = 'sigmoid',
    label_smoothing: float = 0.0,
    sft_weight: float = 0.0,
    simpo_gamma: float = 0.5,
    desirable_weight: float = 1.0,
    undesirable_weight: float = 1.0,
    reward_funcs: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = (),
    reward_weights: str | float | Sequence[float] = (),
    num_generations: int = 8,
    grpo_loss: Literal['dapo', 'grpo', 'dr_grpo'] = 'dapo',
    scale_rewards: bool = True,
    mask_truncated_completions: bool = False,
    max_new_tokens: int = 256,
    stop: str | Sequence[str] = (),
    temperature: float = 0.0,
    top_p: float = 1.0,
    top_k: int | None = None,
    num_samples: int = 1,
    eval_turns: Literal['auto', 'all', 'last'] = 'auto',
    max_num_seqs: int | None = None,
    gpus: int | None = None,
    gpu_memory: float | None = None,
    gpus_per_node: int | None = None,
    host_memory: float | None = None,
    gpu_name: str | None = None,
    link_bandwidth: float | None = None,
) -> dict[str, Any]:
    """The memory, traffic and time of a run, whether it `fits`, and a `command` that does.

    Args:
        model_name: A name on the Hugging Face Hub, or a folder. This or model_config is required.
        train_type: How the weights are stored, and what is trained. From scratch: full. Default: qlora.
        n_bits: Bits for each quantized weight. NF4 has only 4. Default: 4.
        use_double_quant: Store NF4's scales in 8 bits: about 4.13 bits a weight instead of 4.25.
            Default: false.
        precision: auto is bf16_autocast on recent GPUs, mostly fp16 on older, fp32 on CPUs. Default:
            auto.
        low_memory: Accepted for older scripts: each rank always loads only its own slice. Default:
            true.
        model_revision: A branch, tag or commit of a model on the Hub.
        trust_remote_code: Run the Python code that comes with the model or its tokenizer. Default:
            false.
        tokenizer_name: Another model or folder whose tokenizer to use. The embeddings grow to fit.
        add_tokens: Tokens to add to the tokenizer, if it lacks them, and to train.
        num_freeze_layers: Train nothing in the first N blocks. Default: 0.
        model_config: Start from random weights: a configuration file, a model, or a multimodal size.
        model_overrides: key=value changes to model_config, such as num_hidden_layers=4.
        lora_rank: The rank of each adapter. Default: 64.
        lora_alpha: An adapter's output is multiplied by lora_alpha / lora_rank. Default: 16.0.
        lora_dropout: Dropout on the adapters' input. Default: 0.0.
        lora_target_modules: all (the blocks' linear layers), default (PEFT's), or names. Default: all.
        use_rslora: Multiply by lora_alpha / sqrt(lora_rank) instead, which suits high ranks. Default:
            false.
        modules_to_save: Modules to train in full beside the adapters, such as lm_head.
        adapter: Continue training this PEFT LoRA adapter: an earlier run, a folder or a Hub name.
        lora_expert_rank: The rank of each expert's adapters, or 0 for none. Default: lora_rank.
        train_projector: Also train, in full, the layers between the tower and the decoder. Default:
            false.
        adapt_tower: Also give adapters to the tower, which reads pictures. Default: false.
        dataset: Files, folders, patterns, Hub names, module:function or named sets. Default:
            alpaca_sample.
        dataset_weights: Each source's share of the records. Default: by its size.
        dataset_args: key=value arguments for a source that is a function.
        dataset_samples: Train on only the first N records of each source.
        eval_dataset: Held-out sources, each as SOURCE or NAME=SOURCE.
        eval_split: Hold out this share of the training data instead. Default: 0.0.
        eval_samples: Evaluate on only N records of each held-out set.
        test_dataset: Sources that are evaluated once, on the saved result.
        test_split: Keep this share of the training data for that instead. Default: 0.0.
        prompt_column: The field that holds the prompt.
        prompt_template: A prompt made of several fields, such as '{schema}\\n{question}\\n'.
        completion_column: The field that holds the answer to learn.
        chat_template: A Jinja file, a model that has one, chatml, or plain for none. Default: the
            model's.
        train_on_prompt: Learn every token, not only the answers. Default: false.
        context_length: Records are cut, and plain text is split, to this many tokens. Default: 512.
        cross_document_attention: Let a document attend to those before it in its context. Default:
            false.
        encoding: The encoding of the data files. Default: utf-8.
        skip_bad_rows: Count and leave out rows that cannot be used, instead of stopping. Default:
            false.
        messages_column: The field that holds a whole conversation.
        chat_template_kwargs: Variables for the chat template, as JSON or as enable_thinking=false.
        chat_template_date: The day that the chat template's clock shows. Default: the day that the run
            started.
        learn_every_turn: Learn each answer as it would be generated, with reasoning that later turns
            drop. Default: false.
        image_column: The field with a row's pictures, or none to leave them out. Default: image or
            images.
        image_folder: Where the paths of pictures start. Default: the data file's folder.
        max_image_size: Give no picture more tokens than a square with this many pixels a side.
        fetch_images: Download pictures that are given as URLs. Default: false.
        batch_size: One forward pass holds at most batch_size x context_length tokens. Default: auto.
        gradient_accumulation_steps: Multiplies the default total_batch_size. Default: 1.
        total_batch_size: Records in a step. Default: batch_size x accumulation x data ranks.
        num_epochs: Passes over the data. Default: 1, or as many as max_steps needs.
        max_steps: Stop after this many steps.
        seed: Fixes the order of the records, the adapters' start and dropout. Default: 42.
        skip_batches: Steps, counted from 1, whose records are not to be learned.
        max_train_tokens: Stop after this many tokens, such as 100M.
        microbatch_tokens: The most tokens in one forward pass, in place of batch_size x context_length.
            Default: auto.
        share_prefixes: Compute once the tokens that a step's records begin with. Default: wherever it
            is exact.
        optimizer: One of torch's optimizers. Default: adamw.
        lr: The peak rate. In sft: 2e-4 for adapters, 1e-5 for full training, 3e-4 from scratch.
        blr: The peak rate for 256 records a step: lr is blr x total_batch_size / 256.
        lr_scheduler: The learning rate's schedule. With relora the default is cosine_restarts. Default:
            constant.
        warmup_steps: Rise from 0 for N steps. Default: a tenth, or none for constant and step.
        warmup_tokens: The same, in tokens.
        cooldown_steps: End with a straight fall to the floor, for N steps. Default: 0.
        cooldown_tokens: The same, in tokens.
        min_lr_ratio: The floor, as a share of the peak. Default: 0.1 if cosine or exponential, or 0.
        lr_decay_steps: Reach the floor at this step, and stay there. Default: at the end.
        plateau: The plateau schedule holds the peak for this share of the steps. Default: 0.4.
        lr_timescale: inverse_sqrt is 1 / sqrt(1 + step / lr_timescale). Default: 10000.
        weight_decay_end: Move from wd to this, along the curve of lr.
        gamma: The step schedule multiplies lr by this after each epoch. Default: 0.85.
        wd: Weight decay, never on biases and norms. In all but adamw it is an L2 penalty. Default: 0.1.
        adam_beta1: The decay of Adam's first moment. Default: 0.9.
        adam_beta2: The decay of Adam's second moment. Default: 0.95.
        adam_eps: Added to Adam's denominator. Default: 1e-08.
        momentum: SGD's momentum. Default: 0.0.
        apply_gradient_clipping: Scale down a gradient whose norm is above grad_norm. Default: false.
        grad_norm: The limit for apply_gradient_clipping. Default: 0.3.
        max_grad_norm: Clip the gradient's norm to this, in place of those two. 0 never clips.
        warmup_ratio: Warm up for this share of the steps.
        eval_every: Also evaluate after every N steps, besides at the start and the end.
        early_stopping_patience: Stop after this many evaluations in a row without a new best.
        keep_best: Save the weights of the best evaluation instead of the last. Default: false.
        eval_metrics: Generate answers and score them: exact_match, number, json, tool_call, or
            module:function.
        metric_for_best_model: The figure that keep_best and early stopping follow. Default: loss.
        greater_is_better: Its direction. Default: true, unless it is a loss or a perplexity.
        evals_per_epoch: Evaluate N times in each epoch, in place of eval_every.
        sharding_strategy: Which ranks split the weights, and how long they stay gathered. Default:
            auto.
        sharding_group_size: Ranks that share one copy in a hybrid strategy. Default: a node's.
        use_gradient_checkpointing: Recompute each block in backward instead of keeping its activations.
            Default: auto.
        reentrant_checkpointing: Use torch's older implementation of checkpointing. Default: false.
        use_cpu_offload: Keep weights, gradients and optimizer state in host memory. Default: auto.
        use_activation_cpu_offload: Keep what the blocks save for backward in host memory. Default:
            auto.
        no_sync: Reduce gradients once a step, holding them unsharded, instead of after every pass.
            Default: auto.
        checkpoint_sublayers: Recompute a block's attention and its MLP separately, for a lower peak.
            Default: false.
        checkpoint_every_n_blocks: Recompute only every nth block, and keep the activations of the rest.
            Default: auto.
        tensor_parallel_degree: Ranks that split each layer, and work on the same records. Default:
            auto.
        pipeline_parallel_degree: Stages, each with some of the blocks, that records pass through in
            turn. Default: auto.
        pipeline_schedule: gpipe runs every forward first, and holds more. Default: 1f1b.
        microbatches: The fewest passes that a pipeline cuts a step into. Default: up to 4 a stage.
        partition_assignment: The number of blocks in each stage. Default: balanced by memory.
        use_embedding_cpu_offload: Keep a frozen embedding in host memory, and send only the rows that
            are looked up. Default: auto.
        tile_tokens: Run each block's MLP and norms N tokens at a time, for a lower peak on long
            records. Default: auto.
        world_size: Ranks to start. Default, or -1: one for each GPU, or 1 without any.
        master_addr: The address at which the ranks meet. Default: localhost.
        master_port: The port at which they meet. Default: any free one.
        peer_timeout: Seconds that a rank waits for another before it ends the job. Default: 1800.
        save_every: Save a checkpoint after every N steps, and after the last.
        keep_checkpoints: Delete all but the newest N. Default: keep all.
        checkpoint_dir: A folder, or a URL such as s3://bucket/run. Default: checkpoints in output_dir.
        resume_from: Resume from this checkpoint, or from the newest of this run or checkpoint_dir.
        autoresume: Resume from this run's newest checkpoint, if there is one. Default: false.
        max_restarts: When a rank dies, start again from the newest checkpoint, up to N times. Default:
            0.
        saves_per_epoch: Save N checkpoints in each epoch, in place of save_every.
        output_dir: The run's folder. Default: output.
        overwrite_output_dir: Replace an earlier run in that folder. Default: false.
        save_model: Save the adapter, or the whole weights after full training. Default: true.
        logits_output: A new .npy file for the trained model's logits on the first held-out record.
        verbose: Also print every setting and the model's layers. Default: false.
        log_to: Besides metrics.jsonl. Off a terminal, tqdm is stdout. Default: tqdm.
        log_every: Show every N steps there. metrics.jsonl has them all. Default: 1.
        log_param_norms: Also log the norm of all that is trained, at each step. Default: false.
        require: Fail at the end unless these hold, as in 'eval_loss<2.5,seconds<600'.
        project_name: The W&B project. Default: fsdp_qlora.
        name: The W&B run's name.
        group: The W&B group.
        entity: The W&B user or team.
        tags: The W&B run's tags.
        profile: Write a trace of the first three steps to profile.json, for Perfetto. Default: false.
        profile_memory: On a GPU, write the first three steps' allocations to memory_snapshot.pickle.
            Default: false.
        callbacks: Functions of each line of metrics, which may add to it or stop the run.
        relora: Merge the adapters into the weights, and start new ones, every N steps.
        relora_start: Train at full rank for N steps first. Default: 0.
        relora_lr: The peak rate after relora_start. Default: twice lr.
        cycle_length: Steps between restarts of the learning rate and the optimizer. Default: relora.
        restart_warmup_steps: Warm up for N steps after each. Default: a tenth of the cycle.
        adjust_step: Shift the restarts N steps earlier. None comes within the first cycle. Default: 0.
        train_scaling: Multiply each adapter by the tanh of a trained number, not by alpha / rank.
            Default: false.
        reset_optimizer_on_relora: Zero the adapters' moments at a restart. Default: true.
        optimizer_random_pruning: Zero only this share of them, at random. Default: 0.0.
        optimizer_magnitude_pruning: Zero only this share of them, the smallest. Default: 0.0.
        task: A causal language model, or a masked multimodal one. Default: language.
        modalities: Each modality's type, vocabulary and limits: YAML, in place or as a file.
        data_config: The data sets and their masking: YAML, in place or as a file.
        text_tokenizer_path: A tokenizer.json, or a model that has one.
        input_size: Images are resized and cropped to a square of this side. Default: 224.
        patch_size: The side of a patch of pixels. Default: 16.
        num_input_tokens: The most tokens that the encoder sees of a sample. Default: 128.
        num_target_tokens: The most that the decoder predicts. Default: 128.
        min_input_tokens: Draw each sample's input budget from this up. Default: num_input_tokens.
        min_target_tokens: The same for targets.
        num_register_tokens: Learned tokens that go before the encoder's input. Default: 0.
        loss_type: The mean of the modalities' means, or the mean over tokens. Default: mod.
        epoch_size: Samples in an epoch. Default: all that there are.
        num_workers: Processes on each rank that load data in the background. Default: 2.
        frozen_model_tokens: Train only the embeddings and heads for N tokens first.
        frozen_model_blr: Their constant rate then, for 256 samples a step. Default: the peak.
        frozen_embedding_domain: Modalities that stay frozen even then.
        fixed_eval: Evaluate a second time, at the two budgets below. Default: false.
        fixed_eval_input_tokens: The input budget of that evaluation. Default: 128.
        fixed_eval_target_tokens: Its target budget. Default: 128.
        objective: The loss: sft, dpo, kto, orpo, simpo, grpo, or your own as module:function or
            file.py:function. Default: sft.
        beta: The scale of a preference's reward, or the weight of grpo's KL term. Default: 0.1, or 0.
        dpo_loss: The shape of dpo's loss. Default: sigmoid.
        label_smoothing: For robust: the share of pairs that are the wrong way round. Default: 0.0.
        sft_weight: Add this much of the chosen answers' cross-entropy. Default: 0.0.
        simpo_gamma: The margin that simpo asks for. Default: 0.5.
        desirable_weight: Of a good answer, in kto. Default: 1.0.
        undesirable_weight: Of a bad one. Default: 1.0.
        reward_funcs: grpo's rewards: task metrics, or module:function.
        reward_weights: One for each reward. Default: 1.
        num_generations: Answers that grpo samples for each prompt. Default: 8.
        grpo_loss: Divide by the step's tokens, by each answer's, or by max_new_tokens. Default: dapo.
        scale_rewards: Divide an advantage by its group's standard deviation. Default: true.
        mask_truncated_completions: Learn nothing from answers that are cut off. Default: false.
        max_new_tokens: The longest answer. Default: 256.
        stop: A text that ends an answer, or a JSON list of several. \\n is a new line.
        temperature: 0 always takes the likeliest token. Default: 0.0.
        top_p: Sample only from the likeliest tokens that add up to this probability. Default: 1.0.
        top_k: Sample only from the N likeliest tokens.
        num_samples: Answers to each question. Default: 1.
        eval_turns: Which of a conversation's answers to ask for. auto is all with eval_metrics, or else
            last. Default: auto.
        max_num_seqs: The most answers that a copy of the model writes at once. Default: auto.
        gpus: How many GPUs in all. Default: world_size, or this machine's.
        gpu_memory: The memory of each, in GiB. Default: what is free on this machine's.
        gpus_per_node: How many share a machine. Default: all, up to 8.
        host_memory: A node's RAM, in GiB. Default: this machine's, or 4 times its GPUs', at least 64.
        gpu_name: Their model, such as H100. Default: this machine's, or a usual one of that memory.
        link_bandwidth: GB/s between two GPUs of a node. Default: what is usual for that model.
    """

def check(
    config: _Path | None = None,
    *,
    world_size: int | None = ...,
) -> dict[str, Any]:
    """This machine's `versions`, the outcome of each of the `checks`, and whether all `passed`.

    Args:
        world_size: Ranks to start. Default, or -1: one for each GPU, or 1 without any.
    """

def load(
    model: _Path,
    *,
    model_name: _Path = ...,
    train_type: Literal['qlora', 'lora', 'full', 'hqq_lora', 'bnb_dora', 'hqq_dora', 'custom_qlora', 'custom_lora'] = ...,
    n_bits: Literal[2, 3, 4, 8] = ...,
    use_double_quant: bool = ...,
    precision: Literal['auto', 'fp32', 'bf16', 'fp16_autocast', 'bf16_autocast', 'bf16_buffers_autocast'] = ...,
    model_revision: str | None = ...,
    trust_remote_code: bool = ...,
) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
    """The model and the tokenizer of a run, a checkpoint or an adapter, as they were trained.

    Args:
        model_name: The base model, if it is not where the adapter says.
        train_type: How to quantize the base. Default: as the run did, or not at all.
        n_bits: Bits for each HQQ weight. Default: the run's, or 4.
        use_double_quant: Store NF4's scales in 8 bits. Default: as the run did.
        precision: auto is bf16_autocast on recent GPUs, mostly fp16 on older, fp32 on CPUs. Default:
            auto.
        model_revision: A branch, tag or commit of a model on the Hub.
        trust_remote_code: Run the Python code that comes with the model or its tokenizer. Default:
            false.
    """
