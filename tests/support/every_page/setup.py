"""Setting a battle up, and saved maps."""

from combat.battles.storage import drafts
from combat.engine.scenarios import READY
from combat.models.maps import SavedScenario
from tests.support.pages import at

# A scenario's pack is the same page as a battle's, which is among the battles' pages.
NOT_PAGES = """
    battles:scenario_pack maps:scenario_pack
    battles:fairness_progress battles:measure_draft battles:measure_ground
    maps:export maps:picture maps:measure
"""


def pages(client, admin):
    draft = drafts.create(admin, READY["combined"].setup(on_map=True))
    setup, page = drafts.setup_of(draft), at("battles:setup", draft.pk)
    own_map = client.post(at("maps:copy", "crossroads")).url
    client.post(at("maps:keep_scenario", draft.pk))
    return [
        *(at("battles:new"), page, f"{page}?tool=stat-line", f"{page}?tool=off-table"),
        f"{page}?tool=formation&of={setup.formations[-1].id}",
        f"{page}?tool=figures&of={setup.artillery.batteries[0].id}",
        at("battles:fairness", draft.pk),
        *(at("battles:index"), at("maps:play_scenario", SavedScenario.objects.first().pk)),
        *(at("maps:index"), at("maps:new"), at("maps:map", "crossroads"), own_map),
    ]
