"""Brings a file's ratings into the club's: matches titles, shows what would change, then stores it all."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from django.db import transaction
from django.db.models import ProtectedError

from hulldown.core.files import FileRefused
from hulldown.core.models import Member
from reviews.archive.names import match_key
from reviews.club.catalogue import Catalogue
from reviews.club.counting import store_results
from reviews.club.tally import Tally
from reviews.models.archive import Game
from reviews.models.club import ImportedRating, RatingsImport, RatingsUpload, Result
from reviews.ratings.reader import read_unchecked
from reviews.ratings.values import Rating, Reading, Scale, off_scale, quoted

NEW, LEAVE_OUT = "new", "out"
LAST_MAGAZINE_YEAR = 1981
MAX_TITLES = 5_000
MAX_TITLE_LENGTH = 200


def read_upload(upload: RatingsUpload) -> Reading:
    reading = read_unchecked(
        bytes(upload.content), sheet=upload.sheet, ignore=upload.ignored_columns.splitlines()
    )
    if len({rating.item for rating in reading.ratings}) > MAX_TITLES:
        raise FileRefused(f"The file names more than {MAX_TITLES:,} games. Split it, and import each part.")
    return reading


@lru_cache(maxsize=8192)
def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@lru_cache(maxsize=8192)
def _title_key(title: str) -> str:
    return _digest(match_key(title))


@dataclass
class Match:
    """A title in the file, and what it is to count for."""

    key: str
    title: str
    year: int | None
    ratings: int
    options: list[Game]
    choice: str  # a game's id, NEW, LEAVE_OUT, or empty while it is undecided
    needs_a_look: bool

    @property
    def game_id(self) -> int | None:
        return int(self.choice) if self.choice.isdecimal() else None


def _could_be_from(year: int | None, game: Game) -> bool:
    """Many modern games share a title with an old one."""
    if year is None:
        return True
    return abs(year - game.year) <= 1 if game.year else not game.from_archive or year <= LAST_MAGAZINE_YEAR


def match_titles(reading: Reading, catalogue: Catalogue, chosen: Mapping[str, str]) -> list[Match]:
    """One match for each title, the doubtful ones first. A title goes where it went in the last import."""
    titles: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for title, times in Counter(rating.item for rating in reading.ratings).items():
        titles.setdefault(_title_key(title), title)
        counts[_title_key(title)] += times
    earlier = ImportedRating.objects.order_by("batch_id").values_list("title_key", "game", "batch_id")
    remembered = {key: game_id for key, game_id, _ in earlier.distinct()}
    matches = []
    for key, title in titles.items():
        year = reading.years.get(title)
        exact = catalogue.exact(title) or catalogue.exact(reading.other_titles.get(title, title))
        likely = [game for game in exact if _could_be_from(year, game)]
        settled = catalogue.games.get(remembered.get(key, 0)) or (likely[0] if len(likely) == 1 else None)
        options = {game.pk: game for game in [*filter(None, [settled]), *exact, *catalogue.near(title[:200])]}
        default = str(settled.pk) if settled else "" if exact else NEW
        doubtful = bool(options) and settled not in likely
        match = Match(key, title, year, counts[key], [], chosen.get(key, default), doubtful)
        if match.game_id in catalogue.games:
            options.setdefault(match.game_id, catalogue.games[match.game_id])
        elif match.choice not in (NEW, LEAVE_OUT):
            match.choice = default
        match.options = list(options.values())
        matches.append(match)
    return sorted(
        matches, key=lambda match: (not match.needs_a_look, not match.options, match_key(match.title))
    )


@dataclass
class Plan:
    """What an import would do. `entries` holds a respondent's last word on each game."""

    scale: Scale
    entries: list[tuple[str, Match, float | None]]
    problems: list[str]
    repeats: int
    left_out: int
    new: int = 0
    changed: int = 0
    unchanged: int = 0

    @property
    def new_games(self) -> dict[str, Match]:
        return {match.key: match for _, match, _ in self.entries if match.choice == NEW}


