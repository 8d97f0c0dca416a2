"""Gathers the apps' rulings/*.toml files for the rulings page."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from django.apps import apps
from pydantic import BaseModel, Field


class Ruling(BaseModel):
    key: str
    point: str
    reading: str
    basis: Literal["inferred", "guess", "outside"]


class Section(BaseModel):
    key: str
    title: str
    rulings: list[Ruling] = Field(alias="ruling")


@cache
def sections() -> list[Section]:
    files = [file for app in ("afvdesign", "combat") for file in _folder(app).glob("*.toml")]
    return [
        Section.model_validate({"key": f"on-{file.stem[3:]}", **tomllib.loads(file.read_text("utf-8"))})
        for file in sorted(files, key=lambda file: file.name)
    ]


def _folder(app: str) -> Path:
    return Path(apps.get_app_config(app).path) / "rulings"
