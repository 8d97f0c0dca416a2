"""How a house figure is marked in running text, so that the mark goes wherever the words do."""

from collections.abc import Iterable

from afvdesign.rules.charts import Charts

_NAME, _RULE = " (house)", " (house rule)"


def house_name(name: str, is_house: bool) -> str:
    return name + _NAME if is_house else name


def is_house_name(name: str) -> bool:
    return _NAME in name


def house_rule(reason: str, is_house: bool) -> str:
    return reason + _RULE if is_house else reason


def unmarked(text: str) -> str:
    """For a table, which has a mark of its own."""
    return text.replace(_RULE, "")


def rules_name(charts: Charts, beside: Iterable[Charts] = ()) -> str:
    """As it reads after "under". Revisions share a name, so `beside` are any others that are spoken of."""
    if charts.is_printed:
        return "the printed rules"
    has_namesake = any(each.name == charts.name and not each.same_figures(charts) for each in beside)
    return f"{'another revision of ' * has_namesake}“{charts.name}”"
