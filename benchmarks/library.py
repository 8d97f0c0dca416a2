"""A filtered library page: against /ping, and over 10,000 designs against 1,000."""

import random
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from itertools import cycle
from pathlib import Path

from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from afvdesign.library import listing, saving
from afvdesign.models import Revision, Vehicle, Visibility
from afvdesign.models.library import join_tags
from afvdesign.rules.charts.terms import MAX_TONS, MIN_TONS, TECH_LEVELS
from afvdesign.rules.design import Design
from afvdesign.rules.design.starters import ROLES, starter
from benchmarks.harness import Bench
from benchmarks.rule_set import CHARTS
from hulldown.core.models import Member
from tests.support.server import Browser, Server

SMALL, LARGE = 1_000, 10_000
MEMBERS = 40
NAMES = ("Lancer", "Mastiff", "Kestrel", "Bulwark", "Viper", "Écorcheur", "Jackal", "Titan")
TAGS = ("border war", "imperial", "mercenary", "militia", "prototype", "zhodani")

# Whole pages, for a signed-in member. All but the last kind fill a page of the small library too.
PAGES = {
    "TL, suspension and legality": [
        f"tl_min={level}&suspension=anti_gravity&legal=yes&sort={sort}"
        for level in (10, 12, 13)
        for sort in ("-updated", "cost", "name")
    ],
    "cost, armor and tag": [
        f"cost_max={cost}&armor_min={armor}&tag={tag}&sort=-armor"
        for cost, armor in ((5_000_000, 10), (9_000_000, 20))
        for tag in ("imperial", "militia", "zhodani")
    ],
    "search and size": [
        f"q={word}&size=light&sort=tons" for word in ("lancer", "ecorcheur", "plasma", "viper")
    ],
    "TL, as a table": [f"tl_min={level}&view=table&sort=cost" for level in (8, 10, 12)],
    "a search that finds few": [f"q=mk+{number}&sort=name" for number in (123, 456, 789)],
}


def _design(chance: random.Random, number: int) -> Design:
    design = starter(chance.choice(list(ROLES)), chance.choice(TECH_LEVELS)).under(CHARTS)
    return design.but(
        name=f"{chance.choice(NAMES)} Mk {number}",
        notes=chance.choice(("", "Built under licence for the subsector's reaction force.")),
        tons=min(max(design.tons + chance.randint(-1, 12), MIN_TONS), MAX_TONS),
    )


@transaction.atomic
def _grow_to(size: int, members: list[Member]) -> None:
    """The rows that saving would write, in bulk."""
    chance, now = random.Random(size), timezone.now()
    vehicles, revisions = [], []
    for number in range(Vehicle.objects.count(), size):
        design = _design(chance, number)
        filing = {
            "visibility": chance.choices(Visibility.values, (2, 6, 2))[0],
            "tag_text": join_tags(tuple(sorted(chance.sample(TAGS, 2)))),
        }
        updated = now - timedelta(minutes=chance.randrange(10**6))
        vehicle = Vehicle(owner=chance.choice(members), version=1, updated=updated, **filing)
        vehicles.append(vehicle)
        listing.fill_in(vehicle, design)
        revisions.append(
            Revision(vehicle=vehicle, number=1, design_json=saving.stored_json(design), **filing)
        )
    Vehicle.objects.bulk_create(vehicles)
    Revision.objects.bulk_create(revisions)


def _pages(browser: Browser, queries: list[str]) -> Callable[[], object]:
    turns = cycle(queries)
    return lambda: browser.get(f"/library/?{next(turns)}")


def _queries(member: Member) -> int:
    client = Client(SERVER_NAME="localhost")
    client.force_login(member)
    with CaptureQueriesContext(connection) as made:
        assert client.get("/library/?tl_min=10&legal=yes").status_code == 200
    return len(made)


def run(bench: Bench) -> None:
    members = [bench.member(f"designer {number}") for number in range(MEMBERS)]
    browser = bench.browser(members[0])
    _grow_to(SMALL, members)
    queries_when_small = _queries(members[0])
    with tempfile.TemporaryDirectory() as folder:
        # A second server keeps the small library, so that the two can be timed by turns.
        live = Path(connection.settings_dict["NAME"])
        with (
            closing(sqlite3.connect(live)) as source,
            closing(sqlite3.connect(Path(folder, live.name))) as copy,
        ):
            source.backup(copy)
        _grow_to(LARGE, members)
        with Server({"HULLDOWN_DATA": folder}) as small_server:
            small = Browser(small_server.port, browser.session)
            small.get("/library/bin/")  # Raises unless the member is signed in there too.
            for label, queries in PAGES.items():
                page = f"Library of {LARGE:,} by {label}"
                bench.against_ping(page, _pages(browser, queries), at_most=40)
                bench.compare(
                    f"{page} ÷ of {SMALL:,}", _pages(browser, queries), _pages(small, queries), at_most=2
                )
    queries_when_large = _queries(members[0])
    print(f"Library page: {queries_when_small} queries over {SMALL:,}, {queries_when_large} over {LARGE:,}")
    if queries_when_large != queries_when_small:
        bench.missed.append("Library page: a fixed number of queries")
