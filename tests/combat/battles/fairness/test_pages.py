import re

import pytest
from msgspec.structs import replace

from combat.balance import games
from combat.balance.tally import Game
from combat.battles.fairness import views, work
from combat.battles.storage import drafts, store
from hulldown.core.models import Job, new_token
from tests.combat.balance.helpers import ABRAMS, battle, stand_in, tank, true_chance
from tests.combat.battles.setup.drafts import HTMX, words
from tests.support.pages import at, hidden_fields

UNEVEN = battle([(tank(), 8)], [(tank(), 4)])


class Page:
    def __init__(self, client, member, setup=UNEVEN):
        self.client, self.battle = client, drafts.create(member, setup)

    def get(self):
        return self.client.get(at("battles:fairness", self.battle.pk))

    def press(self, do="", on=None, **fields):
        sent = hidden_fields(on or self.get()) | {"do": do, "change_key": new_token()} | fields
        return self.client.post(at("battles:try_fairness", self.battle.pk), sent, follow=True)

    def poll(self, shown):
        query = {"showing": shown.context["showing"]}
        return self.client.get(at("battles:fairness_progress", self.battle.pk), query, headers=HTMX)

    def edit(self, **fields):
        drafts.edit(self.battle, lambda setup: replace(setup, **fields))

    @property
    def setup(self):
        return drafts.setup_of(self.battle)


@pytest.fixture
def fair(referee, member):
    return Page(referee, member)


def after_game(monkeypatch, last, action):
    def play(setup, seed, number, pulse):
        if number == last:
            action()
        return stand_in(setup, seed, number)

    monkeypatch.setattr(work, "_SECONDS_BETWEEN_REPORTS", 0)
    monkeypatch.setattr(games, "play", play)


def test_one_tap_shows_chances_length_and_losses(fair, monkeypatch):
    def play(setup, seed, number, pulse):
        return Game(*(("a", 4, (1, 4)), ("a", 6, (0, 4)), ("b", 6, (8, 2)), (None, 30, (3, 0)))[number % 4])

    monkeypatch.setattr(games, "play", play)
    text = words(fair.press())
    assert "It favors Red" in text
    assert "Red wins 50% 40% to 60% Blue wins 25% 18% to 34% Drawn 25% 18% to 34%" in text
    assert "Usual length 6 turns" in text
    assert "Red 3.0 of 8, Blue 2.5 of 4" in text
    assert "From 100 games in which the computer played both sides" in text
    assert "tried on generated farmland" in text
    assert "From 100 games" in words(fair.press())
    assert "From 200 games" in words(fair.press("play"))


def test_results_belong_to_the_setup_that_they_were_played_on(fair):
    shown = fair.press()
    assert fair.poll(shown).status_code == 204
    fair.edit(name="Renamed", briefing="New words", side_briefings={"a": "Secret words"})
    assert "From 100 games" in words(fair.get())
    fair.edit(night=True)
    assert fair.poll(shown).headers["HX-Refresh"] == "true"
    changed = fair.get()
    assert "The set-up has changed since" in words(changed)
    assert not re.search(r"Red wins|<circle[^>]*side-a", changed.text)
    assert "The set-up has changed since that page" in words(fair.press("even", on=shown))
    fair.edit(night=False)
    assert "From 100 games" in words(fair.get())


def test_it_fills_in_as_games_finish_and_can_be_stopped(fair, queue, monkeypatch):
    waiting, seen = fair.press(), []
    assert "Waiting its turn" in words(waiting)
    after_game(monkeypatch, 30, lambda: seen.extend([fair.poll(waiting), fair.press("stop")]))
    queue.run()
    assert "30 of 100 games played" in words(seen[0])
    assert re.search(r"<rect[^>]*side-b", seen[0].text)
    assert "Stopped. It favors Red" in words(fair.get())
    assert "From 30 games" in words(fair.get())
    assert "Play 70 more" in words(fair.get())


def test_the_games_end_when_the_setup_changes(fair, queue, monkeypatch):
    fair.press()
    after_game(monkeypatch, 9, lambda: fair.edit(night=True))
    queue.run()
    assert len(Job.objects.get().result["games"]) == 10
    assert "Red wins" not in words(fair.get())


def test_the_games_end_when_their_time_is_up(fair, settings):
    settings.FAIRNESS_SECONDS = 0
    assert "Stopped after 0 games" in words(fair.press())


def test_a_game_that_cannot_be_finished_is_owned_up_to(fair, monkeypatch):
    def play(setup, seed, number, pulse):
        if (seed, number) == ("trial", 7) or number >= 100:
            raise games.Unfinished
        return stand_in(setup, seed, number)

    monkeypatch.setattr(games, "play", play)
    assert "It could not finish 1 other game" in words(fair.press())
    assert "keeps failing to finish" in words(fair.press("play"))


