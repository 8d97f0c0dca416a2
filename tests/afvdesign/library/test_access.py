"""Every route, as owner, other member, admin and visitor."""

import pytest
from django.urls import resolve

from afvdesign.library import builtin, saving, urls
from afvdesign.library.saving import Draft
from afvdesign.models import Revision, Vehicle
from afvdesign.rules.design.link import to_token
from hulldown.core.models import Club
from tests.afvdesign.library.helpers import MASTIFF, listed, save, words

pytestmark = pytest.mark.django_db

OK, DONE, SIGN_IN, REFUSED, HIDDEN, GONE, BACK = "ok", "done", "sign in", 403, 404, 409, "back to the list"
EVERYONE = (OK, OK, OK, OK)
MEMBERS = (OK, OK, OK, SIGN_IN)
NEW = {"d": to_token(MASTIFF.but(tons=36)), "visibility": "club"}


def reading(hidden):
    return {"public": EVERYONE, "club": (OK, OK, OK, hidden), "private": (OK, hidden, hidden, hidden)}


def changing(allowed, hidden=HIDDEN):
    shared = (allowed, REFUSED, allowed, SIGN_IN)
    return {"public": shared, "club": shared, "private": (allowed, hidden, hidden, SIGN_IN)}


def always(outcomes):
    return {"private": outcomes}


# route, posted data or None, and for each visibility what owner, other member, admin and visitor get
ROUTES = [
    ("", None, always(EVERYONE)),
    ("search/?q=a", None, always(EVERYONE)),
    ("tags/", None, always(EVERYONE)),
    ("bin/", None, always(MEMBERS)),
    ("import/", None, always(MEMBERS)),
    ("import/", {}, always((422, 422, 422, SIGN_IN))),
    ("import/unknown/", None, always((HIDDEN, HIDDEN, HIDDEN, SIGN_IN))),
    ("save/", NEW, always((DONE, DONE, DONE, SIGN_IN))),
    ("save/", NEW | {"vehicle": "PK", "revision": "2"}, changing(DONE, GONE)),
    ("compare/?id=PK", None, reading(HIDDEN)),
    ("print/?id=PK", None, reading(HIDDEN)),
    ("export/?id=PK", None, reading(HIDDEN)),
    ("export/?all=1&format=csv", None, reading(BACK)),
    ("PK/", None, reading(HIDDEN)),
    ("PK/changes/", None, reading(HIDDEN)),
    ("PK/share/", None, reading(HIDDEN)),
    ("PK/drawing.svg", None, reading(HIDDEN)),
    ("PK/card.png", None, {"private": reading(HIDDEN)["private"]}),
    ("PK/token.png", None, {"club": reading(HIDDEN)["club"]}),
    ("PK/details/", None, changing(OK)),
    ("PK/copy/", {}, {"club": (DONE, DONE, DONE, SIGN_IN), "private": (DONE, HIDDEN, HIDDEN, SIGN_IN)}),
    ("PK/restore/1/", {"revision": "2"}, changing(DONE)),
    ("PK/delete/", {}, changing(DONE)),
    ("PK/undelete/", {}, {"club": (DONE, HIDDEN, DONE, SIGN_IN), "private": (DONE, HIDDEN, HIDDEN, SIGN_IN)}),
]


def stored():
    return list(Vehicle.objects.order_by("pk").values()), Revision.objects.count()


def outcome(response, changed):
    place = response.headers.get("Location", "")
    if changed:
        return DONE if response.status_code == 302 else f"changed, but {response.status_code}"
    if response.status_code == 401 or "sign-in" in place:
        return SIGN_IN
    return BACK if place == "/library/" else OK if response.status_code == 200 else response.status_code


def test_the_table_covers_every_route():
    tested = {
        resolve("/library/" + route.replace("PK", "1").split("?")[0]).url_name for route, _, _ in ROUTES
    }
    assert tested == {pattern.name for pattern in urls.urlpatterns} | {"find_vehicles"}


