from datetime import timedelta

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from hulldown.core.sessions import SessionStore


def stored(**contents):
    session = db.SessionStore()
    session.update(contents)
    session.create()
    return session.session_key


def test_each_session_that_django_stored_is_read_in_one_query(db, django_assert_num_queries):
    keys = {name: stored(name=name) for name in ("Ann", "Bo")}
    for name, key in keys.items():
        with django_assert_num_queries(1):
            assert SessionStore(key).load() == {"name": name}


def test_a_session_that_has_run_out_or_was_made_up_is_empty_and_loses_its_key(db):
    old = stored(name="Ann")
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    for key in (old, "x" * 32):
        session = SessionStore(key)
        assert (session.load(), session.session_key) == ({}, None)


def test_signing_out_ends_a_copy_of_the_session_at_once(client, member):
    client.force_login(member)
    key = client.session.session_key
    assert SessionStore(key).load()
    client.logout()
    assert SessionStore(key).load() == {}
