import re
import time

import pytest
from playwright.sync_api import expect

from hulldown.alerts import addresses
from hulldown.alerts.courier.parcels import Fate, Outcome
from hulldown.alerts.models import Alert, Contact, Occasion, Service, Way
from hulldown.alerts.telling import contact_of, tell
from tests.support.alerts import SITE
from tests.support.pages import at

MEMBERS = {"a", "b", "referee", "other", "admin"}


def ask(client, address, **headers):
    return client.post(at("alerts:address"), {"address": address}, **headers)


def last_link(outbox):
    outbox.after()
    return re.search(rf"{SITE}(/\S+)", outbox.letters[-1].body)[1]


def test_a_member_adds_confirms_stops_and_removes_an_address(new_page, sign_in, outbox, member):
    page = new_page(390)
    sign_in(page, member)
    page.goto(at("members:account"))
    page.get_by_role("link", name="Add your address").click()
    page.get_by_label("Your mail address").fill("anna@example")
    page.get_by_role("button", name="Send the link").click()
    expect(page.get_by_text("Type one mail address")).to_be_visible()
    expect(page.get_by_label("Your mail address")).to_have_value("anna@example")
    page.get_by_label("Your mail address").fill(" anna@Example.org ")
    page.get_by_role("button", name="Send the link").click()
    expect(page.get_by_text("is not confirmed yet")).to_be_visible()
    page.goto(last_link(outbox))
    assert contact_of(member).address == ""
    for button, then in [
        ("Confirm", "Alerts go to anna@example.org"),
        ("Stop the mail", "Stopped. Your address is"),
        ("Start again", "Alerts go to anna@example.org"),
        ("Keep my name out", "Your name is kept out"),
        ("Remove", "Add your address"),
    ]:
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text(then)).to_be_visible()
    tell(member, Occasion.CHALLENGED, "1", "Hello.", "/")
    assert outbox.after() == (1, 0)


def test_who_may_use_each_route(outbox, cast, anna):
    assert cast.admitted(at("alerts:address")) == MEMBERS
    assert cast.admitted(at("alerts:address"), {"address": "x@example.org"}) == MEMBERS
    assert cast.admitted(at("alerts:choose"), {"choice": "remove"}) == MEMBERS
    ask(cast.clients["a"], "new@example.org")
    link = last_link(outbox)
    assert cast.admitted(link) == cast.admitted(link, {}) == {"a"}
    for role in ("other", "admin"):
        cast.clients[role].post(at("alerts:choose"), {"choice": "remove", "member": anna.pk})
    assert contact_of(anna).address == "anna@example.org"
    assert [role for role, reply in cast.replies(at("members:account")).items() if "anna@" in reply.text] == [
        "a"
    ]
    assert cast.clients["a"].post(at("alerts:choose"), {"choice": "x"}).status_code == 400


def test_alerts_go_to_the_old_address_until_the_new_is_confirmed(outbox, cast, anna):
    ask(cast.clients["a"], "new@example.org")
    link = last_link(outbox)
    for key in "12":
        tell(anna, Occasion.CHALLENGED, key, "Hello.", "/")
        outbox.after()
        assert cast.clients["a"].post(link).status_code == 302
    assert [letter.to.partition("@")[0] for letter in outbox.letters] == ["new", "anna", "new"]


def test_a_link_is_for_one_address_for_one_day(outbox, cast, monkeypatch):
    client = cast.clients["a"]
    ask(client, "mine@example.org")
    replaced = last_link(outbox)
    ask(client, "stranger@example.org")
    link = last_link(outbox)
    for wrong in (replaced, link[:-3] + "/", at("alerts:confirm", "é\0")):
        assert client.post(wrong).status_code == 404
    assert client.get(link).status_code == 200
    later = time.time() + 24 * 3600 + 5
    monkeypatch.setattr("time.time", lambda: later)
    assert client.post(link).status_code == 404
    assert contact_of(cast.a).address == ""


def test_the_request_says_nothing_of_the_member_and_ignores_the_host_header(outbox, cast, settings):
    settings.ALLOWED_HOSTS = ["*"]
    ask(cast.clients["a"], "x@example.org", headers={"Host": "evil.example"})
    assert last_link(outbox).startswith("/club/alerts/confirm/")
    assert not re.search("evil|Anna", outbox.letters[0].subject + outbox.letters[0].body)


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "",
            "anna",
            "a@localhost",
            "a@[127.0.0.1]",
            "a@example.org, b@example.org",
            "a" * 250 + "@example.org",
        ),
        *(
            "a@example.org\r\nBcc: b@example.org",
            '"a\\\rb"@example.org',
            "a%b.example@example.org",
            "a\0@x.org",
        ),
        "=?utf-8?q?b=40x.org?=@example.org",
    ],
)
def test_what_is_not_one_ordinary_address_is_refused(outbox, client, member, typed):
    client.force_login(member)
    assert ask(client, typed).context["form"].errors
    assert not Alert.objects.exists()


def test_a_member_asks_for_three_links_a_day(outbox, cast):
    def asked(number):
        cast.clients["a"].post(at("alerts:choose"), {"choice": "cancel"})
        status = ask(cast.clients["a"], f"x{number}@example.org").status_code
        outbox.after()
        return status

    assert [asked(number) for number in range(4)] == [302, 302, 302, 200]
    assert len(outbox.letters) == 3
    outbox.skip(hours=25)
    assert asked(4) == 302


def test_a_stranger_gets_three_links_a_week_whoever_asks(outbox, cast):
    for role, spelling in {"a": "joe", "b": "J.oe", "other": "joe+1"}.items():
        ask(cast.clients[role], f"{spelling}@example.org")
    outbox.after()
    outbox.skip(days=6)
    assert "in a week" in ask(cast.clients["admin"], "JOE@example.org").text
    assert outbox.after()[0] == 3


def test_the_club_sends_only_so_many_links_that_nobody_uses(outbox, cast, monkeypatch):
    monkeypatch.setattr(addresses, "THE_CLUB_A_DAY", 1)
    ask(cast.clients["a"], "a@example.org")
    assert "The club has sent" in ask(cast.clients["b"], "b@example.org").text
    cast.clients["a"].post(last_link(outbox))
    assert ask(cast.clients["b"], "b@example.org").status_code == 302


def test_a_member_is_told_that_their_link_was_not_sent(outbox, cast):
    outbox.outcomes[Way.MAIL] = [Outcome(Fate.REFUSED, "550")]
    ask(cast.clients["a"], "a@example.org")
    outbox.after()
    assert "could not be sent" in cast.clients["a"].get(at("members:account")).text


def test_without_a_mail_server_no_address_is_taken(cast):
    assert not Service.objects.exists()
    assert "sends no mail" in cast.clients["a"].get(at("members:account")).text
    assert "cannot send mail" in ask(cast.clients["a"], "a@example.org").text
    assert not Alert.objects.exists() and not Contact.objects.exclude(unconfirmed="").exists()
