from afvdesign.models.house_rules import DefaultRules, HouseRules, RulesDraft, RulesRevision
from afvdesign.models.library import Revision, Vehicle, Viewer, Visibility
from afvdesign.models.procurement import KeptSector, SectorPart

__all__ = [
    "DefaultRules",
    "HouseRules",
    "KeptSector",
    "Revision",
    "RulesDraft",
    "RulesRevision",
    "SectorPart",
    "Vehicle",
    "Viewer",
    "Visibility",
]
