"""A vehicle design: the choices that were made, legal or not. This is also the design file's schema."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Final, Literal, Self, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    ValidationInfo,
    field_validator,
)

from afvdesign.rules.charts import PRINTED, Charts, terms
from afvdesign.rules.charts.file import CarriedRules
from afvdesign.rules.charts.ids import (
    CommunicationId,
    ConfigurationId,
    DischargerId,
    MainWeaponId,
    ModificationId,
    MountId,
    SecondaryWeaponId,
    SensorId,
    ShellId,
    SlopingId,
    SuspensionId,
)
from afvdesign.rules.charts.units import KG
from hulldown.core.complaints import as_validation_error, one_of

FORMAT: Final = "hulldown-design/1"

# Far beyond any legal design: these only keep absurd files out.
MAX_NAME_LENGTH = 120
MAX_NOTES_LENGTH = 4_000
MAX_COUNT = 1_000
MAX_ROUNDS = 10_000_000
MAX_EXTRA_KG = 1_000_000
MAX_EXTRA_COST = 1_000_000_000_000
MAX_SECONDARY_WEAPONS = 12
MAX_EXTRAS = 20
MAX_LIST_LENGTH = 30
MAX_CREDITED = 50

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]")


def _without_point_zero(value: object) -> object:
    """JSON has one kind of number, so 53.0 is 53."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _paragraphs(text: str) -> str:
    if _CONTROL_CHARACTERS.search(text):
        raise ValueError("must not contain control characters")
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _one_line(text: str) -> str:
    line = _paragraphs(text).replace("\n", " ").replace("\t", " ")
    if not line:
        raise ValueError("must not be blank")
    return line


def _whole_grams(kg: float) -> float:
    if round(kg, 3) != kg:
        raise ValueError("must be a whole number of grams (three decimal places at most)")
    return kg


def _in_chart_order(chart: object) -> AfterValidator:
    """Equipment has no order, so two designs with the same equipment are equal."""
    place = {key: index for index, key in enumerate(get_args(chart))}

    def ordered(keys: Sequence[str]) -> tuple[str, ...]:
        return tuple(sorted(keys, key=place.__getitem__))

    return AfterValidator(ordered)


def _at_most(entries: int) -> BeforeValidator:
    """Pydantic's own limit would first complain about every entry of an absurd list."""

    def check(value: object) -> object:
        if isinstance(value, list | tuple) and len(value) > entries:
            raise ValueError(f"must have at most {entries} entries")
        return value

    return BeforeValidator(check)


def _weapon_id(printed: Iterable[str]) -> Any:
    return Field(strict=True, description=f"One of {', '.join(printed)}, or a weapon that `rules` adds.")


def _text_such_as(printed: Iterable[str]) -> BeforeValidator:
    def check(value: object) -> object:
        if not isinstance(value, str):
            raise ValueError(one_of(list(printed), value))
        return value

    return BeforeValidator(check)


def _charts_so_far(info: ValidationInfo) -> Charts | None:
    """None if the rules could not be read, and so nobody knows which weapons there are."""
    return (info.data["rules"] or PRINTED) if "rules" in info.data else None


