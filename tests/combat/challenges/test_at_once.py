"""Requests that really do arrive together."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from combat.models.battles import Battle
from tests.combat.challenges.helpers import add, challenge_from
from tests.support.pages import hidden_fields


def together(address, requests):
    start = Barrier(len(requests))

    def send(client, data):
        start.wait()
        try:
            return client.post(address, data).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests, requests.values()))


@pytest.mark.django_db(transaction=True)
def test_one_of_many_accepts_and_two_locks_start_one_battle(cast, anna):
    challenge = challenge_from(anna, "club")
    address, rivals = challenge.get_absolute_url(), [cast.clients[role] for role in ("b", "other", "admin")]
    answers = together(address, {client: {"do": "accept"} for client in rivals})
    assert answers.count(302) == 1 and set(answers) <= {302, 410, 422}
    players = (anna, rivals[answers.index(302)])
    for client in players:
        add(client, address, mastiff=1)
    locks = {client: {"do": "lock", "seen": hidden_fields(client.get(address))["seen"]} for client in players}
    assert together(address, locks) == [302, 302]
    assert Battle.objects.count() == 1
