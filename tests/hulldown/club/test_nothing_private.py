"""Two clubs that differ only in what a viewer may not see look the same to that viewer."""

import re
from random import Random

import pytest
from django.db import transaction

from afvdesign.library import saving
from combat.engine.commands import Undo
from combat.models.battles import Battle
from combat.models.challenges import Challenge
from combat.models.comments import Comment
from hulldown.core.models import Club
from tests.support import voting
from tests.support.club import (
    begin,
    fought,
    give,
    review,
    revise,
    saved,
    shoot_down,
    survey,
    tank,
    two_platoons,
)
from tests.support.pages import at

KILLS = [("a1", "b1"), ("b2", "a2")]


class World:
    """What the viewer may see, and the ways of adding what they may not. Anna and Boris do all of those."""

    def __init__(self, cast, viewer):
        self.cast, self.viewer = cast, viewer
        self.players = {"player_a": cast.a, "player_b": cast.b, "ranked": True}
        self.design = saved(cast.b, "Stag", "public")
        # Its enemy is in no library, until a secret puts it in a private one.
        self.setup = two_platoons(tank("Ghost"), self.design.design)
        self.battle = fought(cast.referee, "a", self.setup, KILLS, **self.players, all_agree=True)
        self.survey = survey("Best of the year")
        review(cast.a, "Ogre")
        Comment.objects.create(vehicle=self.design, author=cast.a, text="In the open")

    def addresses(self):
        news = at("club:news")
        return [
            *(at("home"), news, f"{news}?kind=battle", at("club:ladder"), at("club:members")),
            *(member.get_absolute_url() for member in (self.cast.a, self.cast.b)),
            *(
                self.design.get_absolute_url(),
                at("battles:index"),
                at("comments:thread", "battle", self.battle.pk),
            ),
        ]

    def seen(self):
        client = self.cast.clients[self.viewer]
        # Keys differ at each request, and "a second ago" moves on.
        moving = r'(csrf-token" content|csrfmiddlewaretoken" value|change_key" value)="[^"]*"|<time.*?</time>'
        return {address: re.sub(moving, "", client.get(address).text) for address in self.addresses()}

    def talk(self, **subject):
        Comment.objects.create(author=self.cast.a, text="Secret words", **subject)

    def secret_killer(self):
        self.talk(vehicle=saved(self.cast.a, "Ghost", "private"))

    def secret_twin(self):
        saved(self.cast.a, "Stag", "private")

    def secret_once_shared(self):
        vehicle = saved(self.cast.a, "Ghost", "public")
        self.talk(vehicle=vehicle)
        revise(vehicle, visibility="private")

    def secret_in_the_bin(self):
        vehicle = saved(self.cast.a, "Ghost", "public")
        self.talk(vehicle=vehicle)
        saving.set_binned(vehicle, True)

    def secret_battle_in_play(self):
        shoot_down(begin(self.cast.referee, self.setup, **self.players, all_agree=True), "a1", "b1")
        self.cast.battle(refereed=False)

    def secret_battle_resumed(self):
        battle = fought(self.cast.referee, "b", self.setup, **self.players, all_agree=True)
        self.talk(battle=give(battle, Undo()))

    def secret_battle_not_opened(self):
        unranked = self.players | {"ranked": False}
        self.talk(battle=fought(self.cast.referee, "b", self.setup, KILLS, **unranked))

    def secret_battle_binned(self):
        battle = fought(self.cast.referee, "b", self.setup, **self.players, all_agree=True)
        Battle.objects.filter(pk=battle.pk).update(binned=True)

    def secret_battle_of_old(self):
        self.talk(battle=fought(self.cast.referee, "b", self.setup, kept_private=True))

    def secret_game_with_the_computer(self):
        solo = {"solo": True, "referee_plays": "a", "player_a": self.cast.a}
        battle = fought(self.cast.a, "a", self.setup, **solo)
        type(battle.result).objects.filter(pk=battle.pk).update(level="veteran")

    def secret_challenge(self):
        Challenge.objects.create(challenger=self.cast.a, opponent=self.cast.b, to="member", own_forces=False)

    def secret_ballot(self):
        voting.cast(self.survey.lines.get(), self.cast.a, "9")

    def secret_drafts(self):
        review(self.cast.a, "Draft", published_at=None), review(self.cast.b, "Hidden", hidden=True)
        survey("Draft", opened=False)

    def secret_hidden_comments(self):
        if self.viewer != "admin":
            self.talk(vehicle=self.design, hidden=True), self.talk(battle=self.battle, hidden=True)
            self.talk(ready_scenario="crossroads", hidden=True)

    def secret_from_visitors(self):
        if self.viewer == "visitor":
            saved(self.cast.a, "Ghost", "club"), self.talk(vehicle=self.design)
            fought(self.cast.referee, "b", self.setup, **self.players, all_agree=True)


SECRETS = [name for name in vars(World) if name.startswith("secret_")]


@pytest.mark.parametrize("viewer", ["other", "admin", "visitor"])
def test_secrets_change_nothing_that_the_viewer_sees(cast, viewer):
    world, chance = World(cast, viewer), Random(viewer)
    without = world.seen()
    assert "Stag" in without[at("home")]
    assert ("Other vehicles" in without[world.design.get_absolute_url()]) == (viewer != "visitor")
    # All of them, and then some, in case one should hide the trace of another.
    for count in (len(SECRETS), 5, 2):
        chosen = chance.sample(SECRETS, count)
        with transaction.atomic():
            for secret in chosen:
                getattr(world, secret)()
            for address, page in world.seen().items():
                assert page == without[address], (address, chosen)
            transaction.set_rollback(True)


def test_a_ladder_game_shows_its_result_and_nothing_else(cast):
    world = World(cast, "other")
    seen = []
    for setup, kills in ((world.setup, KILLS), (two_platoons(tank("Wraith"), tank("Shade")), [])):
        with transaction.atomic():
            world.talk(battle=fought(cast.referee, "a", setup, kills, **world.players))
            seen.append(world.seen())
            transaction.set_rollback(True)
    changed = {address for address, page in world.seen().items() if page != seen[0][address]}
    assert changed == {at("club:ladder"), cast.a.get_absolute_url(), cast.b.get_absolute_url()}
    assert seen[0] == seen[1]


def test_a_closed_club_looks_empty_to_a_visitor(cast):
    Club.objects.create(pk=Club.ONLY, visitors_may_browse=False)

    def home():
        return re.sub(r'csrf-token" content="[^"]*"', "", cast.clients["visitor"].get(at("home")).text)

    empty = home()
    world = World(cast, "visitor")
    assert home() == empty
    assert not any(world.seen()[address] for address in world.addresses()[1:])
