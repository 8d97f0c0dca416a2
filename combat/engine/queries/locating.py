"""Whether a battery has the means to locate an enemy one."""

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.units import TON
from afvdesign.rules.design import duties
from combat.engine.model.artillery import Battery, Support
from combat.engine.model.state import State
from combat.engine.queries.batteries import computer_of, has_laser_com
from combat.engine.queries.defenses import is_light_and_unarmed
from combat.rules.artillery import counter


def _ranging_gear(tech_level: int, charts: Charts) -> str:
    if not duties.has_radars(charts, tech_level):
        return f"{charts.modifications['ranging_gear'].grams / TON:g} tons of ranging gear"
    radar, mark = charts.sensors[duties.best_radar(charts, tech_level)], charts.best_computer(tech_level)
    return radar.name.lower() + f" and a Mk {mark} computer" * bool(mark)


def _can_range(state: State, unit: str, tech_level: int) -> bool:
    sheet, charts = state.setup.sheet_of[unit], state.setup.charts
    if not is_light_and_unarmed(sheet):
        return False
    if not duties.has_radars(charts, tech_level):
        return sheet.ranging_gear
    radars = {duties.best_radar(charts, tech_level), "tactical_radar"} - set(
        state.units[unit].harm.sensors_lost
    )
    return not radars.isdisjoint(sheet.profile.sensors) and computer_of(state, unit) >= charts.best_computer(
        tech_level
    )


def why_cannot_locate(state: State, battery: Battery) -> str:
    setup, level = state.setup, battery.tech_level
    if level >= counter.SATELLITE_TECH_LEVEL:
        linked = battery.sheet.laser_com
        if not battery.off_table:
            platoon = setup.members[setup.unit[battery.units[0]].platoon]
            linked = any(state.units[unit].active and has_laser_com(state, unit) for unit in platoon)
        return "" if linked else "it needs a Laser-Com unit in its command vehicle, for satellite data"
    have = setup.artillery.support.get(battery.side, Support()).ranging_vehicles
    have += sum(_can_range(state, unit, level) for unit in state.in_field(battery.side))
    needed = counter.ranging_vehicles_needed(battery.guns)
    if have >= needed:
        return ""
    kind = f"Light, with no main weapon, and with {_ranging_gear(level, setup.charts)}"
    return f"it needs {needed} ranging vehicles ({kind}), and its side has {have}"
