"""Real couriers, against stand-ins on this computer."""

import io
import json
import socket
from dataclasses import replace

import pytest
import requests
from django.core.management import CommandError, call_command

from hulldown.alerts.courier.dispatch import deliver
from hulldown.alerts.courier.parcels import Attempt, Fate, Letter, Post
from hulldown.alerts.mail_server import mail_server
from hulldown.alerts.wording import defused
from hulldown.datafolder import UnusableSetting
from tests.support.server import free_port
from tests.support.stand_ins import SECRET, ChannelStandIn, MailStandIn

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")


@pytest.fixture
def channel(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ChannelStandIn() as stand_in:
        settings.NOTIFY_URL = stand_in.url
        yield stand_in


@pytest.fixture
def smtp(settings):
    with MailStandIn() as stand_in:
        settings.MAIL_SERVER = mail_server(stand_in.url, "")
        yield stand_in


def post_here(url, body="Hello", seconds=10):
    """In this process, which saves loading Apprise again."""
    from hulldown.alerts.courier import channel

    channel.send(Post(url, body), seconds, attempt := Attempt())
    return attempt.outcome


def letter(settings, **changes):
    return Letter(replace(settings.MAIL_SERVER, **changes), "anna@example.org", "Zoë's turn", "Привет\n")


def test_the_command_sends_one_message_or_names_the_cause(channel, settings, capfd):
    call_command("test_alert", stdout=io.StringIO())
    assert channel.received == ["This is a test of Hulldown's alerts."]
    channel.reply = 404
    with pytest.raises(CommandError, match=r"may have been deleted \(HTTP 404\)") as failure:
        call_command("test_alert")
    assert SECRET not in f"{failure.value}{capfd.readouterr()}"
    settings.NOTIFY_URL = ""
    with pytest.raises(CommandError, match="HULLDOWN_NOTIFY is not set"):
        call_command("test_alert")


@pytest.mark.parametrize(
    ("reply", "headers", "fate", "cause", "wait"),
    [
        (500, {}, Fate.SERVICE_FAILED, "HTTP 500", 0),
        (401, {}, Fate.SERVICE_FAILED, "token or password", 0),
        (429, {"Retry-After": "90"}, Fate.SERVICE_FAILED, "fewer messages", 90),
        (429, {"Retry-After": "nan"}, Fate.SERVICE_FAILED, "fewer messages", 0),
        (307, {"Location": "/elsewhere"}, Fate.SERVICE_FAILED, "moved", 0),
        (504, {}, Fate.UNKNOWN, "in time", 0),
        ("break off", {}, Fate.UNKNOWN, "broke off", 0),
        ("hang", {}, Fate.UNKNOWN, "in time", 0),
    ],
)
def test_a_channel_that_fails_is_asked_once(channel, reply, headers, fate, cause, wait):
    channel.reply, channel.reply_headers = reply, headers
    outcome = post_here(channel.url + "?retry=3&optional=yes", seconds=0.5 if reply == "hang" else 10)
    assert (outcome.fate, outcome.wait_seconds, len(channel.received)) == (fate, wait, 1)
    assert cause in outcome.cause and SECRET not in outcome.cause


def test_a_channel_that_is_not_there_can_be_tried_again(channel):
    outcome = post_here(f"json://127.0.0.1:{free_port()}/{SECRET}")
    assert (outcome.fate, outcome.cause) == (Fate.SERVICE_FAILED, "It refused the connection.")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        no_handshake = post_here(f"jsons://127.0.0.1:{silent.getsockname()[1]}/?cto=0.2")
    assert (no_handshake.fate, no_handshake.cause) == (Fate.SERVICE_FAILED, "It did not answer in time.")
    for url in (SECRET, f"{channel.url} {channel.url}"):
        assert post_here(url).cause == "HULLDOWN_NOTIFY is not one address that Apprise understands."


def test_an_answer_that_never_ends_is_cut_off(channel, settings):
    channel.reply, settings.ALERT_SECONDS = "trickle", 2
    outcome = deliver(Post(channel.url, "Hello"))
    assert "did not answer in time" in outcome.cause
    assert outcome.fate is Fate.UNKNOWN or channel.received == []


@pytest.mark.parametrize(
    "url",
    [
        f"discord://{'1' * 18}/{'t' * 68}",
        f"https://discord.com/api/webhooks/{'1' * 18}/{'t' * 68}",
        "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ",
        f"tgram://123456789:{'t' * 35}/-1001234",
    ],
)
@pytest.mark.parametrize("options", ["", "?format=markdown", "?image=no&Format=html&emojis=no"])
def test_what_real_services_would_be_sent_mentions_nobody(url, options, monkeypatch):
    url, sent = url + options, []

    def mock(adapter, request, **options):
        sent.append(json.dumps(json.loads(request.body), ensure_ascii=False))
        reply = requests.Response()
        reply.status_code, reply.raw, reply.request = 200, io.BytesIO(b"ok"), request
        return reply

    monkeypatch.setattr("requests.adapters.HTTPAdapter.send", mock)
    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, None)
    name = defused("Zoë @everyone <@&1> <!channel> <a href=x>")
    assert post_here(url, f"It is your turn, {name}.\nhttps://club.example.org/").fate is Fate.SENT
    [payload] = sent
    assert "It is your turn, Zoë everyone and 1 !channel a href x." in payload
    assert "https://club.example.org/" in payload
    assert not any(sign in payload for sign in ("@", "<", "mentions", "github"))


