"""Choosing the parts of a pack, its readers and its paper."""

from django import forms
from django.http import QueryDict

from combat.battles.pack.paper import PAPERS
from combat.battles.pack.source import Source
from combat.battles.seats import title_of
from combat.engine.model.basics import Role
from hulldown.core.live import LiveForm

_PARTS = {
    "briefings": "Briefings and objectives",
    "rosters": "Rosters, a platoon to a page",
    "reference": "Reference sheet",
    "harm": "Who can hurt whom",
    "map": "Map on one page",
    "tiles": "Map at true scale, in tiles",
    "counters": "Counters to cut out",
    "gauges": "Turning and aspect gauges",
    "seats": "QR codes for the seats",
}
# The tiles are dozens of pages.
_ONLY_IF_ASKED = ("tiles",)


class PackForm(LiveForm):
    reader = forms.ChoiceField(
        label="Print for", widget=forms.RadioSelect, required=False, initial="everybody"
    )
    parts = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, required=False)
    # A browser sends nothing for unticked boxes, so this tells "none" from "not chosen yet".
    chosen = forms.CharField(widget=forms.HiddenInput, required=False)
    paper = forms.ChoiceField(choices=[(key, paper.name) for key, paper in PAPERS.items()], initial="a4")
    sides = forms.ChoiceField(
        label="Printer",
        choices=[("2", "May print on both sides"), ("1", "Prints on one side only")],
        initial="2",
        help_text="For both sides, blank pages keep each player’s sheets apart.",
    )

    def __init__(self, query: QueryDict, source: Source) -> None:
        query, view = query.copy(), source.view_of(source.readers[0])
        fitting = {
            "rosters": source.readers != ("spectator",),
            "counters": source.readers != ("spectator",),
            "harm": source.setup is not None,
            "map": view.on_map,
            "tiles": view.on_map,
            "seats": bool(source.links),
        }
        parts = {key: label for key, label in _PARTS.items() if fitting.get(key, True)}
        if "parts" not in query and not query.get("chosen"):
            query.setlist("parts", [key for key in parts if key not in _ONLY_IF_ASKED])
        query["chosen"] = "1"
        super().__init__(query)
        self.source = source
        self.fields["parts"].choices = parts.items()  # type: ignore[attr-defined]
        self.fields["reader"].choices = [  # type: ignore[attr-defined]
            ("everybody", "The referee and both sides"),
            *((role, f"{title_of(role, view)} only") for role in source.readers),
        ]
        if len(source.readers) == 1:
            del self.fields["reader"]
        elif source.sealed:
            del self.defaults["reader"]
            self.data["reader"] = query.get("reader", "")  # type: ignore[index]

    @property
    def readers(self) -> tuple[Role, ...]:
        """None at all, until a sealed pack's reader is chosen."""
        chosen = self.cleaned_data.get("reader", "everybody")
        return tuple(role for role in self.source.readers if chosen in (role, "everybody"))
