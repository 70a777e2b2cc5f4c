website:
  sidebar:
    collapse-level: 1
    contents:
      - index.ipynb
      - section: Tutorials
        contents: tutorials/*.ipynb
      - section: The basics
        contents: 0_basics/*.ipynb
      - section: The model
        contents: 1_model/*.ipynb
      - section: Sharding
        contents: 2_sharding/*.ipynb
      - section: Data
        contents: 3_data/*.ipynb
      - section: Training
        contents: 4_training/*.ipynb
      - section: The language task
        contents: 5_language/*.ipynb
      - section: The multimodal task
        contents: 6_multimodal/*.ipynb
      - section: Commands
        contents: 7_commands/*.ipynb
      - section: Manual
        contents: docs/*.md
      - section: Tests
        contents: tests/*.ipynb
      - CONTRIBUTING.md
