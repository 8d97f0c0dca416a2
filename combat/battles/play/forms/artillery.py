"""Forms for fire missions, and for defense against them."""

from typing import Any

from msgspec.structs import replace

from combat.battles.play.forms.base import OrderForm
from combat.battles.play.forms.fields import (
    MOST_TRIALS,
    Bonus,
    Count,
    Length,
    Number,
    Option,
    Pick,
    Spot,
    Tick,
    Ticks,
    Words,
    length,
)
from combat.engine.commands import ReportFall, SetDefense
from combat.engine.player import menus
from combat.engine.player.batteries import BatteryView

_LINES = {90: "Across", 0: "Along", 45: "45° right", 135: "45° left"}
_MOST_SHIFT_M = 5000


class AimedForm(OrderForm):
    """For an order that is aimed at a unit or at the ground. The ground wins if both are given."""

    def leave_the_point_blank(self) -> None:
        """An offer's point only shows that there is ground to aim at. Nobody means to shell it."""
        if not self.correcting:
            self.draft, self.initial["point"] = replace(self.draft, point=None), None

    def amended(self, given: dict[str, Any]) -> dict[str, Any]:
        return given | {"target": None} if given.get("point") or given.get("place") else given


class BatteryForm(OrderForm):
    @property
    def battery(self) -> BatteryView:
        return next(each for each in self.view.batteries if each.id == self.subjects[0])

    def fit(self) -> None:
        mission = self.battery.mission
        self.hint("rounds", mission.mission.rounds if mission else self.battery.gun.rof)
        if "shell" in self.fields:
            self.initial["shell"] = self.draft.shell or (mission and mission.mission.shell)


class CallFireForm(AimedForm, BatteryForm):
    title, action = "Fire mission for {who}", "Call fire"

    target = Pick("Target", blank="The ground", varies=True)
    point = Spot("Or tap a point")
    place = Words("Or a place", max_length=120, place="table")
    shell = Pick("Round", blank="", varies=True)
    rounds = Count("Rounds a gun")
    observer = Pick("Observer", blank="Whoever can", varies=True)
    preregistered = Pick("In a preregistered zone", menus.YES_NO, blank="From the map", referee=True)
    range_m = Length("Range", hint="As it is", referee=True, fold="referee")
    aspect = Pick("Unguided rounds strike", menus.ASPECTS, blank="By the rules", referee=True, fold="referee")
    modifier = Bonus("Ranging modifier", referee=True, fold="referee")
    force = Tick("Allow it although the observer cannot see the target", referee=True, fold="referee")

    def fit(self) -> None:
        super().fit()
        self.leave_the_point_blank()
        battery = self.battery
        if self.view.role != "referee" and len(self.fields["target"].options) > MOST_TRIALS:
            self.fields["target"].offer(self.choices("target"))
        if "place" in self.fields:
            self.fields["place"].wide = False
        self.advice = f"TL{battery.tech_level}: {battery.procedure}."
        zones = ", ".join(zone.name for zone in self.view.zones if zone.side == battery.side)
        if len(battery.observers) < 2:
            self.drop("observer")
        if battery.doctrine != "ranging":
            self.drop("modifier", "preregistered")
        elif self.view.on_map and "preregistered" in self.fields:
            self.fields["preregistered"].fold = "referee"
        elif zones and not self.view.on_map:
            self.fields["preregistered"].label = f"In a preregistered zone ({zones})"
            self.fields["preregistered"].stands_at(False)
        else:
            self.drop("preregistered")


class AdjustForm(BatteryForm):
    title, action = "Adjust the fire of {who}", "Adjust"

    long_m = Number("Add, or − to drop (m)", min_value=-_MOST_SHIFT_M, max_value=_MOST_SHIFT_M)
    right_m = Number("Right, or − for left (m)", min_value=-_MOST_SHIFT_M, max_value=_MOST_SHIFT_M)

    def fit(self) -> None:
        if mission := self.battery.mission:
            self.advice = (
                f"{mission.text}. The observer can shift it {mission.most_adjustment_m} m. "
                "Leave both blank to move it towards the target."
            )


class FireForEffectForm(BatteryForm):
    title, action = "{who} fires for effect", "Fire for effect"

    shell = Pick("Round", blank="")
    rounds = Count("Rounds a gun")
    length_m = Length("Length of the line", most=5000, hint="0")
    degrees = Pick("To the line of fire", _LINES, blank="")


class CounterBatteryForm(BatteryForm):
    title, action = "Counter-battery fire by {who}", "Fire on the battery"

    target = Pick("Enemy battery", blank="")
    shell = Pick("Round", blank="")
    rounds = Count("Rounds a gun")
    range_m = Length("Range", hint="As it is", referee=True, fold="referee")
    modifier = Bonus("Modifier to locate", referee=True, fold="referee")


