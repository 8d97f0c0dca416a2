"""Guests with seat links, who use the battle screen's own requests."""

import html

from django.test import Client
from django.urls import reverse
from msgspec.structs import asdict, replace

from combat.battles.post.papers import Papers
from combat.battles.seats import seats_of
from combat.battles.storage import drafts, history, store
from combat.engine.commands import EndPhase
from combat.engine.log import codec
from combat.instructions.wishes import USUAL
from combat.models.battles import Battle


def opened(client, address):
    """The version that a form names when it has just been opened."""
    return {"version": client.get(address).context["form"].initial["version"]}


class Player:
    def __init__(self, battle, side):
        self.pk, self.side, self.client = battle.pk, side, Client()
        self.token = seats_of(battle)[side].token
        self.address = reverse("maps:play", args=[self.token])

    @property
    def battle(self):
        return Battle.objects.get(pk=self.pk)

    @property
    def view(self):
        return store.position_of(self.battle).view(self.side)

    @property
    def version(self):
        return self.battle.version_for(self.side)

    @property
    def papers(self):
        return Papers(self.battle, self.side)

    @property
    def log(self):
        told = reversed(list(history.passages(self.battle, self.side)))
        return [line.text for passage in told for line in passage.lines]

    def plot_address(self, activity="move"):
        return reverse(f"maps:plot_{activity}:play", args=[self.token])

    def look(self):
        return html.unescape(self.client.get(self.address).text)

    def keep_up(self):
        """What an open page does by itself."""
        self.client.get(f"{self.address}panel/?v={self.version - 1}")

    def send(self, address=None, status=200, **fields):
        reply = self.client.post(f"{address or self.address}order/?v={self.version}", fields)
        assert reply.status_code == status, reply.text[:500]
        return html.unescape(reply.text)

    def give(self, order, **options):
        return self.send(order=codec.dump(order), **options)

    def end(self):
        return self.give(EndPhase())

    def plot(self, order, activity="move", **options):
        return self.give(order, address=self.plot_address(activity), **options)

    def instruct(self, **changes):
        fields = {name: value for name, value in asdict(replace(USUAL, **changes)).items() if value}
        address = f"{self.address}instructions/"
        assert self.client.post(address, fields | opened(self.client, address)).status_code == 302


def begin(referee, setup, *, seed="by post", ready=True, **fields):
    """With the usual instructions, as a challenge has them. Unless it is an ambush, it is then A's move."""
    battle = drafts.create(referee, setup)
    Battle.objects.filter(pk=battle.pk).update(**{"instructed": "ab", "seed": seed, **fields})
    store.start(battle, known_forces=True)
    players = Player(battle, "a"), Player(battle, "b")
    for player in players if ready else ():
        player.end()
    return players