_Whole = BeforeValidator(_without_point_zero)
_ShortList = _at_most(MAX_LIST_LENGTH)
Count = Annotated[int, Field(strict=True, ge=0, le=MAX_COUNT), _Whole]
Rounds = Annotated[int, Field(strict=True, ge=0, le=MAX_ROUNDS), _Whole]
Name = Annotated[str, Field(strict=True, max_length=MAX_NAME_LENGTH), AfterValidator(_one_line)]
Sensors = Annotated[tuple[SensorId, ...], _ShortList, _in_chart_order(SensorId)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. The changes are checked, as a file's would be."""
        return self.model_validate({**self.__dict__, **changes})


class Armor(Part):
    layers: Count = 0
    ablative_layers: Count = 0
    sloping: SlopingId = "none"

    @property
    def total_layers(self) -> int:
        return self.layers + self.ablative_layers


class Shells(Part):
    high_explosive: Rounds = 0
    flechette: Rounds = 0
    icm: Rounds = 0
    white_phosphorus: Rounds = 0
    smoke: Rounds = 0
    clgm: Rounds = 0
    anti_tank_bomblet: Rounds = 0

    def carried(self) -> dict[ShellId, int]:
        return {shell: count for shell in _SHELL_IDS if (count := self.__dict__[shell])}


_SHELL_IDS: tuple[ShellId, ...] = get_args(ShellId)


class MainWeapon(Part):
    type: Annotated[MainWeaponId, _weapon_id(PRINTED.main_weapons), _text_such_as(PRINTED.main_weapons)]
    count: Annotated[int, Field(strict=True, ge=1, le=MAX_COUNT), _Whole] = 1
    rounds: Rounds = 0
    missiles: Rounds = 0
    shells: Shells = Shells()
    rocket: StrictBool = False


class SecondaryWeapon(Part):
    type: Annotated[
        SecondaryWeaponId, _weapon_id(PRINTED.secondary_weapons), _text_such_as(PRINTED.secondary_weapons)
    ]
    mount: MountId = Field(default="roof", description="If left out, the weapon's usual mount.")
    internal: StrictBool = False
    rounds: Rounds = 0


_Fitted = TypeVar("_Fitted", MainWeapon, SecondaryWeapon)


class Discharger(Part):
    type: DischargerId
    rounds: Rounds = 0


class Extra(Part):
    name: Name = "Extra"
    kg: Annotated[
        float, Field(strict=True, ge=0, le=MAX_EXTRA_KG, allow_inf_nan=False), AfterValidator(_whole_grams)
    ] = 0
    cost: Annotated[int, Field(strict=True, ge=0, le=MAX_EXTRA_COST), _Whole] = 0

    @property
    def grams(self) -> int:
        return round(self.kg * KG)


class Design(Part):
    """An armored fighting vehicle. One that breaks the rules is still a design."""

    format: Literal["hulldown-design/1"]
    # Before the weapons, which are checked against it.
    rules: CarriedRules = Field(default=None, exclude_if=lambda rules: rules is None)
    name: Name
    notes: Annotated[str, Field(strict=True, max_length=MAX_NOTES_LENGTH), AfterValidator(_paragraphs)] = ""
    tech_level: Annotated[int, Field(strict=True, ge=terms.MIN_TECH_LEVEL, le=terms.MAX_TECH_LEVEL), _Whole]
    tons: Annotated[int, Field(strict=True, ge=terms.MIN_TONS, le=terms.MAX_TONS), _Whole]
    suspension: SuspensionId
    double_power: StrictBool = False
    configuration: ConfigurationId = "turreted"
    open_topped: StrictBool = False
    armor: Armor = Armor()
    reflective_paint: StrictBool = False
    discharger: Discharger | None = None
    mine_strips: Count = 0
    main_weapon: MainWeapon | None = None
    secondary_weapons: Annotated[tuple[SecondaryWeapon, ...], _at_most(MAX_SECONDARY_WEAPONS)] = ()
    fixed_missiles: Count = 0
    computer: Annotated[int, Field(strict=True, ge=0, le=terms.MAX_COMPUTER), _Whole] = 0
    sensors: Sensors = ()
    pod_sensors: Sensors = ()
    communications: Annotated[tuple[CommunicationId, ...], _ShortList, _in_chart_order(CommunicationId)] = ()
    modifications: Annotated[tuple[ModificationId, ...], _ShortList, _in_chart_order(ModificationId)] = ()
    firing_ports: Count = 0
    passengers: Count = 0
    extras: Annotated[tuple[Extra, ...], _at_most(MAX_EXTRAS)] = ()
    credit: Annotated[tuple[Name, ...], _at_most(MAX_CREDITED)] = Field(
        default=(), description="Those whose work this is or is based on, the latest first."
    )

    @field_validator("main_weapon")
    @classmethod
    def _known_main_weapon(cls, main: MainWeapon | None, info: ValidationInfo) -> MainWeapon | None:
        if main and (charts := _charts_so_far(info)) and main.type not in charts.main_weapons:
            raise as_validation_error([("type", one_of(list(charts.main_weapons), main.type))])
        return main

    @field_validator("secondary_weapons")
    @classmethod
    def _known_and_mounted(
        cls, fitted: tuple[SecondaryWeapon, ...], info: ValidationInfo
    ) -> tuple[SecondaryWeapon, ...]:
        if not fitted or not (charts := _charts_so_far(info)):
            return fitted
        known = charts.secondary_weapons
        if faults := [
            (f"{place}.type", one_of(list(known), weapon.type))
            for place, weapon in enumerate(fitted)
            if weapon.type not in known
        ]:
            raise as_validation_error(faults)
        return tuple(
            weapon if "mount" in weapon.model_fields_set else weapon.but(mount=known[weapon.type].mounts[0])
            for weapon in fitted
        )

    @property
    def charts(self) -> Charts:
        return self.rules or PRINTED

    def under(self, charts: Charts) -> Self:
        """The same choices under other charts. A weapon that they lack gives way to its printed original."""

        def known(weapon: _Fitted, there: Mapping[str, object]) -> _Fitted:
            return weapon if weapon.type in there else weapon.but(type=self.charts.original_of(weapon.type))

        if charts == self.charts:
            return self
        return self.but(
            rules=charts,
            main_weapon=self.main_weapon and known(self.main_weapon, charts.main_weapons),
            secondary_weapons=[known(each, charts.secondary_weapons) for each in self.secondary_weapons],
        )

    def weapons_not_in(self, charts: Charts) -> list[str]:
        """The names of those that `under` would replace."""
        lacked = [each.type for each in self.secondary_weapons if each.type not in charts.secondary_weapons]
        if self.main_weapon and self.main_weapon.type not in charts.main_weapons:
            lacked.insert(0, self.main_weapon.type)
        return [self.charts.weapons[key].name for key in dict.fromkeys(lacked)]

    @property
    def all_sensors(self) -> tuple[SensorId, ...]:
        return self.sensors + self.pod_sensors

    @property
    def is_sealed(self) -> bool:
        return any(key in self.modifications for key in terms.SEALING_MODIFICATIONS)

    def weapons_on(self, mount: MountId) -> int:
        return sum(weapon.mount == mount for weapon in self.secondary_weapons)


def new_design(**fields: Any) -> Design:
    """A design from the design file's keys, without having to name the format."""
    return Design.model_validate({"format": FORMAT, **fields})
