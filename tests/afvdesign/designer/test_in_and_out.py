"""The design file, links, the form's values, the command and the JSON route."""

import json
import re
from io import StringIO
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError, call_command
from django.utils.datastructures import MultiValueDict

from afvdesign.api import EvaluationReply
from afvdesign.designer.forms import EditedDesignForm
from afvdesign.designer.values import to_values
from afvdesign.rules.design import Design
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import design_to_json, read_design, write_design
from afvdesign.rules.design.link import from_token, to_token
from afvdesign.rules.drawing import draw
from hulldown.core.files import FileRefused
from tests.afvdesign.designer.strategies import fullest_design, random_designs

M1 = example("m1-abrams")
ROUTE = "/api/v1/designs/evaluate"

MALFORMED = [
    ({"tons": 201}, "tons: must be at most 200"),
    ({"tons": "53"}, "tons: must be a whole number"),
    ({"tons": 53.5}, "tons: must be a whole number"),
    ({"tech_level": 5}, "tech_level: must be at least 6"),
    ({"computer": True}, "computer: must be a whole number"),
    ({"double_power": 1}, "double_power: must be true or false"),
    ({"armour": {}}, "armour: is not a key of the design file (perhaps armor)"),
    ({"armor": {"layers": -1}}, "armor.layers: must be at least 0"),
    ({"sensors": ["radar"]}, "sensors.0: must be one of passive_ir"),
    ({"sensors": "active_ir"}, "sensors: must be a list"),
    ({"sensors": ["junk"] * 50_000}, "sensors: must have at most 30"),
    ({"secondary_weapons": [{"type": []}]}, "secondary_weapons.0.type: must be one of"),
    ({"main_weapon": {"type": "mrl", "rounds": 10**30}}, "main_weapon.rounds: must be at most"),
    ({"extras": [{"name": "Dust", "kg": 0.0001}]}, "extras.0.kg: must be a whole number of grams"),
    ({"extras": [{"name": "Moon", "kg": 10**400}]}, "extras.0.kg: must be"),
    ({"name": " "}, "name: must not be blank"),
    ({"name": "a\0b"}, "name"),
    ({"notes": "\ud800"}, "notes"),
    ({"format": "hulldown-design/2", "wings": 2}, 'format: must be "hulldown-design/1"'),
]


def from_values(values):
    form = EditedDesignForm(MultiValueDict(values))
    assert form.is_valid(), form.errors
    return form.design


def test_form_link_and_file_each_return_any_design_unchanged():
    for design in [fullest_design(), M1.but(credit=["Ann", "Zoë, B."]), *random_designs(300)]:
        assert from_values(to_values(design)) == design
        assert from_token(to_token(design)) == design
        assert read_design(write_design(design).encode()) == design


def test_a_link_from_the_first_release_still_opens():
    assert from_token("1SKiBytSmIy7afXUNFRyTgLm5GC0BWMBSgKkxRWnAlLaJAC2tI0ccGakAT6zr0CL1GA3e5AMAPdLI9A") == M1


@pytest.mark.parametrize("token", ["", "2abc", "1", "1é", "1" + "A" * 999, to_token(M1)[:-6]])
def test_damaged_links_are_refused(token):
    with pytest.raises(FileRefused, match="damaged"):
        from_token(token)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_reads_files_as_windows_saves_them(encoding):
    design = M1.but(name="Éclair")
    assert read_design(write_design(design).replace("\n", "\r\n").encode(encoding)) == design


@pytest.mark.parametrize(("change", "message"), MALFORMED, ids=[message for _, message in MALFORMED])
def test_a_malformed_design_is_refused_with_its_field_named(client, change, message):
    text = json.dumps(design_to_json(M1) | change)
    with pytest.raises(FileRefused) as refusal:
        read_design(text.encode())
    assert message in str(refusal.value)
    reply = client.post(ROUTE, text, content_type="application/json")
    assert reply.status_code == 422
    assert message.split(":")[0] in reply.text


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("", 400),
        ("{", 400),
        ("tons=5", 400),
        ("[]", 422),
        ("[" * 99 + "]" * 99, 422),
        (" " * 2**20 + "{}", 422),
    ],
    ids=["empty", "cut short", "a form", "a list", "deep", "large"],
)
def test_the_route_refuses_what_is_not_a_design(client, body, status):
    assert client.post(ROUTE, body, content_type="application/json").status_code == status


