"""Any well-formed command, from anybody and at any moment, is carried out or refused with a reason."""

from contextlib import suppress
from random import Random

import pytest
from msgspec import inspect

from afvdesign.rules.charts import PRINTED
from combat.engine.battle import Battle
from combat.engine.commands import Command, Fire, Move
from combat.engine.dice import SeededDice
from combat.engine.log import codec, invariants
from combat.engine.model.basics import ROLES, Refused
from combat.engine.selfplay.run import offered_order
from combat.engine.selfplay.setups import random_setup

KINDS = [kind for kind in inspect.type_info(Command).types if kind.tag not in ("concede", "end_battle")]
WORDS = ("main", "missile", "secondary-1", "discharger", "magnetoscope", "nobody")


def made_up(rng, kind, ids):
    match kind:
        case inspect.Metadata():
            return made_up(rng, kind.type, ids)
        case inspect.UnionType():
            return made_up(rng, rng.choice(kind.types), ids)
        case inspect.StructType():
            given = [field for field in kind.fields if field.required or rng.random() < 0.25]
            tag = {"kind": kind.tag} if kind.tag else {}
            return tag | {field.name: made_up(rng, field.type, ids) for field in given}
        case inspect.VarTupleType():
            return [made_up(rng, kind.item_type, ids) for _ in range(rng.randint(1, 2))]
        case inspect.TupleType():
            return [made_up(rng, each, ids) for each in kind.item_types]
        case inspect.LiteralType():
            return rng.choice(kind.values)
        case inspect.IntType() | inspect.FloatType():
            return rng.choice((0, 1, 2, 5, 20, 45, kind.ge or 0, kind.le or 0))
        case inspect.BoolType():
            return rng.random() < 0.5
        case inspect.StrType():
            return rng.choice(ids if rng.random() < 0.85 else WORDS)
    return None


@pytest.mark.parametrize("seed", range(6))
def test_nothing_but_a_refusal_ever_stops_a_command(seed):
    rng = Random(seed)
    setup = random_setup(rng, "map" if seed % 2 else "table", PRINTED)
    battle, ids, accepted = Battle(setup, SeededDice(str(seed))), list(setup.name_of), 0
    for _ in range(500):
        if battle.state.outcome:
            break
        try:
            if rng.random() < 0.15:
                battle.do(*offered_order(rng, battle))
                continue
            command = codec.parse_command(made_up(rng, rng.choice(KINDS), ids))
            by = rng.choice(("referee", "referee", *ROLES))
            seen = battle.view(by)
            if preview := {Fire: seen.preview_fire, Move: seen.preview_move}.get(type(command)):
                with suppress(Refused):
                    preview(command)
            seen.why_not(command)
            battle.do(command, by)
            accepted += 1
        except Refused as refusal:
            assert str(refusal).endswith((".", "?"))
        assert not invariants.broken(battle.state)
    again = Battle.from_file(battle.to_file())
    assert again.state == battle.state
    # A file leaves out the words of a sealed note.
    assert all(
        one == other
        for one, other in zip(again.entries, battle.entries, strict=True)
        if one.command.kind != "note"
    )
    assert accepted, "no made-up command was accepted"
