"""Who gets a vehicle's link preview, Share menu and pictures."""

import re
from html import unescape

import pytest
from django.db import OperationalError, connections

from afvdesign.rules.design.link import to_token
from hulldown.core.models import Club
from tests.afvdesign.library.helpers import MASTIFF
from tests.support.pictures import picture_in

PARTS = ("share/", "card.png", "token.png", "drawing.svg")
DESIGNER = f"/design/?d={to_token(MASTIFF)}"


def preview(reply):
    found = re.findall(r'<meta property="og:([\w:]+)" content="([^"]*)">', reply.text)
    return {name: unescape(value) for name, value in found}


def test_a_public_vehicle_and_a_designer_link_show_their_card(client, shelve):
    name = '"><b>Tom & Jerry'
    vehicle = shelve(name, visibility="public")
    for address in (vehicle.get_absolute_url(), f"/design/?d={to_token(vehicle.design)}"):
        tags = preview(client.get(address))
        assert (tags["title"], tags["url"]) == (name, f"http://testserver{address}")
        assert tags["image"].startswith("http://testserver/")
        card = client.get(tags["image"])
        assert card["Content-Disposition"].startswith("inline")
        assert picture_in(card.content).size == (int(tags["image:width"]), int(tags["image:height"]))
        assert int(tags["image:width"]) >= 1200
    assert preview(client.get(f"{DESIGNER}&vehicle={vehicle.pk}"))
    assert not preview(client.get("/design/"))


@pytest.mark.parametrize("visibility", ["private", "club"])
def test_other_vehicles_have_no_preview_and_strangers_get_nothing(
    client, mine, client_of, admin, shelve, visibility
):
    vehicle = shelve(visibility=visibility)
    page = vehicle.get_absolute_url()
    assert not preview(mine.get(page)) and not preview(client.get(f"{DESIGNER}&vehicle={vehicle.pk}"))
    for stranger in [client, client_of(admin)] if visibility == "private" else [client]:
        assert {stranger.get(page + part).status_code for part in PARTS} == {404}
    own = mine.get(f"{page}card.png")
    assert own["Content-Type"] == "image/png" and "no-store" in own["Cache-Control"]
    assert (
        f"Only {'you' if visibility == 'private' else 'members'} can open" in mine.get(f"{page}share/").text
    )


def test_a_closed_club_shows_visitors_no_card(client, mine, shelve):
    page = shelve(visibility="public").get_absolute_url()
    Club.objects.update_or_create(pk=Club.ONLY, defaults={"visitors_may_browse": False})
    assert not preview(mine.get(page)) and not preview(client.get(DESIGNER))
    card = DESIGNER.replace("?", "card.png?")
    assert {client.get(address).status_code for address in [card, *(page + part for part in PARTS)]} == {302}
    menu = client.get(DESIGNER.replace("?", "share/?")).text
    assert "card.png" not in menu and "Discord" in menu
    assert mine.get(card).status_code == 200


def test_a_designer_link_and_its_texts_outlast_the_database(client, monkeypatch):
    def away():
        raise OperationalError

    monkeypatch.setattr(connections["default"], "cursor", away)
    assert "Mastiff" in client.get(DESIGNER).text
    assert "Discord" in client.get(DESIGNER.replace("?", "share/?")).text


def test_texts_end_with_a_link_that_strangers_can_open(mine, shelve):
    def link_in_text(vehicle):
        return re.search(r"\[url=http://testserver(.*?)\]", mine.get(f"/library/{vehicle.pk}/share/").text)[1]

    public = shelve(visibility="public")
    assert link_in_text(public) == public.get_absolute_url()
    assert link_in_text(shelve()).startswith("/design/?d=")
