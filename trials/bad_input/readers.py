"""Sends damaged files where users send them. What is accepted must then be usable."""

import base64
import io
import json
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import NamedTuple
from urllib.parse import quote_from_bytes

from django.urls import reverse

from afvdesign.rules.design.file import read_design
from afvdesign.rules.design.link import to_token
from combat.battles.seats import seats_of, version_at
from combat.battles.storage import store
from combat.engine.battle import Battle as PlayedBattle
from combat.engine.commands import Note
from combat.engine.dice import SeededDice
from combat.engine.log import codec
from combat.engine.scenarios.file import read_scenario
from combat.models.battles import Battle
from hulldown.backups.writing import write_backup
from hulldown.core.files import FileRefused
from hulldown.hosting.restoring import restore
from trials.bad_input import mutations, samples
from trials.bad_input.browser import FORM, Browser, undone
from trials.bad_input.club import Club
from trials.bad_input.mutations import Damaged, Mutation, damage_json, damage_words, inside_zip
from trials.bad_input.verdicts import Verdicts, WrongAnswer

JSON = "application/json"
_ORDERS_PLAYED = 80


class Reader(NamedTuple):
    sound: Callable[[Club], list[bytes]]
    damage_structure: Mutation
    accepts: Callable[[Club, bytes], bool]


def fuzz(name: str, club: Club, rng: Random, verdicts: Verdicts) -> Iterator[None]:
    """Tries one input for each step that it is asked for. The first is sound, and must be accepted."""
    reader = READERS[name]
    sound = reader.sound(club)

    def attempt(data: bytes, must_accept: bool = False) -> bool:
        if reader.accepts is _backup:
            accepted = reader.accepts(club, data)
        else:
            with undone():
                accepted = reader.accepts(club, data)
        if must_accept and not accepted:
            raise WrongAnswer(f"a sound {name} was refused")
        return accepted

    verdicts.judge(name, "sample 0", partial(attempt, sound[0], must_accept=True))
    while True:
        yield
        number = rng.randrange(len(sound))
        mutation = mutations.damage_bytes if rng.random() < 0.25 else reader.damage_structure
        data, how = mutation(rng, sound[number])
        verdicts.judge(name, f"sample {number}, {how}", partial(attempt, data))


def _json_route(name: str) -> Callable[[Club, bytes], bool]:
    def accepts(club: Club, data: bytes) -> bool:
        reply = club.visitor.send("POST", reverse(f"api:{name}"), data, JSON)
        if reply.status_code != 200 and not (reply.status_code in (400, 422) and reply.json()["detail"]):
            raise WrongAnswer(f"{name} answered {reply.status_code}")
        return reply.status_code == 200

    return accepts


def _orders(club: Club) -> list[bytes]:
    """A note, which is always allowed, and each kind of order in the battle on the map."""
    commands = {entry.command.kind: entry.command for entry in club.played[1].entries}
    return [codec.dump(command).encode() for command in (Note("Hold the bridge"), *commands.values())]


def _order(club: Club, data: bytes) -> bool:
    for token in club.values_for("api/v1/seats/", "token"):
        body = b'{"version": %d, "order": %s}' % (version_at(token) or 0, data)
        reply = club.visitor.send("POST", f"/api/v1/seats/{token}/orders", body, JSON)
        if reply.status_code == 200:
            return True
        if not (reply.status_code in (400, 409, 422) and reply.json()["detail"]):
            raise WrongAnswer(f"an order was answered {reply.status_code}")
    return False


def _design_file(club: Club, data: bytes) -> bool:
    if club.visitor.upload(reverse("designer:open"), data).status_code != 200:
        return False
    token = to_token(read_design(data))
    for page in ("designer:sheet", "designer:share", "odds:rival_panel", "procurement:index"):
        club.visitor.send("GET", f"{reverse(page)}?d={token}")
    club.browser.send("POST", reverse("library:save"), f"d={token}&visibility=club".encode())
    return True


