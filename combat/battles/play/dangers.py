"""What a move would expose its units to, and what they would see, in a sentence or two."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import RulesOptions
from combat.computer import guesses
from combat.engine.commands import Move
from combat.engine.player.cards import UnitView
from combat.engine.player.exposure import Encounter
from combat.engine.player.view import View
from combat.engine.queries.sighting import OUTSIDE_THE_ARC
from combat.rules.artillery.infantry import SMALL_ARMS_REACH_M
from combat.rules.dice import Throw
from combat.rules.fire import duel
from combat.rules.fire.duel import Fighter
from combat.rules.odds.exact import shot_odds
from combat.rules.profile import Profile, Stance

# "maybe" is where the guesses at a closed sheet disagree.
Harm = Literal["yes", "maybe", "no"]

_HARMS: tuple[Harm, ...] = ("yes", "maybe", "no")
_VERDICTS = {
    ("yes", False): "could hurt",
    ("no", False): "cannot hurt",
    ("yes", True): "could probably hurt",
    ("maybe", True): "might hurt",
    ("no", True): "probably cannot hurt",
}
# Of the enemies in sight only the nearest are judged, each against the movers nearest to it.
_MOST_JUDGED, _MOST_MOVERS = 12, 6
_MOST_NAMED = 3


class Threat(NamedTuple):
    """An enemy that could see a mover, with the one that it could do most to."""

    enemy: UnitView
    encounter: Encounter
    harm: Harm
    guessed: bool


class Dangers(NamedTuple):
    threats: Sequence[Threat] = ()
    # The enemies that a mover could sight.
    sighted: Sequence[UnitView] = ()
    seen_by: str = ""
    sees: str = ""

    @property
    def is_grave(self) -> bool:
        return any(threat.harm != "no" for threat in self.threats)


def dangers_of(view: View, order: Move, movers: Sequence[str]) -> Dangers:
    side = view.units[movers[0]].side
    if not any(unit.side != side and unit.state.in_field for unit in view.units.values()):
        return Dangers(seen_by="No enemy has been sighted. One may still be watching.")
    encounters = [each for each in view.exposure(order) if each.enemy in view.units]
    watching: dict[str, list[Encounter]] = {}
    for each in encounters:
        if each.may_be_seen:
            watching.setdefault(each.enemy, []).append(each)
    threats = [_worst(view, each[:_MOST_MOVERS]) for each in list(watching.values())[:_MOST_JUDGED]]
    in_view = (each for each in encounters if isinstance(each.sees, Throw) and not each.sees.impossible)
    sighted = [view.units[key] for key in dict.fromkeys(each.enemy for each in in_view)]
    it = "it" if len(movers) == 1 else "them"
    return Dangers(
        threats,
        sighted,
        " ".join(_seen_by(threats, len(watching) - len(threats), it)),
        " ".join(_sees(view, encounters, sighted)),
    )


def _worst(view: View, encounters: list[Encounter]) -> Threat:
    threats = (_threat(view, each) for each in encounters)
    return min(threats, key=lambda threat: _HARMS.index(threat.harm))


def _threat(view: View, encounter: Encounter) -> Threat:
    unit, enemy = view.units[encounter.unit], view.units[encounter.enemy]
    assert unit.profile
    if enemy.kind == "infantry" and unit.kind != "vehicle" and encounter.range_m <= SMALL_ARMS_REACH_M:
        return Threat(enemy, encounter, "yes", guessed=False)
    target = Fighter(unit.profile, encounter.aspect, encounter.stance)
    stance = Stance(enemy.state.travel.speed_kph, enemy.state.altitude)
    hurts = [
        _hurts(each, stance, target, encounter.range_m, view.options, view.charts)
        for each in _profiles(view, unit, enemy)
    ]
    return Threat(enemy, encounter, "yes" if all(hurts) else "maybe" if any(hurts) else "no", not enemy.sheet)


def _profiles(view: View, unit: UnitView, enemy: UnitView) -> tuple[Profile, ...]:
    """Its own if its sheet is open, and otherwise what the computer player would take it for."""
    if profile := enemy.profile:
        return (profile,)
    sheets = (each.sheet for each in view.units.values() if each.side == unit.side and each.sheet)
    likely = guesses.vehicles_like(tuple(dict.fromkeys(sheets)), view.charts)
    if enemy.kind == "vehicle":
        return likely.light if enemy.size == "light" else likely.heavier
    unarmored = guesses.unarmored(enemy.kind == "infantry", likely.unseen[0].tech_level, view.charts)
    # A towed gun may be a mortar, or as good as a tank's.
    return (*unarmored, likely.unseen[0]) if enemy.kind == "towed_gun" else unarmored


@lru_cache(maxsize=1024)
def _hurts(
    firer: Profile, stance: Stance, target: Fighter, range_m: int, options: RulesOptions, charts: Charts
) -> bool:
    fighters = (Fighter(firer, "front", stance, weapon.key) for weapon in firer.weapons)
    odds = (shot_odds(duel.aim(each, target, range_m, options, charts), options) for each in fighters)
    return any(each.hit > each.effects["no_effect"] for each in odds)


def _seen_by(threats: Sequence[Threat], unjudged: int, it: str) -> Iterator[str]:
    if not threats:
        yield f"No known enemy could see {it} there."
    for (harm, guessed), verdict in _VERDICTS.items():
        if alike := [each for each in threats if (each.harm, each.guessed) == (harm, guessed)]:
            shown = {each.encounter.aspect for each in alike}
            flank = next((f" from the {each}" for each in ("rear", "side") if shown == {each}), "")
            yield f"In view of {_named([each.enemy for each in alike])}, who {verdict} {it}{flank}."
    if unjudged:
        yield f"In view of {unjudged} more, further off."
    if any(each.guessed for each in threats):
        yield "(A guess: their designs are secret.)"


def _sees(view: View, encounters: Sequence[Encounter], sighted: Sequence[UnitView]) -> Iterator[str]:
    aside = dict.fromkeys(each.enemy for each in encounters if each.sees == OUTSIDE_THE_ARC)
    missed = [view.units[key] for key in aside if key not in {unit.id for unit in sighted}]
    if sighted:
        yield f"Could sight {_named(sighted)}."
    if missed:
        yield f"Would be looking away from {_named(missed)}."
    if encounters and not (sighted or missed):
        yield "Could sight none of them."


def _named(units: Sequence[UnitView]) -> str:
    names = [unit.label for unit in units]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    lost = sum(unit.age is not None for unit in units)
    proviso = f" ({'' if lost == len(units) else 'some '}as last seen)" if lost else ""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]])) + proviso
