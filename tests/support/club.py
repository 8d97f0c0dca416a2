"""Things for a club to have done: designs, battles with known kills, reviews and surveys."""

from django.utils import timezone

from afvdesign.library import saving
from afvdesign.library.saving import Draft
from afvdesign.rules.design.examples import example
from combat.battles.storage import store
from combat.engine.commands import Answer, EndBattle, EndPhase, Fire
from combat.engine.model.basics import Refused
from combat.engine.model.forces import Forces, sheet_from_design
from combat.models.battles import Battle
from reviews.models.archive import Game
from reviews.models.club import ClubReview
from reviews.models.surveys import ClubSurvey
from reviews.surveys import polling


def tank(name, **changes):
    return example("mastiff").but(name=name, **changes)


def saved(owner, name, visibility="club"):
    return saving.create(owner, Draft(tank(name), visibility))


def revise(vehicle, **changes):
    """`visibility`, or fields of the design."""
    vehicle.refresh_from_db()
    latest = vehicle.revisions.get(number=vehicle.version)
    visibility = changes.pop("visibility", vehicle.visibility)
    draft = Draft(latest.design.but(**changes), visibility)
    return saving.revise(vehicle, draft, vehicle.owner, made_from=vehicle.version)


def two_platoons(red, blue, name="A skirmish", each=3):
    """Of two designs, at the table. The units are a1, a2 and so on, against b1, b2."""
    forces = Forces()
    forces.platoon("a", "Red Platoon", sheet_from_design(red), each, "Red", rating=12)
    forces.platoon("b", "Blue Platoon", sheet_from_design(blue), each, "Blue", rating=12)
    return forces.setup(name, "Red", "Blue", everyone_sees=True)


def begin(referee, setup=None, **fields):
    battle = store.start_battle(referee, setup or two_platoons(tank("Red tank"), tank("Blue tank")))
    if fields:
        Battle.objects.filter(pk=battle.pk).update(**fields)
        battle.refresh_from_db()
    return battle


def give(battle, *commands, by="referee"):
    for command in commands:
        store.play(battle, command, by=by, version=battle.version_for(by))
    return battle


def shot(firer, target):
    return Fire(firer, target, range_m=100, aspect="rear", modifier=10, reply=False, force=True)


def shoot_down(battle, firer, target):
    """It fires, turn after turn, until the target is out of the fight."""
    for _ in range(200):
        state = store.position_of(battle).state
        if not (state.units[target].active or state.pending):
            return battle
        try:
            give(battle, Answer() if state.pending else shot(firer, target))
        except Refused:
            give(battle, EndPhase())
    raise AssertionError(f"{firer} cannot harm {target}")


def fought(referee, winner="a", setup=None, kills=(), **fields):
    battle = begin(referee, setup, **fields)
    for firer, target in kills:
        shoot_down(battle, firer, target)
    return give(battle, EndBattle(winner))


def review(author, title, summation="Worth an evening.", **fields):
    game = Game.objects.create(title=title)
    fields = {"published_at": timezone.now(), **fields}
    return ClubReview.objects.create(game=game, author=author, summation=summation, **fields)


def survey(title, *, opened=True):
    made = ClubSurvey.objects.create(title=title)
    polling.add_games(made, [Game.objects.create(title=f"Game of {title}")])
    if opened:
        polling.open_survey(made)
    return made
