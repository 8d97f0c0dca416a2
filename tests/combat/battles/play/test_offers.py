"""Whole battles, played by pressing whatever the screen offers."""

from random import Random
from urllib.parse import urlencode

import msgspec
import pytest
from django.http import QueryDict
from django.template.loader import render_to_string
from django.test import Client
from django.test.signals import template_rendered

from combat.battles.play.forms import FORMS, form_for, read_order
from combat.battles.play.previews import barred_choices
from combat.battles.seats import Sitting
from combat.battles.storage import store
from combat.battles.storage.positions import position_of
from combat.engine.commands import Fire, FireMeson, FireStrips, Move
from combat.engine.log.codec import to_data
from combat.engine.model.basics import NO_CHANGE, Refused
from combat.engine.model.setup import Setup
from combat.engine.model.state import State
from combat.engine.player.view import view
from combat.engine.scenarios import READY
from combat.engine.selfplay.run import play_one
from combat.models.battles import Battle
from tests.combat.battles.table import Dock, Table, words
from tests.combat.engine.player.playing import moments

# These are refused until something is filled in, and say so.
BLANK_FORMS = {
    *("note", "answer", "traverse", "set_orders", "set_range", "set_conditions", "set_defense", "correct"),
    *("override_unit", "override_formation", "override_contact", "inflict", "orbital_fire", "air_attack"),
    "register_zone",
}
LEFT_ALONE = ("concede", "end_battle")
BATTLES = {
    "table": ("crossroads", {"everyone_sees": True, "opening_range_m": 900}, ["referee"]),
    "real dice": ("river", {"real_dice": ("hit", "effect", "morale")}, ["referee"]),
    "guns at the table": ("combined", {}, ["referee"]),
    "map": ("crossroads", {"on_map": True}, ["a", "b"]),
    "guns on the map": ("combined", {"on_map": True}, ["a", "b", "referee"]),
}


def secrets_in(value, seen):
    """Whatever a template could reach from this value. It cannot use names with a leading underscore."""
    if isinstance(value, State | Setup | Battle | Sitting):
        yield type(value).__name__
    elif id(value) not in seen and not isinstance(value, str | int | float | type):
        seen[id(value)] = value
        if isinstance(value, dict):
            inner = value.values()
        elif isinstance(value, list | tuple | set | frozenset):
            inner = value
        else:
            names = [*getattr(value, "__dict__", ()), *getattr(value, "__struct_fields__", ())]
            inner = [getattr(value, name) for name in names if not name.startswith("_")]
        for each in inner:
            yield from secrets_in(each, seen)


@pytest.fixture
def leaks():
    found, seen = [], {}

    def look(sender, template, context, **kwargs):
        given = {
            key: value
            for key, value in context.flatten().items()
            if key not in ("request", "messages", "block")
        }
        found.extend(f"{template.name}: {name}" for name in secrets_in(given, seen))

    template_rendered.connect(look)
    yield found
    template_rendered.disconnect(look)


def wander(seat, random):
    """Opens a few panels, then gives an order from the last. Returns its kind, if there was one."""
    seen = position_of(seat.fresh()).view(seat.role)
    ready = [unit.id for unit in seen.units.values() if unit.may_move or unit.may_fire]
    known = [*seen.units, *seen.formations]
    pick = random.choice([[], [], random.sample(known, 1), random.sample(ready, min(len(ready), 1))])
    dock = seat.dock(f"pick={'+'.join(pick)}")
    for _ in range(4):
        buttons = [
            each for each in dock.buttons if not any(kind in (each.order or "") for kind in LEFT_ALONE)
        ]
        if dock.form and random.random() < 0.6:
            form = dock.form
            break
        button = random.choice(buttons) if buttons else None
        if button and button.order:
            form = {"order": [button.order]}
            break
        dock = seat.dock(button.go if button else "")
    else:
        return None
    kind = msgspec.json.decode(form["order"][0])["kind"]
    warned = len(form) > 1 and (kind in BLANK_FORMS or 'class="problem"' in dock.html)
    if kind not in LEFT_ALONE:
        reply = seat.post(form, expected=None)
        assert reply.status_code == 200 or (warned and reply.status_code == 422), (form, words(reply.text))
    return kind


