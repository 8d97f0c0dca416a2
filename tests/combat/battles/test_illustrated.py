import pytest
from django.test import Client

from afvdesign.rules.design.examples import example
from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.commands import EndBattle, EndPhase, Inflict
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.scenarios import READY
from hulldown.core.pictures import png
from tests.combat.rosters.helpers import play
from tests.support.pages import at
from tests.support.pictures import picture_in, words_in

M1 = example("m1-abrams")


@pytest.fixture
def words_on_the_page(referee, monkeypatch):
    """Those of the drawing that would have become the PNG."""
    monkeypatch.setattr(png, "to_png", lambda svg, *size, **options: svg)
    return lambda battle: words_in(referee.get(at("battles:illustrated", battle.pk)).text)


def test_the_page_tells_the_result_and_the_losses(battle, words_on_the_page):
    play(battle, Inflict("b1", effect="destroyed"), Inflict("b2", effect="destroyed"), EndBattle("a"))
    words = words_on_the_page(battle)
    side_b = words.index("VICTOR") + words[words.index("VICTOR") :].index("3 × Badger tank destroyer")
    assert words[side_b + 1] == "1 in action, 2 destroyed"
    assert [words[place + 1] for place, word in enumerate(words) if word == "Destroyed"] == ["0", "2"]
    assert "4 in action" in words
    assert any(word.startswith("Blue 2 is destroyed.") for word in words)


def test_nobody_gets_it_until_the_end_and_then_every_seat_does(member, other_member, referee):
    battle = store.start_battle(member, READY["crossroads"].setup(on_map=True, hidden=True))
    own, token = at("battles:illustrated", battle.pk), seats_of(battle)["b"].token
    by_seat = at("maps:illustrated", token)
    for early in (referee.get(own), Client().get(by_seat)):
        assert early.status_code == 404 and "Nothing here" in early.text

    play(battle, EndPhase(), EndBattle("a"))
    assert own in referee.get(at("battles:report", battle.pk)).text
    assert by_seat in Client().get(at("maps:report", token)).text
    page = picture_in(Client().get(by_seat).content)
    assert [round(pixels / page.info["dpi"][0] * 25.4) for pixels in page.size] == [210, 297]
    referee.force_login(other_member)
    assert referee.get(own).status_code == 404


def test_a_crowd_of_kinds_is_all_counted_and_no_briefing_is_told(member, words_on_the_page):
    forces = Forces()
    for number in range(30):
        forces.platoon(
            "a", f"Platoon {number}", sheet_from_design(M1.but(name=f"Mark {number}")), 2, f"R{number}"
        )
    forces.platoon("b", "Lone", sheet_from_design(M1), 1, "Blue")
    setup = forces.setup(name="Crowd", side_briefings={"a": "SECRET"}, referee_briefing="SECRET")
    battle = store.start_battle(member, setup)
    play(battle, EndBattle(None))
    words = words_on_the_page(battle)
    assert any(word.startswith("And ") for word in words) and "SECRET" not in " ".join(words)
    assert sum(int(word.split()[0]) for word in words if word.endswith(" in action")) == 61
