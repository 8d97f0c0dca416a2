"""The home page, in a club where 10,000 things have happened."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Max
from django.urls import reverse
from django.utils import timezone

from afvdesign.library import listing, saving
from afvdesign.models import Revision, Vehicle, Visibility
from afvdesign.rules.design.stock import STOCK, stock
from benchmarks.harness import Bench
from combat.engine.log.decide import initial_state
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from combat.models.challenges import Challenge
from combat.models.comments import Comment
from combat.models.records import BattleResult
from combat.records.picture import picture_of_the_end
from hulldown.core.models import Member
from reviews.models.archive import Game
from reviews.models.club import ClubReview
from reviews.models.surveys import ClubSurvey

EVENTS, MEMBERS = 10_000, 40
_FIVE_YEARS = timedelta(days=5 * 365)


@transaction.atomic
def fill(events: int, members: Sequence[Member]) -> None:
    """Three tenths each are designs, battles and comments, and the rest are reviews and a few surveys."""
    chance, now, many = random.Random(events), timezone.now(), events * 3 // 10

    def dates(count: int) -> list[datetime]:
        return sorted(now - _FIVE_YEARS * chance.random() for _ in range(count))

    vehicles = _designs(dates(many), members, chance)
    battles = _battles(dates(many), members, chance)
    Comment.objects.bulk_create(
        Comment(
            author=chance.choice(members),
            text="It needs more armor at the back. " * 4,
            written=when,
            **({"battle": chance.choice(battles)} if place % 2 else {"vehicle": chance.choice(vehicles)}),
        )
        for place, when in enumerate(dates(many))
    )
    surveys = ClubSurvey.objects.bulk_create(
        ClubSurvey(title="Best of the month", status="closed", closed_at=when)
        for when in dates(events // 100)
    )
    games = [Game(title=f"Game {events}/{number}") for number in range(events - 3 * many - len(surveys))]
    for game in games:
        game.fill_in_keys()
    Game.create_all(games)
    ClubReview.objects.bulk_create(
        ClubReview(
            game=game, author=chance.choice(members), summation="Worth an evening. " * 9, published_at=when
        )
        for game, when in zip(games, dates(len(games)), strict=True)
    )


def _designs(dates: Sequence[datetime], members: Sequence[Member], chance: random.Random) -> list[Vehicle]:
    patterns = []
    for key in list(STOCK)[:8]:
        pattern = Vehicle(version=1)
        listing.fill_in(pattern, stock(key))
        fields = {field.name: getattr(pattern, field.name) for field in Vehicle._meta.concrete_fields}
        patterns.append((fields, saving.stored_json(stock(key))))
    chosen = [chance.choice(patterns) for _ in dates]
    vehicles = Vehicle.objects.bulk_create(
        Vehicle(
            **fields
            | {
                "owner": chance.choice(members),
                "visibility": chance.choice(Visibility.values),
                "updated": when,
            }
        )
        for (fields, _), when in zip(chosen, dates, strict=True)
    )
    Revision.objects.bulk_create(
        Revision(vehicle=vehicle, number=1, design_json=text, visibility=vehicle.visibility)
        for vehicle, (_, text) in zip(vehicles, chosen, strict=True)
    )
    return vehicles


def _battles(dates: Sequence[datetime], members: Sequence[Member], chance: random.Random) -> list[Battle]:
    picture = str(picture_of_the_end(initial_state(READY["crossroads"].setup(on_map=True))))
    battles = Battle.objects.bulk_create(
        Battle(
            name="The crossroads",
            stage=Battle.Stage.OVER,
            standing="Time has run out, and Red holds the crossroads.",
            from_challenge=True,
            ranked=place % 3 > 0,
            all_agree=place % 3 > 0,
            **dict(zip(("player_a", "player_b"), chance.sample(members, 2), strict=True)),
        )
        for place in range(len(dates))
    )
    BattleResult.objects.bulk_create(
        BattleResult(battle=battle, ended=when, winner=chance.choice("ab"), turns=8, picture=picture)
        for battle, when in zip(battles, dates, strict=True)
    )
    return battles


def run(bench: Bench) -> None:
    """The other benchmarks share the database, and count on what is in it."""
    tables = (Comment, Challenge, Battle, Vehicle, ClubReview, ClubSurvey, Game)
    before = {table: table._default_manager.aggregate(last=Max("pk", default=0))["last"] for table in tables}
    try:
        _measure(bench)
    finally:
        for table, last in before.items():
            table._default_manager.filter(pk__gt=last).delete()


def _measure(bench: Bench) -> None:
    members = [bench.member(f"Club member {number}") for number in range(MEMBERS)]
    fill(EVENTS, members)
    regular, rival = members[:2]
    for _ in range(2):
        Battle.objects.create(
            name="The ford", stage="playing", player_a=regular, player_b=rival, awaited_a_since=timezone.now()
        )
    Challenge.objects.create(
        name="The ridge", challenger=rival, opponent=regular, to="member", own_forces=False
    )
    ClubSurvey.objects.create(title="Best of the year", status="open", opened_at=timezone.now())
    viewers = {
        "a member with turns waiting": regular,
        "a new member": bench.member("Newcomer"),
        "a visitor": None,
    }
    for who, member in viewers.items():
        _time(bench, f"Home page over {EVENTS:,} events, for {who}", member, reverse("home"), 40)
    fresh = iter([bench.browser(bench.member(f"Arrival {number}")) for number in range(66)])
    label = f"Home page over {EVENTS:,} events, at a member's first visit"
    bench.against_ping(label, lambda: next(fresh).get(reverse("home")), at_most=40, rounds=60)
    _time(bench, "A late page of that news", regular, f"{reverse('club:news')}?page=200", 100)
    _time(bench, "The ladder, over 2,000 games", regular, reverse("club:ladder"), 100)


def _time(bench: Bench, label: str, member: Member | None, address: str, at_most: int) -> None:
    browser = bench.browser(member)
    bench.against_ping(label, lambda: browser.get(address), at_most=at_most, rounds=100)
