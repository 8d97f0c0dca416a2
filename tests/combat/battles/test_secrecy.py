"""Two battles that differ only in what a side has not seen serve that side the same bytes."""

import re
from random import Random

import pytest
from django.test import Client
from msgspec.structs import replace

from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.commands import AnswerUndo, Fire, Move, RequestUndo, Undo
from combat.engine.log import codec
from combat.engine.model.basics import ENEMY, Refused
from combat.models.battles import Battle
from tests.combat.engine.artillery_helpers import gun
from tests.combat.engine.helpers import grav, tank
from tests.combat.engine.player.test_hidden import lurking, open_order, secret_order, twin

TOOLS = (
    "",
    "more",
    "sheet",
    "artillery",
    "set_orders",
    "traverse",
    "fire",
    "call_fire",
    "override_unit",
    "correct",
)


class Stored:
    def __init__(self, member, seed, side, lurkers):
        self.setup = twin(seed, side, lurkers, with_guns=side == "a").setup
        self.battle = store.start_battle(member, replace(self.setup, turn_limit=2 if side == "a" else 1))
        Battle.objects.filter(pk=self.battle.pk).update(seed=seed)
        self.seats, self.client = seats_of(self.battle), Client()

    @property
    def state(self):
        self.battle.refresh_from_db()
        return store.position_of(self.battle).state

    def view(self, role="referee"):
        self.battle.refresh_from_db()
        return store.position_of(self.battle).view(role)

    def do(self, command, by):
        self.battle.refresh_from_db()
        try:
            return store.play(self.battle, command, by=by, version=self.battle.version_for(by))
        except Refused:
            return None

    def ask(self, role, path, form=None):
        """The whole reply, but for the seat's own token and the random CSRF field."""
        seat, client = self.seats[role], self.client
        address = seat.get_absolute_url() + path
        if form is None:
            reply = client.get(address)
        else:
            self.battle.refresh_from_db()
            reply = client.post(f"{address}?v={self.battle.version_for(role)}", form)
        assert reply.status_code < 500
        text = re.sub(r"[A-Za-z0-9]{64}", "CSRF", reply.text + repr(sorted(reply.items())))
        text = re.sub(r"\('Expires', '.*?'\)", "", text)
        return reply.status_code, text.replace(seat.token, "TOKEN")


@pytest.mark.parametrize("seed", range(2))
def test_pages_fragments_previews_refusals_and_exports_are_the_same(member, seed):
    rng, side = Random(seed), "ab"[seed % 2]
    enemy = ENEMY[side]
    quiet = Stored(member, str(seed), side, [tank()])
    busy = Stored(member, str(seed), side, [grav(), grav(), gun(13)])
    own, enemies = quiet.setup.forces[side], (*busy.setup.forces[enemy], *lurking(busy))
    unseen = sorted(set(enemies) - set(quiet.setup.name_of))
    statuses, secrets = set(), 0

    def same(role, path, form=None):
        reply = quiet.ask(role, path, form)
        assert reply == busy.ask(role, path, form), path
        statuses.add(reply[0])
        return reply[1]

    while not quiet.state.outcome:
        version = quiet.battle.version_for(side)
        secrets += sum(bool(busy.do(secret_order(rng, busy), enemy)) for _ in range(2))
        assert busy.ask(side, f"poll/?v={version}")[0] == 204

        by = rng.choice(quiet.view().acting)
        command = open_order(rng, quiet, by)
        if quiet.state.undo_request:
            command, by = AnswerUndo(False), enemy
        elif rng.random() < 0.25:
            probes = (Fire(own[0], rng.choice(unseen)), Move((rng.choice(unseen),)))
            command, by = rng.choice((Undo(), RequestUndo(), *probes)), side
        if by == side:
            form = {"order": codec.dump(command)}
            same(side, "preview/", form)
            same(side, "order/", form)
        else:
            assert bool(quiet.do(command, by)) == bool(busy.do(command, by))
        if quiet.state.outcome:
            break

        role = rng.choice((side, side, "spectator"))
        selected = f"{rng.choice(own)}+{rng.choice(('', *enemies))}"
        same(role, f"panel/?pick={selected}&v={version}")
        same(role, f"panel/?pick={selected}&panel={rng.choice(TOOLS)}&about=2")
        pages = ("", "reports/", "reports/download/", "report/", "replay/", "measure/?line=20,60+88,10")
        frames = (f"replay/?seen_by={who}&step={rng.randint(1, 30)}" for who in (role, role, "referee"))
        same(role, rng.choice((*pages, *frames)))
        same(role, f"replay/?seen_by={role}&counted_by={enemy}&step=9")
        same(side, f"film/?since={max(version - 2, 1)}&until=9999&scenes")

    assert "engages" in same(side, "reports/download/")
    assert "Lurker" not in same(side, "")
    assert secrets > 10 and {200, 403, 422} <= statuses
