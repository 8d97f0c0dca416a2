"""What a finished battle is called in the news and the records."""

from django.db.models import Case, Exists, OuterRef, Q, TextField, Value, When
from django.db.models.functions import Concat

from afvdesign.models import Vehicle
from afvdesign.models.library import SHARED
from combat.battles.opponent.trial import ON_TRIAL


def battle_title() -> Case:
    """For rows that have a `battle`. A trial bears its design's name, which may be no news for the club."""
    shared = Vehicle.objects.filter(visibility__in=SHARED, binned=False)
    trials = shared.alias(trial=Concat("name", Value(ON_TRIAL), output_field=TextField()))
    is_open_trial = Q(battle__solo=True, battle__all_agree=True, battle__name__endswith=ON_TRIAL)
    is_shared = Q(Exists(trials.filter(trial=OuterRef("battle__name"))))
    return Case(When(is_open_trial & ~is_shared, Value(f"A design{ON_TRIAL}")), default="battle__name")
