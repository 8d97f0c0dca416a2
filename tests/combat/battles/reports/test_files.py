"""A battle goes out as a file and comes in again, as a job that writes a little at a time."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse

from combat.battles.reports import files
from combat.battles.storage import store, transfer
from combat.engine.battle import Battle as PlayedBattle
from combat.engine.commands import EndPhase, Fire, OverrideUnit
from combat.engine.log.battle_file import MAX_BYTES, MAX_LOG_BYTES, MAX_PART_BYTES
from combat.models.battles import Battle, LogEntry, Snapshot
from hulldown.hosting.oversized import MAX_REQUEST_BYTES
from tests.combat.engine.helpers import fight, tank, until


def upload(client, content, **fields):
    form = {"file": SimpleUploadedFile("b.json", content), **fields}
    return client.post(reverse("battles:import"), form, follow=True)


@pytest.fixture(scope="module")
def long_file():
    battle = fight(tank(armor=90), tank(armor=90), reds=3, blues=3)
    while battle.state.entries < 450:
        until(battle, "b_fire").do(OverrideUnit(("a-1", "b-1"), store="main", left=40, speed_kph=1))
        for number in "123":
            battle.do(Fire(f"b{number}", f"a{number}"))
        battle.do(EndPhase())
    return battle.to_file()


def test_a_battle_goes_out_and_in_once_however_often_it_is_sent(referee, battle):
    for command in (EndPhase(), Fire("b1", "a1")):
        store.play(battle, command, by="referee", version=battle.version_referee)
    data = referee.get(reverse("battles:export", args=[battle.pk])).getvalue()
    pages = [upload(referee, data, change_key="one tap").request["PATH_INFO"] for _ in range(2)]
    copy = Battle.objects.exclude(pk=battle.pk).get()
    assert pages == [copy.get_absolute_url()] * 2
    assert store.position_of(copy).state == store.position_of(battle).state


def test_a_damaged_file_leaves_nothing_behind(referee, long_file):
    late = long_file.rindex(b'"firer":"b1"')
    for damaged in (b"", long_file[:-40], long_file[:late] + b'"firer":"zz"' + long_file[late + 12 :]):
        assert "Nothing was imported" in upload(referee, damaged).text
    assert "Choose a battle file" in referee.post(reverse("battles:import"), follow=True).text
    assert [model.objects.count() for model in (Battle, LogEntry, Snapshot)] == [0, 0, 0]


def test_an_import_is_unseen_until_it_is_whole_and_holds_no_transaction_between_writes(
    referee, member, long_file
):
    depth, stored = len(connection.atomic_blocks), []

    def look(done, total):
        assert len(connection.atomic_blocks) == depth and not Battle.objects.refereed_by(member)
        assert referee.get(Battle.objects.get().get_absolute_url()).status_code == 404
        stored.append(LogEntry.objects.count())

    battle = transfer.import_battle(member, long_file, progress=look)
    assert stored[:2] == [200, 400] and stored[-1] == battle.version_referee
    assert transfer.export_battle(battle) == PlayedBattle.from_file(long_file).to_file()


def test_a_killed_import_is_cleared_away_when_it_is_run_again(member, long_file):
    def kill(done, total):
        raise SystemExit

    with pytest.raises(SystemExit):
        transfer.import_battle(member, long_file, attempt="job", progress=kill)
    battle = transfer.import_battle(member, long_file, attempt="job")
    assert (Battle.objects.get(), LogEntry.objects.count()) == (battle, battle.version_referee)


def test_every_file_that_a_battle_can_grow_to_can_be_sent_and_read():
    assert MAX_LOG_BYTES + MAX_PART_BYTES < MAX_BYTES < MAX_REQUEST_BYTES - 2**20


def test_a_battle_stored_past_the_limit_says_that_its_file_cannot_be_imported(referee, battle, monkeypatch):
    address = reverse("battles:export", args=[battle.pk])
    whole = referee.get(address).getvalue()
    monkeypatch.setattr(files, "MAX_LOG_BYTES", 0)
    monkeypatch.setattr(files, "MAX_BYTES", len(whole))
    assert referee.get(address).getvalue() == whole
    monkeypatch.setattr(files, "MAX_BYTES", len(whole) - 1)
    warning = referee.get(address).text
    assert "too large to import again" in warning and 'href="?anyway"' in warning
    assert referee.get(f"{address}?anyway").getvalue() == whole
