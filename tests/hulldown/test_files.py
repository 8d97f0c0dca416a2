import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hulldown.core.downloads import attachment, csv_attachment
from hulldown.core.files import FileRefused, decode_text, read_json
from hulldown.core.text import fold


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_is_read_however_it_was_saved(encoding):
    assert decode_text("Char Léger – €5".encode(encoding)) == "Char Léger – €5"


LATIN = ["René", "Zoë", "Müller", "Ann", "“Señor”", "Åke", "Œuvre – €5"]
OTHERS = ["坦克", "Танк", "Ω", "😀", "Łódź", "탱크", "مرحبا", "№5"]
FILES = ["Name,Ogre\n{},8\n{},4\n", '{{"name": "{} {}"}}', "Hex\tName\tUWP\n0101\t{}{}\tA788899-C\n"]


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_in_any_script_are_read_as_written(file, encoding):
    names = LATIN if encoding == "cp1252" else LATIN + OTHERS
    texts = [file.format(first, second) for first in names for second in names]
    assert [text for text in texts if decode_text(text.encode(encoding)) != text] == []


@pytest.mark.parametrize("note", ["encoding: cp1252", "charset=windows-1252"])
def test_a_note_that_names_an_encoding_is_only_a_note(note):
    texts = [file.format(note, name) for file in FILES for name in LATIN + OTHERS]
    assert [text for text in texts if decode_text(text.encode()) != text] == []


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" ", "empty"),
        (b'{"a": 1,\n"b" 2}', "line 2, column 5"),
        (b"[" * 100_000, "nested"),
        (b'{"a": 1, "a": 2}', "'a' is given twice"),
        (b'{"a": NaN}', "NaN"),
        (b'{"name": "\\ud800"}', "'name'"),
        (b'{"name": "\\u0000"}', "'name'"),
        (b"9" * 5000, "digits"),
        (b"\x89PNG\r\n\0\0", "not a text file"),
        (b"\xff\xfe{\0}", "damaged"),
        ('{"a": "Léger"}'.encode("utf-32"), "again as UTF-8"),
        (b" " * 1_000_001, "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_json_is_refused_with_its_cause(data, cause):
    with pytest.raises(FileRefused, match=cause):
        read_json(data, max_bytes=10**6)


def test_brackets_and_emoji_inside_text_are_only_text():
    assert read_json(b'["\\"' + b"[" * 99 + b'\\ud83d\\ude00"]', max_bytes=999) == ['"' + "[" * 99 + "😀"]


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    content = csv_attachment([["=1+1", " @x", "-2+3", -2, "Léger, 😀"]], "list.csv").content
    assert next(csv.reader(io.StringIO(content.decode("utf-8-sig")))) == [
        "'=1+1",
        "' @x",
        "'-2+3",
        "-2",
        "Léger, 😀",
    ]


@given(st.text())
def test_any_name_makes_a_safe_download_header(name):
    header = attachment("", f"{name}.json", "application/json")["Content-Disposition"]
    assert header.isascii() and header.isprintable() and "/" not in header
    assert header.rstrip('"').endswith(".json")


def test_folding_ignores_case_accents_and_spacing():
    assert fold("  Große  CÉLINE ") == "grosse celine"
