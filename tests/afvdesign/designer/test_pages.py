import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from afvdesign.designer.results import render_results
from afvdesign.designer.values import to_values
from afvdesign.record_sheet import record_sheet, track_for
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import read_design
from afvdesign.rules.design.link import from_token, to_token
from afvdesign.rules.design.summary import Magazine
from hulldown.core.rulings import sections
from tests.afvdesign.designer.strategies import fullest_design, random_designs

pytestmark = pytest.mark.django_db
M1 = example("m1-abrams")


@pytest.mark.parametrize("page", ["", "sheet/", "share/"])
def test_users_text_stays_text(client, page):
    tag = "</textarea><img src=x>"
    design = M1.but(name=tag, notes=tag, extras=[{"name": tag, "kg": 900}])
    html = client.get(f"/design/{page}", {"d": to_token(design)}).text
    assert "<img src=x>" not in html
    assert "&lt;img src=x&gt;" in html


@pytest.mark.parametrize("page", ["", "sheet/", "share/", "file/"])
def test_a_damaged_link_is_explained(client, page):
    reply = client.get(f"/design/{page}", {"d": to_token(M1)[:40]})
    assert reply.status_code == 400
    assert "cut short" in reply.text


def test_the_note_on_the_print_goes_once_the_vehicle_is_altered():
    assert "2,426,480" in render_results(evaluate(M1), fit=False)
    assert "2,426,480" not in render_results(evaluate(M1.but(tons=54)), fit=False)


def test_every_link_to_a_ruling_leads_to_one():
    pages = "".join(render_results(evaluate(design), fit=False) for design in random_designs(60))
    linked = set(re.findall(r'/rulings/#([\w-]+)"', pages))
    assert {"secondary-figures", "artillery-figures", "mountains", "secondary-turret-power"} <= linked
    assert linked <= {ruling.key for section in sections() for ruling in section.rulings}


def test_fitting_the_hull_ignores_what_was_left_in_the_tons_box(client):
    reply = client.post("/design/update/", to_values(example("mastiff")) | {"tons": "?", "fit": "on"})
    assert "of 28 t" in reply.text


def test_the_downloaded_file_opens_again(client):
    design = M1.but(name='Éclair/"2"')
    download = client.get("/design/file/", {"d": to_token(design)})
    assert read_design(download.content) == design
    reply = client.post("/design/open/", {"file": SimpleUploadedFile("m1.json", download.content)})
    assert from_token(reply.url.partition("?d=")[2]) == design


def test_a_large_file_is_refused(client):
    reply = client.post("/design/open/", {"file": SimpleUploadedFile("big.json", b" " * (2**20 + 1))})
    assert reply.status_code == 400
    assert "1 MB" in reply.text


def test_starting_from_a_role(client):
    assert "TL12 APC" in client.get("/design/start/?role=apc&tl=12", follow=True).text
    assert client.get("/design/start/?role=apc&tl=99").status_code == 404


def test_the_old_address_of_the_forum_text_still_gives_it(client, db):
    text = unescape(client.get("/design/text/", {"d": to_token(M1)}, follow=True).text)
    assert "Armor:    front 55, oblique 41, side 27, rear 13, top 13" in text
    assert "HVAP smoothbore, ROF 4; 45 to 1.5 km (5+)" in text
    assert re.search(r"Total, of 53 tons +53\.000 +2,327,860", text)


@pytest.mark.parametrize(
    ("rounds", "burst", "boxes"), [(40, 1, (40, 1, 1)), (400, 10, (40, 10, 10)), (81, 1, (41, 2, 1))]
)
def test_ammunition_boxes_account_for_every_round(rounds, burst, boxes):
    assert track_for(Magazine("Gun", rounds, burst))[2:] == boxes


def test_a_record_sheet_drops_nothing():
    for design in [fullest_design().but(notes="Line after line. " * 230), *random_designs(20)]:
        sheet, evaluation = unescape(record_sheet(design)), evaluate(design)
        wanted = [design.notes, *(line.label for line in evaluation.lines)]
        wanted += [problem.message for problem in evaluation.problems]
        assert [text for text in wanted if text not in sheet] == []


def test_a_vehicle_without_a_turret_has_no_turret_damage():
    def damage(design):
        return record_sheet(design).partition("Light damage")[2].partition("Casualties")[0].lower()

    assert damage(M1).count("turret") == 2
    assert "turret" not in damage(M1.but(configuration="non_turreted"))