@pytest.mark.one_database_is_enough
@pytest.mark.parametrize("name", BATTLES)
def test_what_is_offered_is_accepted_and_no_template_gets_the_state(name, member, referee, leaks):
    scenario, options, roles = BATTLES[name]
    battle = store.start_battle(member, READY[scenario].setup(**options))
    Battle.objects.update(seed=name)
    seats = [Table(referee if role == "referee" else Client(), battle, role) for role in roles]
    random, kinds = Random(name), set()
    for _ in range(80):
        kinds.add(wander(random.choice(seats), random))
    for seat in [*seats, Table(Client(), battle, "spectator")]:
        assert seat.client.get(seat.address).status_code == 200
    if "referee" in roles:
        for step in battle.entries.filter(in_effect=True).values_list("number", flat=True)[1::3]:
            dock = seats[-1].dock(query := f"panel=correct&about={step}")
            if "Correct the facts" in dock.text:
                assert "would change nothing" in seats[-1].preview(query), dock.form
    assert leaks == []
    assert {"end_phase", "move"} <= kinds


def drawn(form):
    html = render_to_string("combat/play/form.html", {"form": form, "measure": "m"})
    return Dock(f'<section id="dock">{html}</section>')


def sent_by(form):
    """What a browser would send for this form, left alone."""
    return QueryDict(urlencode(drawn(form).form, doseq=True))


def objection(seen, sent):
    try:
        return seen.why_not(read_order(QueryDict(urlencode(sent, doseq=True))))
    except Refused as refusal:
        return str(refusal)


@pytest.mark.parametrize("mode", ["table", "map"])
def test_whatever_a_players_form_lets_them_choose_is_legal(mode):
    random, struck_out = Random(mode), set()
    for seed in range(2):
        for battle, _, _ in moments(seed, mode, guns=True, most=60):
            if not battle.view().acting:
                continue
            seen = battle.view(battle.view().acting[0])
            ready = [unit.id for unit in seen.units.values() if unit.may_move or unit.may_deploy]
            subjects = [(), *((each.id,) for each in seen.batteries), *zip(ready)]
            for offer in seen.offers(*random.choice(subjects)).values():
                if offer.order is None or offer.kind not in FORMS or offer.kind in ("answer", "note"):
                    continue
                form = form_for(seen, offer.order)
                dock, barred = drawn(form), barred_choices(seen, form.draft)
                allowed = ("", NO_CHANGE, objection(seen, dock.form))
                for name, values in dock.options.items():
                    for value in filter(None, values[:4] if "." not in name else ()):
                        refused = objection(seen, dock.form | {name: [value]}) not in allowed
                        assert refused == (value in barred.get(name, ())), (offer.order, name, value)
                        struck_out |= {name} if refused else set()
    assert struck_out >= ({"defilade"} if mode == "map" else {"target"})


def test_judging_the_choices_of_an_order_for_the_wrong_kind_of_subject_does_not_fail(battle):
    seen = position_of(battle).view()
    for order in (FireStrips("a-1", "b1"), FireMeson("a-1"), Fire("nobody", "b-1"), Move(("nobody",))):
        assert not any(barred_choices(seen, order).values())


@pytest.mark.parametrize("mode", ["table", "map"])
def test_a_form_left_alone_gives_a_legal_order_for_every_kind_that_is_played(mode):
    kinds = set()
    for seed in range(8):
        battle = play_one(f"forms/{seed}", mode, with_artillery=True)
        for entry in battle.in_effect()[1:]:
            kind = entry.command.kind
            if kind not in FORMS or kind in kinds or kind in ("answer", "correct") or entry.pending:
                continue
            seen = view(battle.state_after(entry.start or entry.parent), entry.by)
            if not seen.why_not(entry.command):
                again = read_order(sent_by(form_for(seen, entry.command, correcting=True)))
                assert seen.why_not(again) in ("", NO_CHANGE), (entry.command, again)
                assert to_data(entry.command).items() <= to_data(again).items()
                kinds.add(kind)
    assert {"move", "fire", "call_fire", "embark", "set_orders"} <= kinds


def test_the_search_for_secrets_finds_one(battle):
    assert list(secrets_in({"desk": [("state", position_of(battle).state)]}, {})) == ["State"]
