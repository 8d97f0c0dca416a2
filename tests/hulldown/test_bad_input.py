"""A slice of the bad-input trial, and a test of each kind of fault that it has found."""

import io
import json
import re
import signal
import time
from itertools import count, islice, repeat
from math import sin
from random import Random
from types import SimpleNamespace
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from django.conf import settings as django_settings
from django.test import Client

from afvdesign.rules.design.link import to_token
from afvdesign.rules.design.starters import blank
from afvdesign.rules.worlds.sector_file import read_sector
from combat.rules.terrain import MapRefused, read_map
from hulldown.backups import tables
from hulldown.core import workload
from hulldown.core.files import FileRefused, read_json
from hulldown.core.models import Member
from hulldown.hosting import startup
from hulldown.hosting.restoring import restore
from reviews.imports.reader.files import read_ratings
from trials.bad_input import crawl, readers, samples, sweep
from trials.bad_input.browser import Browser, undone
from trials.bad_input.club import found_club
from trials.bad_input.mutations import zipped
from trials.bad_input.verdicts import Verdicts

needs_the_time_cap = pytest.mark.skipif(not hasattr(signal, "SIGPROF"), reason="Windows has no such timer")


@needs_the_time_cap
def test_a_slice_of_the_trial(db, settings):
    settings.VISITOR_SECONDS_A_MINUTE = float("inf")
    startup.load_builtin_data()
    club, verdicts, rng = found_club(1, orders=40), Verdicts(), Random(1)
    wanted = rng.sample(list(crawl.routes()), 20)
    found = crawl.crawl(club, verdicts, wanted, thorough=False)
    list(islice(sweep.sweep(club, sweep.slots_of(found), rng, verdicts), 60))
    for name in readers.READERS:
        if name != "backup":
            list(islice(readers.fuzz(name, club, rng, verdicts), 4))
    assert list(verdicts.failures.values()) == []
    assert {each.route for each in found} == set(wanted)


@needs_the_time_cap
def test_the_trial_notices_a_crash_and_a_hang():
    verdicts = Verdicts(cpu_seconds=0.02)
    assert verdicts.judge("part", "", lambda: False) == "refused"
    assert verdicts.judge("part", "", lambda: 1 / 0) == "failed"
    assert verdicts.judge("part", "", lambda: any(n < 0 for n in count())) == "failed"
    assert [failure.cause.split()[0] for failure in verdicts.failures.values()] == [
        "ZeroDivisionError",
        "Hang",
    ]


@needs_the_time_cap
def test_the_trial_notices_a_crash_and_a_hang_inside_a_job(member):
    browser, verdicts = Browser(member), Verdicts(cpu_seconds=1)

    def attempt():
        return b"Nothing was imported" not in browser.upload("/battles/import/", b"nonsense").content

    assert attempt() is False
    for fault in (lambda data: 1 / 0, lambda data: any(n < 0 for n in count())):
        with patch("combat.battles.storage.transfer.OpenFile", fault):
            verdicts.judge("part", "", attempt)
    assert [each.cause.split()[0] for each in verdicts.failures.values()] == ["ZeroDivisionError", "Hang"]


