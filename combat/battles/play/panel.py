"""What the dock shows at one time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from combat.battles.play.buttons import Button
from combat.battles.play.forms import OrderForm


class Group(NamedTuple):
    """Buttons, under a line that says what they are for."""

    buttons: Sequence[Button]
    caption: str = ""
    # "row", or "list" for buttons that each take a line.
    layout: str = "row"


class Notice(NamedTuple):
    """Something for this role to read or to answer, whatever else it is doing."""

    text: str
    buttons: Sequence[Button]
    items: Sequence[str] = ()
    note: str = ""


@dataclass
class Panel:
    heading: str = ""
    advice: str = ""
    # A partial of combat/play/panels.html, and what it needs.
    partial: str = ""
    # Whether it comes before the form and the buttons.
    body_first: bool = True
    context: Mapping[str, object] = field(default_factory=dict)
    form: OrderForm | None = None
    groups: list[Group] = field(default_factory=list)
    # The button under the thumb, where there is no form to send.
    main: Button | None = None
    # Beside it.
    footer: Sequence[Button] = ()
    # For the map, where there is no form to preview.
    drawing: str = ""
    # Nothing is being entered or looked at, so the dock tells what has just happened and offers Undo.
    at_rest: bool = False
    # The enemies that the picked unit can fire at.
    targets: Sequence[str] | None = None
