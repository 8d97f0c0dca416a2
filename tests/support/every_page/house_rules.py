"""House rules."""

from afvdesign.library import saving
from afvdesign.library.saving import Draft
from afvdesign.rules.charts.file import charts_from_json
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.link import to_token
from tests.support.house_rules import stored
from tests.support.pages import at
from tests.support.rule_sets import THURSDAY, THURSDAY_FILE

NOT_PAGES = "house_rules:download rules_effect:draft rules_effect:default"


def pages(client, admin):
    first = stored(admin, THURSDAY, default=True, reasons={"main_weapons.long_gun": "For the open desert"})
    design = example("m1-abrams").under(THURSDAY)
    vehicle = saving.create(admin, Draft(design))
    second = stored(admin, charts_from_json(THURSDAY_FILE | {"hull": {"cost_per_ton": 1200}}))
    pk = first.house_rules_id
    client.post(at("house_rules:add_weapon", pk), {"like": "chain_gun", "name": "Gatling"})
    client.post(at("house_rules:new"), {"name": "Friday rules"})
    return [
        at("house_rules:chart", pk, "size"),
        *(at(f"house_rules:{name}") for name in ("index", "new")),
        *(at(f"house_rules:{name}", pk) for name in ("show", "draft", "add_weapon", "save")),
        at("house_rules:revision", pk, 1),
        at("house_rules:our_own", "ranging-gear"),
        at("house_rules:default") + f"?rules={second.pk}",
        at("house_rules:switch") + f"?d={to_token(design)}",
        vehicle.get_absolute_url(),
    ]