class MesonForm(AimedForm):
    title, action = "Meson gun of {who}", "Fire the meson gun"

    target = Pick("Target", varies=True)
    point = Spot("Or tap a point")
    range_m = Length("Range", hint="As it is", referee=True, fold="referee")
    modifier = Bonus("Extra modifier", referee=True, fold="referee")

    def fit(self) -> None:
        self.leave_the_point_blank()
        self.fields["target"].blank = "The ground" if self.view.on_map else ""


class ZoneForm(OrderForm):
    title, action = "Preregister a zone", "Preregister"
    previewed = False

    name = Words("Zone’s name", max_length=120)
    side = Pick("For", blank="", referee=True)
    point = Spot("Tap its middle", required=True)
    radius_m = Length("Radius", least=1, most=5000, place="map")

    def fit(self) -> None:
        self.initial.update(radius_m=self.draft.radius_m, point=None, name="")
        if len(self.view.menu(self.draft, "side")) < 2:
            self.drop("side")


class FallForm(OrderForm):
    """At the table, the referee says who is under the rounds."""

    action = "Confirm"
    draft: ReportFall
    previewed = False

    units = Ticks()
    hits = Count("Rounds on each")
    aspect = Pick("Aspect struck", menus.ASPECTS, blank="")
    unseen = Tick("The observer cannot see where it fell, which aborts the mission")
    more = Tick("Then ask again, for units under a different number")

    @property
    def subjects(self) -> list[str]:
        return []

    @property
    def heading(self) -> str:
        return self.view.fall_text

    @property
    def about(self) -> str:
        return str(self.view.step)

    def fit(self) -> None:
        fall = self.view.fall
        assert fall
        reach, ticks = length(fall.reach_m, self.measure), self.fields["units"]
        if fall.shell == "anti_tank_bomblet":
            ticks.label = f"Which vehicles are within {reach} beyond it, and 45° to either side? "
            ticks.label += "Each round hits up to ten."
        else:
            ticks.label = (
                f"Which {'other ' if fall.shell == 'meson' else ''}units are under it, within {reach}?"
            )
        standing = (unit for unit in self.view.units.values() if unit.state.in_field)
        ticks.options = [
            Option(unit.id, unit.label) for unit in sorted(standing, key=lambda unit: unit.side == fall.side)
        ]
        self.initial["aspect"] = self.draft.aspect or fall.aspect
        self.hint("hits", fall.each)
        if not fall.ranging:
            self.drop("unseen")
        if fall.rounds == 1 or fall.shell in ("smoke", "white_phosphorus", "meson"):
            self.drop("hits", "more")
        if fall.shell in ("smoke", "white_phosphorus", "meson", "clgm", "anti_tank_bomblet"):
            self.drop("aspect")


class DefenseForm(OrderForm):
    action = "Give these orders"
    draft: SetDefense
    for_this_phase = previewed = False

    units = Ticks("Vehicles that take part. If none is ticked, all that can will fire")
    massed = Pick("Energy guns")
    shells = Count("Or concentrate on (shells)", least=0)
    lasers = Pick("Lasers fire at", blank="")
    pulses = Count("Pulses a missile", least=2, most=12)

    @property
    def subjects(self) -> list[str]:
        return []

    @property
    def slot(self) -> str:
        return f"set_defense {self.draft.side}"

    @property
    def heading(self) -> str:
        return f"{self.view.side_names[self.draft.side]} against shells and missiles"

    def fit(self) -> None:
        defense = next(each for each in self.view.defenses if each.side == self.draft.side)
        given, name_of = defense.orders, self.view.name_of
        self.initial.update(units=given.units, shells=given.shells, lasers=given.lasers, pulses=given.pulses)
        trials = {key: replace(self.draft, units=(key,)) for key in defense.guns if key not in given.units}
        barred = {key: self.view.why_not(order) for key, order in trials.items()}
        self.fields["units"].options = [
            Option(key, f"{name_of(key)} {obstacle or 'is ready'}", barred.get(key, ""))
            for key, obstacle in defense.guns.items()
        ]
        self.advice = " ".join(
            f"{name_of(key)} {obstacle or 'has its laser ready'}." for key, obstacle in defense.lasers.items()
        )
        massed = self.fields["massed"]
        massed.blank = next(
            (f"As now: {each.label.lower()}" for each in massed.options if each.value == given.massed),
            "As now",
        )
        if not defense.guns:
            self.drop("massed", "shells")
        if not defense.lasers:
            self.drop("lasers", "pulses")
