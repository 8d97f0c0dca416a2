"""Drawing a battle: the phase bar, the unit cards and the log. All of it comes from one role's view."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from django.utils.safestring import SafeString

from combat.battles import choices
from combat.battles.history import Passage
from combat.engine.basics import SIDES
from combat.engine.state import State
from combat.engine.view import FormationView, UnitView, View
from combat.models.battles import Battle
from hulldown.core.fragments import render_fragment

LOG_PAGE = 25


@dataclass(frozen=True)
class Desk:
    """What a panel is drawn from. `state` is for the engine's previews and never reaches a player's template."""

    view: View
    state: State
    command_url: str
    panel_url: str
    # For the referee only: corrections need the log.
    battle: Battle | None = None


def draw(template: str, /, **context: object) -> SafeString:
    return render_fragment(f"combat/battles/{template}.jinja", words=choices, **context)


def phase_bar(view: View) -> SafeString:
    return draw("phase_bar", view=view)


@lru_cache(maxsize=4096)
def card(unit: UnitView) -> SafeString:
    return draw("card", unit=unit)


@lru_cache(maxsize=1024)
def formation_head(formation: FormationView) -> SafeString:
    return draw("formation_head", formation=formation)


def board(view: View) -> SafeString:
    """Each side's formations in order of command, with their cards."""
    parts: dict[str | None, list[FormationView]] = {}
    for formation in view.formations.values():
        parts.setdefault(formation.parent, []).append(formation)

    def pieces(formation: FormationView) -> Iterator[SafeString]:
        yield formation_head(formation)
        if formation.echelon == "platoon":
            yield from (card(view.units[unit]) for unit in formation.units)
        for part in parts.get(formation.id, ()):
            yield from pieces(part)

    columns = {
        side: [piece for top in parts.get(None, ()) if top.side == side for piece in pieces(top)]
        or [card(unit) for unit in view.units.values() if unit.side == side]
        for side in SIDES
    }
    return draw("board", view=view, columns=columns)


def changed_cards(before: View, after: View) -> list[SafeString]:
    """Only these are sent after a command, so that a big battle is as quick as a small one."""
    heads = [
        formation_head(new) for key, new in after.formations.items() if new != before.formations.get(key)
    ]
    return heads + [card(new) for key, new in after.units.items() if new != before.units.get(key)]


def log(passages: Sequence[Passage], *, referee: bool = False, more_url: str = "") -> SafeString:
    """List items, newest first. For the referee each has its buttons, which name its entry."""
    return draw("log", passages=passages, referee=referee, more_url=more_url)


def log_page(passages: Iterable[Passage], log_url: str) -> SafeString:
    """The referee's next page of the log, with a button for the one before it."""
    page = list(islice(passages, LOG_PAGE + 1))
    more_url = f"{log_url}?before={page[-2].number}" if len(page) > LOG_PAGE else ""
    return log(page[:LOG_PAGE], referee=True, more_url=more_url)