def plan_import(
    reading: Reading, matches: list[Match], scale: Scale, owner: str, *, known_only: bool
) -> Plan:
    """`owner` is the identity given to ratings that have none, as in a collection."""
    by_key = {match.key: match for match in matches}
    dropped = (LEAVE_OUT, NEW) if known_only else (LEAVE_OUT,)
    kept: list[Rating] = []
    entries: dict[tuple[str, int | str], tuple[str, Match, float | None]] = {}
    for rating in reading.ratings:
        match = by_key[_title_key(rating.item)]
        if match.choice not in dropped:
            kept.append(rating)
            respondent = _digest(rating.identity or owner)
            value = None if isinstance(rating.mark, str) else scale.on_nine(rating.mark)
            entries[respondent, match.game_id or match.key] = (respondent, match, value)
    problems = off_scale(kept, scale)
    for match in matches:
        if not match.choice:
            problems.append(f"More than one game may be called {quoted(match.title)}. Choose below.")
        elif match.choice == NEW and not known_only and len(match.title) > MAX_TITLE_LENGTH:
            problems.append(f"{quoted(match.title)} is too long for a title. Match it, or leave it out.")
    if not kept:
        problems.append("Every title is left out, so there is nothing to import.")
    plan = Plan(
        scale, list(entries.values()), problems, len(kept) - len(entries), len(reading.ratings) - len(kept)
    )
    standing, titles_rated = _standing_ratings()
    for respondent, match, value in plan.entries:
        place = (respondent, match.game_id or 0)
        if place in standing and standing[place] == value:
            plan.unchanged += 1
        elif place in standing or (respondent, match.key) in titles_rated:
            plan.changed += 1
        else:
            plan.new += 1
    return plan


def _standing_ratings() -> tuple[dict[tuple[str, int], float | None], set[tuple[str, str]]]:
    """The ratings that count, by respondent and game; and every title that each respondent has rated.

    A later rating replaces an earlier one of the same game, and also one of the same title that was
    matched to another game, so that correcting a match moves the rating and does not copy it.
    """
    standing: dict[tuple[str, int], float | None] = {}
    titles: set[tuple[str, str]] = set()
    newest_first = ImportedRating.objects.order_by("-pk").values_list(
        "respondent", "title_key", "game", "value"
    )
    for respondent, title_key, game_id, value in newest_first.iterator():
        if (respondent, title_key) not in titles:
            titles.add((respondent, title_key))
            standing.setdefault((respondent, game_id), value)
    return standing, titles


def _take_turn() -> None:
    """Imports rebuild one set of results, so two must not overlap. SQLite has one writer anyway."""
    list(Member.objects.select_for_update(no_key=True).order_by("pk").values_list("pk")[:1])


@transaction.atomic
def carry_out(upload: RatingsUpload, plan: Plan) -> bool:
    """Stores the whole plan and discards the file. False if a second click got here first."""
    _take_turn()
    if not RatingsUpload.objects.filter(pk=upload.pk).delete()[0]:
        return False
    if plan.new or plan.changed:
        added = {
            key: Game.objects.create(title=match.title, year=match.year, added_by=upload.member).pk
            for key, match in plan.new_games.items()
        }
        batch = RatingsImport.objects.create(
            member=upload.member, file_name=upload.file_name, scale=str(plan.scale), size=len(plan.entries)
        )
        batch.added_games.set(added.values())
        for start in range(0, len(plan.entries), 5_000):
            ImportedRating.objects.bulk_create(
                ImportedRating(
                    batch_id=batch.pk,
                    respondent=respondent,
                    title_key=match.key,
                    game_id=match.game_id or added[match.key],
                    value=value,
                )
                for respondent, match, value in plan.entries[start : start + 5_000]
            )
        _recount()
    return True


@transaction.atomic
def undo_import(batch: RatingsImport) -> None:
    """Earlier ratings count again, and the games that came with the file go, unless they have found a use."""
    _take_turn()
    added = list(batch.added_games.all())
    batch.delete()
    _recount()
    for game in added:
        with suppress(ProtectedError):
            game.delete()


def _recount() -> None:
    tallies: defaultdict[int, Tally] = defaultdict(Tally)
    for (_, game_id), value in _standing_ratings()[0].items():
        if value is None:
            tallies[game_id].never_heard += 1
        else:
            tallies[game_id].ratings[value] += 1
    titles = dict(Game.objects.values_list("pk", "title"))
    Result.objects.filter(survey=None).delete()
    store_results((Result(game_id=pk, title=titles[pk]), tally) for pk, tally in tallies.items())
