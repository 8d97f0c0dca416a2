"""The menu and the tab's title."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from combat.battles.seats import seats_of
from combat.engine.commands import EndPhase
from tests.combat.battles.play.driving import play


def told(reply):
    link = re.search(
        r'<header class="site-header.*?href="([^"]*)">(Your turn[^<]*)</a>.*?</header>', reply.text, re.S
    )
    assert ("<title>Your turn · " in reply.text) == bool(link)
    return link and link.groups()


def asked(client, address, **options):
    with CaptureQueriesContext(connection) as queries:
        client.get(address, **options)
    return sum("waiting_since" in query["sql"] or 'since" IS NOT NULL' in query["sql"] for query in queries)


def test_every_page_tells_only_the_player_who_is_awaited(cast):
    first, second = cast.battle(), cast.battle()
    for battle in (first, second):
        play(battle, EndPhase())
    page = reverse("library:index")
    found = {role: told(reply) for role, reply in cast.replies(page).items() if told(reply)}
    assert found == {"a": (first.get_play_url(), "Your turn (2)")}
    own_screen = cast.clients["a"].get(seats_of(first)["a"].get_absolute_url())
    assert told(own_screen) == (second.get_play_url(), "Your turn")


def test_it_costs_a_page_one_query_and_a_fragment_none(cast):
    battles = [cast.battle() for _ in range(3)]
    client, seat = cast.clients["a"], seats_of(battles[0])["a"].get_absolute_url()
    assert asked(client, reverse("library:index")) == 1
    assert asked(client, reverse("library:index"), headers={"HX-Request": "true"}) == 0
    assert asked(client, reverse("ping")) == asked(client, f"{seat}panel/") == 0
    assert asked(cast.clients["visitor"], reverse("library:index")) == 0
