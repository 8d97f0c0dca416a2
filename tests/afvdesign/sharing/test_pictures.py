import pytest

from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.link import to_token
from afvdesign.rules.drawing.overhead import draw_overhead
from afvdesign.sharing.card import card
from hulldown.core import throttle
from hulldown.core.pictures import png
from tests.afvdesign.designer.strategies import fullest_design, random_designs
from tests.support.pictures import picture_in, words_in

M1 = example("m1-abrams")
SIGNAL = (0xB3, 0x26, 0x1E)


def fetch(client, name, design):
    return client.get(f"/design/{name}", {"d": to_token(design)})


def test_the_card_has_the_figures_that_matter():
    words = [line.rstrip("*") for line in words_in(card(evaluate(M1)))]
    wanted = ["M-1 Abrams", "Cr2,327,860", "55", "41", "27", "13", "HVAP smoothbore", "45", "to 1.5 km"]
    assert [each for each in wanted if each not in words] == []


def test_every_card_and_token_is_well_formed_and_says_if_the_design_is_illegal():
    for design in [M1, fullest_design(), *random_designs(60)]:
        evaluation = evaluate(design)
        assert ("ILLEGAL" in words_in(card(evaluation))) != evaluation.legal
        assert words_in(draw_overhead(design)) == []


def test_an_illegal_designs_card_has_a_red_corner(client, db):
    legal, illegal = (picture_in(fetch(client, "card.png", each).content) for each in (M1, M1.but(tons=30)))
    assert legal.size == illegal.size == (1600, 840)
    assert legal.getpixel((1590, 10))[:3] != SIGNAL == illegal.getpixel((1590, 10))[:3]


@pytest.mark.parametrize("design", [M1, example("meson-carrier"), fullest_design()], ids=lambda d: d.name[:9])
def test_a_token_is_clear_all_round_and_turns_about_its_hull(client, db, design):
    token = picture_in(fetch(client, "token.png", design).content)
    left, top, right, bottom = token.getchannel("A").getbbox()
    assert token.size == (560, 560) and token.getpixel((280, 280))[3] == 255
    assert 0 < top < left and bottom < 560 and abs(left + right - 560) <= 2


def test_the_drawing_stands_alone(client, db):
    reply = fetch(client, "drawing.svg", M1)
    assert reply["Content-Disposition"] == 'attachment; filename="M-1 Abrams.svg"'
    assert words_in(reply.text)[:2] == ["FRONT", "55"] and "var(" not in reply.text


def test_pictures_are_bounded_in_rate(client, db, monkeypatch):
    monkeypatch.setattr(png, "PICTURES_A_MINUTE", 1)
    monkeypatch.setattr(throttle.time, "time", lambda: 1_800_000_000)
    assert [fetch(client, name, M1).status_code for name in ("token.png", "card.png")] == [200, 429]


@pytest.mark.parametrize("name", ["card.png", "token.png", "drawing.svg", "share/"])
def test_a_damaged_link_is_named(client, db, name):
    reply = client.get(f"/design/{name}", {"d": to_token(M1)[:30]})
    assert reply.status_code == 400 and "cut short" in reply.text
