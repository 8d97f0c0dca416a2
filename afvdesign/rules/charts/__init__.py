"""Every figure that a rule set may change, as one value. `PRINTED` has Gallagher and Barton's."""

from afvdesign.rules.charts.printed import PRINTED
from afvdesign.rules.charts.value import Charts

__all__ = ["PRINTED", "Charts"]
