"""A club with one of everything in it."""

from dataclasses import dataclass, field
from typing import Any

from django.urls import reverse
from django.utils import timezone

from afvdesign.house_rules import drafts as rule_drafts
from afvdesign.library import saving
from afvdesign.rules.charts.file import read_rule_set
from afvdesign.rules.design.examples import example
from afvdesign.rules.worlds.quotes import quote
from combat.battles.seats import seats_of
from combat.battles.storage import drafts, transfer
from combat.engine.battle import Battle as PlayedBattle
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from combat.models.maps import SavedMap, SavedScenario
from combat.models.odds import DesignSearch
from combat.rosters import ledger, supply
from combat.rules.odds.search.brief import Brief
from hulldown.core.models import Invite, Job, Member
from hulldown.members.links import password_path
from reviews.models.archive import Game, Publisher, Reviewer, SurveyRow
from reviews.models.club import ClubReview
from reviews.models.imports import RatingsImport, RatingsUpload
from reviews.models.surveys import ClubSurvey
from reviews.surveys import ballots, polling
from trials.bad_input import samples
from trials.bad_input.browser import Browser

Arguments = dict[str, list[Any]]


@dataclass
class Club:
    admin: Member
    browser: Browser
    visitor: Browser
    played: list[PlayedBattle]
    # What may stand in an address, by how the route starts. The longest start that fits is used.
    arguments: dict[str, Arguments] = field(default_factory=dict)

    def values_for(self, route: str, name: str) -> list[Any]:
        starts = [
            start for start, known in self.arguments.items() if route.startswith(start) and name in known
        ]
        return self.arguments[max(starts, key=len)][name] if starts else []

    def import_battle(self, played: PlayedBattle, entries: int | None = None) -> Battle:
        return transfer.import_battle(self.admin, samples.battle_file(played, entries))


def found_club(seed: int, orders: int = 300) -> Club:
    """In a database that has the built-in data and no members."""
    admin = Member.objects.create_user("Referee", is_admin=True)
    played = [samples.played(seed, "table", orders), samples.played(seed, "map", orders)]
    club = Club(admin, Browser(admin), Browser(None), played)
    for furnish in (_members, _vehicles, _house_rules, _battles, _reviews, _surveys):
        club.arguments |= furnish(club)
    return club


def _members(club: Club) -> dict[str, Arguments]:
    member, invite = Member.objects.create_user("Player"), Invite.objects.create()
    return {
        "club/": {"member_id": [member.pk], "invite_id": [invite.pk], "token": [invite.token]},
        "club/password/": {"token": [password_path(member).split("/")[-2]]},
    }


def _vehicles(club: Club) -> dict[str, Arguments]:
    design = example("m1-abrams")
    vehicle = saving.create(club.admin, saving.Draft(example("mastiff"), "public", ("heavy",)))
    saving.revise(vehicle, saving.Draft(design, "public", ("heavy",)), club.admin, made_from=1)
    roster = ledger.create(club.admin, "Hammers", funds=10**8)
    ledger.record(
        roster, roster.version, lambda unit: supply.buy(unit, design, quote(design, 2, None), "First")
    )
    brief = Brief(tech_level=8, budget=10**6, range_m=1000, rivals=(design,))
    club.browser.upload(reverse("library:import"), samples.design_files()[0], "files", "design.json")
    reading = Job.objects.latest("pk")
    search = DesignSearch.objects.create(brief=brief.model_dump_json())
    return {
        "library/": {"pk": [vehicle.pk], "number": [1]},
        "library/import/": {"token": [reading.token]},
        "jobs/": {"token": [reading.token]},
        "units/": {"pk": [roster.pk], "number": [1]},
        "odds/": {"token": [search.token]},
    }


def _house_rules(club: Club) -> dict[str, Arguments]:
    house_rules = rule_drafts.start(club.admin, read_rule_set(samples.rule_set_file()))
    rule_drafts.save(rule_drafts.current(house_rules, club.admin), house_rules.name, "")
    charts = ["power", "options", "weapon-long_gun"]
    return {"house-rules/": {"pk": [house_rules.pk], "key": charts, "ruling": ["mountains"]}}


def _battles(club: Club) -> dict[str, Arguments]:
    at_table, on_map = (club.import_battle(each, len(each.entries) // 2) for each in club.played)
    setup = READY["combined"].setup(on_map=True)
    draft, over, seats = (
        drafts.create(club.admin, setup),
        club.import_battle(club.played[0]),
        seats_of(on_map),
    )
    saved = SavedMap.objects.create(owner=club.admin, name="Farm", text=samples.map_file().decode())
    club.browser.send("POST", reverse("maps:keep_scenario", args=[draft.pk]))
    return {
        "battles/": {"pk": [at_table.pk, over.pk, draft.pk], "key": ["crossroads"]},
        "battles/<int:pk>/setup/": {"pk": [draft.pk]},
        "maps/": {"key": [saved.pk, "river"], "token": [seats["referee"].token, seats["a"].token]},
        "api/v1/seats/": {"token": [seats["a"].token, seats["b"].token]},
        "maps/battles/": {"pk": [on_map.pk, draft.pk], "role": ["a"]},
        "maps/scenarios/": {"pk": [SavedScenario.objects.get().pk], "key": ["crossroads"]},
    }


def _reviews(club: Club) -> dict[str, Arguments]:
    game = Game.objects.create(title="Home Brew", added_by=club.admin)
    review = ClubReview.objects.create(
        game=game, author=club.admin, basics="Fun.", published_at=timezone.now()
    )
    imports, tables = reverse("club_reviews:imports"), samples.ratings_tables()
    preview = club.browser.upload(imports, samples.as_csv(tables[0])).request["PATH_INFO"]
    club.browser.send("POST", preview, b"scale=1-9&import=1")
    club.browser.upload(imports, samples.as_csv(tables[2]))
    lost = SurveyRow.objects.filter(rating=None).order_by("pk")[0]
    return {
        "reviews/club/": {"pk": [review.pk], "slug": [game.slug]},
        "reviews/club/reviewers/": {"pk": [club.admin.pk]},
        "reviews/club/ratings/": {"pk": [RatingsUpload.objects.get().pk, RatingsImport.objects.get().pk]},
        "reviews/games/": {"slug": [game.slug, "ogre"]},
        "reviews/publishers/": {"slug": [Publisher.objects.order_by("pk")[0].slug]},
        "reviews/reviewers/": {"slug": [Reviewer.objects.order_by("pk")[0].slug]},
        "reviews/1979/": {"slug": [lost.table.slug], "rank": [lost.rank]},
    }


def _surveys(club: Club) -> dict[str, Arguments]:
    draft, running, closed = surveys = [ClubSurvey.objects.create(title=f"Poll {n}") for n in range(3)]
    for survey in surveys:
        polling.add_games(survey, Game.objects.order_by("pk")[:3])
    for survey in (running, closed):
        polling.open_survey(survey)
        ballots.record_answer(
            survey.lines.order_by("pk")[0], ballots.Voter(club.admin.pk, ballots.new_key()), "7"
        )
    polling.close_survey(closed)
    return {"reviews/club/surveys/": {"pk": [running.pk, draft.pk, closed.pk]}}
