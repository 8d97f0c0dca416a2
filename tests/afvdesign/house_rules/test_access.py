"""Every route as the rule set's owner (`a`), another member, an admin and a visitor."""

import pytest
from django import forms
from django.contrib.auth.models import AnonymousUser

from afvdesign.house_rules.choosing import RuleSetField, default_charts
from afvdesign.library import saving
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.house import house_charts
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.link import to_token
from hulldown.core.models import Club
from tests.afvdesign.house_rules.helpers import Tab, start, thursday
from tests.support.house_rules import stored
from tests.support.pages import at
from tests.support.roles import Cast
from tests.support.routes import all_routes
from tests.support.rule_sets import THURSDAY

pytestmark = pytest.mark.django_db
ADMIN, IN_CHARGE, MEMBERS = {"admin"}, {"a", "admin"}, {"a", "other", "admin"}
ANYONE = MEMBERS | {"visitor"}


@pytest.fixture
def cast():
    cast = Cast()
    cast.clients = {role: cast.clients[role] for role in ANYONE}
    return cast


def test_every_route_admits_whom_it_should(cast):
    first = stored(cast.a, THURSDAY, default=True)
    second = stored(cast.a, thursday(hull__cost_per_ton=5))
    pk, design = first.house_rules_id, example("mastiff").under(THURSDAY)
    vehicle = saving.create(cast.a, saving.Draft(design))
    asked = [
        ("house_rules:index", (), "", None, ANYONE),
        ("house_rules:switch", (), f"?d={to_token(design)}", None, ANYONE),
        ("house_rules:show", (pk,), "", None, MEMBERS),
        *((f"house_rules:{name}", (pk, 1), "", None, ANYONE) for name in ("revision", "download")),
        *((f"house_rules:{name}", (pk, 2), "", None, MEMBERS) for name in ("revision", "download")),
        *(("house_rules:new", (), "", data, MEMBERS) for data in (None, {})),
        *(("house_rules:our_own", ("mountains",), "", data, MEMBERS) for data in (None, {})),
        ("house_rules:import", (), "", {}, MEMBERS),
        *(("house_rules:default", (), f"?rules={second.pk}", data, ADMIN) for data in (None, {})),
        ("rules_effect:default", (), f"?rules={second.pk}", None, ADMIN),
        ("rules_effect:draft", (pk,), "", None, IN_CHARGE),
        *((f"house_rules:{name}", (pk,), "", None, IN_CHARGE) for name in ("draft", "add_weapon", "save")),
        *(("house_rules:chart", (pk, "power"), "", data, IN_CHARGE) for data in (None, {})),
        *(
            (f"house_rules:{name}", (pk,), "", {}, IN_CHARGE)
            for name in ("add_weapon", "remove_weapon", "discard", "save", "put_away")
        ),
        ("house_rules:restore", (pk, 1), "", {}, IN_CHARGE),
        ("house_rules:move", (vehicle.pk,), "", {"rules": second.pk, "revision": 1}, IN_CHARGE),
    ]
    for name, args, query, data, expected in asked:
        assert cast.admitted(at(name, *args) + query, data) == expected, (name, args, data)
    routes = {name for name, _ in all_routes() if name.startswith(("house_rules:", "rules_effect:"))}
    assert routes == {each[0] for each in asked}


def test_a_draft_is_its_authors_alone(cast):
    unsaved = start(cast.clients["a"], "Secret plan")
    for name in ("house_rules:show", "house_rules:draft", "house_rules:save", "rules_effect:draft"):
        assert cast.admitted(at(name, unsaved)) == {"a"}
    pk = stored(cast.a, THURSDAY).house_rules_id
    Tab(cast.clients["a"], pk, "size").type({"hull.cost_per_ton": "4321"})
    for address, secret in ((at("house_rules:index"), "Secret plan"), (at("house_rules:draft", pk), "4,321")):
        assert [role for role, reply in cast.replies(address).items() if secret in reply.text] == ["a"]


def test_a_closed_club_keeps_its_rules_from_visitors(cast):
    pk = stored(cast.a, THURSDAY, default=True).house_rules_id
    Club.objects.create(pk=Club.ONLY, visitors_may_browse=False)
    assert cast.admitted(at("house_rules:download", pk, 1)) == MEMBERS
    for address in (at("designer:index"), f"{at('house_rules:switch')}?d={to_token(example('mastiff'))}"):
        assert {role for role, reply in cast.replies(address).items() if "Thursday" in reply.text} == MEMBERS


def test_the_field_starts_on_the_default_and_a_value_keeps_its_figures(rf, member):
    def asked_by(user):
        request = rf.get("/")
        request.user = user
        return request

    assert not RuleSetField(asked_by(member)).has_choice and default_charts(asked_by(member)) is PRINTED
    first = stored(member, thursday(hull__cost_per_ton=1))
    stored(member, THURSDAY, default=True)
    third = stored(member, thursday(hull__cost_per_ton=3))
    foreign = house_charts("Elsewhere", {}, {"hull.seat_kg": 1})
    field, visitors = (
        RuleSetField(asked_by(member), carried=[foreign]),
        RuleSetField(asked_by(AnonymousUser())),
    )
    assert [label for _, label in field.choices] == [
        "As printed",
        "Thursday rules, revision 2 (the club’s default)",
        "Thursday rules, revision 3",
        "Elsewhere (as carried)",
    ]
    assert field.clean("") == visitors.clean("") == THURSDAY
    assert (field.clean("printed"), field.clean(field.value_of(foreign))) == (PRINTED, foreign)
    assert field.clean(str(first.pk)).hull.cost_per_ton == 1
    for refusing, value in ((visitors, third.pk), (field, "9" * 30), (field, "x")):
        with pytest.raises(forms.ValidationError):
            refusing.clean(str(value))
