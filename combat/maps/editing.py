"""A map whose features have lasting numbers, so that an edit names only those that it changes.

An edit says what a feature is to be, not what to do to it. Made twice, it is the same edit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import ValidationError

from combat.maps.sketches import Sketch
from combat.rules.terrain import BattleMap, Feature, MapRefused, read_map
from combat.rules.terrain.maps import explain

_DETAILS = ("name", "height_m", "facing")


@dataclass
class Edition:
    map: BattleMap
    features: dict[int, Feature]
    # What could not be done. Everything else was.
    refusals: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, map_json: str, numbers: Sequence[int]) -> Self:
        battle_map = read_map(map_json, placed=())
        is_numbered = len(numbers) == len(battle_map.features)
        numbers = numbers if is_numbered else range(len(battle_map.features))
        return cls(battle_map, dict(zip(numbers, battle_map.features, strict=True)))

    def change_features(self, wanted: Mapping[int, dict[str, Any] | None]) -> None:
        """None removes a feature. Each stands or falls by itself."""
        changes: dict[int, Feature | None] = {}
        for number, sent in wanted.items():
            try:
                changes[number] = None if sent is None else self._feature(sent)
            except MapRefused as refusal:
                self._refuse(number, refusal)
        try:
            self._adopt(changes)
        except MapRefused as refusal:
            self._adopt_until_full(changes, refusal)

    def change_table(self, **values: Any) -> None:
        """Raises MapRefused if a feature would no longer be on it."""
        if any(getattr(self.map, name) != value for name, value in values.items()):
            is_resized = not values.keys().isdisjoint(("width", "height"))
            self.map = read_map(dict(self.map) | values, placed=self.map.features if is_resized else ())

    def _feature(self, sent: dict[str, Any]) -> Feature:
        """A name or height that will not do costs only itself, not the shape."""
        try:
            sketch = Sketch.model_validate(sent)
            feature = Feature(kind=sketch.kind, points=tuple(sketch.tidied()))
        except ValidationError as error:
            raise MapRefused(explain(error)) from None
        read_map(dict(self.map) | {"features": (feature,)})
        for detail in (name for name in _DETAILS if sent.get(name) is not None):
            try:
                feature = Feature.model_validate(dict(feature) | {detail: sent[detail]})
            except ValidationError as error:
                self.refusals.append(f"Not saved for {feature.label}. {explain(error)}")
                feature = feature.model_copy(update=self._detail_before(sent, detail))
        return feature

    def _detail_before(self, sent: dict[str, Any], detail: str) -> dict[str, Any]:
        before = self.features.get(sent["number"])
        return {detail: getattr(before, detail)} if before else {}

    def _adopt(self, changes: Mapping[int, Feature | None]) -> None:
        if changes:
            features = {
                number: each for number, each in sorted((self.features | dict(changes)).items()) if each
            }
            placed = [each for each in changes.values() if each]
            self.map = read_map(dict(self.map) | {"features": tuple(features.values())}, placed=placed)
            self.features = features

    def _adopt_until_full(self, changes: dict[int, Feature | None], refusal: MapRefused) -> None:
        """Together they pass a limit of the map, so they are halved to find those that do not fit."""
        numbers = sorted(changes, key=lambda number: changes[number] is not None)
        if len(numbers) == 1:
            self._refuse(numbers[0], refusal)
            return
        for half in (numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]):
            part = {number: changes[number] for number in half}
            try:
                self._adopt(part)
            except MapRefused as again:
                self._adopt_until_full(part, again)

    def _refuse(self, number: int, refusal: MapRefused) -> None:
        before = self.features.get(number)
        what = f"A change to {before.label} was not made" if before else "A new shape was left out"
        self.refusals.append(f"{what}. {refusal}")
