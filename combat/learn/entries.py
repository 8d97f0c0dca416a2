"""The entries of the rules reference, read from rules/*.toml. Figures in braces are asked of the rules."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from afvdesign.rules.charts import PRINTED, Charts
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


class Chapter(BaseModel):
    key: str
    title: str
    entries: list[Entry] = Field(alias="entry")


@cache
def _as_written() -> list[dict[str, Any]]:
    return [
        {"key": f"on-{file.stem[3:]}", **tomllib.loads(file.read_text("utf-8"))}
        for file in sorted((Path(__file__).parent / "rules").glob("*.toml"))
    ]


@lru_cache(maxsize=16)
def chapters(charts: Charts) -> list[Chapter]:
    found = [Chapter.model_validate(chapter) for chapter in _as_written()]
    for chapter in found:
        for entry in chapter.entries:
            entry.text = entry.text.format_map(figures(charts))
    return found


def entries(charts: Charts) -> dict[str, Entry]:
    return {entry.key: entry for chapter in chapters(charts) for entry in chapter.entries}


@lru_cache(maxsize=1024)
def entry_for_modifier(reason: str) -> Entry | None:
    for entry in entries(PRINTED).values():
        if any(re.match(pattern, reason) for pattern in entry.modifiers):
            return entry
    return None
