"""New missions on the enemy's units."""

from collections.abc import Iterator

from afvdesign.rules.charts.ids import ShellId
from combat.computer.advice import Advice
from combat.computer.artillery.beaten import ASTRAY, EXACT, RANGING, Beaten, heading_to
from combat.computer.artillery.worth import Option, Stake, Weigher
from combat.computer.situation import place
from combat.engine.commands import CallFire
from combat.engine.player.cards import UnitView
from combat.engine.player.terms import Point
from combat.rules import terrain
from combat.rules.artillery import fall, guns
from hulldown.core.formats import format_percent

_TARGETS_WEIGHED = 8
# Bomblets fan out beyond their point, so a point short of the target covers more of the ground around it.
_SHORT_CM = 7
# A ranging round comes within one adjustment of its point about this often, for each point of skill.
_RANGED_IN_TIME = 0.25


def calls(weigher: Weigher) -> Iterator[Option]:
    for enemy in _targets(weigher):
        for shell in weigher.shells:
            if weigher.harm_to(enemy, shell):
                yield from _on(weigher, enemy, shell)


def _targets(weigher: Weigher) -> list[UnitView]:
    """The likeliest few of those that its observers could direct it at."""
    battery, view = weigher.battery, weigher.situation.view
    if battery.doctrine != "map" and not any(
        view.units[each.unit].state.in_field for each in battery.observers
    ):
        return []
    watched = frozenset().union(*(view.sighted(each.unit) for each in battery.observers))

    def promise(enemy: UnitView) -> float:
        most = max((weigher.harm_to(enemy, shell) for shell in weigher.shells), default=0)
        at_hand = 1 if enemy.id in watched or battery.doctrine == "map" else 0.2
        return at_hand * most * weigher.prize(enemy) * weigher.stays(enemy, 1)

    return sorted(weigher.enemies, key=promise, reverse=True)[:_TARGETS_WEIGHED]


def _on(weigher: Weigher, enemy: UnitView, shell: ShellId) -> Iterator[Option]:
    """By name, and by a point: an observer may see the ground where it has sighted nobody."""
    doctrine, there = fall.doctrine_of(weigher.battery.tech_level, shell), place(enemy)
    aims: list[Point | None] = [None] if enemy.age is None or doctrine == "map" else []
    if shell != "clgm" and weigher.situation.judgement.weighs_odds:
        aims.append(there)
    if shell == "anti_tank_bomblet" and weigher.situation.judgement.knows_tricks:
        short = terrain.ahead(there, heading_to(weigher.situation, weigher.battery, there), -_SHORT_CM)
        aims.append((round(short[0], 1), round(short[1], 1)))
    for point in aims:
        if option := _call(weigher, enemy, shell, point):
            yield option


def _call(weigher: Weigher, enemy: UnitView, shell: ShellId, point: Point | None) -> Option | None:
    battery, aim = weigher.battery, point or place(enemy)
    doctrine = fall.doctrine_of(battery.tech_level, shell)
    moves = fall.TURNS_BEFORE_EFFECT if doctrine == "ranging" else 1
    strays = point is not None and doctrine in ("designation", "computer")
    heading = heading_to(weigher.situation, battery, aim)
    beaten = Beaten(battery, shell, aim, heading, ASTRAY if strays else EXACT)
    if moves > weigher.turns_left or not _is_safe(weigher, beaten):
        return None
    if shell == "clgm":
        # Up to TL10 it needs the laser, and so the observer's sight of its target, until it lands.
        held = weigher.stays(enemy, 1, wide=True) if doctrine == "designation" else 0.9 ** (enemy.age or 0)
        stakes = [Stake(weigher.prize(enemy) * held, weigher.harm_to(enemy, shell))]
    else:
        stakes = weigher.stakes(beaten, moves, enemy.id if doctrine == "designation" and not point else None)
    if doctrine == "ranging":
        skill = max((each.skill for each in battery.observers), default=0)
        # It ties the battery up for longer, too.
        stakes = [Stake(prize * min(0.1 + _RANGED_IN_TIME * skill, 0.8), each) for prize, each in stakes]
    worth, rounds = weigher.volley(shell, stakes)
    order = CallFire(battery.id, shell, None if point else enemy.id, point, rounds=rounds)
    return Option(worth, Advice(order, _why(weigher, enemy, shell, len(stakes))))


def _is_safe(weigher: Weigher, beaten: Beaten) -> bool:
    """Wherever the ranging round falls, and even if the laser is lost."""
    doctrine, zones = (
        fall.doctrine_of(beaten.battery.tech_level, beaten.shell),
        [beaten._replace(scatter=EXACT)],
    )
    if doctrine == "designation" or beaten.scatter is ASTRAY:
        zones.append(beaten._replace(scatter=ASTRAY))
    if doctrine == "ranging":
        shell = "high_explosive" if "high_explosive" in weigher.shells else beaten.shell
        zones.append(beaten._replace(shell=shell, scatter=RANGING))
    return not any(zone.endangers(weigher.friends) for zone in zones)


def _why(weigher: Weigher, enemy: UnitView, shell: ShellId, under_it: int) -> str:
    battery, name = weigher.battery, guns.shell_name(shell)
    ranging = fall.doctrine_of(battery.tech_level, shell) == "ranging"
    aim = enemy.label if enemy.age is None else f"where {enemy.label} was last seen"
    opening = f"{battery.name} {f'ranges in for {name}' if ranging else f'calls {name}'} on {aim}"
    if under_it > 1:
        return f"{opening}, since {under_it} enemies are within the burst."
    if enemy.kind == "infantry":
        return f"{opening}, since men on foot cannot get far."
    chance = format_percent(weigher.harm_to(enemy, shell))
    guess = ", on a guess at its armor" * (enemy.kind == "vehicle" and enemy.sheet is None)
    return f"{opening}: about {chance} for each round that hits to put it out of the fight{guess}."