def test_the_command_and_the_route_agree(client, tmp_path):
    path, output = tmp_path / "m1.json", StringIO()
    path.write_text(write_design(M1))
    call_command("evaluate", path, stdout=output)
    reply = client.post(ROUTE, path.read_bytes(), content_type="application/json").json()
    assert json.loads(output.getvalue()) == reply == EvaluationReply(**reply).model_dump(exclude_unset=True)
    assert (reply["legal"], reply["spare_grams"], reply["cost"], reply["crew"]) == (True, 0, 2_327_860, 4)
    assert reply["category"] == "heavy_medium"
    assert reply["speeds"] == {"road": 70, "cross_country": 50, "rough": 40, "mountain": 30}


def test_the_command_explains_a_missing_file(tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        call_command("evaluate", tmp_path / "absent.json")


def test_the_route_documents_its_body(client):
    operation = client.get("/api/v1/openapi.json").json()["paths"][ROUTE]["post"]
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    assert "ablative_layers" in schema["properties"]["armor"]["properties"]


def test_the_form_reads_numbers_as_meant():
    typed = {"tons": [" 53 "], "armor.layers": ["5.0"], "main_weapon.rounds": ["1,000"], "passengers": [""]}
    typed |= {"extras.0.name": ["Fuel"], "extras.0.kg": ["1,000.50"]}
    design = from_values(to_values(M1) | typed)
    assert (design.tons, design.armor.layers, design.main_weapon.rounds, design.passengers) == (
        53,
        5,
        1000,
        0,
    )
    assert design.extras[0].grams == 1_000_500


def test_the_form_names_every_field_that_it_cannot_read():
    typed = {"tons": ["fifty"], "armor.layers": ["-1"], "secondary_weapons.1.rounds": ["1,5"], "name": [""]}
    assert EditedDesignForm(MultiValueDict(to_values(M1) | typed)).errors.keys() == typed.keys()


def test_a_weight_takes_a_decimal_comma_and_a_price_its_unit():
    typed = {"extras.0.name": ["Fuel"], "extras.0.kg": ["12,5"], "extras.0.cost": ["MCr1.5"]}
    (fuel,) = from_values(to_values(M1) | typed).extras
    assert (fuel.grams, fuel.cost) == (12_500, 1_500_000)


def test_any_design_draws_as_well_formed_svg():
    for design in random_designs(150):
        assert ElementTree.fromstring(draw(design)).tag.endswith("svg")


def test_the_drawing_follows_the_design():
    texts = [node.text for node in ElementTree.fromstring(draw(M1)).iter("{http://www.w3.org/2000/svg}text")]
    assert texts == ["FRONT", "55", "OBLIQUE", "41", "SIDE", "27", "REAR", "13", "TOP", "13"]
    changes = [
        {},
        {"tons": 20},
        {"suspension": "wheels"},
        {"configuration": "non_turreted"},
        {"main_weapon": None},
    ]
    shapes = {draw(M1.but(**change), labels=False).partition(">")[2] for change in changes}
    assert len(shapes) == len(changes)


def test_no_refusal_is_in_the_validation_librarys_words(client):
    odd = [None, True, -1, 1.5, 1e300, 10**400, "", "x", [], [[]], [None], {}, {"": {}}, {"type": 1}]
    for key in Design.model_fields:
        for value in odd:
            text = json.dumps(design_to_json(M1) | {key: value})
            said = client.post(ROUTE, text, content_type="application/json").text
            assert not re.search("Input should|Value error|valid |pydantic|instance of", said), (key, value)


@pytest.mark.parametrize("name", ["Ω≈ç√∫", "涵皇触逼", "Тигр", "Ã©"])
def test_a_link_keeps_a_name_in_any_script(name):
    design = example("mastiff").but(name=name)
    assert from_token(to_token(design)) == design
