"""Units and men lost, and what that means for anybody who rides with them."""

from msgspec.structs import replace

from combat.engine.actions.play import Play
from combat.engine.events.fire import MenLost, UnitLost
from combat.engine.events.infantry import BailedOut
from combat.engine.events.turn import Arrived, Awaited
from combat.engine.model.sheets import Harm, Status
from combat.engine.queries.troops import alighting_place
from combat.rules import morale


def knock_out(play: Play, unit: str, harm: Harm, *, by: str | None = None, note: str = "") -> None:
    """Anybody still aboard gets out."""
    riders, was_active = play.state.riders_of(unit), play.state.units[unit].active
    play.emit(UnitLost(unit, "knocked_out", harm, by, note, calls_for_check=was_active))
    for rider in riders:
        bail_out(play, rider, unit)


def bail_out(play: Play, rider: str, carrier: str) -> None:
    play.emit(BailedOut(rider, carrier, *alighting_place(play.state, rider, carrier)))


def destroy(play: Play, unit: str, *, by: str | None = None, tech_level: int = 0) -> None:
    """With everybody still aboard."""
    own, sheet = play.state.units[unit], play.setup.sheet_of[unit]
    if own.status == "destroyed":
        return
    if sheet.kind == "infantry" and play.state.men_in(unit):
        lose_men(play, unit, play.state.men_in(unit))
        return
    riders_killed = 0
    for rider in play.state.riders_of(unit):
        riders_killed += play.state.men_in(rider)
        destroy(play, rider, by=by, tech_level=tech_level)
    harm = replace(
        own.harm,
        crew_killed=own.harm.crew_killed if own.status in ("knocked_out", "surrendered") else sheet.crew,
        passengers_killed=own.harm.passengers_killed + riders_killed,
        killer_tech_level=tech_level,
    )
    play.emit(UnitLost(unit, "destroyed", harm, by, calls_for_check=own.active and sheet.kind != "infantry"))


def lose_men(play: Play, unit: str, men: int, cause: str = "") -> None:
    """Infantry casualties. Each tenth of the platoon's strength calls for a morale check."""
    men, platoon = min(men, play.state.men_in(unit)), play.setup.unit[unit].platoon
    if men <= 0:
        return
    lost = play.state.formations[platoon].men_lost + men
    check = morale.infantry_must_check(lost, sum(play.setup.strength(platoon).values()))
    play.emit(MenLost(unit, men, check, cause))
    if not play.state.men_in(unit):
        destroy(play, unit)


def leave_field(play: Play, unit: str, status: Status) -> None:
    """Withdraw or surrender, with anybody aboard."""
    for each in (*play.state.riders_of(unit), unit):
        if play.state.units[each].still_to_fight:
            gone = "withdrawn" if play.state.units[each].status == "waiting" else status
            play.emit(UnitLost(each, gone, play.state.units[each].harm))


def keep_riders_with_carriers(play: Play) -> None:
    """Whatever their own platoon's timetable, riders come, go and die with their carrier."""
    state = play.state
    aboard = [(unit, own.carrier) for unit, own in state.units.items() if own.carrier]
    for rider, carrier in aboard:
        status, fate = state.units[rider].status, state.units[carrier].status
        if not state.units[rider].still_to_fight or status == fate:
            continue
        if fate == "waiting":
            play.emit(Awaited((rider,)))
            continue
        if status == "waiting":
            play.emit(Arrived(rider, (rider,)))
        if fate == "destroyed":
            destroy(play, rider)
        elif fate == "knocked_out":
            bail_out(play, rider, carrier)
        elif fate != "active":
            leave_field(play, rider, fate)
