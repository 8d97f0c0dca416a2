"""The third lesson: artillery and infantry. The enemy cannot move, and has only rifles."""

from functools import cache

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import RulesOptions
from combat.battles.coach import ground, tips
from combat.battles.coach.tips import Tip
from combat.engine.commands import CallFire
from combat.engine.model.artillery import ArtillerySetup, Observer, OffTableBattery
from combat.engine.model.forces import Forces
from combat.engine.model.setup import Setup
from combat.engine.model.troop_sheets import infantry_unit, towed_gun
from combat.engine.player.view import View
from combat.engine.scenarios.ready import sheet_of
from combat.rules.artillery.guns import standard_gun
from combat.rules.terrain.maps import Kind

_CARRIER, _SQUAD, _GARRISON, _SENTRIES, _BATTERY = "a1", "a2", "b1", "b2", "battery-1"
_PIT, _POST = (8.0, 8.0), (27.0, 11.0)
_GUNS, _SHELLS = 8, 20
_DROP = (27.0, 16.0)


@cache
def setup() -> Setup:
    forces = Forces()
    halftrack = sheet_of(
        "Mule carrier", 6, "tracks", configuration="non_turreted", armor={"layers": 2}, passengers=9
    )
    carrier = forces.unit(
        forces.formation("a", "Carrier", rating=11), halftrack, "Mule", position=(27, 28), facing=0
    )
    squad = infantry_unit("Rifle squad", 6, 9, charts=PRINTED)
    forces.unit(forces.formation("a", "Rifles", rating=11), squad, "Squad", carrier=carrier)
    observers = infantry_unit("Forward observers", 6, 2, charts=PRINTED)
    lookout = forces.unit(
        forces.formation("a", "Observers", rating=11), observers, "Lookout", position=(8, 29)
    )
    # Unlike a gun, so many men outlast the ranging rounds.
    defenders = infantry_unit("Rifle squad", 6, 9, charts=PRINTED, kph=0)
    forces.unit(forces.formation("b", "Quarry", rating=11), defenders, "Garrison", position=_PIT, facing=180)
    sentries = infantry_unit("Sentries", 6, 2, charts=PRINTED, kph=0)
    forces.unit(
        forces.formation("b", "Road Post", rating=6), sentries, "Sentries", position=_POST, facing=180
    )
    howitzer = towed_gun(
        standard_gun("medium_howitzer", 6, PRINTED), 6, {"high_explosive": _SHELLS}, charts=PRINTED
    )
    artillery = ArtillerySetup(
        (OffTableBattery(_BATTERY, "Battery", "a", howitzer, _GUNS),), (Observer(lookout, _BATTERY, 9),)
    )
    table = ground.table(
        "Quarry Road",
        32,
        33,
        ground.road((27, 33), (27, 18), (27, 9), (27, 0)),
        ground.area(Kind.HILL, "Spy Hill", (8, 29), 4, 3),
        ground.area(Kind.WOODS, "Quarry Wood", (20, 14), 2.8, 9),
    )
    options = RulesOptions(small_arms="dice")
    return forces.setup(
        "", "Red", "Blue", map=table, artillery=artillery, options=options, everyone_sees=True, turn_limit=9
    )


def tip(view: View) -> Tip:
    match view.phase.activity:
        case "move":
            return _move(view)
        case "artillery":
            return _artillery(view)
        case "track":
            return Tip("Nothing needs to turn. Tap *End tracking*.")
    if _SQUAD in view.riflemen and tips.in_sight(view, _SENTRIES):
        return Tip(
            "Rifles cannot harm armor, but against men within 500 m every one counts. "
            "Tap *Squad: small arms*, then *Fire small arms*."
        )
    if tips.is_beaten(view, _SENTRIES):
        return Tip("The sentries are out of the fight. Your guns come next: tap *End firing*.")
    return Tip(
        "Infantry fires once a phase, and your squad has no shot at the sentries now. Tap *End firing*."
    )


def _move(view: View) -> Tip:
    carrier, squad = view.units[_CARRIER], view.units[_SQUAD]
    if tips.is_beaten(view, _SENTRIES):
        return Tip("The road is clear, and the garrison is a job for your guns. Tap *End movement*.")
    if not squad.state.active or squad.morale != "steady":
        return Tip("Your squad cannot attack now, but your guns can shell the sentries. Tap *End movement*.")
    mover = carrier if squad.state.carrier else squad
    mark = tips.next_mark([mover], [_DROP])
    if mark and mover.may_move:
        why = (
            "Sentries hold the road ahead. Your squad rides in a carrier, whose armor stops bullets."
            if mover is carrier
            else "On foot your squad makes only 100 m a turn, and the sentries are up the road."
        )
        return Tip(f"{why} {tips.how_to_move(view, mover)}", mark)
    if not mark and carrier.may_move and (offer := view.offer("disembark", _CARRIER)) and offer.order:
        return Tip(f"Close enough. The squad cannot shoot from inside: tap *Carrier*, then *{offer.label}*.")
    if mover is carrier:
        return Tip("The squad can get out in a later turn. Your guns fire last in each: tap *End movement*.")
    return Tip("Your squad is on foot, and fires in your fire phase at what it sights. Tap *End movement*.")


def _artillery(view: View) -> Tip:
    def can(kind: str) -> bool:
        offer = view.offer(kind, _BATTERY)
        return bool(offer and offer.order)

    (battery,) = view.batteries
    mission = battery.mission
    if mission and mission.mission.error.metres and can("adjust_fire"):
        return Tip(
            f"The ranging round fell {mission.mission.error.words()}. Your observer walks the next one "
            "towards the target: tap *Adjust*, and *Adjust* again."
        )
    if can("fire_for_effect"):
        return Tip(
            "The guns have the range. Fire for effect sends every gun’s rounds to that spot: "
            "tap *Fire for effect*, and *Fire for effect* again."
        )
    if can("adjust_fire"):
        return Tip(
            "The ranging round was on target, but the guns need a second to confirm it. "
            "Tap *Adjust*, and *Adjust* again."
        )
    if mission:
        return Tip("A fire mission takes one step a turn. Tap *End artillery*.")
    targets = (key for key in (_GARRISON, _SENTRIES) if tips.in_sight(view, key))
    if target := next((key for key in targets if not view.why_not(CallFire(_BATTERY, target=key))), None):
        why = (
            "The last mission is over, and the enemy is still there. A new one starts with a ranging round."
            if battery.shells.get("high_explosive", 0) < _GUNS * _SHELLS
            else "Your howitzers, off the map, fire at what Lookout sees. First comes one ranging round."
        )
        return Tip(
            f"{why} Tap *Call fire*, *{tips.MARK}*, then *Call fire*.",
            view.units[target].state.position,
        )
    return Tip(
        "Your guns can start no mission now. Each needs a target that Lookout sees. Tap *End artillery*."
    )
