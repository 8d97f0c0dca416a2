"""Units with no design, as a person describes them. Each `sheet` raises Refused if the rules forbid it."""

from typing import Annotated

from msgspec import Meta

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.ids import SensorId, ShellId, SuspensionId
from afvdesign.rules.charts.terms import MAX_TECH_LEVEL, MIN_TECH_LEVEL
from combat.engine.model import forces, troop_sheets
from combat.engine.model.basics import Id, Name, Refused, Value
from combat.engine.model.sheets import Screen, Sheet
from combat.rules.armory import stat_line
from combat.rules.artillery import guns, infantry
from combat.rules.profile import ASPECTS, Faces
from hulldown.core.complaints import suggestion

TechLevel = Annotated[int, Meta(ge=MIN_TECH_LEVEL, le=MAX_TECH_LEVEL)]
_Crew = Annotated[int, Meta(ge=1, le=20)]
_Points = Annotated[int, Meta(ge=0, le=999)]
_Few = Annotated[int, Meta(ge=0, le=1000)]
_Load = Annotated[int, Meta(ge=0, le=10_000)]


def _unknown(weapon: str, charts: Charts) -> str:
    return f"These rules have no such weapon as {weapon}{suggestion(weapon, list(charts.main_weapons))}."


class StatedArmor(Value, frozen=True):
    """A face that is left out has its usual share of the front's."""

    front: _Points
    oblique: _Points | None = None
    side: _Points | None = None
    rear: _Points | None = None
    top: _Points | None = None

    def faces(self, charts: Charts) -> Faces:
        stated = ((getattr(self, aspect), charts.aspects[aspect]) for aspect in ASPECTS)
        return Faces(*(self.front * share // 100 if points is None else points for points, share in stated))


class StatLine(Value, frozen=True):
    name: Name
    tech_level: TechLevel
    armor: StatedArmor
    weapon: Id | None = None
    tons: Annotated[int, Meta(ge=5, le=200)] = 40
    suspension: SuspensionId = "tracks"
    rounds: Annotated[int, Meta(ge=0, le=100_000)] = 40
    missiles: _Few = 0
    computer: Annotated[int, Meta(ge=0, le=9)] = 0
    crew: _Crew = 4
    mine_strips: Annotated[int, Meta(ge=0, le=99)] = 0
    discharger: Screen = "none"
    discharger_rounds: _Few = 0
    sensors: Annotated[tuple[SensorId, ...], Meta(max_length=30)] = ()
    turreted: bool = True
    jammer: bool = False
    battle_display: bool = False
    painted: bool = False

    def sheet(self, charts: Charts) -> Sheet:
        screen, sprays = self.discharger, self.discharger_rounds
        if not (speeds := forces.usual_speeds(self.suspension, charts, self.tons)):
            raise Refused("That suspension cannot carry so many tons.")
        if self.weapon is not None and self.weapon not in charts.main_weapons:
            raise Refused(_unknown(self.weapon, charts))
        if self.weapon in charts.pieces:
            raise Refused("Its weapon cannot be an artillery piece.")
        profile = stat_line(
            self.name,
            self.tech_level,
            self.armor.faces(charts),
            self.weapon,
            charts=charts,
            rounds=self.rounds,
            missiles=self.missiles,
            suspension=self.suspension,
            computer=self.computer,
            mine_strips=self.mine_strips,
            jammer=self.jammer,
            battle_display=self.battle_display,
            painted=self.painted,
            turreted=self.turreted,
            sensors=self.sensors,
            aerosol="none" if screen == "smoke" else screen,
            aerosol_rounds=0 if screen in ("none", "smoke") else sprays,
        )
        return forces.sheet_from_profile(
            profile,
            charts,
            stores=[forces.discharger_store(screen, sprays, charts)] * (screen == "smoke"),
            size=charts.category_of(self.tons),
            speeds=speeds,
            crew=self.crew,
            turret_crew=self.crew - 1,
            discharger=screen,
        )


class Infantry(Value, frozen=True):
    name: Name
    tech_level: TechLevel
    men: Annotated[int, Meta(ge=1, le=200)] = infantry.SQUAD
    # A key of `infantry.anti_tank`.
    weapon: Name | None = None
    weapons: Annotated[int, Meta(ge=1, le=50)] = 1
    rounds: _Load = 4
    battle_armor: bool = False
    kph: Annotated[int, Meta(ge=5, le=200)] = infantry.WALKING_KPH

    def sheet(self, charts: Charts) -> Sheet:
        if self.weapon is not None:
            if self.weapon not in infantry.anti_tank(charts):
                raise Refused(f"Its weapon must be one of {', '.join(infantry.anti_tank(charts))}.")
            if reason := infantry.why_not_weapon(self.weapon, self.tech_level, charts):
                raise Refused(reason)
            if self.weapons > self.men:
                raise Refused("There are more weapons than men.")
        return troop_sheets.infantry_unit(
            self.name,
            self.tech_level,
            self.men,
            self.weapon,
            charts=charts,
            weapons=self.weapons,
            rounds=self.rounds,
            battle_armor=self.battle_armor,
            kph=self.kph,
        )


class Truck(Value, frozen=True):
    name: Name
    tech_level: TechLevel
    suspension: SuspensionId = "wheels"
    crew: _Crew = 1
    seats: Annotated[int, Meta(ge=0, le=200)] = infantry.SQUAD
    closed: bool = False
    hull: infantry.HullClass = "mesh"

    def sheet(self, charts: Charts) -> Sheet:
        row = charts.suspensions[self.suspension]
        if self.tech_level < row.tech_level:
            raise Refused(f"{row.name} needs TL{row.tech_level}.")
        return troop_sheets.soft_skinned(
            self.name,
            self.tech_level,
            self.suspension,
            charts=charts,
            crew=self.crew,
            seats=self.seats,
            open_topped=not self.closed,
            hull=self.hull,
        )


class TowedGun(Value, frozen=True):
    piece: Id
    tech_level: TechLevel
    # For each gun.
    shells: dict[ShellId, _Load]
    rocket: bool = False
    laser_com: bool = False

    def sheet(self, charts: Charts) -> Sheet:
        level, load = self.tech_level, {shell: count for shell, count in self.shells.items() if count}
        if self.piece not in charts.main_weapons:
            raise Refused(_unknown(self.piece, charts))
        reasons = [guns.why_not_gun(self.piece, level, self.rocket, charts)]
        if self.piece in charts.pieces:
            gun = guns.standard_gun(self.piece, level, charts, rocket=self.rocket)
            reasons += [guns.why_not_shell(gun, level, shell, charts) for shell in load]
        if found := list(dict.fromkeys(filter(None, reasons))):
            raise Refused(f"That is not allowed: {'; '.join(found)}.")
        if not load:
            raise Refused("Give it some shells.")
        return troop_sheets.towed_gun(gun, level, load, charts=charts, laser_com=self.laser_com)
