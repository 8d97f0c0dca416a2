"""A first tank in four choices. The hull follows the parts, and only what keeps it legal is offered."""

from collections.abc import Callable
from typing import NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.terms import MIN_TONS
from afvdesign.rules.design import Design, new_design
from afvdesign.rules.design.armor import armor_values
from afvdesign.rules.fixes.refit import refitted, starter_under
from combat.learn import effects, parts
from combat.learn.offers import Offer, Workbench

_GUNS: tuple[str, ...] = (
    "medium_turret_gun",
    "hvap_smoothbore",
    "missile_launcher",
    "laser_autocannon",
)
_TECH_LEVEL = 9
_ARMORS = (("Light", 2, "none"), ("Medium", 3, "advanced"), ("Heavy", 5, "very_advanced"))


class Step(NamedTuple):
    title: str
    advice: str
    candidates: Callable[[Workbench], list[Offer]]

    def advice_under(self, charts: Charts) -> str:
        tank, share = armor_values(starter_under("tank", _TECH_LEVEL, charts)), charts.aspects["side"]
        side_share = "half" if share == 50 else f"{share}%"
        return self.advice.format(
            front=tank.front, side=tank.side, throws=charts.throws, side_share=side_share
        )

    def offers(self, bench: Workbench) -> list[Offer]:
        return [offer for offer in self.candidates(bench) if offer.after.legal]


def bare_hull(charts: Charts) -> Design:
    design = new_design(
        name="My first tank",
        tech_level=_TECH_LEVEL,
        tons=MIN_TONS,
        suspension="tracks",
        sensors=["passive_ir"],
        communications=["medium_radio"],
    )
    return refitted(design, charts)


def _guns(bench: Workbench) -> list[Offer]:
    return [
        parts.main_weapon(bench, key)
        for usual in _GUNS
        for key in bench.charts.guns
        if bench.charts.original_of(key) == usual
    ]


def _armors(bench: Workbench) -> list[Offer]:
    return [
        bench.offer(
            f"{name}: {layers} layers{', sloped' * (sloping != 'none')}",
            effects.of_armor,
            f"armor.{bench.charts.armor_key(bench.design.tech_level)}",
            f"slopings.{sloping}",
            armor={"layers": layers, "sloping": sloping},
        )
        for name, layers, sloping in _ARMORS
    ]


STEPS = (
    Step(
        "Choose a gun",
        "A hit does harm when its penetration is near the target’s armor, or above it. A heavy tank of this "
        "time has about {front} in front and {side} on the side. More shots mean more chances to hit.",
        _guns,
    ),
    Step(
        "Help it aim",
        "On two dice, a shot needs {throws[0]} at short range and {throws[1]} or {throws[2]} farther out. "
        "A computer adds to the roll. It is often the dearest thing aboard.",
        parts.computers,
    ),
    Step(
        "Choose how it moves",
        "Speed gets you to cover, and round the enemy’s side. But a faster drive may take more of the hull, "
        "and leave less for armor.",
        parts.drives,
    ),
    Step(
        "Give it armor",
        "Armor is a share of the whole weight, so thick armor needs a much bigger hull, and a bigger hull is "
        "slower. The side always has {side_share} as much as the front.",
        _armors,
    ),
)