def test_a_proposal_is_applied_with_a_tap_and_keeps_a_newer_briefing(fair):
    fair.press()
    proposed = fair.press("even")
    assert "Checked by 60 further games" in words(proposed)
    assert fair.setup == UNEVEN
    fair.edit(briefing="Written meanwhile")
    applied = fair.press("apply", on=proposed)
    assert re.search(r"Done: (Add|Take) \d × Tank 30", words(applied))
    assert "From 100 games" in words(applied)
    assert 0.3 < true_chance(fair.setup) < 0.7
    assert fair.setup.briefing == "Written meanwhile"
    units = fair.setup.units
    assert "The set-up has changed" in words(fair.press("apply", on=proposed))
    assert fair.setup.units == units


def test_it_says_so_when_nothing_evens_it_up(fair, monkeypatch):
    monkeypatch.setattr(games, "play", lambda *_, pulse: Game("a", 3))
    fair.press()
    text = words(fair.press("even"))
    assert "No change was found that evens it up" in text
    assert "adding vehicles to Blue; taking vehicles from Red" in text


def test_an_opponent_is_put_into_the_setup(referee, member):
    fair = Page(referee, member, battle([(ABRAMS, 5)], []))
    assert "cannot play this battle yet. Blue has no units." in words(fair.press())
    text = words(fair.press("opponent", side="b", tech_level="9"))
    assert "The opponent is in the set-up. Near level" in text
    assert {fair.setup.sheet_of[unit].profile.tech_level for unit in fair.setup.forces["b"]} == {9}


def test_an_uneven_opponent_is_only_offered(fair, monkeypatch):
    monkeypatch.setattr(games, "play", lambda *_, pulse: Game("a", 3))
    offered = fair.press("opponent", side="b", tech_level="6")
    assert "No even opponent was found" in words(offered)
    assert fair.setup == UNEVEN
    fair.press("apply", on=offered)
    assert fair.setup.sheet_of[fair.setup.forces["b"][0]].design


@pytest.mark.parametrize("meanwhile", ["changed", "stopped", "started"])
def test_an_opponent_never_overwrites_what_happened_meanwhile(fair, queue, monkeypatch, meanwhile):
    happen = {
        "changed": lambda: fair.edit(night=True),
        "stopped": lambda: fair.press("stop"),
        "started": lambda: store.start(fair.battle),
    }[meanwhile]
    search = work.leveling.even_opponent
    monkeypatch.setattr(work.leveling, "even_opponent", lambda *given: (search(*given), happen())[0])
    fair.press("opponent", side="b", tech_level="8")
    queue.run()
    assert fair.setup.units == UNEVEN.units
    assert Job.objects.get().state == "done"


@pytest.mark.parametrize(
    ("setup", "fields", "message"),
    [
        (battle([(tank(), 60)], [(tank(), 1)]), {"do": "play"}, "up to 60 units, and this one has 61"),
        (replace(UNEVEN, turn_limit=51), {"do": "play"}, "up to 50 turns"),
        (UNEVEN, {"do": "even"}, "nothing to even up"),
        (UNEVEN, {"do": "apply", "proposal": "x"}, "replaced by a newer search"),
        (UNEVEN, {"do": "opponent", "side": "b", "tech_level": "16"}, "Choose a tech level"),
        (battle([(tank(300), 1)], []), {"do": "opponent", "side": "b", "tech_level": "6"}, "a higher TL"),
    ],
)
def test_what_cannot_be_done_is_refused_at_once(referee, member, setup, fields, message):
    assert message in words(Page(referee, member, setup).press(**fields))
    assert not Job.objects.exists()


def test_a_member_has_one_run_at_a_time_and_only_so_many_a_minute(fair, member, queue, monkeypatch):
    monkeypatch.setattr("hulldown.core.throttle.time", type("Clock", (), {"time": lambda: 0}))
    monkeypatch.setattr(views, "STARTS_A_MINUTE", 2)
    fair.press()
    assert "still trying your battle “Trial”" in words(Page(fair.client, member).press())
    assert [fair.press("play").status_code for _ in range(2)] == [200, 429]
    assert Job.objects.unfinished().count() == 1


def test_only_the_referee_sees_it_and_only_until_the_start(fair, other_member, member):
    shown, pk = fair.press(), fair.battle.pk
    addresses = [at("battles:fairness", pk), at("battles:fairness_progress", pk)]
    addresses += [at("battles:measure_ground", pk), Job.objects.get().get_absolute_url()]
    fair.client.force_login(other_member)
    assert {fair.client.get(address).status_code for address in addresses} == {404}
    assert fair.press("play", on=shown).status_code == 404
    fair.client.force_login(member)
    store.start(fair.battle)
    assert fair.get().url == fair.battle.get_absolute_url()
    assert (fair.poll(shown).text, fair.poll(shown).headers["HX-Refresh"]) == ("", "true")
