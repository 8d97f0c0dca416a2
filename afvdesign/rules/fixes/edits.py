"""Small changes to a design. They keep it well formed, so they skip validation."""

from collections.abc import Callable
from typing import Any, NamedTuple

from afvdesign.rules.design import Design, SecondaryWeapon


class Edit(NamedTuple):
    label: str
    design: Design


def changed(design: Design, **fields: Any) -> Design:
    return design.model_copy(update=fields)


def with_part(design: Design, path: str, value: object) -> Design:
    """The design with the value at a path such as "secondary_weapons.1.rounds" replaced."""
    replaced: Design = _replace(design, path.split("."), value)
    return replaced


def _replace(whole: Any, path: list[str], value: object) -> Any:
    if not path:
        return value
    if isinstance(whole, tuple):
        index = int(path[0])
        return (*whole[:index], _replace(whole[index], path[1:], value), *whole[index + 1 :])
    return whole.model_copy(update={path[0]: _replace(getattr(whole, path[0]), path[1:], value)})


def without_item(design: Design, field: str, item: str) -> Design:
    return changed(design, **{field: tuple([key for key in getattr(design, field) if key != item])})


def without_secondaries(design: Design, unwanted: Callable[[SecondaryWeapon], bool]) -> Design:
    kept = tuple([weapon for weapon in design.secondary_weapons if not unwanted(weapon)])
    return changed(design, secondary_weapons=kept)


def dropping_layers(design: Design, count: int, *, ablative_first: bool = True) -> Edit:
    armor = design.armor
    ablative = min(count, armor.ablative_layers) if ablative_first else max(count - armor.layers, 0)
    thinner = armor.model_copy(
        update={
            "layers": armor.layers - (count - ablative),
            "ablative_layers": armor.ablative_layers - ablative,
        }
    )
    kind = "ablative layer" if ablative == count else "layer"
    return Edit(f"Drop one {kind}" if count == 1 else f"Drop {count} {kind}s", changed(design, armor=thinner))


def in_sentence(name: str) -> str:
    """A part's name after other words: "the light machinegun", but "the NBC shields"."""
    return name if name[1:2].isupper() or name.startswith("Mk ") else name[0].lower() + name[1:]