def test_a_letter_arrives_as_written(smtp, settings):
    assert deliver(letter(settings)).fate is Fate.SENT
    [(recipients, message)] = smtp.received
    assert (recipients, smtp.passwords) == (["anna@example.org"], [SECRET])
    assert (message["From"], message["Subject"]) == ("Hulldown <club@example.org>", "Zoë's turn")
    assert (message.get_content_type(), message.get_content().strip()) == ("text/plain", "Привет")


@pytest.mark.parametrize(
    ("step", "reply", "fate", "cause"),
    [
        ("MAIL", f"553 {SECRET} may not", Fate.SERVICE_FAILED, "this sender (SMTP 553)"),
        ("RCPT", "450 later, anna@example.org", Fate.PUT_OFF, "an address (SMTP 450)"),
        ("RCPT", "550 no anna@example.org", Fate.REFUSED, "an address (SMTP 550)"),
        ("DATA", "451 too many", Fate.SERVICE_FAILED, "a message (SMTP 451)"),
        ("DATA", "hang", Fate.UNKNOWN, "in time"),
    ],
)
def test_a_mail_server_that_fails(smtp, settings, step, reply, fate, cause):
    smtp.replies[step], settings.ALERT_SECONDS = reply, 2 if reply == "hang" else 20
    outcome = deliver(letter(settings))
    assert outcome.fate is fate and cause in outcome.cause
    assert SECRET not in outcome.cause and "anna" not in outcome.cause


def test_a_password_is_not_sent_unless_it_can_be_encrypted(smtp, settings):
    assert "does not offer encryption" in deliver(letter(settings, scheme="smtp")).cause
    assert smtp.passwords == []
    assert "name or password (SMTP 535)" in deliver(letter(settings, password="wrong")).cause


def test_a_mail_server_that_never_greets_can_be_tried_again(smtp, settings):
    settings.ALERT_SECONDS = 0.5
    with socket.create_server(("127.0.0.1", 0)) as silent:
        outcome = deliver(letter(settings, port=silent.getsockname()[1]))
    assert (outcome.fate, outcome.cause) == (Fate.SERVICE_FAILED, "It did not answer in time.")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("smtp://mail.example.org", ("smtp", "mail.example.org", 587, "", "")),
        (
            " SMTPS://me@x.org:p@s/s#:?@Mail.example.org/ ",
            ("smtps", "mail.example.org", 465, "me@x.org", "p@s/s#:?"),
        ),
        (
            "smtp://me%40x.org:a%25b c@mail.example.org:25",
            ("smtp", "mail.example.org", 25, "me@x.org", "a%b c"),
        ),
        ("smtp://[::1]:2525", ("smtp+plain", "::1", 2525, "", "")),
    ],
)
def test_the_mail_setting_as_hosts_type_it(typed, expected):
    server = mail_server(typed, "Our Club <club@example.org>")
    assert (server.scheme, server.host, server.port, server.user, server.password) == expected
    assert server.sender == "Our Club <club@example.org>"


@pytest.mark.parametrize(
    ("typed", "sender"),
    [
        (f"http://me:{SECRET}@example.org", "club@example.org"),
        (f"smtp://me:{SECRET}@example.org:99999", "club@example.org"),
        (f"smtp://me:{SECRET}", "club@example.org"),
        (f"smtp://me:{SECRET}@example.org", ""),
        (f"smtp://me:{SECRET}@example.org", "club@example.org\nBcc: x@example.org"),
    ],
)
def test_a_bad_mail_setting_is_refused_without_repeating_it(typed, sender):
    with pytest.raises(UnusableSetting, match="HULLDOWN_MAIL") as refusal:
        mail_server(typed, sender)
    assert SECRET not in str(refusal.value)
