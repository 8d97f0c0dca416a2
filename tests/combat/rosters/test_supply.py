"""Where bought vehicles go."""

import pytest

from combat.rosters.unit import by_platoon
from tests.combat.rosters.helpers import bought, unit_of


def sizes_after_buying(unit, count, platoon):
    after = bought(unit, count=count, platoon=platoon).unit
    return {name: len(vehicles) for name, vehicles in by_platoon(after.vehicles).items()}


@pytest.mark.parametrize(
    ("count", "typed", "expected"),
    [
        (36, "Platoon 2", {f"Platoon {number}": 4 for number in range(2, 11)}),
        (10, "Lancers", {"Lancers 1": 4, "Lancers 2": 3, "Lancers 3": 3}),
        (10, "7", {"7": 4, "8": 3, "9": 3}),
        (9, "Lancers", {"Lancers": 9}),
        (12, "HQ", {"HQ": 12}),
        (12, "First", {"First": 16}),
    ],
)
def test_a_companys_worth_for_a_new_platoon_is_divided(count, typed, expected):
    assert sizes_after_buying(unit_of(), count, typed) == {"First": 4} | expected


def test_the_new_platoons_pass_over_a_name_that_is_taken():
    unit = bought(unit_of(), count=1, platoon="Troop 2").unit
    sizes = sizes_after_buying(unit, 12, "Troop 1")
    assert sizes == {"First": 4, "Troop 2": 1, "Troop 1": 4, "Troop 3": 4, "Troop 4": 4}
