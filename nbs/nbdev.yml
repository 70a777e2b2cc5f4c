project:
  output-dir: _docs

website:
  title: "fsdp_qlora"
  site-url: "https://fsdp-qlora.github.io/fsdp_qlora"
  description: "Train a model that is too big for your GPUs, and read how it works"
  repo-branch: main
  repo-url: "https://github.com/fsdp-qlora/fsdp_qlora"
