import pytest

from hulldown.core.pictures import png
from hulldown.core.pictures.canvas import SIGNAL, block, canvas
from hulldown.core.pictures.lettering import legible, line_of, wrapped
from hulldown.core.svg import element
from tests.support.pictures import picture_in, words_in


def drawn(*parts):
    return picture_in(png.to_png(canvas(400, 60, *parts), 400, 60))


def test_the_sites_colors_are_used_and_the_rest_is_clear():
    picture = drawn(block(0, 0, 10, 10, SIGNAL))
    assert picture.getpixel((5, 5)) == (0xB3, 0x26, 0x1E, 255)
    assert picture.getpixel((15, 5))[3] == 0


@pytest.mark.parametrize(("text", "bold"), [("W" * 120, True), ("Тяжёлый танк, " * 9, False)])
def test_a_long_line_fills_its_room_and_no_more(text, bold):
    left, _, right, _ = drawn(line_of(text, 20, 40, 30, 300, smallest=16, bold=bold)).getbbox()
    assert left >= 19 and 295 < right <= 321


def test_wrapping_says_when_it_leaves_words_out():
    assert wrapped("one two three", 10, 1000, 2) == ["one two three"]
    first, last = wrapped("word " * 50, 10, 100, 2)
    assert first.endswith("word") and last.endswith("…")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Éclair Ωμέγα Танк", "Éclair Ωμέγα Танк"),
        ("Type 90 戦車 きゅうまる", "Type 90 […]"),
        ("Ｍｋ２", "Mk2"),
        ("Turtle🐢\u202e\x00\uffff", "Turtle"),
        ("戦車", "stand-in"),
        ("🐢", "stand-in"),
        ("???", "???"),
    ],
)
def test_what_a_name_shows_as(name, shown):
    assert legible(name, otherwise="stand-in") == shown


def test_words_are_never_taken_for_markup_or_for_a_color():
    name = '<rect width="99"/> fill="var(--nothing)"'
    assert words_in(canvas(400, 60, line_of(name, 0, 20, 10, 400))) == [name]
    # The font lacks these wide signs, and their narrow forms would be markup.
    assert drawn(element("text", "＜/text＞＆\uffff", x=0, y=40)).getbbox()


def test_a_failure_of_the_renderer_is_a_refusal():
    with pytest.raises(png.PictureRefused, match="failed"):
        png.to_png("<svg", 10, 10)


def test_a_picture_is_bounded_in_size_and_time(monkeypatch):
    with pytest.raises(png.PictureRefused, match="16,000,000 pixels"):
        png.to_png(canvas(4001, 4000), 4001, 4000)
    monkeypatch.setattr(png, "MAX_SECONDS", 0)
    # More often than pictures are drawn at once, so each must have given its turn back.
    for _ in range(3):
        with pytest.raises(png.PictureRefused, match="too much detail"):
            drawn()
