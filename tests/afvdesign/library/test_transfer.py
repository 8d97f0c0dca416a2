import csv
import html
import io
import random
import re
import zipfile

import pytest

from afvdesign.library import transfer
from afvdesign.library.transfer import arrivals_in, zip_of
from afvdesign.models import Vehicle
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import read_design, write_design
from hulldown.core.models import Job
from tests.afvdesign.library.helpers import MASTIFF, confirm, listed, preview, save, words

pytestmark = pytest.mark.django_db

ODD_NAMES = [
    '"Old" O\'Brien',
    "a/b\\c",
    "A\\B/C",
    "../up",
    "<script>alert(1)</script>",
    "Écorché Ñandú",
    "🦖 Rex 👩‍🚀",
    "=1+1",
    "{{ 7*7 }} 100% &amp;",
    "🦖" * 120,
]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_odd_names_survive_saving_export_import_and_printing(mine, other_member, client_of):
    for name in ODD_NAMES:
        save(mine, MASTIFF.but(name=name, notes=name), tags=name[:30], comment=name)
    assert listed(mine, "sort=updated") == listed(mine, "sort=updated&view=table") == ODD_NAMES
    ids = list(Vehicle.objects.order_by("pk").values_list("pk", flat=True))

    sheets = mine.get("/library/print/", {"id": ids})
    for pk, name in zip(ids, ODD_NAMES, strict=True):
        assert read_design(mine.get("/library/export/", {"id": pk}).content).name == name
        for page in (sheets, mine.get(f"/library/{pk}/"), mine.get("/library/compare/", {"id": pk})):
            assert name in html.unescape(page.text)
            assert "<script>alert" not in page.text

    exported = mine.get("/library/export/", {"id": ids}).content
    filenames = zipfile.ZipFile(io.BytesIO(exported)).namelist()
    assert len({name.casefold() for name in filenames}) == len(ODD_NAMES)
    assert not set("/\\") & set("".join(filenames))
    importer = client_of(other_member)
    previewed = preview(importer, {"vehicles.zip": exported})
    assert "<script>alert" not in previewed.text
    confirm(importer, previewed)
    assert listed(importer, f"designer={other_member.pk}&sort=updated") == ODD_NAMES


def test_the_csv_holds_figures_as_numbers_and_formulas_as_text(mine, shelve):
    shelve("=1+1", notes="@SUM(A1)\nÉté", tags=("+x",))
    shelve("Left out", like="kiyoshi")
    export = mine.get("/library/export/?all=1&format=csv&suspension=tracks")
    (row,) = csv.DictReader(io.StringIO(export.content.decode("utf-8-sig"), newline=""))
    assert (row["Name"], row["Notes"], row["Tags"]) == ("'=1+1", "'@SUM(A1)\nÉté", "'+x")
    assert (row["Cost (Cr)"], row["Weight used (t)"], row["Armor, side"]) == ("566260", "33.368", "15")
    assert (row["Road (kph)"], row["NOE (kph)"], row["Legal"], row["Revision"]) == ("50", "", "yes", "1")


def test_each_file_gets_a_verdict_before_anything_is_saved(mine, shelve):
    shelve()
    abrams = write_design(example("m1-abrams"))
    previewed = preview(
        mine,
        {
            "notepad.json": abrams.replace("\n", "\r\n").encode("utf-16"),
            "again.json": abrams.encode(),
            "have.json": write_design(MASTIFF).encode(),
            "meson.json": write_design(example("meson-carrier")).encode(),
            "typo.json": abrams.replace("tracks", "traks").encode(),
            "empty.json": b"",
            "huge.json": b" " * 2**21,
            "cut.zip": zipped({"a.json": abrams})[:-30],
        },
    )
    page = words(previewed)
    for verdict in (
        "2 of 8 can be imported",
        "M-1 Abrams Legal notepad.json",
        "The same as notepad.json",
        "You already have this very design",
        "Imperium Meson Gun Carrier Illegal",
        "typo.json Refused suspension: must be one of",
        "empty.json Refused The file is empty",
        "huge.json Refused The file is larger",
        "cut.zip Refused The zip is damaged",
    ):
        assert verdict in page
    assert Vehicle.objects.count() == 1

    refusal = confirm(mine, previewed, tags="x" * 31)
    assert (refusal.status_code, Vehicle.objects.count()) == (422, 1)
    for _ in ("click", "double click"):
        confirm(mine, refusal, tags="Imported", visibility="private")
    assert listed(mine, "tag=imported") == ["Imperium Meson Gun Carrier", "M-1 Abrams"]


