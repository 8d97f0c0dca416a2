import io
import os
import shutil
import sqlite3
import threading
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from hulldown.backups import kept, tables
from hulldown.backups.writing import write_backup
from hulldown.core.files import FileRefused
from hulldown.core.models import Club, Invite, Member, SecretKey
from hulldown.hosting import startup
from hulldown.hosting.restoring import restore
from tests.support.server import ROOT

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def keep_the_secret_key(settings):
    settings.SECRET_KEY = settings.SECRET_KEY


@pytest.fixture
def no_builtin_data(monkeypatch):
    monkeypatch.setattr(startup, "load_builtin_data", lambda: None)


@pytest.fixture
def backup(admin, member, tmp_path, no_builtin_data):
    Club.objects.create(pk=Club.ONLY, name='Les "Chars" <b> 🛡️')
    Invite.objects.create()
    SecretKey.objects.create(pk=SecretKey.ONLY, value="the club's own key")
    call_command("backup", tmp_path / "club.zip", stdout=io.StringIO())
    return tmp_path / "club.zip"


def everything():
    found = tables.tables_after(tables.known_migrations())
    return {name: list(table._base_manager.order_by("pk").values()) for name, table in found.items()}


def edited(backup, name, change):
    result = io.BytesIO()
    with ZipFile(backup) as old, ZipFile(result, "w") as new:
        for entry in old.namelist():
            new.writestr(entry, change(old.read(entry)) if entry == name else old.read(entry))
    return result


def test_a_restore_brings_back_every_row_and_the_secret_key(backup, settings):
    before = everything()
    call_command("flush", interactive=False)
    call_command("restore", backup, stdout=io.StringIO())
    assert everything() == before
    assert settings.SECRET_KEY == "the club's own key" == (settings.DATA_FOLDER / "secret-key").read_text()
    assert Member.objects.create_user("next").pk > max(row["id"] for row in before["core_member"])


def test_a_club_is_replaced_only_when_told(backup):
    Member.objects.create_user("joined since")
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", backup)
    assert Member.objects.count() == 3
    call_command("restore", backup, "--replace", stdout=io.StringIO())
    assert Member.objects.count() == 2


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("core_member.jsonl", lambda rows: rows.splitlines(True)[0], "should have 2 rows"),
        ("core_member.jsonl", lambda rows: rows.splitlines(True)[0] * 2, "damaged"),
        ("core_member.jsonl", lambda rows: b"[1]\n[2]\n", "damaged"),
        ("core_invite.jsonl", lambda rows: b'[1, "token", "not a date"]\n', "damaged"),
        ("manifest.json", lambda text: text.replace(b"backup/1", b"backup/2"), "newer Hulldown"),
        ("manifest.json", lambda text: text.replace(b"0001_initial", b"0999_future"), "newer Hulldown"),
        ("manifest.json", lambda text: text.replace(b'"core_club"', b'"other"'), "list of tables"),
        ("manifest.json", lambda text: b"[]", "damaged"),
    ],
)
def test_a_damaged_backup_is_refused_and_changes_nothing(backup, name, change, cause):
    Member.objects.create_user("joined since")
    before = everything()
    with pytest.raises(FileRefused, match=cause):
        restore(edited(backup, name, change), replace=True)
    assert everything() == before


