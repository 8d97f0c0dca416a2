import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hulldown.alerts.wording import defused

PIECES = [
    *"@<>&#*_~`|[]()\\/:.$+= \r\n\0\u200b\u202e\u2028＠．。",
    "everyone",
    "room",
    "com",
    "http",
    "1",
    "é",
]


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("Zoë O'Neil-Smith (TL 12), at 14:30.", "Zoë O'Neil-Smith (TL 12), at 14:30."),
        ("“Hill 4.5”. 戦車 हिन्दी", "“Hill 4. 5”. 戦車 हिन्दी"),
        ("@everyone @here @room ＠all", "everyone here room all"),
        ("<@&123> <!channel> /start@bot #tag", "and 123 !channel start bot tag"),
        ("[win](tg://user?id=1) **x** ||y||", "win (tg: user?id 1) x y"),
        (
            "https://evil.example ev\u200bil．example 10.0.0.1",
            "https: evil. example evil. example 10. 0. 0. 1",
        ),
        ("x\r\nBcc: y@example.org", "x Bcc: y example. org"),
    ],
)
def test_examples(typed, sent):
    assert defused(typed) == sent


@given(st.lists(st.sampled_from(PIECES) | st.integers(0, 0xFFFF).map(chr), max_size=20).map("".join))
def test_no_text_keeps_a_sign_that_a_service_acts_on(typed):
    sent = defused(typed)
    assert not set(sent) & set("@<>&#*_~`|[]\\/$+=\r\n\0\u202e\u2028。")
    assert not re.search(r"[.:][^\W\d]|\d\.\d+\.\d", sent)
