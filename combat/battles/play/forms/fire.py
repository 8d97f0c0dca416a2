"""Forms for direct fire, by one unit and by several."""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from combat.battles.play.forms.base import OrderForm
from combat.battles.play.forms.fields import (
    Bonus,
    Count,
    Fixed,
    Length,
    Option,
    Pick,
    Tick,
    Words,
    options_from,
    typed_length,
)
from combat.battles.play.selection import named
from combat.engine.commands import DeclareFire, Fire, Target
from combat.engine.model.basics import Refused
from combat.engine.player import menus
from combat.engine.player.view import View
from combat.rules.fire import gunnery

SIDE_ASPECTS = {key: label for key, label in menus.ASPECTS.items() if key != "top"}
# In a menu of enemies, the nearest. Any other is chosen by tapping it.
TARGETS_LISTED = 20


def _most_targets(view: View, firer: str) -> int:
    sheet = view.units[firer].sheet if firer in view.units else None
    if sheet is None:
        return 1
    return max((gunnery.most_targets(sheet.profile, each) for each in sheet.profile.weapons), default=1)


def barred_further_targets(view: View, order: Fire) -> dict[str, dict[str, str]]:
    """Why each enemy cannot be added to the order, for whichever of its rows are still blank."""
    if _most_targets(view, order.firer) < 2:
        return {}
    already = view.why_not(order)
    reasons = {
        target: view.why_not(replace(order, more=(*order.more, Target(target))))
        for target in view.targets(order.firer)[:TARGETS_LISTED]
        if target != order.target
    }
    return {"more.*.target": {target: why for target, why in reasons.items() if why not in ("", already)}}


class FiringForm(OrderForm):
    @property
    def action(self) -> str:  # type: ignore[override]
        return "Declare" if self.view.options.declaring == "all_first" else "Resolve"

    def targets_of(self, firer: str) -> list[Option]:
        return [Option(key, self.view.name_of(key)) for key in self.view.targets(firer)[:TARGETS_LISTED]]