def _damage_link(rng: Random, token: bytes) -> Damaged:
    packed, how = mutations.damage_bytes(rng, base64.urlsafe_b64decode(token[1:] + b"=="))
    return token[:1] + base64.urlsafe_b64encode(packed), f"under its base64, {how}"


def _design_link(club: Club, token: bytes) -> bool:
    return (
        club.visitor.send("GET", f"{reverse('designer:sheet')}?d={quote_from_bytes(token)}").status_code
        == 200
    )


def _design_zip(club: Club, data: bytes) -> bool:
    reply = club.browser.upload(reverse("library:import"), data, "files", "designs.zip")
    for _ in ("to the job", "to its preview"):
        if "Location" in reply:
            reply = club.browser.send("GET", reply["Location"])
    return reply.content.count(b'name="ticked"') == 2


def _rule_set_file(club: Club, data: bytes) -> bool:
    """What is accepted is tried on the library, and opened in the editor."""
    arrived = club.browser.upload(reverse("house_rules:import"), data)
    if arrived.resolver_match.view_name != "house_rules:save":
        return False
    pk = arrived.resolver_match.kwargs["pk"]
    club.browser.open(reverse("rules_effect:draft", args=[pk]))
    club.browser.open(reverse("house_rules:chart", args=[pk, "main-weapons"]))
    return True


def _battle_files(club: Club) -> list[bytes]:
    return [samples.battle_file(each, entries) for each in club.played for entries in (1, 25, 60, None)]


def _battle_file(club: Club, data: bytes) -> bool:
    browser = club.browser
    arrived = browser.upload(reverse("battles:import"), data)
    if arrived.status_code != 200 or arrived.resolver_match.view_name in ("job", "battles:index"):
        return False
    battle = Battle.objects.latest("pk")
    store.forget_positions()
    for page, query in (("battle", ""), ("report", "?log"), ("export", "")):
        browser.open(reverse(f"battles:{page}", args=[battle.pk]) + query)
    address = seats_of(battle)["referee"].get_absolute_url()
    panel = f"{address}panel/?v={battle.version_referee}&pick="
    units = [unit.id for unit in store.position_of(battle).state.setup.units]
    for selected in (units[:1], units):
        browser.open(panel + "+".join(selected))
    if battle.on_map:
        _look_back(browser, battle)
    for order in ("answer", "end_phase", "undo", "redo"):
        battle.refresh_from_db()
        form = f'order={{"kind": "{order}"}}'
        browser.send("POST", f"{address}order/?v={battle.version_referee}", form.encode())
    return True


def _battle_set_up(club: Club, data: bytes) -> bool:
    """Odd figures in a record sheet do their harm in play, so an accepted battle is played on at random."""
    try:
        file = PlayedBattle.from_file(data)
    except FileRefused:
        return False
    battle = PlayedBattle(file.setup, file.dice)
    samples.play_on(battle, Random(data), _ORDERS_PLAYED)
    PlayedBattle.from_file(battle.to_file())
    return True