def test_a_flipped_bit_or_a_cut_file_is_refused(backup):
    data = bytearray(backup.read_bytes())
    with pytest.raises(FileRefused):
        restore(io.BytesIO(data[: len(data) // 2]), replace=True)
    data[data.index(b"core_member.jsonl") + 80] ^= 4
    with pytest.raises(FileRefused):
        restore(io.BytesIO(data), replace=True)


def test_a_backup_replaces_only_a_backup(backup, tmp_path):
    (tmp_path / "notes.txt").write_text("precious")
    with ZipFile(tmp_path / "exported.zip", "w") as exported:
        exported.writestr("manifest.json", "{}")
    for other in (tmp_path / "notes.txt", tmp_path / "exported.zip"):
        before = other.read_bytes()
        with pytest.raises(CommandError, match="is not a backup"):
            call_command("backup", other)
        assert other.read_bytes() == before
    Member.objects.create_user("joined since")
    call_command("backup", backup, stdout=io.StringIO())
    with ZipFile(backup) as replaced:
        assert b"joined since" in replaced.read("core_member.jsonl")


def test_what_a_cut_off_backup_left_is_cleared_by_a_later_one(admin, settings, tmp_path):
    settings.DATA_FOLDER, folder = tmp_path, tmp_path / "backups"
    folder.mkdir()
    for name in (".hulldown-cut-off", "my own.zip"):
        (folder / name).touch()
        os.utime(folder / name, (10**9, 10**9))
    (folder / ".hulldown-still-growing").touch()
    kept.queue_todays()
    left = {path.name for path in folder.iterdir()} - {kept.kept_backups()[0].path.name}
    assert left == {".hulldown-still-growing", "my own.zip"}


def test_a_week_of_daily_backups_is_kept_for_admins_to_download(client, admin, member, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    (tmp_path / "backups").mkdir()
    for name in ("my own.zip", *(f"hulldown-2001-01-0{day}.zip" for day in range(1, 9))):
        (tmp_path / "backups" / name).touch()
    kept.queue_todays()
    today, *earlier = [backup.path.name for backup in kept.kept_backups()]
    assert earlier == [f"hulldown-2001-01-0{day}.zip" for day in (8, 7, 6, 5, 4, 3)]
    assert (tmp_path / "backups/my own.zip").exists()

    client.force_login(member)
    assert (
        client.get(f"/club/backups/{today}").status_code == client.post("/club/backups/").status_code == 403
    )
    client.force_login(admin)
    Member.objects.create_user("joined since")
    assert f"/club/backups/{today}" in client.post("/club/backups/", follow=True).text
    with ZipFile(io.BytesIO(b"".join(client.get(f"/club/backups/{today}")))) as downloaded:
        assert b"joined since" in downloaded.read("core_member.jsonl")
    assert client.get("/club/backups/my own.zip").status_code == 404


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite's copy is tested below")
def test_postgresql_is_copied_before_an_upgrade(member, no_builtin_data):
    call_command("migrate", "sessions", "zero", verbosity=0)
    copy = startup.migrate()
    assert copy.name.startswith("before-upgrade-")
    Member.objects.all().delete()
    call_command("restore", copy, stdout=io.StringIO())
    assert Member.objects.get().username == "member"


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(member, monkeypatch):
    read_rows, written = tables.read_rows, []

    def write():
        written.append(Invite.objects.create())
        connection.close()

    def read_while_others_write(table):
        writer = threading.Thread(target=write)
        writer.start()
        writer.join()
        return read_rows(table)

    monkeypatch.setattr(tables, "read_rows", read_while_others_write)
    manifest = write_backup(io.BytesIO())
    assert len(written) > len(manifest.tables) / 2
    assert manifest.tables["core_invite"].rows == 0


LATER_MIGRATION = """
from django.db import migrations, models

def write_mottoes(apps, schema_editor):
    apps.get_model("core", "Club").objects.update(motto=models.F("name"))

class Migration(migrations.Migration):
    dependencies = [("core", %r)]
    operations = [
        migrations.AddField("club", "motto", models.TextField(default="")),
        migrations.RunPython(write_mottoes),
    ]
"""


@pytest.mark.skipif(connection.vendor != "sqlite", reason="runs on SQLite files of its own")
def test_a_later_release_opens_todays_backup_and_database(backup, hulldown, tmp_path):
    later = shutil.copytree(ROOT / "hulldown/core/migrations", tmp_path / "later_migrations")
    (later / "9999_later.py").write_text(LATER_MIGRATION % tables.known_migrations()["core"][-1])
    (tmp_path / "later.py").write_text(
        "from hulldown.settings import *\nMIGRATION_MODULES = {'core': 'later_migrations'}"
    )
    release = {"DJANGO_SETTINGS_MODULE": "later", "PYTHONPATH": str(tmp_path)}

    def club_in(database):
        with closing(sqlite3.connect(database)) as opened:
            opened.row_factory = sqlite3.Row
            return dict(opened.execute("SELECT * FROM core_club").fetchone())

    data = tmp_path / "data"
    data.mkdir()
    with closing(sqlite3.connect(data / "hulldown.sqlite3")) as todays:
        connection.connection.backup(todays)
        todays.execute("UPDATE core_club SET name = 'Before'")
        todays.commit()

    result = hulldown("restore", backup, "--replace", **release)
    assert result.returncode == 0, result.stderr
    assert club_in(data / "hulldown.sqlite3")["motto"] == 'Les "Chars" <b> 🛡️'
    [before_upgrade], [before_restore] = data.glob("before-upgrade-*3"), data.glob("before-restore-*3")
    assert "motto" not in club_in(before_upgrade)
    assert club_in(before_restore)["motto"] == "Before"
    assert "newer Hulldown" in hulldown("password_link").stderr
