import pytest
from django.urls import reverse
from django_tasks_db.models import DBTaskResult

from hulldown.alerts import sending, services
from hulldown.alerts.courier.parcels import UNANSWERED, Fate, Outcome
from hulldown.alerts.mail_server import mail_server
from hulldown.alerts.models import Alert, Contact, Occasion, Way
from hulldown.alerts.telling import tell
from hulldown.backups import tables
from hulldown.core.models import Club, Member
from tests.support.stand_ins import SECRET

DOWN = Outcome(Fate.SERVICE_FAILED, "It has a fault (HTTP 500).")


def challenge(member, key="1"):
    tell(member, Occasion.CHALLENGED, key, "Boris challenges you to “Ford”.", "/challenges/1/")


def test_each_way_is_told_once_and_the_channel_is_told_little(outbox, anna):
    challenge(anna)
    challenge(anna)
    assert outbox.after() == (1, 1)
    challenge(anna)
    outbox.start()
    assert outbox.after(hours=1) == (1, 1)
    assert outbox.posts[0].body == "A challenge waits for you, Anna.\nhttps://club.example.org/"
    [letter] = outbox.letters
    assert (letter.to, letter.subject) == ("anna@example.org", "A challenge waits for you (Our club)")
    assert letter.body.startswith(
        "Boris challenges you to “Ford”.\n\nhttps://club.example.org/challenges/1/\n"
    )


def test_no_name_gets_into_a_header_or_mentions_anybody(outbox, anna):
    Club.objects.create(pk=1, name="x\r\nBcc: y@example.org")
    Member.objects.filter(pk=anna.pk).update(username="@everyone evil.example")
    tell(anna, Occasion.CHALLENGED, "1", "See https://evil.example", "/")
    outbox.after()
    assert outbox.letters[0].subject == "A challenge waits for you (x Bcc: y example. org)"
    assert outbox.letters[0].body.startswith("See https: evil. example\n")
    assert outbox.posts[0].body.startswith("A challenge waits for you, everyone evil. example.\n")


def test_nobody_is_flooded_with_challenges(outbox, anna, cast):
    for key in range(12):
        challenge(anna, str(key))
    challenge(cast.b)
    tell(anna, Occasion.TIME_SHORT, "1", "Hurry.", "/")
    assert outbox.after()[0] == 11
    assert Alert.objects.filter(member=cast.b).count() == 1


def test_with_nothing_set_up_nothing_is_kept(anna, django_assert_num_queries):
    services.follow_the_settings("")
    with django_assert_num_queries(2):
        challenge(anna)
        sending.queue_the_due()
    assert not Alert.objects.exists()


def test_a_failing_service_is_tried_at_growing_intervals_and_holds_up_no_other(outbox, anna):
    outbox.outcomes[Way.CHANNEL] = [DOWN] * 3
    challenge(anna)
    assert outbox.after() == (1, 1)
    assert [outbox.after(seconds=s)[1] for s in (20, 11, 50, 11, 110, 11, 9999)] == [1, 2, 2, 3, 3, 4, 4]
    assert set(Alert.objects.values_list("state", flat=True)) == {"sent"}


def test_a_service_that_asks_for_a_rest_gets_it_from_every_alert(outbox, anna):
    outbox.outcomes[Way.CHANNEL] = [Outcome(Fate.SERVICE_FAILED, "429", wait_seconds=600)]
    for key in "123":
        challenge(anna, key)
    assert [outbox.after(seconds=s)[1] for s in (0, 580, 21, 0, 4, 4, 4)] == [1, 1, 2, 2, 3, 4, 4]


def test_one_bad_address_holds_up_nobody(outbox, anna):
    outbox.outcomes[Way.MAIL] = [Outcome(Fate.REFUSED, "550"), Outcome(Fate.PUT_OFF, "450")]
    for key in "123":
        challenge(anna, key)
    assert [outbox.after(seconds=s)[0] for s in (0, 31, 999)] == [3, 4, 4]


@pytest.mark.parametrize("ending", [UNANSWERED, MemoryError()])
def test_what_may_have_arrived_is_not_sent_again(outbox, anna, ending):
    outbox.outcomes[Way.MAIL] = [ending]
    challenge(anna)
    outbox.after()
    outbox.start()
    assert [outbox.after(minutes=m)[0] for m in (0, 5, 60)] == [1, 1, 1]
    lost = Alert.objects.get(way=Way.MAIL)
    assert lost.state == "failed" and "may not have arrived" in lost.cause


def test_a_day_of_failure_ends_the_tries_and_a_month_clears_them(outbox, anna):
    outbox.outcomes[Way.CHANNEL] = [DOWN] * 9
    challenge(anna)
    assert [outbox.after(hours=h)[1] for h in (0, 23, 2, 2)] == [1, 2, 2, 2]
    outbox.skip(days=30)
    services.clear_expired()
    assert not Alert.objects.exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda: Contact.objects.update(by_mail=False, in_channel=False),
        lambda: Contact.objects.update(address="", in_channel=False),
        lambda: Member.objects.update(is_active=False),
        lambda: Alert.objects.update(only_while=["combat.gone.since"]),
    ],
)
def test_what_is_no_longer_wanted_is_dropped(outbox, anna, change):
    challenge(anna)
    change()
    assert outbox.after() == (0, 0)
    assert set(Alert.objects.values_list("state", "text")) == {("dropped", "")}


def test_each_way_has_one_task_on_a_queue_of_its_own(outbox, anna, settings):
    settings.TASKS = {"default": settings.TASKS["default"] | {"BACKEND": "django_tasks_db.DatabaseBackend"}}
    for key in "123":
        challenge(anna, key)
        assert outbox.after(seconds=5) == (0, 0)
    assert sorted(DBTaskResult.objects.values_list("queue_name", flat=True)) == ["channel", "mail"]


def test_only_an_admin_sees_the_cause_and_nobody_the_secrets(outbox, anna, cast, settings, caplog):
    settings.MAIL_SERVER = mail_server(f"smtp://club@example.org:{SECRET}@127.0.0.1:1", "")
    settings.NOTIFY_URL += SECRET
    outbox.start()
    outbox.outcomes[Way.CHANNEL] = [DOWN]
    challenge(anna)
    outbox.after()
    for page in ("home", "members:club"):
        replies = cast.replies(reverse(page))
        assert [role for role, reply in replies.items() if DOWN.cause in reply.text] == ["admin"]
    assert "failing" in replies["admin"].text and "anna@" not in replies["admin"].text
    stored = [list(tables.read_rows(t)) for t in tables.tables_after(tables.known_migrations()).values()]
    assert DOWN.cause in caplog.text
    assert SECRET not in f"{replies['admin'].text}{stored}{caplog.text}{settings.MAIL_SERVER}"
    outbox.after(minutes=1)
    assert "failing" not in cast.clients["admin"].get(reverse("members:club")).text
