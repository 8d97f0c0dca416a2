"""All that one role may know and do. Pages, programs and the computer player go by this alone."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any

from msgspec.structs import replace

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import RulesOptions
from combat.engine.actions.movement import planned
from combat.engine.actions.play import HANDLERS
from combat.engine.commands import Answer, AnswerUndo, Fire, Move, Note
from combat.engine.events.falls import describe
from combat.engine.events.turn import phase_title
from combat.engine.model.artillery import Burst, Fall, Zone
from combat.engine.model.basics import ENEMY, SIDES, Order, Phase, Point, Refused, Role, RollKind, Side, Value
from combat.engine.model.disguise import in_own_words
from combat.engine.model.prompts import Line, Prompt
from combat.engine.model.ranges import RangeBook
from combat.engine.model.real_dice import usable_real_dice
from combat.engine.model.setup import Situation
from combat.engine.model.state import PHASES_IN_A_TURN, Conditions, Outcome, State
from combat.engine.player import batteries, cards, exposure, foresight, offers, preview, reach, routing
from combat.engine.player.batteries import BatteryView, DefenseView, HeardView
from combat.engine.player.cards import CloudView, FormationView, ObjectiveView, PhaseView, RangeView, UnitView
from combat.engine.player.exposure import Encounter
from combat.engine.player.knowledge import known_to, sides_known_to
from combat.engine.player.offers import Choice, Offer
from combat.engine.player.preview import FirePreview
from combat.engine.player.rehearsal import Rehearsal, why_refused
from combat.engine.player.routing import Reach, Routed
from combat.engine.queries import admission
from combat.engine.queries.batteries import zones_of
from combat.engine.queries.engagement import Gunsight
from combat.engine.queries.move_plans import Plan
from combat.engine.queries.objectives import holder_of
from combat.engine.queries.readiness import acting
from combat.rules.terrain import Terrain


@dataclasses.dataclass(frozen=True)
class Past:
    """What only the log can answer. It plays no part in comparing two views."""

    why_not: Callable[[Order], str] = dataclasses.field(compare=False)
    what_would_go: Callable[[], str] = dataclasses.field(compare=False)


_NO_PAST = Past(lambda order: "That cannot be done from a look at an earlier step.", str)


class View(Value, frozen=True, dict=True):
    """Everything but its fields is worked out when first asked for, so two views compare cheaply."""

    role: Role
    # The underscore keeps templates away from it.
    _known: State
    _past: Past
    # An action has stopped to ask something: the prompt if this role may answer, and its lines so far.
    waiting: bool = False
    prompt: Prompt | None = None
    so_far: tuple[Line, ...] = ()
    # The side that asks to undo, and its action as this role knows it.
    undo_request: Side | None = None
    undo_what: str = ""
    # For the referee only.
    step: int = 0

    # The battle as a whole.

    @property
    def name(self) -> str:
        return self._known.setup.name

    @property
    def briefing(self) -> str:
        return self._known.setup.briefing

    @property
    def secret_briefings(self) -> dict[Role, str]:
        """A side's own, or for the referee all that there are."""
        return self._known.setup.secret_briefings

    @property
    def situation(self) -> Situation:
        return self._known.setup.situation

    @property
    def turn_limit(self) -> int | None:
        return self._known.setup.turn_limit

    @property
    def options(self) -> RulesOptions:
        return self._known.setup.options

    @property
    def charts(self) -> Charts:
        return self._known.setup.charts

    @property
    def hidden(self) -> bool:
        return self._known.setup.hidden

    @property
    def open_sheets(self) -> bool:
        return self._known.setup.open_sheets

    @property
    def on_map(self) -> bool:
        return self._known.setup.mode == "map"

    @property
    def turn(self) -> int:
        return self._known.turn

    @property
    def phase(self) -> Phase:
        return self._known.phase

    @property
    def conditions(self) -> Conditions:
        return self._known.conditions

    @property
    def outcome(self) -> Outcome | None:
        return self._known.outcome

    @property
    def side_names(self) -> dict[Side, str]:
        return {side: self._known.setup.side_name(side) for side in SIDES}

    @property
    def usable_real_dice(self) -> tuple[RollKind, ...]:
        return tuple(usable_real_dice(self._known.setup))

    @property
    def map_json(self) -> str:
        return self._known.setup.map

    @property
    def terrain(self) -> Terrain | None:
        return self._known.setup.terrain if self.on_map else None

    @property
    def defender(self) -> Side | None:
        """The side that begins in position."""
        return self._known.setup.defender

    def moves_on(self, side: Side) -> bool:
        """Whether it comes on from its own edge, and has no set-up zone."""
        return self._known.setup.moves_on(side)

    @property
    def title(self) -> str:
        """For example "Red to move"."""
        return phase_title(self._known, self.phase)

    @property
    def bar(self) -> tuple[PhaseView, ...]:
        return cards.phase_bar(self._known)

    @property
    def acting(self) -> tuple[Side, ...]:
        return acting(self._known)

    @cached_property
    def due(self) -> tuple[str, ...]:
        """What this role has still to see to: missions, casualties and falls of shot."""
        return () if self.outcome else tuple(batteries.due(self._known, self.role))

    @cached_property
    def objectives(self) -> tuple[ObjectiveView, ...]:
        """Under hidden movement a player is told only the referee's word on who holds each."""
        known, measured = self._known, self._open_sides == SIDES
        return tuple(
            ObjectiveView(
                each.name,
                each.position,
                each.radius_m,
                holder_of(known, index) if measured else known.holders.get(index),
            )
            for index, each in enumerate(known.setup.objectives)
        )

    @cached_property
    def clouds(self) -> tuple[CloudView, ...]:
        return tuple(
            CloudView(cloud.screen, cloud.position, cloud.radius_m, self._turns_until(cloud.until))
            for cloud in self._known.clouds
        )

    def _turns_until(self, clock: int) -> int:
        return -((self._known.clock - clock) // PHASES_IN_A_TURN)

    # The forces.

    @property
    def _open_sides(self) -> tuple[Side, ...]:
        return sides_known_to(self._known.setup, self.role)

    @property
    def _own_sides(self) -> list[Side]:
        return [side for side in SIDES if self.role in ("referee", side)]

    @cached_property
    def units(self) -> dict[str, UnitView]:
        return {card.id: card for side in SIDES for card in self._cards(side)}

    def _cards(self, side: Side) -> Iterator[UnitView]:
        if side in self._open_sides:
            return cards.own_cards(self._known, side, self.role, waiting=self.waiting)
        return cards.enemy_cards(self._known, side)

    @cached_property
    def formations(self) -> dict[str, FormationView]:
        return cards.formation_cards(self._known, self._open_sides)

    @cached_property
    def riflemen(self) -> tuple[str, ...]:
        """Infantry that has a target for its small arms, and none for anything heavier."""
        firing = self.acting if self.phase.activity == "fire" else ()
        men = (unit for unit in self.units.values() if unit.kind == "infantry" and unit.side in firing)
        offers = ((unit, self.offer("fire_small_arms", unit.id)) for unit in men if not unit.may_fire)
        return tuple(unit.id for unit, offer in offers if offer and offer.order)

    def name_of(self, item: str) -> str:
        """A unit, a formation or a battery."""
        known = self._known
        return known.setup.name_of.get(item) or known.battery_name(item, self.role)

    @cached_property
    def _gunsights(self) -> dict[Side, Gunsight]:
        return {side: Gunsight(self._known, side) for side in self._open_sides}

    def sighted(self, unit: str) -> frozenset[str]:
        """The enemies that it has sighted, or has only just lost sight of."""
        gunsight = self._gunsights.get(self._known.setup.side_of[unit])
        return gunsight.sighted(unit) if gunsight else frozenset()

    def targets(self, unit: str) -> tuple[str, ...]:
        """The enemies that this role can order it to fire at now, nearest first."""
        side = self._known.setup.side_of[unit]
        if self._closed or side not in self._own_sides:
            return ()
        if unit not in self._targets:
            found = self._gunsights[side].targets(unit)
            self._targets[unit] = tuple(self._offers.asker.nearest_first(unit, found))
        return self._targets[unit]

    @cached_property
    def _targets(self) -> dict[str, tuple[str, ...]]:
        """Those asked for so far. A form, its preview and its offer each ask."""
        return {}

    @property
    def ranges(self) -> RangeBook | None:
        """At the table only."""
        return None if self.on_map else self._known.ranges

    def range_between(self, first: str, second: str) -> RangeView:
        """At the table, for two opposing units or two opposing platoons."""
        return cards.range_card(self._known, first, second)

    # Artillery.

    @cached_property
    def batteries(self) -> tuple[BatteryView, ...]:
        known = self._known
        own = (battery for battery in known.setup.batteries.values() if battery.side in self._own_sides)
        return tuple(batteries.battery_card(known, battery, self.role) for battery in own)

    @cached_property
    def heard(self) -> tuple[HeardView, ...]:
        """The enemy batteries that have fired."""
        known = self._known
        fired = (known.setup.batteries[key] for key in known.heard)
        return tuple(
            batteries.heard_card(known, each, self.role)
            for each in fired
            if ENEMY[each.side] in self._own_sides
        )

    @cached_property
    def defenses(self) -> tuple[DefenseView, ...]:
        return tuple(card for side in self._own_sides if (card := batteries.defense_card(self._known, side)))

    @property
    def zones(self) -> tuple[Zone, ...]:
        return tuple(zone for side in self._own_sides for zone in zones_of(self._known, side))

    @property
    def bursts(self) -> tuple[Burst, ...]:
        return tuple(burst for burst in self._known.bursts if burst.turn >= self.turn - 1)

    @property
    def palls(self) -> tuple[tuple[str, int], ...]:
        """For the referee at the table: where there is smoke, with the turns that it has left."""
        return tuple({pall.where: self._turns_until(pall.until) for pall in self._known.palls}.items())

    @property
    def fall(self) -> Fall | None:
        """For the referee at the table: rounds that wait to be told who is under them."""
        return next(iter(self._known.falls), None)

    @property
    def fall_text(self) -> str:
        return describe(self.fall) if self.fall else ""

    @property
    def casualties_due(self) -> dict[str, tuple[str, ...]]:
        return batteries.casualties_due(self._known, self.role)

    @property
    def top_cover(self) -> frozenset[str]:
        return self._known.top_cover

    # What it can do.

    @property
    def _closed(self) -> str:
        """Why play takes no orders at all."""
        if self.role == "spectator":
            return admission.SPECTATING
        return admission.WAITING if self.waiting else admission.OVER if self.outcome else ""

    def why_not(self, order: Order) -> str:
        """The sentence that would refuse this order, or nothing."""
        prompt = self.prompt
        match order:
            case _ if self.role == "spectator":
                return self._closed
            case Answer(roll=int(total)) if prompt and not prompt.options and order.choice is None:
                return admission.why_not_total(total, prompt.dice, prompt.lowest, prompt.highest)
            case Answer():
                return admission.why_not_answer(order, prompt, self.role)
            case AnswerUndo():
                return self._past.why_not(order) or admission.why_not_verdict(
                    order, self.undo_request, self.role
                )
            case Note():
                return admission.why_not_note(order)
            case _ if type(order) not in HANDLERS:
                return self._past.why_not(order)
            case _ if self.waiting and admission.may_interrupt(order):
                return why_refused(self._known, self.role, order)
        return self._closed or why_refused(self._known, self.role, order)

    @property
    def last_action(self) -> str:
        """What this role's undo would take back."""
        return self._past.what_would_go()

    @cached_property
    def _offers(self) -> offers.Offers:
        return offers.Offers(self._known, self.role, self.prompt, self.why_not)

    def offers(self, *ids: str) -> dict[str, Offer]:
        """By kind: the orders for these units, formations or batteries, or else for the battle as a whole."""
        return self._offers.offers(ids)

    def offer(self, kind: str, *ids: str) -> Offer | None:
        return self._offers.offers(ids, only=kind).get(kind)

    def choices(self, order: Order, field: str) -> tuple[Choice, ...]:
        """Each value that a field of this order could take, with the reason against it if there is one."""
        return self._offers.choices(order, field)

    def barred(self, order: Order, fields: Iterable[str]) -> dict[str, dict[Any, str]]:
        """The values of these fields that the rest of the order rules out, with the reasons."""
        return self._offers.barred(order, fields)

    def menu(self, order: Order, field: str) -> Mapping[Any, str]:
        """The same values with their labels, without trying each."""
        return self._offers.menu(order, field)

    def fields(self, order: Order) -> list[str]:
        """Those that have choices."""
        return self._offers.fields(order)

    def ahead(self, activity: str) -> "View | None":
        """As if this side's next phase of that kind had come, with nothing else changed. For plotting."""
        later = foresight.at_next(self._known, self.role, activity)
        return View(self.role, later, _NO_PAST) if later else None

    # What an order would do. Each raises Refused as the order would.

    def _rehearsal(self) -> Rehearsal:
        if self._closed:
            raise Refused(self._closed)
        return Rehearsal(self._known, self.role)

    def preview_fire(self, order: Fire) -> FirePreview:
        return preview.exchange(self._rehearsal(), order)

    def preview_move(self, order: Move) -> list[Plan]:
        """A plan for each unit. One that is too far, or otherwise illegal, has a `problem`."""
        return planned(self._rehearsal(), order)

    def full_move_m(self, order: Move) -> int:
        """At the table: the longest first leg that all of them can make."""
        return reach.full_move_m(self._rehearsal(), order)

    def reach(self, order: Move) -> Reach:
        """On a map: the points that `routed` would get them to in this move."""
        return routing.reach(self._rehearsal(), order)

    def routed(self, order: Move, goal: Point) -> Routed:
        """On a map: each unit takes its best route to its place about the goal, as far as it can."""
        return routing.routed(self._rehearsal(), order, goal)

    def exposure(self, order: Move) -> list[Encounter]:
        """On a map: the known enemies that would be in line of sight where the move ends, nearest first."""
        return exposure.encounters(self._rehearsal(), order)

    def as_far_as(self, order: Move) -> Move | None:
        """The order cut short to what can be made, or None if not even a halt is legal."""
        return reach.as_far_as(self._rehearsal(), order)


def _as_asked(state: State, prompt: Prompt, role: Role) -> Prompt | None:
    if role not in ("referee", prompt.side):
        return None
    own_words = partial(in_own_words, state.setup, role)
    options = tuple(replace(option, label=own_words(option.label)) for option in prompt.options)
    return replace(prompt, title=own_words(prompt.title), options=options)


def view(state: State, role: Role, past: Past = _NO_PAST) -> View:
    pending, request, referee = state.pending, state.undo_request, role == "referee"
    return View(
        role,
        known_to(state, role),
        past,
        waiting=pending is not None,
        prompt=_as_asked(state, pending.prompt, role) if pending else None,
        so_far=pending.lines.get(role if state.setup.has_secrets else "referee", ()) if pending else (),
        undo_request=request.side if request else None,
        undo_what=request.what.get(role, "Their last action.") if request else "",
        step=state.step if referee else 0,
    )