def test_a_preview_imports_only_what_it_offered_and_only_for_its_member(mine, other_member, client_of):
    previewed = preview(mine, {"a.json": write_design(MASTIFF).encode(), "b.json": b"{"})
    for ticked in ([], [0, 1], [7]):
        assert "Nothing was imported" in words(confirm(mine, previewed, ticked=ticked))
    assert confirm(client_of(other_member), previewed).status_code == 404
    assert not Vehicle.objects.exists()


def test_many_designs_are_a_long_job_that_a_double_tap_starts_once(mine):
    files = {f"{number}.json": write_design(MASTIFF.but(name=f"No. {number}")) for number in range(25)}
    previewed = preview(mine, {"fleet.zip": zipped(files)})
    for _ in range(2):
        assert "Imported 25 vehicles." in words(confirm(mine, previewed, change_key="one tap"))
    assert Vehicle.objects.count() == 25
    assert Job.objects.filter(work__endswith=".save_designs").count() == 1


def test_too_much_at_once_is_refused(mine):
    assert "more than 20 MB" in words(preview(mine, {f"{n}.zip": b" " * 2**23 for n in range(3)}))
    many = zipped({f"{n}.json": "{}" for n in range(300)})
    assert "more than 500 designs" in words(preview(mine, {"a.zip": many, "b.zip": many}))


def test_an_export_says_at_once_what_it_would_leave_out(mine, shelve, other_member):
    kept, hidden = shelve(), shelve("Nightshade", owner=other_member, visibility="private")
    reply = mine.get(f"/library/export/?id={kept.pk}&id={hidden.pk}&format=csv")
    assert f"not shared with you: vehicle no. {hidden.pk}" in words(reply)
    assert "Nightshade" not in reply.text
    assert f'href="?id={kept.pk}&amp;format=csv">Export the other 1 vehicle' in reply.text


def test_a_large_export_comes_in_lots_that_can_each_be_imported(mine, shelve, monkeypatch):
    monkeypatch.setattr(transfer, "MAX_FILES", 2)
    for name in ("Elk", "Dog", "Cat", "Bat", "Ant"):
        shelve(name)
    links = re.findall(r'href="([^"]+)">Download', mine.get("/library/export/?all=1&sort=name").text)
    lots = [mine.get(f"/library/export/{html.unescape(link)}").content for link in links]
    names = [[arrival.design.name for arrival in arrivals_in("lot", lot)] for lot in lots]
    assert names == [["Elk", "Dog"], ["Cat", "Bat"], ["Ant"]]


def test_zips_skip_clutter_and_refuse_bulk():
    folder = zipped(
        {"fleet/": "", "fleet/a.json": write_design(MASTIFF), "__MACOSX/._a.json": "x", ".DS_Store": "x"}
    )
    assert [arrival.design for arrival in arrivals_in("fleet.zip", folder)] == [MASTIFF]
    for files, reason in (
        ({"a": " " * 2**24}, "far larger"),
        (dict.fromkeys(map(str, range(501)), ""), "501 files"),
    ):
        (arrival,) = arrivals_in("big.zip", zipped(files))
        assert reason in arrival.refusal


def test_a_damaged_zip_is_refused_or_read_rightly():
    chance, whole = random.Random(1), zip_of([MASTIFF.but(name="É")])
    for _ in range(1_500):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        for arrival in arrivals_in("a.zip", bytes(damaged)):
            assert arrival.refusal or arrival.design == MASTIFF.but(name="É")
