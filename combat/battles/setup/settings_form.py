"""Everything in a set-up but the forces. It is saved as it is typed."""

import dataclasses
from typing import Any, NamedTuple

from django import forms
from msgspec.structs import asdict, replace

from afvdesign.rules.charts.options import OPTIONS, RulesOptions
from combat.battles.setup import ground
from combat.battles.setup.draft import OWN_COPY, Draft, digest
from combat.battles.setup.fields import PlaceField, number_field, switch, text_field
from combat.engine.model import drafting
from combat.engine.model.basics import MAX_RANGE_M, ROLL_KINDS, SIDES, Role
from combat.engine.model.setup import SITUATIONS
from combat.engine.queries.setup_checks import MAX_OBJECTIVES
from combat.maps.choices import find_map, map_choices
from combat.rules.terrain import terrain_of
from hulldown.core.forms import DistanceField, VersionedForm
from hulldown.core.models import Member

_STORED_AS_TYPED = (
    *("name", "situation", "move_on", "opening_range_m", "turn_limit", "night", "poor_weather"),
    *("everyone_sees", "briefing", "open_sheets"),
)


_SECRET_BRIEFINGS: dict[Role, str] = {
    "a": "Secret briefing for Side A",
    "b": "Secret briefing for Side B",
    "referee": "Notes for the referee alone",
}


def _briefing_field(label: str) -> forms.CharField:
    return text_field(label, 2000, required=False, widget=forms.Textarea({"rows": 3}))


class MarkFields(NamedTuple):
    mark: ground.Mark
    place: forms.BoundField
    radius: forms.BoundField


