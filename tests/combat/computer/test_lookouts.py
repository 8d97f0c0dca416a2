from combat.engine.commands import Deploy
from combat.engine.model.setup import Objective
from tests.combat.computer.arms import play_phase
from tests.combat.engine.artillery_helpers import add, shoot, squad
from tests.combat.engine.helpers import box, tank


def test_an_observer_sets_up_where_it_can_see_the_enemy_come():
    """A long wood hides all but the east end of its zone, and the objective is in the west."""
    fields = {"hidden": True, "everyone_sees": False, "turn_limit": 12, "phase": "deployment"}
    battle = shoot(
        9,
        [(tank(), (90, 15))],
        ground=(box("woods", 0, 72, 80, 78),),
        observer=squad(2),
        objectives=(Objective("the farm", (10, 60)),),
        more=lambda forces: add(forces, "a", "Red", [tank()]),
        **fields,
    )
    battle.do(Deploy(("a1",), (10, 85)), "a")
    play_phase(battle)
    assert battle.state.units["a1"].position[0] > 80
