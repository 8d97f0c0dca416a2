"""Asking a route as everybody who might: each player, the referee, another member, an admin and a visitor."""

from django.db import transaction
from django.test import Client

from combat.battles.storage import store
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from hulldown.core.models import Member

NAMES = {"a": "Anna", "b": "Boris", "referee": "Rita", "other": "Otto", "admin": "Ada"}
EVERYBODY = (*NAMES, "visitor")


class Cast:
    """`cast.a`, `cast.b`, `cast.referee`, `cast.other` and `cast.admin` are members."""

    def __init__(self):
        self.clients = {role: Client() for role in EVERYBODY}
        for role, name in NAMES.items():
            setattr(self, role, Member.objects.create_user(name, is_admin=role == "admin"))
            self.clients[role].force_login(getattr(self, role))

    def battle(self, scenario="crossroads", *, refereed=True):
        """On a map, between `a` and `b`. Without a referee, it is as a challenge leaves it."""
        battle = store.start_battle(self.referee, READY[scenario].setup(on_map=True))
        unrefereed = {} if refereed else {"referee": None, "from_challenge": True}
        Battle.objects.filter(pk=battle.pk).update(player_a=self.a, player_b=self.b, **unrefereed)
        battle.refresh_from_db()
        return battle

    def replies(self, address, data=None):
        """Each role's reply to a GET, or to a POST of `data`. What one changes is undone before the next."""
        found = {}
        for role, client in self.clients.items():
            with transaction.atomic():
                found[role] = client.get(address) if data is None else client.post(address, data)
                transaction.set_rollback(True)
        return found

    def admitted(self, address, data=None):
        """The roles that are neither refused nor sent to sign in."""
        return {role for role, reply in self.replies(address, data).items() if not _turned_away(reply)}


def _turned_away(reply):
    assert reply.status_code < 500
    assert reply.status_code != 405, "The route does not take that method."
    return reply.status_code in (401, 403, 404, 410) or "?next=" in reply.get("Location", "")