class FireForm(FiringForm):
    draft: Fire
    rows = {
        "more": {
            "target": Pick("Further target", blank="None"),
            "shots": Count("Shots", hint="Its share"),
            "range_m": Length("Range", hint="As last known"),
            "aspect": Pick("Aspect", SIDE_ASPECTS, blank="As last known"),
        },
        "adjustments": {"value": Bonus("Modifier"), "key": Fixed(), "reply": Fixed()},
    }
    folds = {"shots": "Shots and further targets", "referee": "Referee’s overrides"}

    range_m = Length("Range", referee=True)
    weapon = Pick("Weapon", blank="Best", varies=True)
    aspect = Pick("Target shows its", SIDE_ASPECTS, blank="From the map", referee=True, row=True)
    firer_aspect = Pick(
        "Firer shows its", SIDE_ASPECTS, blank="From the map", referee=True, row=True, varies=True
    )
    shots = Count("Shots", hint="All", fold="shots")
    first = Pick("First fire", {}, blank="By the rules", referee=True, fold="referee")
    reply = Pick("Target replies", menus.YES_NO, blank="By the rules", referee=True, fold="referee")
    modifier = Bonus("Extra modifier", referee=True, fold="referee")
    reply_modifier = Bonus("Extra for the reply", referee=True, fold="referee")
    reply_weapon = Pick("Replies with", {}, blank="Its best", referee=True, fold="referee")
    reason = Words("Reason for the log", max_length=120, referee=True, fold="referee")
    force = Tick("Fire even if unsighted or out of arc", referee=True, fold="referee")

    @property
    def heading(self) -> str:
        return f"{self.view.name_of(self.draft.firer)} fires at {self.view.name_of(self.draft.target)}"

    @property
    def about(self) -> str:
        return self.draft.target

    def fit(self) -> None:
        if len(self.fields["weapon"].options) < 2 and not self.draft.weapon:
            self.drop("weapon")
        self._add_further_targets()
        if self.view.role == "referee":
            self._fit_the_facts()
            self._fit_the_overrides()

    def _fit_the_facts(self) -> None:
        """At the table, what is known is only shown: one that was sent would count as typed for this pair."""
        draft, facts = self.draft, [self.fields[name] for name in ("range_m", "aspect", "firer_aspect")]
        distance, aspect, firer_aspect = facts
        aspect.label = f"{self.view.name_of(draft.target)} shows its"
        firer_aspect.label = f"{self.view.name_of(draft.firer)} shows its"
        if self.view.on_map:
            distance.hint = "From the map"
            for field in facts:
                field.fold = "referee"
            for field in (aspect, firer_aspect):
                field.look, field.options = "menu", options_from(menus.ASPECTS)
            return
        known = self.view.range_between(draft.firer, draft.target)
        distance.hint = typed_length(known.metres, self.measure)
        distance.label = "Moved: range" if known.stale else "Range"
        for field, given, shown in (
            (aspect, draft.aspect, known.second_aspect),
            (firer_aspect, draft.firer_aspect, known.first_aspect),
        ):
            field.blank = ""
            if given is None:
                field.offer(options_from(SIDE_ASPECTS | {shown: menus.ASPECTS[shown]}))
                field.stands_at(shown)

    def _fit_the_overrides(self) -> None:
        firer, target = self.view.units[self.draft.firer], self.view.units[self.draft.target]
        weapons = target.sheet.profile.weapons if target.sheet else ()
        self.fields["first"].offer(options_from({"firer": firer.label, "target": target.label}))
        self.fields["reply_weapon"].offer(Option(each.key, each.name) for each in weapons)
        given = {(each.key, each.reply): each.value for each in self.draft.adjustments}
        counted = {(key, reply): (key.replace("_", " "), value) for (key, reply), value in given.items()}
        with suppress(Refused):
            shot = self.view.preview_fire(self.draft)
            for reply, throw in ((False, shot.throw), (True, shot.reply and shot.reply.throw)):
                for each in throw.modifiers if throw else ():
                    counted[each.key, reply] = (each.reason, each.value)
        for (key, reply), (reason, value) in counted.items():
            if key != "referee":
                row, label = f"adjustments.{'reply' if reply else 'shot'}-{key}", "Reply: " * reply + reason
                self.add_cell(
                    f"{row}.value", label, given.get((key, reply)), hint=f"{value:+}", fold="referee"
                )
                self.add_cell(f"{row}.key", initial=key, fold="referee")
                self.add_cell(f"{row}.reply", initial=reply, fold="referee")
        self.order_fields([name for name in self.fields if name not in ("reason", "force")])

    def _add_further_targets(self) -> None:
        more = self.draft.more
        others = [each for each in self.targets_of(self.draft.firer) if each.value != self.draft.target]
        further = max(min(_most_targets(self.view, self.draft.firer) - 1, len(others)), len(more))
        if further:
            self.fields["shots"].label = f"Shots at {self.view.name_of(self.draft.target)}"
            self.fields["shots"].hint = "Its share"
            self.fields["shots"].wide = True
        else:
            self.folds = {**self.folds, "shots": "Number of shots"}
        columns = {"shots": "Shots at it"}
        if not self.view.on_map:
            columns |= {"range_m": "Its range", "aspect": "It shows its"}
        for place in range(further):
            aim = more[place] if place < len(more) else None
            name = f"Target {place + 2}"
            self.add_cell(f"more.{place}.target", name, aim and aim.target, options=others, fold="shots")
            for column, label in columns.items():
                self.add_cell(f"more.{place}.{column}", label, getattr(aim, column, None), fold="shots")


class VolleyForm(FiringForm):
    draft: DeclareFire
    rows = {
        "attacks": {
            "target": Pick("Target", blank="Nothing"),
            "range_m": Length("Range", hint="As it was"),
            "modifier": Bonus("Extra modifier"),
            "aspect": Pick("Aspect", menus.ASPECTS, blank="As it was"),
            "firer_aspect": Pick("Firer’s aspect", menus.ASPECTS, blank="As it was"),
        }
    }
    folds = {"pairs": "Choose each one’s target"}

    @property
    def subjects(self) -> list[str]:
        return [attack.firer for attack in self.draft.attacks]

    @property
    def heading(self) -> str:
        return f"{named(self.view, self.subjects)} fire, in this order"

    @property
    def about(self) -> str:
        return " ".join(f"{attack.firer}>{attack.target}" for attack in self.draft.attacks)

    def fit(self) -> None:
        for place, attack in enumerate(self.draft.attacks):
            row, firer, target = f"attacks.{place}", *map(self.view.name_of, (attack.firer, attack.target))
            if not self.correcting:
                options = list(dict.fromkeys([*self.targets_of(attack.firer), Option(attack.target, target)]))
                self.add_cell(
                    f"{row}.target", f"{firer} fires at", attack.target, options=options, fold="pairs"
                )
                continue
            self.add_cell(f"{row}.range_m", f"{firer} to {target}", attack.range_m)
            self.add_cell(f"{row}.modifier", f"Extra modifier for {firer}", attack.modifier or None)
            self.add_cell(f"{row}.aspect", f"{target} shows its", attack.aspect)
            self.add_cell(f"{row}.firer_aspect", f"{firer} shows its", attack.firer_aspect)

    def amended(self, given: dict[str, Any]) -> dict[str, Any]:
        if not given["attacks"]:
            raise Refused("Give at least one of them a target.")
        return given
