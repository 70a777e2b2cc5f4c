"""Hands settings.ini, the one source of metadata and requirements, to setuptools."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup

parser = ConfigParser()
parser.read("settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]

setup(
    name=settings["lib_name"],
    version=settings["version"],
    description=settings["description"],
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    author=settings["author"],
    keywords=settings["keywords"],
    license="Apache-2.0",
    python_requires=f">={settings['min_python']}",
    packages=find_packages(include=["fsdp_qlora*"]),
    package_data={"fsdp_qlora": ["py.typed", "*.pyi", "samples/*.jsonl", "samples/shapes/*.json"]},
    install_requires=settings["requirements"].split(),
    extras_require={
        extra: settings[f"{extra}_requirements"].split()
        for extra in ("dev", "wandb", "tensorboard", "s3")
    },
    entry_points={
        "console_scripts": settings["console_scripts"].split(),
        "nbdev": ["fsdp_qlora=fsdp_qlora._modidx:d"],
    },
)
