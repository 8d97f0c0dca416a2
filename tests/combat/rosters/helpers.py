from django.urls import reverse
from msgspec.structs import replace

from afvdesign.rules.design.examples import example
from afvdesign.rules.worlds.quotes import quote
from combat.battles.storage import drafts, store
from combat.engine.commands import EndBattle, Inflict
from combat.engine.model import drafting
from combat.engine.model.forces import sheet_from_design
from combat.rosters import ledger, passing_time, supply
from combat.rosters.unit import FORMAT, Staff, Unit


def bought(unit, key="m1-abrams", count=4, platoon="First", terms=None, **options):
    return supply.buy(unit, example(key), quote(example(key), count, terms), platoon, **options)


def unit_of(key="m1-abrams", count=4, **staff):
    return bought(Unit(FORMAT, "Hammers", Staff(**staff)), key, count).unit


def altered(unit, *numbers, **fields):
    return unit.with_vehicles(replace(unit.vehicle(number), **fields) for number in numbers)


def advance(unit, days, roll=12, die=1, active=True):
    return passing_time.advance(
        replace(unit, active_service=active), days, lambda key, count: roll if count == 2 else die
    )


def change(roster, make):
    roster.refresh_from_db()
    ledger.record(roster, roster.version, make)
    roster.refresh_from_db()


def add_enemy(battle, key="mastiff"):
    def add(setup):
        setup, platoon = drafting.add_formation(setup, "b")
        return drafting.add_units(setup, platoon, [drafting.Recruit(sheet_from_design(example(key)))] * 2)

    drafts.edit(battle, add)


def begin(roster):
    """The roster's vehicles are u1 and up, against two Mastiffs."""
    roster.refresh_from_db()
    battle = ledger.send_to_battle(roster, roster.version, "a")
    add_enemy(battle)
    store.start(battle)
    return battle


def play(battle, *commands):
    battle.refresh_from_db()
    for command in commands:
        store.play(battle, command, by="referee", version=battle.version_referee)


def fought(roster):
    """The first vehicle is destroyed and the second has its turret damaged."""
    battle = begin(roster)
    play(
        battle, Inflict("u1", effect="destroyed"), Inflict("u2", effect="light", damage_die=5), EndBattle("a")
    )
    return battle


def url(name, *args):
    return reverse(f"rosters:{name}", args=args)


def act(client, roster, do, **fields):
    roster.refresh_from_db()
    form = {"do": do, "version": roster.version, **fields}
    return client.post(url("act", roster.pk), form, headers={"HX-Request": "true"})


def sortie_of(battle):
    return drafts.setup_of(battle).units[0].reference.partition("/")[0]


def bring_back(client, roster, battle):
    return act(client, roster, "return", subject=sortie_of(battle), battle=battle.pk)
