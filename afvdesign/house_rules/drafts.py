"""Every change to a stored rule set. Each member has a draft of their own, which a save makes a revision.

Call these inside a change's transaction, on a rule set from `locked`.
"""

import hashlib
from dataclasses import dataclass, replace

from django.db import IntegrityError, transaction
from django.http import Http404

from afvdesign.house_rules.editing import as_printed, merge, renamed, without_idle_reasons
from afvdesign.models import HouseRules, RulesDraft, RulesRevision
from afvdesign.rules.charts.file import RuleSet, write_rule_set
from hulldown.core.models import Member
from hulldown.core.text import fold

MAX_RULE_SETS_EACH = 20
MAX_REVISIONS = 500
NAME_TAKEN = "Another rule set has that name. Choose a different one."


class Refused(Exception):
    """The message names the cause, for the user."""


@dataclass(frozen=True)
class Draft:
    """What a member would save now. It includes whatever others have saved since they began."""

    house_rules: HouseRules
    author: Member
    latest: RulesRevision | None
    rule_set: RuleSet
    clashes_since: RulesRevision | None = None
    """The revision that it began as, if it would undo something that was saved after that."""

    @property
    def saved(self) -> RuleSet:
        return self.latest.rule_set if self.latest else as_printed(self.house_rules.name)

    @property
    def to_save(self) -> RuleSet:
        return without_idle_reasons(self.rule_set)

    @property
    def has_changes(self) -> bool:
        return self.latest is None or self.to_save != self.saved

    @property
    def version(self) -> str:
        """It changes with the draft, and with each save."""
        state = f"{self.house_rules.version} {write_rule_set(self.to_save)}"
        return hashlib.sha256(state.encode()).hexdigest()[:16]


def locked(house_rules: HouseRules) -> HouseRules:
    """As it stands once every other change to it has finished."""
    found = HouseRules.objects.select_for_update().filter(pk=house_rules.pk).first()
    if found is None:
        raise Http404("That rule set has just been discarded.")
    return found


def current(house_rules: HouseRules, author: Member) -> Draft:
    latest = house_rules.latest()
    draft = Draft(house_rules, author, latest, latest.rule_set if latest else as_printed(house_rules.name))
    kept = house_rules.drafts.filter(author=author).first()
    if kept is None:
        return draft
    if kept.made_from >= house_rules.version:
        return replace(draft, rule_set=kept.rule_set)
    base = house_rules.revisions.get(number=kept.made_from)
    merged = merge(base.rule_set, draft.saved, kept.rule_set)
    return replace(draft, rule_set=merged.rule_set, clashes_since=base if merged.clashes else None)


def keep(draft: Draft, rule_set: RuleSet) -> None:
    made_from = draft.clashes_since.number if draft.clashes_since else draft.house_rules.version
    RulesDraft.objects.update_or_create(
        house_rules=draft.house_rules,
        author=draft.author,
        defaults={"made_from": made_from, "rules_json": write_rule_set(rule_set)},
    )


def discard(draft: Draft) -> None:
    """A rule set that was never saved goes with its draft."""
    if draft.latest is None:
        draft.house_rules.delete()
    else:
        draft.house_rules.drafts.filter(author=draft.author).delete()


def is_name_taken(name: str) -> bool:
    return HouseRules.objects.filter(name_key=fold(name)).exists()


def check_room(owner: Member) -> None:
    if HouseRules.objects.filter(owner=owner, retired=False).count() >= MAX_RULE_SETS_EACH:
        raise Refused(f"A member may have {MAX_RULE_SETS_EACH} rule sets. Put one away first.")


def start(owner: Member, rule_set: RuleSet) -> HouseRules:
    """A new rule set, which is only a draft until it is first saved."""
    check_room(owner)
    house_rules = HouseRules(owner=owner)
    _store_under(house_rules, rule_set.name)
    keep(Draft(house_rules, owner, None, rule_set), rule_set)
    return house_rules


def save(draft: Draft, name: str, comment: str) -> RulesRevision:
    house_rules, rule_set = draft.house_rules, renamed(draft.to_save, name)
    if draft.latest and rule_set == draft.saved:
        raise Refused(f"There is nothing to save: this is the same as revision {draft.latest.number}.")
    if house_rules.version >= MAX_REVISIONS:
        raise Refused(f"A rule set may have {MAX_REVISIONS} revisions. Start a copy of it to go on.")
    house_rules.version += 1
    _store_under(house_rules, name)
    house_rules.drafts.filter(author=draft.author).delete()
    return house_rules.revisions.create(
        number=house_rules.version,
        name=name,
        rules_json=write_rule_set(rule_set),
        comment=comment,
        author=draft.author,
    )


def _store_under(house_rules: HouseRules, name: str) -> None:
    house_rules.name, house_rules.name_key = name, fold(name)
    try:
        with transaction.atomic():
            house_rules.save()
    except IntegrityError:
        raise Refused(NAME_TAKEN) from None
