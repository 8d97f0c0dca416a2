from django.test import Client

from afvdesign.library import builtin, saving
from afvdesign.models import Vehicle
from combat.battles.storage import store
from combat.engine.commands import Concede
from combat.models.challenges import Challenge
from combat.rosters import ledger
from combat.rosters.unit import Staff
from tests.combat.rosters.helpers import bought, change
from tests.support.pages import at, hidden_fields

# The article's M-1 costs Cr2,327,860 at TL8, so the usual Cr3,000,000 buys one. A Mastiff is Cr566,260.
KEYS = ("m1-abrams", "mastiff", "polecat", "curlew", "oryx")
TERMS = {"ground": "map:crossroads", "budget": "3,000,000", "tech_level": 8, "turns": 12, "side": "a"}


def stock_the_library():
    drafts = builtin.built_in_drafts()
    for key in KEYS:
        if not Vehicle.objects.filter(builtin_key=key).exists():
            saving.create(None, drafts[key], builtin_key=key)


def vehicle(key):
    return Vehicle.objects.get(builtin_key=key).pk


def challenge_from(client, against, **terms):
    reply = client.post(at("challenges:new"), {**TERMS, "against": getattr(against, "pk", against), **terms})
    assert reply.status_code == 302, reply.context["form"].errors
    return Challenge.objects.latest("pk")


def add(client, address, **numbers):
    for key, number in numbers.items():
        for _ in range(number):
            assert client.post(address, {"more": vehicle(key.replace("_", "-"))}).status_code == 302


def lock(client, address):
    return client.post(address, {"do": "lock", "seen": hidden_fields(client.get(address))["seen"]})


def accepted(cast, accepting=None, **terms):
    """Anna has challenged Boris, and each has picked but not locked: four Mastiffs against six Polecats."""
    challenge = challenge_from(cast.clients["a"], cast.b, **terms)
    address = challenge.get_absolute_url()
    cast.clients["b"].post(address, {"do": "accept", **(accepting or {})})
    for is_challenger, line in ((True, [vehicle("mastiff"), 4]), (False, [vehicle("polecat"), 6])):
        pick = next(each for each in challenge.picks.all() if (each.side == challenge.side) == is_challenger)
        challenge.picks.filter(pk=pick.pk).update(lines=[line])
    challenge.refresh_from_db()
    return challenge


def battle_of(challenge):
    return Challenge.objects.get(pk=challenge.pk).battle


def started(cast, accepting=None, **terms):
    challenge = accepted(cast, accepting, **terms)
    for role in "ab":
        assert lock(cast.clients[role], challenge.get_absolute_url()).status_code == 302
    return battle_of(challenge)


def guest_of(cast, **terms):
    """Anna's challenge, the browser of the guest who has accepted it, and the guest's own address."""
    challenge, guest = challenge_from(cast.clients["a"], "guest", **terms), Client()
    return challenge, guest, guest.post(at("challenges:invitation", challenge.token), {"do": "accept"}).url


def concede(battle, side="b"):
    battle.refresh_from_db()
    store.play(battle, Concede(side), by=side, version=battle.version_for(side))


def token(battle, role):
    return battle.seats.get(role=role).token


def fielded(battle, side):
    setup = store.position_of(battle).state.setup
    return sorted(setup.sheet_of[unit].name for unit in setup.forces[side])


def unit_for(member, key, count):
    roster = ledger.create(member, f"{member}’s Own", Staff(rating=11))
    change(roster, lambda unit: bought(unit, key, count))
    return roster
