"""Brings the database into line with the CSV files. It runs on every start, and writes only what differs."""

from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from django.db import models, transaction
from django.utils.text import slugify

from reviews.archive.sources import DATA, Record, Sources, read_sources
from reviews.models.archive import (
    Game,
    GuideEntry,
    MagazineReview,
    Publisher,
    ReaderFigure,
    Reviewer,
    SurveyRow,
    SurveyTable,
)

M = TypeVar("M", bound=models.Model)
Values = dict[str, Any]


def load(folder: Path = DATA) -> None:
    sources = read_sources(folder)
    with transaction.atomic():
        publishers = _load_publishers(sources)
        games = _load_games(sources, publishers)
        _load_reviews(sources, games)
        _load_survey(sources, games, publishers)


def _load_publishers(sources: Sources) -> dict[Hashable, int]:
    publishers = _update(
        Publisher.objects.exclude(archive_key=None),
        ["archive_key"],
        [_entry_values(record) for record in sources.publishers],
        prune=False,
    )
    guide = [
        _values(record, publisher=publishers) | {"position": position}
        for position, record in enumerate(sources.guide, 1)
    ]
    _update(GuideEntry.objects.all(), ["publisher_id"], guide)
    return publishers


def _load_games(sources: Sources, publishers: Mapping[Hashable, int]) -> dict[Hashable, int]:
    # A game or publisher taken out of the files stays: the club's reviews and ratings may point at it.
    games = [_entry_values(record, publisher=publishers) for record in sources.games]
    return _update(Game.objects.exclude(archive_key=None), ["archive_key"], games, prune=False)


def _load_reviews(sources: Sources, games: Mapping[Hashable, int]) -> None:
    keys = {record.reviewer: slugify(record.reviewer)[:70] for record in sources.reviews if record.reviewer}
    names = {key: name for name, key in keys.items()}
    by_key = _update(
        Reviewer.objects.all(),
        ["archive_key"],
        [{"archive_key": key, "name": name} for key, name in names.items()],
    )
    reviewers: dict[Hashable, int] = {name: by_key[key] for name, key in keys.items()}
    reviews = [
        _values(record, game=games, reviewer=reviewers) | {"position": position}
        for position, record in enumerate(sources.reviews, 1)
    ]
    _update(MagazineReview.objects.all(), ["issue", "game_id"], reviews)


def _load_survey(sources: Sources, games: Mapping[Hashable, int], publishers: Mapping[Hashable, int]) -> None:
    tables = _update(
        SurveyTable.objects.all(),
        ["slug"],
        [
            record.model_dump(exclude={"key"}) | {"slug": record.key, "position": position}
            for position, record in enumerate(sources.tables, 1)
        ],
    )
    rows = [_values(record, table=tables, game=games, company=publishers) for record in sources.rows]
    _update(SurveyRow.objects.all(), ["key"], rows)
    figures = [_values(record) | {"position": position} for position, record in enumerate(sources.readers, 1)]
    _update(ReaderFigure.objects.all(), ["position"], figures)


def _values(record: Record, **ids: Mapping[Hashable, int]) -> Values:
    """A record's cells as model fields, with the keys in the named columns turned into ids."""
    values = record.model_dump()
    for column, by_key in ids.items():
        values[f"{column}_id"] = by_key.get(values.pop(column))
    return values


def _entry_values(record: Record, **ids: Mapping[Hashable, int]) -> Values:
    values = _values(record, **ids)
    values["archive_key"] = values.pop("key")
    names = (name.strip() for name in values["other_names"].split(";"))
    values["other_names"] = "\n".join(name for name in names if name)
    return values


def _update(
    stored: models.QuerySet[M], identity: list[str], wanted: list[Values], prune: bool = True
) -> dict[Hashable, int]:
    """Save the wanted rows over those with the same identity. Returns ids by the first identity field."""
    unclaimed = {tuple(getattr(row, field) for field in identity): row for row in stored}
    leftover = {row.pk for row in stored}
    ids: dict[Hashable, int] = {}
    for values in wanted:
        row = unclaimed.pop(tuple(values[field] for field in identity), None) or stored.model()
        if row.pk is None or any(getattr(row, field) != value for field, value in values.items()):
            for field, value in values.items():
                setattr(row, field, value)
            row.save()
        ids[values[identity[0]]] = row.pk
        leftover.discard(row.pk)
    if prune and leftover:
        stored.filter(pk__in=leftover).delete()
    return ids
