"""A challenge's shelf goes by the challenge's rules, and not by those that a design was saved with."""

from afvdesign.library import saving
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.house import house_charts
from tests.combat.challenges.helpers import challenge_from
from tests.support.club import tank
from tests.support.house_rules import stored
from tests.support.pages import at

GUN = PRINTED.weapons["heavy_turret_gun"]
DEAR = house_charts("Dear guns", {}, {"main_weapons.heavy_turret_gun.cost": GUN.cost + 4_000_000})


def offer(client, name, **terms):
    page = client.get(challenge_from(client, "club", **terms).get_absolute_url(), {"q": name}).text
    return page.partition(f'<span class="visually-hidden"> {name}</span> · ')[2].partition("<")[0]


def test_a_house_price_is_marked_and_gives_way_to_the_print(cast, anna):
    revision = stored(cast.a, DEAR)
    saving.create(cast.a, saving.Draft(tank("Hound").under(DEAR), "club"))
    assert offer(anna, "Hound", rules=revision.pk, budget=9_000_000) == "Cr4,566,260†"
    assert offer(anna, "Hound", rules="printed", budget=3_000_000) == "Cr566,260"
    assert "Cr4,566,260 † Dear guns" in anna.get(at("home")).text


def test_a_design_that_only_these_rules_allow_can_be_bought(cast, anna):
    late = house_charts("Late guns", {}, {"main_weapons.heavy_turret_gun.tech_level": 15})
    assert not saving.create(cast.a, saving.Draft(tank("Hound").under(late))).legal
    assert offer(anna, "Hound", rules="printed") == "Cr566,260"
    assert offer(anna, "Hound", rules=stored(cast.a, late).pk) == ""
