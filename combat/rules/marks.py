"""How a house figure is marked in running text, so that the mark goes wherever the words do."""

from afvdesign.rules.charts import Charts

_RULE = " (house rule)"


def house_name(name: str, is_house: bool) -> str:
    return f"{name} (house)" if is_house else name


def house_rule(reason: str, is_house: bool) -> str:
    return reason + _RULE if is_house else reason


def unmarked(text: str) -> str:
    """For a table, which has a mark of its own."""
    return text.replace(_RULE, "")


def rules_name(charts: Charts) -> str:
    """As it reads after "under"."""
    return "the printed rules" if charts.is_printed else f"“{charts.name}”"