def test_the_trial_can_ask_for_a_backup(admin, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    with undone():
        assert "ready to download" in Browser(admin).send("POST", "/club/backups/").text


def test_no_template_has_inline_script():
    inline = re.compile(
        r"<script(?![^>]*\s(?:src=|type=\"application/json\"))|\son[a-z]+=[\"']|hx-on|=[\"'](?:javascript|js):"
    )
    templates = [path for path in (django_settings.ASSET_ROOT / "templates").rglob("*") if path.is_file()]
    assert templates
    assert [path.name for path in templates if inline.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize("claim", ["charset=hex", "charset=unicode_escape", "charset=utf-7", "a*=b'c'%ff"])
def test_a_request_is_read_as_utf8_whatever_it_claims(db, claim):
    reply = Browser(None).send("GET", "/reviews/search/?q=%C3%A9%5Cud800%2B2AA-", kind=f"text/plain; {claim}")
    assert "é\\ud800+2AA-" in reply.text


def test_a_nul_in_an_address_is_never_looked_up(db):
    assert Browser(None).send("GET", "/club/join/a%00b/").status_code == 403


@needs_the_time_cap
def test_a_run_of_carriage_returns_does_not_hang_the_sector_reader():
    data = samples.sector_file("tabs") + b"\r" * 150_000
    assert Verdicts().judge("sector", "", lambda: len(read_sector(data).worlds) == 12) == "accepted"


def test_a_sector_file_has_a_limit_on_lines():
    with pytest.raises(FileRefused, match="more than 200,000 lines"):
        read_sector(b"x\n" * 200_001)


@pytest.mark.parametrize(("sheets", "refusal"), [(3, "100,000 rows"), (101, "100 sheets")])
def test_a_workbooks_limits_hold_for_its_sheets_together(sheets, refusal):
    with ZipFile(io.BytesIO(samples.as_xlsx([["game", "rating"], ["Ogre", 7]]))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    parts["xl/workbook.xml"] = re.sub(
        rb"<sheet [^>]*>", lambda tag: tag[0] * sheets, parts["xl/workbook.xml"]
    )
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = re.sub(rb'( r="[AB]?)2"', rb'\g<1>500"', parts[sheet])
    with patch("reviews.imports.reader.workbooks.MAX_LINES", 1000), pytest.raises(FileRefused, match=refusal):
        read_ratings(zipped(parts))


def test_json_of_nothing_but_empty_lists_is_refused_before_it_fills_memory():
    with pytest.raises(FileRefused, match="more than 50,000 lists"):
        read_json(b"[" + b"[]," * 60_000 + b"0]", max_bytes=10**6)


def test_a_backup_that_could_not_be_served_leaves_the_club_as_it_was(transactional_db, member):
    startup.load_builtin_data()
    with ZipFile(io.BytesIO(readers.backup_file())) as backup:
        parts = {name: backup.read(name) for name in backup.namelist()}
    rows = [json.loads(line) for line in parts["afvdesign_revision.jsonl"].splitlines()]
    columns = json.loads(parts["manifest.json"])["tables"]["afvdesign_revision"]["columns"]
    rows[0][columns.index("number")] = 9
    parts["afvdesign_revision.jsonl"] = "\n".join(map(json.dumps, rows)).encode()
    Member.objects.create_user("newer than the backup")
    with pytest.raises(FileRefused, match="damaged"):
        restore(io.BytesIO(zipped(parts)), replace=True)
    assert Member.objects.count() == 2


def test_huge_rows_of_a_backup_are_not_held_all_at_once():
    assert len(tables._next_batch(repeat([1, "x" * 5_000_000]))) == 2
    assert len(tables._next_batch(repeat([1, "x"]))) == 200


def test_a_road_may_loop_but_not_be_a_scribble():
    def roads(points, copies):
        return read_map({"features": [{"kind": "road", "points": points}] * copies}).features

    figure_of_eight = [[50 + 30 * sin(n / 30), 40 + 30 * sin(n / 15)] for n in range(200)]
    assert len(roads(figure_of_eight, 20)) == 20
    with pytest.raises(MapRefused, match="runs over itself too often"):
        roads([[10 + 90 * (n % 2), 10 + n / 50] for n in range(200)], 2)


def post_duel(body):
    return Client().post("/api/v1/duels/odds", body, content_type="application/json")


def test_a_duel_is_read_as_a_file_is():
    duel = samples.duels()[0]
    assert post_duel(b"\xef\xbb\xbf" + duel).status_code == 200
    twice = post_duel(duel[:-1] + b', "range_m": 5}')
    assert (twice.status_code, twice.json()["detail"]) == (422, "The key 'range_m' is given twice.")
    assert "line 1, column 2" in post_duel("{").json()["detail"]


def test_a_refusal_is_not_larger_than_the_nonsense_it_answers():
    nonsense = json.dumps({f"key{number}": 1 for number in range(5000)})
    reply = post_duel(nonsense)
    assert reply.status_code == 422
    assert len(reply.content) < len(nonsense)


@pytest.fixture
def clock(monkeypatch):
    """Each request takes `cost` seconds of processor time, in the minute that `now` falls in."""
    readings = count()
    clock = SimpleNamespace(cost=0, now=time.time(), time=lambda: clock.now)
    clock.thread_time = lambda: next(readings) * clock.cost
    monkeypatch.setattr(workload, "time", clock)
    workload._tally.cache_clear()
    yield clock
    workload._tally.cache_clear()


def test_a_visitors_costly_work_is_rationed_on_any_route(client, member, clock):
    clock.cost = 6
    assert [client.get("/rulings/").status_code for _ in range(4)] == [200, 200, 200, 429]
    refused = post_duel(samples.duels()[0])
    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= 60
    assert client.get("/ping").status_code == client.get("/club/sign-in/").status_code == 200
    assert client.get("/maps/play/a-seat/").status_code == 404
    assert client.get("/rulings/", REMOTE_ADDR="192.0.2.1").status_code == 200
    client.force_login(member)
    assert client.get("/rulings/").status_code == 200
    clock.now += 60
    assert Client().get("/rulings/").status_code == 200


def test_a_pictures_own_process_counts_as_the_visitors_work(client, db, clock):
    clock.monotonic = count(step=16).__next__
    address = f"/design/token.png?d={to_token(blank())}"
    assert [client.get(address).status_code for _ in range(2)] == [200, 429]


def test_cheap_requests_and_members_work_are_not_counted(client, member, clock, settings):
    settings.VISITOR_SECONDS_A_MINUTE, clock.cost = 0.01, 0.04
    assert [client.get("/rulings/").status_code for _ in range(2)] == [200, 200]
    clock.cost = 6
    client.force_login(member)
    assert client.get("/rulings/").status_code == Client().get("/rulings/").status_code == 200
