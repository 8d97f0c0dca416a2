"""What someone who takes the club's files in the middle of a survey can read in them."""

import io
import json
import random
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from hulldown.backups.writing import write_backup
from hulldown.core.models import Member
from hulldown.hosting import startup
from hulldown.hosting.restoring import _scratch_database
from reviews.models.archive import Game
from reviews.models.surveys import BallotBox, ClubSurvey
from reviews.surveys import polling
from reviews.surveys.ballots import CHOICES, Voter, line_keys, new_key, record_answer
from reviews.surveys.stages import SurveyRefused

pytestmark = pytest.mark.django_db(transaction=True)
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's files are its own affair")
PRINT_FILES = "import sys; sys.stdout.buffer.writelines(open(name, 'rb').read() for name in sys.argv[1:])"


def raw_bytes(path=None):
    """The database file, and its log."""
    path = Path(path or connection.settings_dict["NAME"])
    files = [file for file in sorted(path.parent.glob(f"{path.name}*")) if "-shm" not in file.name]
    # Closing the file in this process would drop its connections' locks, and spoil later tests.
    return subprocess.check_output([sys.executable, "-S", "-c", PRINT_FILES, *files])


def log_size():
    return Path(f"{connection.settings_dict['NAME']}-wal").stat().st_size


def backed_up():
    write_backup(file := io.BytesIO())
    with ZipFile(file) as backup:
        return {name: backup.read(name) for name in backup.namelist()}


def opened(games):
    survey = ClubSurvey.objects.create(title="Poll")
    polling.add_games(survey, games)
    polling.open_survey(survey)
    return survey


@on_sqlite
def test_the_database_and_a_backup_hold_no_link_in_mid_survey(client_of):
    dice = random.Random(1979)
    games = [Game.objects.create(title=f"Game {number}") for number in range(40)]
    surveys = [opened(games), opened(games)]
    members = [Member.objects.create_user(f"Voter {number}") for number in range(12)]
    clients = {member: client_of(member) for member in members}
    before = backed_up()

    keys, given = {}, {}
    for _ in range(150):
        survey, member = dice.choice(surveys), dice.choice(members)
        if (survey, member) not in keys:
            keys[survey, member] = clients[member].get(survey.get_absolute_url()).context["key"]
        line, choice = dice.choice(line_keys(survey)), dice.choice(CHOICES)
        answer = {"line": line, "choice": choice, "change_key": str(dice.random())}
        assert (
            clients[member].post(reverse("club_reviews:answer", args=[survey.pk]), answer).status_code == 200
        )
        given.setdefault((survey, member), {})[line] = choice
        assert log_size() == 0

    # No session, receipt, time or counter has moved: only the boxes, and the lists of who has voted.
    after = backed_up()
    assert {name for name in after if after[name] != before[name]} == {
        *("reviews_ballotbox.jsonl", "reviews_clubsurvey.jsonl")
    }
    for raw in (raw_bytes(), b"".join(after.values())):
        assert [
            key for key in keys.values() if key.encode() in raw or key.replace("-", "").encode() in raw
        ] == []
        found = re.findall(rb'"([0-9a-f]{32})": ?"([1-9NX.]{40})"', raw)
        # Each ballot is there once, as it stands. An earlier state would tell which ballots came first.
        assert sorted(marks.decode() for _, marks in found) == sorted(
            "".join(answers.get(line, ".") for line in line_keys(survey))
            for (survey, _), answers in given.items()
        )
        for survey in ClubSurvey.objects.all():
            in_file = [digest.decode() for digest, _ in found if digest.decode() in survey.box.ballots]
            assert in_file == sorted(in_file)
            assert survey.voters == sorted(member.pk for each, member in given if each == survey)
    assert [len(json.loads(row)) for row in after["reviews_ballotbox.jsonl"].splitlines()] == [2, 2]

    for survey in surveys:
        polling.close_survey(survey)
    assert [digest for digest, _ in found if digest in raw_bytes()] == []
    assert list(ClubSurvey.objects.values_list("voters", flat=True)) == [[], []]


@on_sqlite
def test_a_backup_in_progress_holds_up_no_vote_and_the_log_is_emptied_after_it(client, survey, member):
    with closing(sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT count(*) FROM core_member").fetchone()
        began = time.monotonic()
        record_answer(survey.lines.first(), Voter(member.pk, new_key()), "7")
        # Waiting for the reader would take the whole 30 seconds of the lock's timeout.
        assert time.monotonic() - began < 25 and log_size() > 0
    client.get("/ping")
    assert log_size() == 0
    assert connection.cursor().execute("PRAGMA busy_timeout").fetchone() == (30_000,)


# Ids whose bytes can be told from anything else in a file. A ballot's is beside its member and answers.
FIRST_BALLOT = 0x6A6B6C00
TRACE = FIRST_BALLOT.to_bytes(4)[:3]


def first_release_in_mid_survey():
    """Thirty members have rated Ogre 7 and Melee 1, 2 or 3. Thirty more have taken their answers back."""
    executor = MigrationExecutor(connection)
    apps = executor.migrate([("reviews", "0001_initial")]).apps
    connection.cursor().execute("PRAGMA secure_delete = OFF")
    survey = apps.get_model("reviews", "ClubSurvey").objects.create(title="Poll", status="open")
    ogre, melee, _ = (
        survey.lines.create(section="Games", title=title) for title in ("Ogre", "Melee", "Dune")
    )
    for number in range(60):
        member = apps.get_model("core", "Member").objects.create(username=f"v{number}", name_key=f"v{number}")
        ballot = survey.ballots.create(pk=FIRST_BALLOT + number, member=member)
        ballot.answers.create(line=ogre, choice="7")
        ballot.answers.create(line=melee, choice="123"[number % 3])
    survey.ballots.filter(pk__gte=FIRST_BALLOT + 30).delete()


def test_ballots_open_at_the_upgrade_count_and_lose_their_names(tmp_path, settings):
    settings.DATA_FOLDER = tmp_path
    with _scratch_database(tmp_path):
        first_release_in_mid_survey()
        assert raw_bytes().count(TRACE) > 200
        copy = startup.migrate()
        assert TRACE not in raw_bytes()
        # The table of sequences keeps the last id that was given out, and nothing beside it.
        assert raw_bytes(copy).count(TRACE) <= 1

        survey = ClubSurvey.objects.get()
        assert list(BallotBox.objects.get().ballots) == sorted(BallotBox.objects.get().ballots)
        voted, not_yet = (Voter(Member.objects.get(username=name).pk, new_key()) for name in ("v0", "v59"))
        with pytest.raises(SurveyRefused):
            record_answer(survey.lines.get(title="Ogre"), voted, "1")
        record_answer(survey.lines.get(title="Dune"), not_yet, "9")
        polling.close_survey(survey)
        assert survey.ballots_cast == 31
        assert {result.title: (result.count, result.mean) for result in survey.results.all()} == {
            "Ogre": (30, 7),
            "Melee": (30, 2),
            "Dune": (1, 9),
        }
