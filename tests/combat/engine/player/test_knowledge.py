"""A view, searched whole, holds nothing of the enemy's that its side has not seen or heard."""

import json
from collections import Counter

import msgspec
import pytest

from combat.engine.model.basics import ENEMY, SIDES
from combat.engine.player.seat import seat_json
from tests.combat.engine.player.playing import moments


def everything_in(view):
    asked = [view.offers(unit) for unit in list(view.units)[:2]]
    held = (view, view.units, view.batteries, view.heard, view.due, view.last_action, asked)
    return msgspec.json.encode(held, enc_hook=lambda question_to_the_log: None).decode()


@pytest.mark.parametrize("seed", range(3))
def test_a_view_names_no_enemy_that_was_never_seen_and_holds_no_closed_sheet(seed):
    ever_seen, checked = {side: set() for side in SIDES}, Counter()
    for step, (battle, _, _) in enumerate(
        moments(seed, "map", guns=True, hidden=True, open_sheets=False, everyone_sees=False)
    ):
        state, setup = battle.state, battle.setup
        for side in SIDES:
            ever_seen[side] |= state.seen_by(side) | state.last_known.keys() | set(state.heard)
            if step % 6 or state.pending:
                continue
            view = battle.view(side)
            text = everything_in(view) + json.dumps(seat_json(view, 0))
            secrets = [
                item for item, its in setup.side_of.items() if its != side and item not in ever_seen[side]
            ]
            assert not [item for item in secrets if f'"{item}"' in text or f'"{setup.name_of[item]}"' in text]
            known = view._known
            for enemy in known.setup.forces[ENEMY[side]]:
                sheet = known.setup.sheet_of[enemy]
                assert (sheet.name, sheet.profile.weapons, sheet.design, sheet.speeds) == ("", (), None, {})
                assert not (known.units[enemy].travel.path or known.sees.get(enemy))
            for key, battery in known.setup.batteries.items():
                assert not (known.battery(key).fix if battery.side == side else known.battery(key).mission)
            checked.update(secrets=len(secrets), seen=len(known.setup.forces[ENEMY[side]]))
    assert checked["secrets"] and checked["seen"]
