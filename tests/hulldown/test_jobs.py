import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from django_tasks_db.models import DBTaskResult
from playwright.sync_api import expect

from afvdesign.library import saving
from afvdesign.rules.design.examples import example
from combat.odds import league
from hulldown.core import jobs
from hulldown.core.models import Job, Receipt, UploadPart, Worker
from hulldown.hosting import housekeeping
from tests.support import sample_jobs
from tests.support.server import ROOT, Server

pytestmark = pytest.mark.django_db


@pytest.fixture
def start(rf, member):
    def start(work, key="", upload=None, **arguments):
        request = rf.post("/", {"change_key": key})
        request.user = member
        file = None if upload is None else ContentFile(upload)
        return jobs.start(request, work, "A job", back="/library/", upload=file, **arguments)

    return start


@pytest.fixture
def queued(settings):
    settings.TASKS = {"default": {**settings.TASKS["default"], "BACKEND": "django_tasks_db.DatabaseBackend"}}


def test_a_job_gets_its_whole_file_and_tells_only_its_owner(start, client, member, other_member):
    job = start(sample_jobs.measure, upload=b"x" * 2_500_000)
    assert not UploadPart.objects.exists()
    client.force_login(other_member)
    assert client.get(job.get_absolute_url()).status_code == 404
    client.force_login(member)
    assert "It has 2500000 bytes." in client.get(job.get_absolute_url(), follow=True).text


def test_a_finished_jobs_file_goes_a_megabyte_at_a_time(start):
    with CaptureQueriesContext(connection) as made:
        start(sample_jobs.measure, upload=b"x" * 2_500_000)
    assert sum(query["sql"].startswith('DELETE FROM "core_uploadpart"') for query in made) == 3


def test_a_refused_job_gives_its_cause_and_the_way_back(start, client, member):
    client.force_login(member)
    page = client.get(start(sample_jobs.measure, upload=b"").get_absolute_url()).text
    assert "The file is empty." in page and 'href="/library/">Go back' in page


def test_a_double_tap_starts_one_job(start):
    assert start(sample_jobs.greet, "k") == start(sample_jobs.greet, "k") != start(sample_jobs.greet, "j")


def test_slow_work_leaves_the_request_for_the_long_queue(client, admin, queued, monkeypatch):
    monkeypatch.setattr(league, "MAX_AT_ONCE", 0)
    rival = saving.create(admin, saving.Draft(example("mastiff"), "club"))
    client.force_login(admin)
    for route in ("battles:import", "club_reviews:imports"):
        client.post(reverse(route), {"file": SimpleUploadedFile("large", b"x" * 2_000_000)})
    client.get(reverse("odds:league"))
    client.post(reverse("odds:search"), {"tech_level": 10, "rival_1": rival.pk})

    started = [job.work.rpartition(".")[2] for job in Job.objects.filter(runs=0).order_by("pk")]
    assert started == ["import_long_battle", "read_file", "run_league", "run_search"]
    assert list(DBTaskResult.objects.values_list("queue_name", flat=True)) == [jobs.LONG] * 4


def test_a_job_whose_task_is_gone_is_reported(start, queued):
    waiting, lost = start(sample_jobs.greet), Job.objects.create()
    housekeeping.report_abandoned_jobs(older_than=timedelta(0))
    assert [Job.objects.get(pk=job.pk).note for job in (waiting, lost)] == ["", jobs.CUT_OFF]


def test_old_jobs_and_receipts_are_cleared_away():
    for days in (0, 8):
        Job.objects.create(title=days, made=timezone.now() - timedelta(days))
        Receipt.objects.create(key=days, made=timezone.now() - timedelta(days))
    housekeeping.clear_expired()
    assert (Job.objects.get().title, Receipt.objects.get().key) == ("0", "0")


def test_the_page_shows_progress_and_goes_on_by_itself(page, sign_in, member):
    job = Job.objects.create(owner=member, title="Importing", state="running", share_done=0.25, note="Row 10")
    sign_in(page, member)
    page.goto(job.get_absolute_url())
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.250")
    Job.objects.update(note="Row 30")
    expect(page.locator("main")).to_contain_text("Row 30")
    Job.objects.update(state="done", address="/rulings/", note="Imported.")
    expect(page.locator(".alert-success")).to_have_text("Imported.")
    assert page.url.endswith("/rulings/")


