"""The entries of the rules reference, read from rules/*.toml. Figures in braces are asked of the rules."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, field_validator

from combat.learn.figures import figures


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    key: str
    title: str
    text: str
    # Patterns, valid in Python and JavaScript, for the words that this entry explains.
    terms: list[str] = []
    # Patterns for how its modifiers' reasons begin. A stored log has the words, and not the keys.
    modifiers: list[str] = []
    charts: list[str] = []
    rulings: list[str] = []

    @field_validator("text")
    @classmethod
    def _with_figures(cls, text: str) -> str:
        return text.format_map(figures())


class Chapter(BaseModel):
    key: str
    title: str
    entries: list[Entry] = Field(alias="entry")


@cache
def chapters() -> list[Chapter]:
    return [
        Chapter.model_validate({"key": f"on-{file.stem[3:]}", **tomllib.loads(file.read_text("utf-8"))})
        for file in sorted((Path(__file__).parent / "rules").glob("*.toml"))
    ]


@cache
def entries() -> dict[str, Entry]:
    return {entry.key: entry for chapter in chapters() for entry in chapter.entries}


@lru_cache(maxsize=1024)
def entry_for_modifier(reason: str) -> Entry | None:
    for entry in entries().values():
        if any(re.match(pattern, reason) for pattern in entry.modifiers):
            return entry
    return None
