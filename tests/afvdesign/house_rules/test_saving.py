"""Revisions, files, the club's default, and two members at one rule set."""

import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from afvdesign.house_rules import drafts
from afvdesign.house_rules.choosing import club_default
from afvdesign.models import HouseRules, RulesDraft, RulesRevision
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import design_to_json
from hulldown.hosting import startup
from tests.afvdesign.house_rules.helpers import GUN, Tab, as_member, draft_of, save, start, thursday
from tests.support.house_rules import stored
from tests.support.pages import at, hidden_fields
from tests.support.rule_sets import THURSDAY, THURSDAY_FILE

pytestmark = pytest.mark.django_db
HULL = "hull.cost_per_ton"


@pytest.fixture
def mine(member):
    return as_member(member)


@pytest.fixture
def admins(admin):
    return as_member(admin)


@pytest.fixture
def pk(member):
    return stored(member, thursday(hull__cost_per_ton=1100)).house_rules_id


def latest(pk):
    return HouseRules.objects.get(pk=pk).latest()


def upload(client, content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return client.post(
        at("house_rules:import"), {"file": SimpleUploadedFile("rules.json", data)}, follow=True
    )


def test_each_save_is_a_revision_and_the_history_says_what_it_changed(mine, pk):
    Tab(mine, pk, "size").type({HULL: "1200", f"why.{HULL}": "Steel is dear"})
    assert latest(pk).number == 1
    save(mine, pk, name="Friday rules", comment="After the war")
    (second, changed), (first, began) = mine.get(at("house_rules:show", pk)).context["history"]
    assert (second.comment, second.charts.name, first.charts.hull.cost_per_ton) == (
        "After the war",
        "Friday rules",
        1100,
    )
    assert [(row.lines, row.reasons) for row in changed] == [
        ([("Name", "Thursday rules", "Friday rules")], []),
        ([("Price a ton", "Cr1,100", "Cr1,200")], ["Steel is dear"]),
    ]
    assert [row.lines for row in began] == [[("Price a ton", "Cr1,000", "Cr1,100")]]
    assert "nothing to save" in save(mine, pk).text and not RulesDraft.objects.exists()


def test_a_long_history_is_in_pages(mine, member, pk):
    for cost in range(2, 13):
        stored(member, thursday(hull__cost_per_ton=cost))
    pages = [mine.get(at("house_rules:show", pk), {"page": n}).context["history"] for n in (1, 2)]
    assert [each.number for page in pages for each, _ in page] == list(range(12, 0, -1))
    assert pages[0][-1][1][0].lines == [("Price a ton", "Cr2", "Cr3")]


def test_a_save_holds_only_what_its_page_showed(mine, pk):
    Tab(mine, pk, "size").type({HULL: "1200"})
    review = mine.get(at("house_rules:save", pk))
    Tab(mine, pk, "size").type({HULL: "9000"})
    refused = save(mine, pk, review, comment="Typed with care")
    assert refused.status_code == 409 and "Typed with care" in refused.text and "Cr9,000" in refused.text
    assert latest(pk).number == 1
    assert save(mine, pk, refused).status_code == 302


def test_two_members_changes_to_different_figures_are_both_kept(mine, admins, pk):
    Tab(mine, pk, "size").type({HULL: "", "hull.seat_kg": "400"})
    Tab(admins, pk, "computers").type({"computers.1.cost": "5"})
    assert save(admins, pk).status_code == 302
    assert latest(pk).charts.changes == {HULL: 1100, "computers.1.cost": 5}
    assert "goes against it" not in mine.get(at("house_rules:save", pk)).text
    save(mine, pk)
    assert latest(pk).charts.changes == {"hull.seat_kg": 400, "computers.1.cost": 5}


@pytest.mark.parametrize(
    ("chart", "theirs", "own"),
    [
        ("size", {HULL: "2000"}, {HULL: "3000"}),
        ("ranges", {f"{GUN}.bands.0.0": "1800"}, {f"{GUN}.bands.1.0": "1500"}),
    ],
)
def test_a_draft_that_goes_against_a_newer_save_says_so_first(mine, admins, pk, chart, theirs, own):
    Tab(mine, pk, chart).type(own)
    before = mine.get(at("house_rules:save", pk))
    Tab(admins, pk, chart).type(theirs)
    save(admins, pk)
    assert save(mine, pk, before).status_code == 409
    # Going on with the draft does not make the clash go away.
    Tab(mine, pk, "computers").type({"computers.1.cost": "5"})
    review = mine.get(at("house_rules:save", pk))
    assert "admin saved revision 2" in review.text and "Save mine over revision 2" in review.text
    save(mine, pk, review)
    assert latest(pk).charts.changes.items() >= {path: int(text) for path, text in own.items()}.items()


def test_only_an_admins_choice_moves_the_default(mine, admins, pk):
    def choose(revision, seen):
        return admins.post(f"{at('house_rules:default')}?rules={revision}", {"seen": seen}).status_code

    first = latest(pk)
    assert choose(first.pk, "printed") == 302
    Tab(mine, pk, "size").type({HULL: "1"})
    save(mine, pk, make_default="on")
    assert (latest(pk).number, club_default()) == (2, first)
    # Nor does the member's revision ride in on an admin's next save.
    assert admins.get(at("house_rules:save", pk)).context["form"].initial["make_default"] is False
    assert "club’s default" in mine.post(at("house_rules:put_away", pk), follow=True).text
    assert not HouseRules.objects.get().retired
    assert (choose("printed", "printed"), club_default()) == (409, first)
    assert (choose(latest(pk).pk, first.pk), club_default().number) == (302, 2)
    assert admins.get(at("house_rules:save", pk)).context["form"].initial["make_default"] is True
    save(admins, pk, name="Ours", make_default="on")
    assert club_default().number == 3
    assert (choose("printed", club_default().pk), club_default()) == (302, None)


def test_going_back_to_a_revision_is_a_new_one_and_loses_no_draft(mine, member, pk):
    stored(member, thursday(hull__cost_per_ton=1200))
    tab = Tab(mine, pk, "size")
    tab.type({HULL: "1300"})
    mine.post(at("house_rules:restore", pk, 1))
    assert draft_of(member, pk).charts.changes == {HULL: 1300}
    older = hidden_fields(mine.get(at("house_rules:draft", pk)))
    tab.type({HULL: "1400"})
    assert "Nothing was discarded" in mine.post(at("house_rules:discard", pk), older, follow=True).text
    mine.post(at("house_rules:discard", pk), hidden_fields(mine.get(at("house_rules:draft", pk))))
    mine.post(at("house_rules:restore", pk, 1))
    save(mine, pk)
    assert (latest(pk).number, latest(pk).charts.changes) == (3, {HULL: 1100})


def test_names_are_unique_and_numbers_limited(mine, member, pk, monkeypatch):
    assert "has that name" in mine.post(at("house_rules:new"), {"name": " THURSDAY  rules"}).text
    other = start(mine, "Other")
    assert "has that name" in save(mine, other, name="thursday rules").text
    monkeypatch.setattr(drafts, "MAX_RULE_SETS_EACH", 2)
    assert "may have 2 rule sets" in mine.post(at("house_rules:new"), {"name": "Third"}).text
    mine.post(at("house_rules:put_away", pk))
    start(mine, "Third")
    assert "may have 2" in mine.post(at("house_rules:put_away", pk), {"back": ""}, follow=True).text
    monkeypatch.setattr(drafts, "MAX_REVISIONS", 1)
    save(mine, other)
    assert "may have 1 revisions" in save(mine, other, name="Renamed").text


def test_a_file_is_a_draft_until_it_is_saved_and_then_downloads_the_same(mine):
    given = THURSDAY_FILE | {"reasons": {"main_weapons": "House guns", f"{GUN}.cost": "Too cheap"}}
    review = upload(mine, json.dumps(given).encode("utf-16"))
    pk = HouseRules.objects.get().pk
    assert "Too cheap" in review.text and not RulesRevision.objects.exists()
    assert Tab(mine, pk, "main-weapons").boxes[f"why.{GUN}.cost"] == "Too cheap"
    save(mine, pk, review)
    file = mine.get(at("house_rules:download", pk, 1))
    assert json.loads(file.content) == given and "Thursday rules.json" in file["Content-Disposition"]


def test_an_import_never_replaces_a_draft_or_anothers_rule_set(mine, admins, member, admin, pk):
    upload(mine, THURSDAY_FILE)
    assert (draft_of(member, pk).charts, latest(pk).number) == (THURSDAY, 1)
    upload(mine, THURSDAY_FILE | {"hull": {"seat_kg": 1}})
    upload(admins, THURSDAY_FILE)
    assert draft_of(member, pk).charts == THURSDAY
    owners = dict(HouseRules.objects.values_list("name", "owner"))
    assert owners == {
        "Thursday rules": member.pk,
        "Thursday rules (2)": member.pk,
        "Thursday rules (3)": admin.pk,
    }


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "empty"),
        (b" " * (2**20 + 1), "limit of 1 MB"),
        (THURSDAY_FILE | {"main_weapons": {"x": {"like": "heavy_gun"}}}, "main_weapons.x.like"),
        (THURSDAY_FILE | {"sensors": {"active_ir": {"kg": -1}}}, "sensors.active_ir.kg"),
    ],
    ids=["empty", "large", "like", "weight"],
)
def test_a_bad_file_is_refused_with_its_cause(mine, content, said):
    (message,) = upload(mine, content).context["messages"]
    assert said in message.message and not HouseRules.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_rule_sets_drafts_and_the_default_come_back_from_a_backup(
    mine, member, settings, tmp_path, monkeypatch
):
    settings.SECRET_KEY = settings.SECRET_KEY
    settings.DATA_FOLDER = tmp_path
    monkeypatch.setattr(startup, "load_builtin_data", lambda: None)
    pk = stored(member, THURSDAY, default=True).house_rules_id
    Tab(mine, pk, "size").type({HULL: "1200"})
    call_command("backup", tmp_path / "club.zip", stdout=io.StringIO())
    call_command("flush", interactive=False)
    call_command("restore", tmp_path / "club.zip", stdout=io.StringIO())
    assert (club_default().charts, draft_of(member, pk).charts.hull.cost_per_ton) == (THURSDAY, 1200)


def test_a_design_file_gives_the_rules_that_it_carries(mine, member):
    mastiff = example("mastiff")
    assert "This is a design with no house rules." in upload(mine, design_to_json(mastiff)).text
    upload(mine, design_to_json(mastiff.under(THURSDAY)))
    assert draft_of(member, HouseRules.objects.get().pk).charts == THURSDAY


def test_the_list_of_changes_does_not_pass_a_second_hand_figure_off_as_printed(member):
    revision = stored(member, thursday(hull__cost_per_ton=1200, secondary_weapons__autocannon__cost=15_000))
    rows = as_member(member).get(revision.get_absolute_url()).context["differences"]
    assert [line.before for row in rows for line in row.lines] == ["Cr1,000", "Cr12,000 (second-hand)"]