# With real workers, on this test's database


def eventually(find):
    give_up = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < give_up
        time.sleep(0.05)
    return found


def reaches(job, state):
    return eventually(Job.objects.filter(pk=job.pk, state=state).first)


def process_running(job, run=1):
    working = Job.objects.filter(pk=job.pk, runs=run, note__startswith="Process")
    return int(eventually(working.first).note.split()[1])


def is_alive(process_id):
    status = subprocess.run(["ps", "-o", "stat=", "-p", str(process_id)], capture_output=True, text=True)
    return status.stdout.strip()[:1] not in ("", "Z")


@pytest.fixture
def this_club(own_club, started_folder, tmp_path, transactional_db, queued):
    shutil.copytree(started_folder / "static", tmp_path / "data" / "static")
    name = connection.settings_dict["NAME"]
    if connection.vendor == "postgresql":
        return own_club | {"DATABASE_URL": f"{os.environ['DATABASE_URL'].rpartition('/')[0]}/{name}"}
    (tmp_path / "data" / "hulldown.sqlite3").symlink_to(name)
    return own_club


def test_serve_keeps_its_workers_going_and_stops_them(this_club, start, tmp_path):
    go_on = tmp_path / "go-on"
    with Server(this_club) as server:
        once = start(sample_jobs.wait_for, file=str(go_on))
        first_worker = process_running(once)
        # A short job passes the long one.
        reaches(start(sample_jobs.greet), "done")

        os.kill(first_worker, signal.SIGKILL)
        assert reaches(once, "failed").note == jobs.CUT_OFF

        again = start(sample_jobs.wait_again_for, file=str(go_on))
        second_worker = process_running(again)
        Job.objects.filter(pk=again.pk).update(note="")
        os.kill(second_worker, signal.SIGKILL)
        third_worker = process_running(again, run=2)
        go_on.touch()
        reaches(again, "done")

        server.process.terminate()
        assert server.process.wait() == 0
        assert not is_alive(third_worker) and not Worker.objects.exists()


def test_workers_end_with_a_server_that_is_killed(this_club, start, tmp_path):
    with Server(this_club):
        job = start(sample_jobs.wait_for, file=str(tmp_path / "never"))
        worker = process_running(job)
    eventually(lambda: not is_alive(worker))

    Worker.objects.update(seen=timezone.now() - housekeeping.SILENCE_OF_THE_DEAD)
    with Server(this_club):
        assert reaches(job, "failed").note == jobs.CUT_OFF


def test_two_workers_share_the_queue(this_club, start, tmp_path):
    go_on = tmp_path / "go-on"
    with ExitStack() as running:
        for name in ("one", "two"):
            # On PostgreSQL they have only the database in common, as on two computers.
            own_folder = {"HULLDOWN_DATA": str(tmp_path / name)} if this_club["DATABASE_URL"] else {}
            command = [sys.executable, "-m", "hulldown", "worker", "--queue", "long"]
            worker = subprocess.Popen(command, cwd=ROOT, env=os.environ | this_club | own_folder)
            running.enter_context(worker)
            running.callback(worker.terminate)
        both = [start(sample_jobs.wait_for, file=str(go_on)) for _ in range(2)]
        assert len({process_running(job) for job in both}) == 2
        go_on.touch()
        assert [reaches(job, "done").runs for job in both] == [1, 1]


def test_a_restore_is_refused_while_a_server_runs(this_club, hulldown, member, tmp_path):
    with Server(this_club):
        assert hulldown("backup", tmp_path / "club.zip", **this_club).returncode == 0
        type(member).objects.create_user("joined since")
        refused = hulldown("restore", tmp_path / "club.zip", "--replace", **this_club)
    assert refused.returncode == 1 and "Stop every server" in refused.stderr
    assert type(member).objects.count() == 2
    assert hulldown("restore", tmp_path / "club.zip", "--replace", **this_club).returncode == 0
    assert type(member).objects.count() == 1
