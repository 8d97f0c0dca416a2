"""A design as text to paste elsewhere: plain, for a forum, and for Discord."""

import re
from collections.abc import Iterator
from textwrap import fill

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.figures import HOUSE_MARK
from afvdesign.rules.charts.units import format_tons
from afvdesign.rules.design import summary
from afvdesign.rules.design.evaluation import Evaluation
from afvdesign.rules.design.house import house_notes, mark, marked_lines, marked_throws, marks_of
from hulldown.core.formats import format_credits
from hulldown.core.text import counted

WIDTH = 78
WIDEST_LABEL = 46
DISCORD_LIMIT = 2000
_SHORTEST_NOTES = 40
_BRIEF_CREDIT = 120
# Nobody sees it, but no tag, code fence or mention survives having it inside.
_BREAK = "\u200b"
_NO_LINK = "The link is too long for Discord. Ask for the design file."


def plain_text(evaluation: Evaluation, link: str) -> str:
    return f"{_whole(evaluation)}\n\n{link}\n"


def bbcode(evaluation: Evaluation, link: str) -> str:
    """Users' words are all in the code block, where a forum makes no smilies or links of them."""
    block = _defused(_whole(evaluation), r"[\[@]")
    # An IPv6 address has brackets of its own.
    ending = link if "]" in link else f"[url={link}]Open it in Hulldown[/url]"
    return f"[code]\n{block}\n[/code]\n{ending}\n"


def discord_text(evaluation: Evaluation, link: str) -> str:
    """The fullest version that fits one message. The link goes last of all, as it holds the rest."""
    messages = (
        f"```\n{_defused(block, '[`@]')}\n```\n{ending}"
        for ending in (link, _NO_LINK)
        for block in _ever_shorter(evaluation)
    )
    return next(message for message in messages if discord_length(message) <= DISCORD_LIMIT)


def discord_length(text: str) -> int:
    """As a browser counts, in which an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _defused(text: str, openers: str) -> str:
    return re.sub(openers, rf"\g<0>{_BREAK}", text)


def _whole(evaluation: Evaluation) -> str:
    return _paragraphs(_figures(evaluation), _parts(evaluation), evaluation.design.notes)


def _ever_shorter(evaluation: Evaluation) -> Iterator[str]:
    """The last has a bound on every line, and with `_NO_LINK` is well within Discord's limit."""
    figures, notes = _figures(evaluation), evaluation.design.notes
    yield _whole(evaluation)
    length = len(notes)
    while length:
        yield _paragraphs(figures, _cut(notes, length))
        length = length * 9 // 10 if length > _SHORTEST_NOTES else 0
    yield figures
    yield _figures(evaluation, brief=True)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rstrip() + "…"


def _paragraphs(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def _figures(evaluation: Evaluation, *, brief: bool = False) -> str:
    design, marks = evaluation.design, marks_of(evaluation)

    def by_aspect(values: tuple[int, ...]) -> str:
        return (
            ", ".join(
                f"{aspect} {value}" for aspect, value in zip(design.charts.aspects, values, strict=True)
            )
            + marks.armor
        )

    speeds = [
        (f"{name} {kph} kph ({mp} mp)" if kph else f"{name} impassable") + mark(house)
        for name, kph, mp, house in summary.speed_rows(evaluation)
    ]
    weapons = [_weapon(row, design.charts) for row in summary.weapon_rows(design)]
    credit, problems = ", ".join(design.credit), [problem.message for problem in evaluation.problems]
    if brief:
        weapons[2:] = [f"and {len(weapons) - 2} more"] if weapons[3:] else weapons[2:]
        credit = _cut(credit, _BRIEF_CREDIT)
        problems = [counted(len(problems), "problem")] if problems else []
    facts = [
        ("Cost", format_credits(evaluation.cost) + marks.cost),
        (
            "Crew",
            f"{evaluation.crew}{marks.crew}"
            + (f", and {design.passengers} carried" if design.passengers else ""),
        ),
        ("Armor", by_aspect(evaluation.armor)),
        ("Vs laser", by_aspect(evaluation.armor_vs_laser) if design.armor.ablative_layers else ""),
        ("Speed", ", ".join(speeds) or "cannot move"),
        *(("Weapon", weapon) for weapon in weapons),
        *((f"House {HOUSE_MARK}", str(note)) for note in ([] if brief else house_notes(evaluation))),
        ("Credit", credit),
        *(("ILLEGAL", problem) for problem in problems),
    ]
    lines = (
        fill(text, WIDTH, initial_indent=f"{label}:".ljust(10), subsequent_indent=" " * 10)
        for label, text in facts
        if text
    )
    return _paragraphs(
        f"{design.name}\n{summary.headline(evaluation).replace(' · ', ', ')}", "\n".join(lines)
    )


def _weapon(row: summary.WeaponRow, charts: Charts) -> str:
    bands = [
        f"{penetration} to {reach} ({needs})"
        for (penetration, reach), (_, needs) in zip(row.bands, marked_throws(charts), strict=False)
    ]
    return "; ".join(
        filter(None, [f"{row.name}{mark(row.house)}, ROF {row.rof}", ", ".join(bands), row.note])
    )


def _parts(evaluation: Evaluation) -> str:
    total = f"Total, of {evaluation.design.tons} tons"
    rows = [
        ("Part", "Tons", "Cr"),
        *(
            (line.label + mark(line.house), format_tons(line.grams), f"{line.cost:,}")
            for line in marked_lines(evaluation)
        ),
        (total, format_tons(evaluation.used_grams), f"{evaluation.cost:,}"),
    ]
    labels, weights, costs = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        f"{label:<{min(labels, WIDEST_LABEL)}} {tons:>{weights}}  {cost:>{costs}}"
        for label, tons, cost in rows
    )
