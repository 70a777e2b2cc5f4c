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
          - docs/pictures.md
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
          - section: 11_pictures/index.md
            contents: 11_pictures/*.ipynb
          - section: 12_tokens/index.md
            contents: 12_tokens/*.ipynb
          - section: 13_monitoring/index.md
            contents: 13_monitoring/*.ipynb
          - section: 14_runs/index.md
            contents: 14_runs/*.ipynb
          - section: 15_building/index.md
            contents: 15_building/*.ipynb
          - section: 16_results/index.md
            contents: 16_results/*.ipynb
          - section: 17_planning/index.md
            contents: 17_planning/*.ipynb
          - section: 18_objectives/index.md
            contents: 18_objectives/*.ipynb
          - section: 19_generation/index.md
            contents: 19_generation/*.ipynb
          - section: 20_language/index.md
            contents: 20_language/*.ipynb
          - section: 21_multimodal/index.md
            contents: 21_multimodal/*.ipynb
          - section: 22_starting/index.md
            contents: 22_starting/*.ipynb
          - section: 23_commands/index.md
            contents: 23_commands/*.ipynb
          - section: 24_package/index.md
            contents: 24_package/*.ipynb
      - section: Tests
        href: tests/index.md
        contents: tests/*.ipynb
      - CONTRIBUTING.md
