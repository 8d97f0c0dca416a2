"""Plotting ahead: the battle screen as if the phase had come, with its orders kept instead of given."""

from dataclasses import dataclass
from typing import cast

from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from markupsafe import Markup

from combat.battles.drawing.overlays import draw_plans
from combat.battles.post import instructing
from combat.battles.post.papers import Papers
from combat.battles.seats import Sitting
from combat.battles.storage import store
from combat.engine.commands import Command, Move
from combat.engine.model.basics import Side
from combat.engine.player.view import View
from combat.instructions import plots
from combat.instructions.plots import Plot

_NAMESPACE = "plot_"


class NothingToPlot(Exception):
    """That phase has come, or will not."""


@dataclass(frozen=True)
class Plotting(Sitting):
    ahead: View
    real: Sitting

    @property
    def view(self) -> View:
        return self.ahead

    @property
    def papers(self) -> Papers:
        return Papers(self.battle, cast(Side, self.role))

    def since(self, version: int) -> None:
        """The page is sent everything, as no earlier view of it is remembered."""

    def play(self, command: Command, *, version: int, key: str = "") -> store.Played:
        if version != self.version:
            raise store.Stale
        papers = self.papers
        with transaction.atomic():
            if self.role not in self.battle.instructed:
                papers.instruct(papers.instructions)
            papers.hold()
            papers.keep_plot(self.ahead, plots.with_order(papers.plot_for(self.ahead), self.ahead, command))
        return store.Played(None)


def as_asked(request: HttpRequest, sitting: Sitting) -> Sitting:
    """A `Plotting` if the address is one for plotting. Raises NothingToPlot."""
    inner = request.resolver_match.namespaces[-1] if request.resolver_match else ""
    if not inner.startswith(_NAMESPACE):
        return sitting
    ahead = None if instructing.why_not(sitting) else sitting.view.ahead(inner.removeprefix(_NAMESPACE))
    if ahead is None:
        raise NothingToPlot
    return Plotting(sitting.seat, sitting.battle, sitting.role, ahead, sitting)


def address_for(sitting: Sitting, activity: str) -> str:
    return reverse(f"maps:{_NAMESPACE}{activity}:play", args=[sitting.seat.token])


def address_of(sitting: Sitting) -> str:
    """That of the page, under which it makes all its requests."""
    if isinstance(sitting, Plotting):
        return address_for(sitting, sitting.view.phase.activity)
    return sitting.seat.get_absolute_url()


def draw(view: View, plot: Plot | None) -> Markup:
    possible = (plots.still_possible(view, each) for each in (plot.orders if plot else ()))
    moves = (each.order for each in possible if each and isinstance(each.order, Move))
    return Markup().join(draw_plans(view.preview_move(move)) for move in moves)
