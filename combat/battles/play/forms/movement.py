"""Forms for taking a place, moving and turning."""

from typing import Any

from combat.battles.play.forms.base import OrderForm
from combat.battles.play.forms.fields import Goal, Length, Path, Pick, Spot, Tick
from combat.engine.commands import Move
from combat.engine.player import menus
from combat.rules.terrain import compass

FACINGS = {degrees: compass(degrees).capitalize() for degrees in range(0, 360, 45)}
_TURNS = {0: "None", 45: "Up to 45°", 90: "46° to 90°", 135: "91° to 135°", 180: "136° to 180°"}
_FURTHER_LEGS = 2


class DeployForm(OrderForm):
    title, action = "Deploy {who}", "Place"
    folds = {"more": "Defilade, hatches and the place in figures"}
    previewed = False
    # A place can be changed as often as wished, so pointing gives the order.
    at_once = True

    facing = Pick("Facing", FACINGS)
    defilade = Pick("Defilade", blank="As the ground allows", fold="more")
    buttoned = Pick("Hatches", fold="more")
    position = Spot("Place", required=True, fold="more")

    def fit(self) -> None:
        """It starts at the middle of their line, so that a change of facing leaves them where they are."""
        where = "along its own edge" if self.view.moves_on(self.members[0].side) else "inside the set-up zone"
        self.advice = f"Tap or drag to the place, {where}. Several units form a line about it."
        places = [unit.state.position for unit in self.members if unit.state.position]
        if places:
            self.initial["position"] = [sum(axis) / len(places) for axis in zip(*places, strict=True)]


class MoveForm(OrderForm):
    title, action = "Move {who}", "Move"
    draft: Move
    rows = {"legs": {"distance_m": Length("Further leg"), "ground": Pick("Ground", menus.GROUNDS, blank="")}}

    distance_m = Length("Distance", hint="0", place="table")
    turn_degrees = Pick("Turn", _TURNS, blank="", place="table")
    ground = Pick("Over", blank="", row=True, varies=True, place="table")
    altitude = Pick("Height", blank="As needed", row=True, varies=True)
    defilade = Pick("Ends", blank="Same if halted", row=True, varies=True)
    cover = Pick("In", {False: "The open", True: "Cover"}, blank="Same if halted", row=True, referee=True)
    facing = Pick("End facing", FACINGS, blank="The way it went", place="map", fold="more")
    gait = Pick("Direction", blank="", varies=True, fold="more")
    pop_up = Pick("Pop-up", blank="", varies=True, fold="more")
    turret = Pick("Turret", varies=True, fold="more")
    pod = Pick("Sensor pod", varies=True, fold="more")
    buttoned = Pick("Hatches", varies=True, fold="more")
    in_view_m = Length("Moved in view", hint="Worked out", referee=True, fold="more")
    to = Goal("Go to", fold="more")
    path = Path("Or follow a path", fold="more")
    top_speed = Tick("Fly at top speed", fold="more")
    sprint = Tick("Sprint, and risk a breakdown", fold="more")
    force = Tick("Allow it, whatever it costs", referee=True, fold="more")

    def fit(self) -> None:
        self.drop(*(name for name in ("top_speed", "sprint") if not self.view.menu(self.draft, name)))
        if self.correcting:
            self.drop("to")
        self.initial.setdefault("ground", self.draft.ground)
        self.initial["turn_degrees"] = self.draft.turn_degrees
        self.initial.update(gait=self.draft.gait, pop_up=self.draft.pop_up)
        extras = [word for name, word in (("pop_up", "pop-up"), ("sprint", "speed")) if self._has(name)]
        words = ["Facing" if self.view.on_map else "Further legs", "reverse", *extras, "turret and hatches"]
        self.folds = {"more": ", ".join(words)}
        if self.view.on_map:
            self._leave_to_the_map()
        else:
            self._ask_at_the_table()

    def amended(self, given: dict[str, Any]) -> dict[str, Any]:
        """The order holds the routes that are found, and not the goal."""
        return {name: value for name, value in given.items() if name != "to"}

    def _has(self, name: str) -> bool:
        return name in self.fields and getattr(self.fields[name], "options", None) != []

    def _leave_to_the_map(self) -> None:
        for name, label, blank in (
            ("defilade", "Defilade", "As the ground allows"),
            ("cover", "Ends in", "From the map"),
        ):
            if name in self.fields:
                vars(self.fields[name]).update(label=label, blank=blank, look="menu", fold="more")

    def _ask_at_the_table(self) -> None:
        sheltered = any(unit.state.cover or unit.state.defilade != "none" for unit in self.members)
        if not (sheltered or self.correcting or self.draft.defilade):
            self.fields["defilade"].stands_at("none")
            if "cover" in self.fields:
                self.fields["cover"].stands_at(False)
        legs, drives = self.draft.legs, not all(unit.sheet and unit.sheet.grav for unit in self.members)
        for place in range(max(_FURTHER_LEGS, len(legs)) if drives else 0):
            leg = legs[place] if place < len(legs) else None
            name, row = f"Leg {place + 2}", f"legs.{place}"
            self.add_cell(f"{row}.distance_m", name, leg.distance_m if leg else None, fold="more")
            self.add_cell(
                f"{row}.ground", f"{name} is over", leg.ground if leg else "cross_country", fold="more"
            )


class TraverseForm(OrderForm):
    title, action = "Turret and hatches of {who}", "Turn"

    turret = Pick("Turret")
    pod = Pick("Sensor pod")
    buttoned = Pick("Hatches")
