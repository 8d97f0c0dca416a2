"""Building a set-up: record sheets from designs or stat lines, and platoons of them."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from afvdesign.rules.charts import Charts
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.file import design_to_json
from afvdesign.rules.design.stock import stock
from combat.engine.model.basics import Side
from combat.engine.model.setup import FormationSpec, Setup, UnitSpec
from combat.engine.model.sheets import DISCHARGER, MINE_STRIPS, Screen, Sheet, Store
from combat.rules.armory import profile_of
from combat.rules.artillery.guns import gun_of, shell_stores
from combat.rules.morale import Echelon
from combat.rules.movement import Going
from combat.rules.profile import Profile

# For a stat line that gives none: the speeds of a light-medium hull.
_USUAL_TONS = 30


def sheet_from_design(design: Design) -> Sheet:
    """The design as built, legal or not."""
    figures, main, discharger = evaluate(design), design.main_weapon, design.discharger
    charts, stores = design.charts, []
    weapon = charts.main_weapons[main.type] if main else None
    if discharger and discharger.rounds:
        stores.append(discharger_store(discharger.type, discharger.rounds, charts))
    stores += [Store(*shells) for shells in shell_stores(main, charts)]
    return sheet_from_profile(
        profile_of(design),
        charts,
        size=figures.category,
        speeds={going: kph for going, kph in (figures.speeds or {}).items() if kph},
        crew=figures.crew,
        turret_crew=1 + (weapon.gunners if weapon else 0),
        passengers=design.passengers,
        open_topped=design.open_topped,
        firing_ports=design.firing_ports,
        radio=any("radio" in fitted for fitted in design.communications),
        laser_com="laser_com" in design.communications,
        pod_sensors=design.pod_sensors,
        discharger=discharger.type if discharger else "none",
        gun=gun_of(design),
        point_defense=weapon is not None and weapon.kind == "point_defense",
        ranging_gear="ranging_gear" in design.modifications,
        stores=stores,
        cost=figures.cost,
        design=design_to_json(design),
    )


@cache
def stock_sheet(key: str) -> Sheet:
    """For a vehicle of the stock library."""
    return sheet_from_design(stock(key))


def sheet_from_profile(
    profile: Profile, charts: Charts, *, stores: Sequence[Store] = (), **figures: Any
) -> Sheet:
    """For a bare stat line, from `combat.rules.armory.stat_line`. `figures` are other fields of `Sheet`."""
    kept = {
        weapon.key: Store(weapon.key, weapon.name, weapon.rounds, weapon.round_cost_tenths)
        for weapon in profile.weapons
        if weapon.rounds is not None
    }
    if profile.mine_strips:
        cost = 10 * charts.mine_strip.reload_cost
        kept[MINE_STRIPS] = Store(MINE_STRIPS, "Mine strips", profile.mine_strips, cost)
    if profile.aerosol != "none":
        kept[DISCHARGER] = discharger_store(profile.aerosol, profile.aerosol_rounds, charts)
        figures.setdefault("discharger", profile.aerosol)
    if "speeds" not in figures:
        figures["speeds"] = usual_speeds(profile.suspension, charts)
    kept |= {store.key: store for store in stores}
    return Sheet(profile, stores=tuple(kept.values()), **figures)


def discharger_store(screen: Screen, rounds: int, charts: Charts) -> Store:
    name = "Smoke" if screen == "smoke" else "Aerosol"
    return Store(DISCHARGER, name, rounds, 10 * charts.discharger_rounds.cost)


def usual_speeds(suspension: str, charts: Charts, tons: int = _USUAL_TONS) -> dict[Going, int]:
    speeds: Any = charts.speeds_kph(suspension, tons, False) or {}  # type: ignore[arg-type]
    return {going: kph for going, kph in speeds.items() if kph}


class Forces:
    """Gathers two sides, giving out ids: `a1`, `a2` and so on for units, `a-1` for formations."""

    def __init__(self) -> None:
        self.sheets: dict[str, Sheet] = {}
        self.formations: list[FormationSpec] = []
        self.units: list[UnitSpec] = []
        self._side_of: dict[str, Side] = {}

    def formation(self, side: Side, name: str, echelon: Echelon = "platoon", **fields: Any) -> str:
        """Returns its id. `fields` are those of `FormationSpec`."""
        key = f"{side}-{sum(each.side == side for each in self.formations) + 1}"
        self.formations.append(FormationSpec(key, name, side, echelon, **fields))
        self._side_of[key] = side
        return key

    def unit(self, platoon: str, sheet: Sheet, label: str, **fields: Any) -> str:
        """Returns its id. `fields` are those of `UnitSpec`."""
        side = self._side_of[platoon]
        key = f"{side}{sum(self._side_of[each.platoon] == side for each in self.units) + 1}"
        name = next((name for name, kept in self.sheets.items() if kept is sheet or kept == sheet), None)
        name = name or f"sheet-{len(self.sheets) + 1}"
        self.sheets[name] = sheet
        self.units.append(UnitSpec(key, label, platoon, name, **fields))
        return key

    def platoon(
        self,
        side: Side,
        name: str,
        sheet: Sheet,
        count: int,
        label: str,
        *,
        cover: bool = False,
        **fields: Any,
    ) -> str:
        """So many of one kind, labelled "Red 1", "Red 2" and so on. Returns the platoon's id."""
        platoon = self.formation(side, name, **fields)
        for number in range(1, count + 1):
            self.unit(platoon, sheet, f"{label} {number}", cover=cover)
        return platoon

    def setup(self, name: str, a_name: str = "Side A", b_name: str = "Side B", **fields: Any) -> Setup:
        """`fields` are the others of `Setup`. See `checks.problems` for what may be wrong with it."""
        return Setup(
            name, a_name, b_name, dict(self.sheets), tuple(self.formations), tuple(self.units), **fields
        )
