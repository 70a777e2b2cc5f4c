website:
  sidebar:
    collapse-level: 1
    contents:
      - text: Home
        href: index.ipynb
      - section: The course
        expanded: true
        contents: course/*.ipynb
      - section: Tutorials
        href: tutorials/index.md
        contents: tutorials/*.ipynb
      - section: Manual
        contents:
          - docs/training.md
          - docs/data.md
          - docs/models.md
          - docs/python.md
          - docs/results.md
          - docs/generation.md
          - docs/alignment.md
          - docs/scaling.md
          - docs/gpu.md
          - docs/parallelism.md
          - docs/checkpoints.md
          - docs/pretraining.md
          - docs/multimodal.md
          - docs/migrating.md
          - docs/troubleshooting.md
          - docs/flags.md
          - docs/glossary.md
          - docs/benchmarks.md
      - section: The source
        contents:
          - section: 00_basics/index.md
            contents: 00_basics/*.ipynb
          - section: 01_settings/index.md
            contents: 01_settings/*.ipynb
          - section: 02_ranks/index.md
            contents: 02_ranks/*.ipynb
          - section: 03_quantizers/index.md
            contents: 03_quantizers/*.ipynb
          - section: 04_families/index.md
            contents: 04_families/*.ipynb
          - section: 05_packing/index.md
            contents: 05_packing/*.ipynb
          - section: 06_model/index.md
            contents: 06_model/*.ipynb
          - section: 07_loading/index.md
            contents: 07_loading/*.ipynb
          - section: 08_sharding/index.md
            contents: 08_sharding/*.ipynb
          - section: 09_training/index.md
            contents: 09_training/*.ipynb
          - section: 10_data/index.md
            contents: 10_data/*.ipynb
          - section: 11_tokens/index.md
            contents: 11_tokens/*.ipynb
          - section: 12_monitoring/index.md
            contents: 12_monitoring/*.ipynb
          - section: 13_runs/index.md
            contents: 13_runs/*.ipynb
          - section: 14_building/index.md
            contents: 14_building/*.ipynb
          - section: 15_results/index.md
            contents: 15_results/*.ipynb
          - section: 16_planning/index.md
            contents: 16_planning/*.ipynb
          - section: 17_objectives/index.md
            contents: 17_objectives/*.ipynb
          - section: 18_generation/index.md
            contents: 18_generation/*.ipynb
          - section: 19_language/index.md
            contents: 19_language/*.ipynb
          - section: 20_multimodal/index.md
            contents: 20_multimodal/*.ipynb
          - section: 21_starting/index.md
            contents: 21_starting/*.ipynb
          - section: 22_commands/index.md
            contents: 22_commands/*.ipynb
          - section: 23_package/index.md
            contents: 23_package/*.ipynb
      - section: Tests
        href: tests/index.md
        contents: tests/*.ipynb
      - CONTRIBUTING.md
