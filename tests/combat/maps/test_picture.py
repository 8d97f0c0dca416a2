import pytest
from django.test import Client

from combat.models.maps import SavedMap
from combat.rules.terrain import BattleMap, Feature, Kind
from tests.support.pictures import picture_in

GROUND, HILL = (0xF1, 0xEC, 0xD6), (0xE8, 0xD2, 0xA4)


def test_the_picture_is_at_the_stated_scale(client, member):
    hill = Feature(kind=Kind.HILL, name="<丘> & co", points=((23, 22), (47, 22), (47, 38), (23, 38)))
    table = BattleMap(name="Knoll", width=70, height=60, features=(hill,))
    saved = SavedMap.objects.create(owner=member, name="Knoll", text=table.to_json(), shared=False)
    address = f"/maps/{saved.pk}/picture.png?scale=10"
    assert client.get(address).status_code == 404
    client.force_login(member)
    assert address in client.get(saved.get_absolute_url()).text
    reply = client.get(address)
    picture = picture_in(reply.content).convert("RGB")
    assert "Knoll, 10 px per cm.png" in reply["Content-Disposition"]
    assert picture.size == (700, 600) and picture.info["dpi"] == pytest.approx((25.4, 25.4))
    assert [picture.getpixel((x, 285)) for x in (227, 233, 467, 473)] == [GROUND, HILL, HILL, GROUND]


@pytest.mark.parametrize("scale", ["0", "23", "2.5", "big"])
def test_a_scale_that_cannot_be_drawn_is_refused_with_the_range(db, scale):
    # 200 by 160 cm: 22 gives 15,488,000 pixels, and 23 gives 16,928,000.
    reply = Client().get("/maps/pass/picture.png", {"scale": scale})
    assert reply.status_code == 400 and "1 to 22 pixels" in reply.text
