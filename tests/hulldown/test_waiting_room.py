import http.client
import re
import select
import socket
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.db import OperationalError

from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.commands import EndPhase
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from hulldown.hosting import serving, waiting_room
from hulldown.hosting.waiting_room import WaitingRoom
from tests.support.server import Browser, Server

START_A_BATTLE = """
from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.scenarios import READY
from hulldown.core.models import Member
battle = store.start_battle(Member.objects.create_user("referee"), READY["crossroads"].setup(on_map=True))
print(f"{seats_of(battle)['spectator'].get_absolute_url()}poll/?v={battle.version_spectator}&wait")
"""


class Channel:
    def __init__(self, address, error=None):
        path, _, query = address.partition("?")
        self.requests = [SimpleNamespace(path=path, query=query, error=error)]


@pytest.fixture
def battle(member):
    return store.start_battle(member, READY["crossroads"].setup())


@pytest.fixture
def served():
    return []


@pytest.fixture
def room(served):
    return WaitingRoom(served.append, seats=30)


def poll_of(battle):
    return f"{seats_of(battle)['referee'].get_absolute_url()}poll/?v={battle.version_referee}&wait"


def test_one_query_looks_for_all_and_only_those_with_news_go_on(
    room, served, battle, member, django_assert_num_queries
):
    other = store.start_battle(member, READY["crossroads"].setup())
    ours, theirs = ([Channel(poll_of(each)) for _ in range(15)] for each in (battle, other))
    for channel in ours + theirs:
        room.admit(channel)
    with django_assert_num_queries(1):
        room.look()
    assert served == []
    store.play(battle, EndPhase(), by="referee", version=battle.version_referee)
    room.look()
    room.look()
    assert (set(served), len(served)) == (set(ours), 15)


def test_other_requests_and_polls_without_a_seat_go_straight_on(room, served, battle):
    poll = poll_of(battle)
    addresses = (poll.removesuffix("&wait"), poll.replace("poll/", "panel/"), "/nowhere/?v=1&wait", "/ping")
    others = [*map(Channel, addresses), Channel(poll, error="unreadable")]
    polls = [Channel(poll) for _ in range(31)]
    for channel in others + polls:
        room.admit(channel)
    assert served == [*others, polls[-1]]


@pytest.mark.parametrize("cause", ["time is up", "the link is closed", "the database is lost"])
def test_no_poll_is_left_waiting(room, served, battle, monkeypatch, cause):
    def fail(shown):
        raise OperationalError

    if cause == "time is up":
        monkeypatch.setattr(waiting_room, "HOLD_SECONDS", 0)
    room.admit(Channel(poll_of(battle)))
    if cause == "the link is closed":
        battle.seats.update(open=False)
    if cause == "the database is lost":
        monkeypatch.setattr(waiting_room.polling, "without_news", fail)
        monkeypatch.setattr(waiting_room, "connection", SimpleNamespace(close=lambda: None))
    room.look()
    assert len(served) == 1


def test_a_server_holds_more_polls_than_it_has_threads(started_club, hulldown):
    with Server(started_club) as server, ExitStack() as opened:
        poll = re.search(r"/\S+&wait", hulldown("shell", "-c", START_A_BATTLE).stdout)[0]
        pages = [
            opened.enter_context(closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)))
            for _ in range(5 * serving.THREADS)
        ]
        for page in pages:
            page.request("GET", poll)
        Browser(server.port).get("/library/")
        assert select.select([page.sock for page in pages], [], [], 0)[0] == []
        with (
            closing(sqlite3.connect(Path(started_club["HULLDOWN_DATA"], "hulldown.sqlite3"))) as other,
            other,
        ):
            other.execute(f"UPDATE {Battle._meta.db_table} SET version_spectator = 77")
        assert {page.getresponse().read() for page in pages} == {b"77"}


def test_a_poll_with_no_news_keeps_its_connection_unless_they_are_scarce(started_club, hulldown):
    def is_kept(**headers):
        with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as page:
            for _ in range(2):
                page.request("GET", poll, headers=headers)
                reply = page.getresponse()
                assert (reply.status, reply.read()) == (204, b"")
            return page.sock is not None

    with Server(started_club) as server, ExitStack() as opened:
        poll = re.search(r"/\S+(?=&wait)", hulldown("shell", "-c", START_A_BATTLE).stdout)[0]
        assert is_kept()
        assert not is_kept(Connection="close")
        for _ in range(serving.MOST_CONNECTIONS // 2):
            opened.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        assert not is_kept()