class SettingsForm(VersionedForm, forms.Form):
    STALE = "Not saved: this set-up was changed in another tab. Reload the page to carry on from there."

    name = text_field("Name of the battle")
    a = text_field("Side A", 60)
    b = text_field("Side B", 60)
    situation = forms.ChoiceField(
        choices=SITUATIONS.items(), help_text="A surprised side takes a free round of fire before turn 1."
    )
    move_on = switch(
        "Attackers move on from the table’s edge",
        "Both sides in a firefight. It has no effect in a surprise.",
    )
    opening_range_m = DistanceField(
        label="Opening range", min_value=0, max_value=MAX_RANGE_M, help_text="Meters, 1.5 km or 30 cm."
    )
    turn_limit = number_field("Turn limit", 1, 10_000, required=False, help_text="Blank for none.")
    night = switch("Night")
    poor_weather = switch("Poor weather")
    everyone_sees = switch("Everyone sees everyone", "No sighting rolls.")
    objectives = text_field(
        "Objectives",
        6100,
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One to a line. When time runs out, the side that holds more of them wins.",
    )
    briefing = _briefing_field("Briefing for everybody")
    sealed = switch(
        "Keep the secret briefings sealed",
        "Each side reads its own in the battle. Leave them sealed if you may play.",
    )
    real_dice = forms.MultipleChoiceField(
        choices=ROLL_KINDS.items(), required=False, widget=forms.CheckboxSelectMultiple
    )
    map = forms.ChoiceField(
        required=False,
        error_messages={"invalid_choice": "That map has been deleted, or is not shared with you."},
    )
    hidden = switch("Hidden movement", "Each side sees only what it has sighted.")
    open_sheets = switch("Open record sheets", "Each side may read the sheets of the enemies that it sees.")
    plays = forms.ChoiceField(
        label="Your part",
        required=False,
        choices=[("", "I only referee"), ("a", "I also play Side A"), ("b", "I also play Side B")],
        help_text="If you play, your opponent gets an invitation, and the referee’s view stays locked.",
    )

    def __init__(self, draft: Draft, member: Member, data: Any = None) -> None:
        self.draft, self.member = draft, member
        super().__init__(data, initial=settings_of(draft))
        own = (
            [(OWN_COPY, f"{terrain_of(draft.own_copy).map.name} (this battle’s copy)")]
            if draft.own_copy
            else []
        )
        no_map = ("", "No map: miniatures on a real table")
        self.fields["map"].choices = [no_map, *own, *map_choices(member)]  # type: ignore[attr-defined]
        for option in OPTIONS:
            self.fields[option.key] = forms.ChoiceField(label=option.label, choices=option.readings.items())
        for role in draft.open_briefings:
            if data is None or f"briefing-{role}" in data:
                self.fields[f"briefing-{role}"] = _briefing_field(_SECRET_BRIEFINGS[role])
        for suffix, _ in _marks(draft):
            # A page that has not been sent this mark's fields yet leaves the mark as it is.
            if data is None or f"place-{suffix}" in data:
                self.fields[f"place-{suffix}"] = PlaceField(draft.setup.terrain.map)
                self.fields[f"radius-{suffix}"] = DistanceField(
                    label="Radius", min_value=1, max_value=MAX_RANGE_M
                )

    def version(self) -> str:
        return settings_version(self.draft)

    def rules_options(self) -> list[forms.BoundField]:
        return [self[option.key] for option in OPTIONS]

    def briefing_fields(self) -> list[forms.BoundField]:
        return [self[f"briefing-{role}"] for role in self.draft.open_briefings]

    def mark_fields(self) -> list[MarkFields]:
        return [
            MarkFields(mark, self[f"place-{suffix}"], self[f"radius-{suffix}"])
            for suffix, mark in _marks(self.draft)
        ]

    def clean_objectives(self) -> list[str]:
        names = [name for line in self.cleaned_data["objectives"].splitlines() if (name := line.strip())]
        if len(names) > MAX_OBJECTIVES or any(len(name) > 120 for name in names):
            raise forms.ValidationError(f"At most {MAX_OBJECTIVES} objectives, each of up to 120 characters.")
        is_changed = names != [each.name for each in self.draft.setup.objectives]
        if is_changed and len(set(names)) < len(names):
            raise forms.ValidationError("Give each objective a name of its own.")
        return names

    def applied(self) -> Draft:
        """The draft with every field that is valid, so that one slip does not hold the others back."""
        values, draft = self.cleaned_data, self.draft
        setup = ground.with_marks(
            draft.setup, {mark.key: self._placing(suffix) for suffix, mark in _marks(draft)}
        )
        for side in SIDES:
            if values.get(side, setup.side_name(side)) != setup.side_name(side):
                setup = drafting.rename_side(setup, side, values[side])
        if "objectives" in values:
            setup = ground.with_objectives(setup, values["objectives"])
        readings = {option.key: values[option.key] for option in OPTIONS if option.key in values}
        secrets = {
            role: values.get(f"briefing-{role}", setup.secret_briefings.get(role, ""))
            for role in _SECRET_BRIEFINGS
        }
        setup = replace(
            setup,
            side_briefings={side: secrets[side] for side in SIDES if secrets[side]},
            referee_briefing=secrets["referee"],
            options=RulesOptions(**vars(setup.options) | readings),
            real_dice=tuple(values.get("real_dice", setup.real_dice)),
            hidden=bool(setup.map) and values["hidden"],
            **{name: values[name] for name in _STORED_AS_TYPED if name in values},
        )
        plays = values.get("plays", draft.choices.plays) or None
        draft = dataclasses.replace(draft, setup=setup).choosing(
            plays=plays, hides=values["hidden"], sealed=values["sealed"]
        )
        key = values.get("map", draft.map_key)
        found = find_map(self.member, key) if key != draft.map_key else None
        return draft.on_map(key, draft.own_copy if key == OWN_COPY else found.text if found else "")

    def _placing(self, suffix: str) -> dict[str, object]:
        names = {"position": f"place-{suffix}", "radius_m": f"radius-{suffix}"}
        return {field: self.cleaned_data[name] for field, name in names.items() if name in self.cleaned_data}


def _marks(draft: Draft) -> list[tuple[str, ground.Mark]]:
    """Each with the end of its fields' names. On another map they differ, so no place is carried there."""
    marks = {mark.key: mark for mark in ground.marks_of(draft.setup)} if draft.setup.map else {}
    return [(digest(draft.map_key, key), mark) for key, mark in marks.items()]


def settings_of(draft: Draft) -> dict[str, Any]:
    setup = draft.setup
    stored = asdict(setup)
    values = {name: stored[name] for name in _STORED_AS_TYPED} | vars(setup.options)
    values |= {
        "a": setup.a_name,
        "b": setup.b_name,
        "objectives": "\n".join(objective.name for objective in setup.objectives),
        "real_dice": setup.real_dice,
        "map": draft.map_key,
        "hidden": draft.hides,
        "plays": draft.choices.plays or "",
        "sealed": draft.choices.sealed,
    }
    values |= {f"briefing-{role}": setup.secret_briefings.get(role, "") for role in draft.open_briefings}
    for suffix, mark in _marks(draft):
        values |= {f"place-{suffix}": mark.position, f"radius-{suffix}": mark.radius_m}
    return values


def settings_version(draft: Draft) -> str:
    return digest(settings_of(draft))
