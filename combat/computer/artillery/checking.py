"""Calling off a volley that is due, while there is still time."""

from collections.abc import Sequence

from combat.computer.advice import Advice
from combat.computer.artillery.beaten import ASTRAY, Beaten, as_array
from combat.computer.artillery.worth import Weigher
from combat.computer.situation import Situation, place
from combat.engine.commands import AbortMission, Move
from combat.engine.player.batteries import BatteryView, MissionView
from combat.engine.player.terms import Phase
from combat.rules.terrain.obstacles import Floats

# Each side's last phase before its volleys land. The enemy has moved by then.
_LAST_CHANCES = (Phase.A_FIRE, Phase.B_MOVE)


def check_fire(situation: Situation, planned: Sequence[Advice]) -> list[Advice]:
    """To follow the `planned` orders, as a movement or fire phase ends."""
    view = situation.view
    if view.phase not in (Phase.A_MOVE, *_LAST_CHANCES):
        return []
    due = [
        (each, card)
        for each in view.batteries
        if (card := each.mission) and card.mission.doctrine != "ranging"
    ]
    if not due:
        return []
    moves = (each.order for each in planned if isinstance(each.order, Move))
    ends = {unit: move.path[-1] for move in moves if move.path for unit in move.units}
    friends = as_array(ends.get(unit.id, place(unit)) for unit in situation.own)
    reasons = ((battery, _why_stop(situation, battery, card, friends)) for battery, card in due)
    return [
        Advice(AbortMission(battery.id), f"{battery.name} calls off its mission, as {reason}.")
        for battery, reason in reasons
        if reason
    ]


def _why_stop(situation: Situation, battery: BatteryView, card: MissionView, friends: Floats) -> str:
    view, mission = situation.view, card.mission
    target = view.units.get(mission.target or "")
    lasered = mission.doctrine == "designation"
    follows = lasered or mission.shell == "clgm"
    points = [*mission.gun_points, *([mission.point] if mission.point else [])]
    zones = [Beaten(battery, mission.shell, point, mission.heading) for point in points]
    # Rounds stray if the laser is lost.
    if lasered or mission.blind:
        zones += [zone._replace(scatter=ASTRAY) for zone in zones]
    if follows and target and mission.shell != "clgm":
        zones.append(Beaten(battery, mission.shell, place(target), mission.heading))
    if (lasered or not follows) and any(zone.endangers(friends) for zone in zones):
        return "its own troops would be under it"
    if view.phase not in _LAST_CHANCES or not situation.judgement.weighs_odds or mission.enemy_battery:
        return ""
    if follows and target:
        lost = lasered and mission.observer and target.id not in view.sighted(mission.observer)
        if mission.shell == "clgm" and not target.state.active:
            return f"{target.label} is out of the fight"
        if lost and mission.shell != "anti_tank_bomblet":
            return f"its observer has lost sight of {target.label}"
        return ""
    weigher = Weigher(situation, battery)
    gone = target and target.age is None and not any(weigher.stakes(zone, 0) for zone in zones)
    return "no enemy is left under it" if gone else ""
