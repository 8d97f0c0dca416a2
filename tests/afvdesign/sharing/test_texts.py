import re
from random import Random

import pytest

from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.examples import EXAMPLES, example
from afvdesign.rules.design.link import to_token
from afvdesign.sharing.texts import bbcode, discord_text, plain_text
from tests.afvdesign.designer.strategies import fullest_design, fullest_legal_design, random_design

TRICKS = [
    *("```", "`", "``", "@everyone", "@here", "<@123>", "<@&4>", "**bold**", "\n```\n# Heading\n"),
    *("[/code]", "[/CODE]", "[url=https://example.org]x[/url]", "[img]", "🐢", "戦車", "\\", " ", "word"),
]
M1 = example("m1-abrams")


def link_to(design):
    return f"https://club.example.org/design/?d={to_token(design)}"


def awkward_designs():
    rng = Random(21)

    def words(longest):
        noise = [chr(rng.randrange(0x20000, 0x2A000)) for _ in range(rng.choice([0, 0, 200]))]
        return ("x" + "".join(rng.choices(TRICKS + noise, k=rng.choice([1, 5, 60, 2000]))))[:longest]

    for design in [fullest_design(), fullest_legal_design()] * 10 + [random_design(rng) for _ in range(130)]:
        credit = [words(120) for _ in range(rng.choice([0, 1, 50]))]
        extras = [{"name": words(120)} for _ in range(rng.choice([0, 2]))]
        yield design.but(name=words(120), notes=words(4000), credit=credit, extras=extras)


@pytest.fixture(scope="module")
def awkward():
    return [(evaluate(design), link_to(design)) for design in awkward_designs()]


def test_discords_text_always_fits_and_users_words_stay_in_the_block(awkward):
    endings = set()
    for evaluation, link in awkward:
        text = discord_text(evaluation, link)
        assert sum(1 + (ord(character) > 0xFFFF) for character in text) <= 2000
        before, block, after = text.split("```")
        assert before == "" and not re.search(r"@[\w&!]|``", block)
        assert block.replace("\u200b", "").startswith(f"\n{evaluation.design.name}\n")
        assert f"Cr{evaluation.cost:,}" in block and ("ILLEGAL" in block) != evaluation.legal
        endings.add(after.replace(link, "link"))
    assert endings == {"\nlink", "\nThe link is too long for Discord. Ask for the design file."}


def test_bbcode_has_only_its_own_tags_and_loses_no_words(awkward):
    for evaluation, link in awkward:
        text = bbcode(evaluation, link)
        assert re.findall(r"\[/?\w+", text) == ["[code", "[/code", "[url", "[/url"]
        assert not re.search(r"@\w", text)
        assert evaluation.design.notes in text.replace("\u200b", "").partition("Total, of")[2]
        assert evaluation.design.notes in plain_text(evaluation, link)


@pytest.mark.parametrize("key", EXAMPLES)
def test_a_built_in_vehicle_keeps_its_link_on_discord(key):
    assert discord_text(evaluate(example(key)), link_to(example(key))).endswith(link_to(example(key)))


def test_long_notes_displace_the_parts_and_are_cut_with_a_mark():
    link = "https://club.example.org/library/1/"
    assert "Total, of 53 tons" in discord_text(evaluate(M1.but(notes="")), link)
    text = discord_text(evaluate(M1.but(notes="Built to last. " * 200)), link)
    assert "Total, of" not in text and text.endswith(f"…\n```\n{link}") and len(text) > 1800
