"""A battle's rule set as the text that its set-up stores. The printed charts are the empty text."""

import json
from functools import lru_cache

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.file import charts_to_json, read_rule_set


def rules_text(charts: Charts) -> str:
    if charts.is_printed:
        return ""
    return json.dumps(charts_to_json(charts), ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=64)
def charts_of(text: str) -> Charts:
    """Raises FileRefused. Every view copies its set-up, so the same text is asked about often."""
    return read_rule_set(text.encode()).charts if text else PRINTED
