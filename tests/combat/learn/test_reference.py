import ast
import re
from collections import Counter
from html import unescape
from pathlib import Path

import pytest

import combat
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.house import house_charts
from afvdesign.rules.charts.options import RulesOptions
from afvdesign.rules.charts.to_hit import TO_HIT_LABELS
from combat.learn.charts import charts_by_title
from combat.learn.entries import entries, entry_for_modifier
from combat.rules.armory import stat_line
from combat.rules.fire.gunnery import LASER_SENSORS, RADARS, modifiers_of, to_hit
from combat.rules.profile import HALTED, Stance
from combat.templatetags.rule_links import linked_modifiers
from hulldown.core.rulings import sections

COMBAT = Path(combat.__file__).parent
# Reasons that are put together before the modifier is.
BUILT_ELSEWHERE = {"mine_strips": "2 mine strips fired by a Mk 5 computer", "referee": "Referee: dust"}


def modifiers_in_the_source():
    """The key and a reason for each `Modifier(...)` in a battle's rules and engine."""
    files = [*(COMBAT / "rules").rglob("*.py"), *(COMBAT / "engine").rglob("*.py")]
    for source in (file.read_text("utf-8") for file in files if "campaign" not in file.parts):
        for call in ast.walk(ast.parse(source if "Modifier(" in source else "")):
            if not (isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Modifier"):
                continue
            key, _, reason = call.args
            if not isinstance(key, ast.Constant) or key.value == "secrets":
                continue  # A copy of another modifier, or a sum that is never shown.
            if getattr(getattr(reason, "func", None), "id", "") == "house_rule":
                reason = reason.args[0]
            if isinstance(reason, ast.Name):
                yield key.value, BUILT_ELSEWHERE[key.value]
            else:
                pieces = getattr(reason, "values", [reason])
                words = "".join(piece.value if isinstance(piece, ast.Constant) else "7" for piece in pieces)
                yield key.value, words.replace("7 armor", "Side armor")


def modifiers_from_the_chart(charts):
    """Those that take their figures from the chart of modifiers to hit."""
    gear = {"computer": 5, "battle_display": True, "jammer": True, "sensors": (*LASER_SENSORS, *RADARS)}
    tank = stat_line("", 9, 0, "missile_launcher", charts=charts, missiles=1, **gear)
    options = RulesOptions(aiming_sensors="all")
    for stance in (Stance(90, "noe", "up"), Stance(0, "grounded", "up_and_down", True, 200, mine_strips=1)):
        throw = to_hit(tank, tank.weapons[0], HALTED, tank, stance, 0, options, charts)
        yield from ((each.key, each.reason) for each in throw.modifiers + modifiers_of(charts).lost_sighting)


def test_every_modifier_that_the_engine_can_produce_links_to_an_entry():
    house = house_charts("All changed", {}, {f"to_hit.{figure}": 7 for figure in TO_HIT_LABELS})
    found = [*modifiers_in_the_source(), *modifiers_from_the_chart(PRINTED), *modifiers_from_the_chart(house)]
    assert len({key for key, _ in found}) >= 30
    for key, reason in found:
        entry = entry_for_modifier(reason)
        assert entry, f"{key}: {reason}"
        assert f'#{entry.key}" target="_blank">{reason}</a>.' in linked_modifiers(f"Long: 8+; -1 {reason}.")


@pytest.mark.parametrize(
    ("line", "links"),
    [
        (
            "Heavy turret gun, long range: 8+; +2 Mk 2 computer; -2 Target hull down (referee).",
            [("fire-control", "Mk 2 computer"), ("hull-down", "Target hull down (referee)")],
        ),
        (
            "Needs 8+ (Category 4 (halted in the open), range 501-1,500 m: 4+; -4 Buttoned up, looking to "
            "flank or rear): Red 1 rolls 9.",
            [("buttoned-up", "Buttoned up, looking to flank or rear")],
        ),
        ("8+ on the chart; -3 Mine strips.", [("mine-strips", "Mine strips")]),
        ("ER 7. +2 to the dice for failed rallies.", [("morale", "to the dice for failed rallies")]),
        ("8+ on the chart; +1 A modifier of some other edition.", []),
        (
            '<i>: 5+; +1 Referee: <b>"fog" & rain',
            [("referee", "Referee: &lt;b&gt;&quot;fog&quot; &amp; rain")],
        ),
    ],
)
def test_a_stored_line_gains_links_and_keeps_its_words(line, links):
    html = linked_modifiers(line)
    assert re.findall(r'<a href="/rules/#([\w-]+)"[^>]*>(.*?)</a>', html) == links
    bare = re.sub("</?a[^>]*>", "", html)
    assert "<" not in bare
    assert unescape(bare) == line


def test_each_chart_and_each_ruling_on_design_or_battle_is_under_one_rule():
    elsewhere = ("on-procurement", "on-campaign", "on-aids")
    rulings = [ruling.key for each in sections() if each.key not in elsewhere for ruling in each.rulings]
    assert Counter(key for entry in entries(PRINTED).values() for key in entry.rulings) == Counter(rulings)
    assert Counter(title for entry in entries(PRINTED).values() for title in entry.charts) == Counter(
        list(charts_by_title(PRINTED))
    )


@pytest.mark.parametrize(
    ("title", "row"),
    [
        ("Range and penetration", ("Heavy turret gun", "1 km: 40", "2 km: 35", "4 km: 30")),
        ("Range and penetration", ("Light machinegun", "600 m: 3 (+4)", "1.2 km: 2 (+3)", "1.8 km: 1 (+2)")),
        ("Tac missiles", ("TL12", "5+", "6 km", 65)),
        ("Speeds on the ground, in kph", ("Tracks, 21–60 t", 50, 30, 30, 20)),
        ("Speeds in flight, in kph", ("Anti-gravity, 101–200 t", 100, 200, 300, 400)),
        ("A layer of armor", ("TL8–9", 8, "8%", "Cr12,000")),
        ("Suspensions", ("Air cushion", 9, "30%", "Cr2,000", "10%", 200)),
        ("Main weapons", ("Plasma A gun", 10, "4/2/0.5", "Cr1,000,000", "2/2/5", 1, "3%", "–")),
    ],
)
def test_the_charts_agree_with_the_article(title, row):
    rows = charts_by_title(PRINTED)[title].rows
    assert [*map(str, row)] in [[" ".join(str(cell).split()) for cell in each] for each in rows]


@pytest.mark.django_db
def test_a_visitor_reads_the_rules_and_the_worked_shot(client):
    rules = client.get("/rules/").text
    assert all(f'id="{key}"' in rules for key in entries(PRINTED))
    assert "shots at it are at −2" in rules
    assert "The rosters have already added" not in rules
    # Long range is 8+, with +2 for a Mk 2 computer, +1 for a designator and -2 for hull down: 21 in 36.
    assert "It needs 7 or more</b>, and hits 58%" in client.get("/how-to-play/").text
    assert 'href="/how-to-play/"' in client.get("/").text