def _scenario_file(club: Club, data: bytes) -> bool:
    """What is accepted is shown, downloaded again and, if it can start, played on at random."""
    arrived = club.browser.upload(reverse("maps:import_scenario"), data).resolver_match
    if arrived.view_name != "battles:setup":
        return False
    read_scenario(
        club.browser.open(reverse("maps:export_setup", kwargs=arrived.kwargs)).content, unfinished=True
    )
    try:
        setup = read_scenario(data)
    except FileRefused:
        return True
    samples.play_on(PlayedBattle(setup, SeededDice("trial")), Random(data), _ORDERS_PLAYED // 2)
    return True


def _look_back(browser: Browser, battle: Battle) -> None:
    seats = seats_of(battle)
    for role in ("a", "b"):
        for page in ("panel", "reports"):
            browser.open(reverse(f"maps:{page}", args=[seats[role].token]))
        for step in (1, battle.version_for(role) // 2, battle.version_referee):
            browser.open(f"{reverse('maps:replay', args=[seats[role].token])}?seen_by={role}&step={step}")


def _map_file(club: Club, data: bytes) -> bool:
    arrived = club.browser.upload(reverse("maps:import"), data).resolver_match
    if arrived.view_name == "maps:map":
        club.browser.open(reverse("maps:measure", kwargs=arrived.kwargs) + "?line=0,0+10,10")
        club.browser.open(reverse("maps:index"))
    return arrived.view_name == "maps:map"


def _map_edit(club: Club, data: bytes) -> bool:
    address = reverse("maps:save", args=club.values_for("maps/", "key")[:1])
    form = f"version=1&tab=trial&stamp=1&name=Farm&width=120&height=90&features={quote_from_bytes(data)}"
    return club.browser.send("POST", address, form.encode(), FORM).status_code == 200


def _edited_features() -> bytes:
    features = json.loads(samples.map_file())["features"]
    return samples.as_json([each | {"number": number} for number, each in enumerate(features)])


def _sector_file(club: Club, data: bytes) -> bool:
    return b"worlds can build" in club.visitor.upload(reverse("procurement:sector"), data).content


def _ratings(club: Club, data: bytes) -> bool:
    reply = club.browser.upload(reverse("club_reviews:imports"), data)
    if reply.status_code == 200:
        club.browser.send("POST", reply.request["PATH_INFO"], b"scale=1-10&import=1")
    return reply.status_code == 200


def backup_file() -> bytes:
    written = io.BytesIO()
    write_backup(written)
    return written.getvalue()


def _backup(club: Club, data: bytes) -> bool:
    """It manages its own transactions, so it really does replace the club."""
    try:
        if copy := restore(io.BytesIO(data), replace=True).replaced:
            copy.unlink()
    except FileRefused:
        return False
    return True


_ROLLS = [{"hit": 9, "effect": 7, "damage": 3, "scrub": 7, "landing": 7}]
# The backup comes last, as the others need the club as it was.
READERS = {
    "design file": Reader(lambda _: samples.design_files(), damage_json, _design_file),
    "design link": Reader(
        lambda _: [to_token(d).encode() for d in samples.designs()], _damage_link, _design_link
    ),
    "design zip": Reader(
        lambda _: [mutations.zipped(dict(zip(("a.json", "b/é.json"), samples.design_files(), strict=False)))],
        inside_zip(damage_json),
        _design_zip,
    ),
    "rule set file": Reader(lambda _: [samples.rule_set_file()], damage_json, _rule_set_file),
    "battle file": Reader(_battle_files, damage_json, _battle_file),
    "battle set-up": Reader(
        lambda club: [samples.battle_file(each, 1) for each in club.played], damage_json, _battle_set_up
    ),
    "scenario file": Reader(lambda club: samples.scenario_files(club.played), damage_json, _scenario_file),
    "map file": Reader(lambda _: [samples.map_file()], damage_json, _map_file),
    "map edit": Reader(lambda _: [_edited_features()], damage_json, _map_edit),
    "sector file": Reader(
        lambda _: [*map(samples.sector_file, samples.SECTOR_LAYOUTS)], damage_words, _sector_file
    ),
    "ratings csv": Reader(lambda _: [*map(samples.as_csv, samples.ratings_tables())], damage_words, _ratings),
    "ratings xlsx": Reader(
        lambda _: [*map(samples.as_xlsx, samples.ratings_tables())], inside_zip(damage_words), _ratings
    ),
    "json evaluate": Reader(lambda _: samples.design_files(), damage_json, _json_route("evaluate_design")),
    "json odds": Reader(lambda _: samples.duels(), damage_json, _json_route("odds")),
    "json resolve": Reader(lambda _: samples.duels(rolls=_ROLLS), damage_json, _json_route("resolve_duel")),
    "json order": Reader(_orders, damage_json, _order),
    "backup": Reader(lambda _: [backup_file()], inside_zip(mutations.damage_json_lines), _backup),
}
