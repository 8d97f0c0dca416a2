"""Fire on the enemy's guns."""

from collections.abc import Iterator

from afvdesign.rules.charts.ids import ShellId
from combat.computer.advice import Advice
from combat.computer.artillery.beaten import Beaten, heading_to
from combat.computer.artillery.harm import harm_to_armor
from combat.computer.artillery.worth import Option, Stake, Weigher
from combat.engine.commands import CounterBattery
from combat.engine.player.batteries import HeardView
from combat.rules.artillery import counter
from combat.rules.dice import ways_at_least

_USUAL_GUNS, _A_GUN = 3, 0.7
# A battery that has fallen silent may be dead, gone or out of shells.
_STILL_FIRING, _LONGEST_SILENCE = 0.5, 3
_BATTERIES_WEIGHED = 4


def counter_fire(weigher: Weigher) -> Iterator[Option]:
    battery, view = weigher.battery, weigher.situation.view
    delay = battery.tech_level >= counter.SATELLITE_TECH_LEVEL
    # Silencing guns is no use unless they have a turn left to fire in.
    if weigher.turns_left <= delay:
        return
    recent = [each for each in view.heard if view.turn - each.fired_turn <= _LONGEST_SILENCE]
    recent.sort(key=lambda each: (weigher.taken[each.id], -each.fired_turn))
    for enemy in recent[:_BATTERIES_WEIGHED]:
        for shell in weigher.shells:
            if not counter.why_not_shell(battery.tech_level, shell) and _is_safe(weigher, enemy, shell):
                yield _option(weigher, enemy, shell)


def _is_safe(weigher: Weigher, enemy: HeardView, shell: ShellId) -> bool:
    battery = weigher.battery
    zones = (
        Beaten(battery, shell, each, heading_to(weigher.situation, battery, each)) for each in enemy.points
    )
    return not any(zone.endangers(weigher.friends) for zone in zones)


def _option(weigher: Weigher, enemy: HeardView, shell: ShellId) -> Option:
    situation, battery = weigher.situation, weigher.battery
    level, pieces = battery.tech_level, len(enemy.points) or _USUAL_GUNS
    # Its guns are as likely to be towed as to be thinly armored.
    kills = (1 + harm_to_armor(situation, situation.typical_enemy[-1:], shell, level)) / 2
    if level < counter.SATELLITE_TECH_LEVEL:
        kills *= ways_at_least(14 - level) / 36 * float(counter.PRECISE_HIT.chance)
    each_round = kills if shell == "anti_tank_bomblet" else kills / pieces
    silence = max(situation.view.turn - enemy.fired_turn - 1, 0)
    prize = _A_GUN * pieces * _STILL_FIRING**silence * weigher.share_left(enemy.id)
    worth, rounds = weigher.volley(shell, [Stake(prize, each_round)])
    does = "fires on" if enemy.located else "tries to locate"
    why = f"{battery.name} {does} {enemy.name}, which was heard in turn {enemy.fired_turn}, to silence it."
    return Option(worth, Advice(CounterBattery(battery.id, enemy.id, shell, rounds), why))