@pytest.mark.parametrize(("route", "data", "expected"), ROUTES, ids=[route for route, _, _ in ROUTES])
def test_who_may(route, data, expected, shelve, client_of, member, other_member, admin):
    clients = [client_of(who) for who in (member, other_member, admin, None)]

    def attempt(client, visibility):
        Vehicle.objects.all().delete()
        vehicle = shelve(visibility=visibility)
        saving.revise(vehicle, Draft(MASTIFF.but(tons=34), visibility), member, made_from=1)
        saving.set_binned(vehicle, "undelete" in route)
        path, before = "/library/" + route.replace("PK", str(vehicle.pk)), stored()
        if data is None:
            response = client.get(path)
        else:
            response = client.post(
                path, {key: vehicle.pk if value == "PK" else value for key, value in data.items()}
            )
        return outcome(response, stored() != before)

    assert {seen: tuple(attempt(client, seen) for client in clients) for seen in expected} == expected


def test_nothing_is_changed_by_a_get(shelve, mine):
    pk = shelve().pk
    for route, data, _ in ROUTES:
        if data is not None and route != "import/":
            assert mine.get("/library/" + route.replace("PK", str(pk))).status_code == 405


def test_a_closed_club_shows_visitors_nothing(shelve, client):
    Club.objects.update_or_create(pk=Club.ONLY, defaults={"visitors_may_browse": False})
    pk = shelve(visibility="public").pk
    for route, data, _ in ROUTES:
        if data is None:
            assert outcome(client.get("/library/" + route.replace("PK", str(pk))), False) == SIGN_IN


def test_not_even_an_admin_changes_a_built_in_vehicle(client_of, admin):
    builtin.load()
    client, before = client_of(admin), stored()
    abrams = Vehicle.objects.get(builtin_key="m1-abrams")
    assert save(client, MASTIFF, abrams, 1).status_code == 403
    assert client.post(f"/library/{abrams.pk}/delete/").status_code == 403
    assert client.post(f"/library/{abrams.pk}/restore/1/", {"revision": 1}).status_code == 403
    assert stored() == before


@pytest.mark.parametrize("who", ["other_member", "admin", None])
def test_a_private_design_leaves_no_trace(who, request, shelve, client_of, member, django_user_model):
    client = client_of(who and request.getfixturevalue(who))
    hermit = django_user_model.objects.create_user("hermit")
    original = shelve("Open", visibility="public")
    secret = Draft(MASTIFF.but(name="Nightshade", notes="skunkworks"), "private", ("hush",))
    hidden = saving.create(member, secret, source=original.revisions.get())
    offspring = saving.create(
        member, Draft(MASTIFF.but(name="Offspring"), "public"), source=hidden.revisions.get()
    )
    unshared, binned = saving.create(hermit, secret), saving.create(hermit, secret)
    saving.set_binned(binned, True)

    ids = f"id={original.pk}&id={hidden.pk}&id={unshared.pk}"
    routes = [
        *("", "?view=table", f"?deleted={binned.pk}", "search/?q=n", "search/?q=skunk", "tags/", "bin/"),
        *("?designer=built-in", f"?designer={hermit.pk}"),
        *(f"{original.pk}/", f"{offspring.pk}/", f"compare/?{ids}", f"print/?{ids}"),
        *(f"export/?{ids}", f"export/?{ids}&format=csv", "export/?all=1&format=csv"),
    ]
    pages = [client.get(f"/library/{route}") for route in routes]
    for pk in (hidden.pk, unshared.pk):
        opening = {"d": to_token(MASTIFF), "vehicle": pk, "revision": 1}
        pages += [client.get(f"/design/{path}", opening) for path in ("", "file/", "sheet/")]
    for page in pages:
        assert page.status_code in (200, 302)
        for trace in ("Nightshade", "skunkworks", "hush", "hermit", f"/library/{hidden.pk}/"):
            assert trace not in page.text, page.request["PATH_INFO"]
    assert "2 vehicles" in words(pages[0])
    for query in ("q=nightshade", "q=skunkworks", "tag=hush"):
        assert listed(client, query) == []
