"""A design as three independent parts (drive, attack, defense), each cut down to the choices worth having.

Weight and price add up across the parts, the drive affects no roll, and an attack's shots do not depend on
the defense beside it. So a choice can go if another of its part is no heavier, no dearer and no worse
against every rival: swapping it in never makes a design worse. That is judged by the figures themselves,
since under house rules a dearer part may be the poorer one, and a lighter hull the slower.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import combinations, product
from operator import add, le, sub
from typing import Any, NamedTuple

from afvdesign.rules.charts.ids import ConfigurationId
from afvdesign.rules.charts.terms import MAX_TONS, MIN_TONS
from afvdesign.rules.design import MAX_ROUNDS, Armor, Design, MainWeapon, Shells, new_design
from afvdesign.rules.design.armor import points_per_layer
from afvdesign.rules.design.hull import Footprint, footprint, tonnage_limits
from afvdesign.rules.design.problems import TONNAGE_CODES, find_problems
from combat.rules import armory
from combat.rules.fire import gunnery
from combat.rules.fire.duel import Fighter, aim
from combat.rules.fire.shots import Volley
from combat.rules.odds import exact as odds
from combat.rules.odds.judge import strength
from combat.rules.odds.search.brief import Brief, Space
from combat.rules.profile import HALTED, Profile


class Choice(NamedTuple):
    """Some fields of a design, what they add to its size, and the fire (one volley a rival) that follows."""

    fields: dict[str, Any]
    size: Footprint
    volleys: tuple[Volley, ...] = ()
    # For a drive, by the tons needed: the smallest hull that it moves fast enough, or 0.
    hulls: tuple[int, ...] = ()


class Shortlist(NamedTuple):
    kept: list[Choice]
    considered: int


def undominated(scored: Iterable[tuple[Hashable, tuple[int, ...], Choice]]) -> list[Choice]:
    """Drops each choice that another in its group matches or beats on every score. Lower is better."""
    best: dict[Hashable, list[tuple[int, ...]]] = defaultdict(list)
    kept = []
    for group, scores, choice in sorted(scored, key=lambda entry: entry[1]):
        if not any(all(map(le, other, scores)) for other in reversed(best[group])):
            best[group].append(scores)
            kept.append(choice)
    return kept


class Workshop:
    """Lists the choices for one configuration. Sizes and legality come from the designer's own rules."""

    def __init__(self, brief: Brief, space: Space, configuration: ConfigurationId) -> None:
        self.brief, self.space, self.charts = brief, space, brief.charts
        self.bare = new_design(
            name="Candidate",
            tech_level=brief.tech_level,
            tons=MIN_TONS,
            rules=brief.rules,
            # Every TL has tracks, under any rules.
            suspension="tracks",
            configuration=configuration,
            passengers=brief.passengers,
        )
        self.bare_size = footprint(self.bare)
        self.bare_profile = armory.profile_of(self.bare)
        self.rivals = [Fighter(armory.profile_of(rival), brief.aspect) for rival in brief.rivals]

    def drives(self) -> Shortlist:
        """Their sizes include the bare vehicle's."""
        brief, drives = self.brief, []
        for suspension, double_power in product(self.space.suspensions, (False, True)):
            fields = {"suspension": suspension, "double_power": double_power}
            if brief.suspension in (None, suspension) and (design := self._legal(fields)):
                drives.append(Choice(fields, footprint(design), hulls=self._hulls(design)))
        usable = [
            (None, (*drive.size, *[tons or MAX_TONS + 1 for tons in drive.hulls]), drive)
            for drive in drives
            if any(drive.hulls)
        ]
        return Shortlist(undominated(usable), len(drives))

    def attacks(self) -> Shortlist:
        """Main weapon, computer, aiming sensors and battle display, with the fire that they put out."""
        aids, armaments = self._aids(), 0
        aid_profiles = [armory.profile_of(self._with(aid.fields)) for aid in aids.kept]
        attacks = []
        for main in self._armaments():
            if not (design := self._legal({"main_weapon": main})):
                continue
            armaments += 1
            weapons = armory.main_weapons(main, self.brief.tech_level, self.charts)
            if not any(map(self._can_hurt, self._fire_from(replace(self.bare_profile, weapons=weapons)))):
                continue
            size = self._added(design)
            for aid, profile in zip(aids.kept, aid_profiles, strict=True):
                volleys = self._fire_from(replace(profile, weapons=weapons))
                attacks.append(Choice({"main_weapon": main, **aid.fields}, combined(size, aid.size), volleys))
        return Shortlist(self._best(attacks, more_is_better=True), armaments * aids.considered)

    def defenses(self) -> Shortlist:
        """Armor, paint and jammer, with the fire that each rival puts into them."""
        space = self.space
        lasers = any(weapon.kind == "laser" for rival in self.rivals for weapon in rival.profile.weapons)
        armors, considered = [], 0
        for layers, ablative, sloping in product(space.layers, space.ablative_layers, space.slopings):
            if layers + ablative > self.brief.tech_level:
                continue
            fields = {"armor": Armor(layers=layers, ablative_layers=ablative, sloping=sloping)}
            if not (design := self._legal(fields)):
                continue
            considered += 1
            # A standard layer is the same size as an ablative one, and as printed is better but for lasers.
            if (
                ablative
                and not lasers
                and layers + ablative in space.layers
                and 0 in space.ablative_layers
                and self.charts.ablative.points <= points_per_layer(design)
            ):
                continue
            profile = replace(self.bare_profile, armor=armory.armor_of(design))
            armors.append(Choice(fields, self._added(design), self._fire_at(profile)))
        extras = self._options(
            {"reflective_paint": paint, "communications": radios}
            for paint, radios in product((False, True), ((), ("counter_ecm",)))
        )
        defenses = []
        # All armor is alike to a rival that cannot hit, so it waits if an extra could help one to.
        to_hit = self.charts.to_hit
        if (
            max(to_hit.jamming_to_tl9, to_hit.jamming_to_tl12, to_hit.jamming_from_tl13)
            <= 0
            <= min(to_hit.laser_designator, to_hit.tactical_ladar)
        ):
            armors = self._best(armors, more_is_better=False)
        for armor, extra in product(armors, extras):
            fields = armor.fields | extra.fields
            volleys = self._fire_at(armory.profile_of(self._with(fields)))
            defenses.append(Choice(fields, combined(armor.size, extra.size), volleys))
        return Shortlist(self._best(defenses, more_is_better=False), considered * len(extras))

    def _aids(self) -> Shortlist:
        sensors = self.space.sensors
        sets = [chosen for count in range(len(sensors) + 1) for chosen in combinations(sensors, count)]
        computers = self._options({"computer": mark} for mark in self.space.computers)
        fittings = self._options(
            {"sensors": chosen, "modifications": display}
            for chosen, display in product(sets, ((), ("battle_display",)))
        )
        aids = [
            Choice(computer.fields | fitting.fields, combined(computer.size, fitting.size))
            for computer, fitting in product(computers, self._surest_aim(fittings))
        ]
        return Shortlist(self._surest_aim(aids), len(computers) * len(fittings))

    def _surest_aim(self, aids: list[Choice]) -> list[Choice]:
        """Aids add the same to every weapon's throw, so any one weapon can rank them."""
        (gun,) = armory.main_weapons(MainWeapon(type="light_turret_gun"), self.brief.tech_level, self.charts)
        scored = []
        for aid in aids:
            profile = armory.profile_of(self._with(aid.fields))
            throws = [
                gunnery.to_hit(
                    profile, gun, HALTED, rival.profile, HALTED, 0, self.brief.options, self.charts
                )
                for rival in self.rivals
            ]
            bonuses = [sum(modifier.value for modifier in throw.modifiers) for throw in throws if throw]
            scored.append((None, (*aid.size, *[-bonus for bonus in bonuses]), aid))
        return undominated(scored)

    def _armaments(self) -> Iterator[MainWeapon]:
        most = self.charts.configurations.aa_guns if self.bare.configuration == "anti_aircraft" else 1
        keys = self.charts.main_weapons if self.space.weapons is None else self.space.weapons
        for key, count in product(keys, range(1, most + 1)):
            yield from loaded_weapons(key, count, self.brief)

    def _best(self, choices: list[Choice], *, more_is_better: bool) -> list[Choice]:
        sign, scored = -1 if more_is_better else 1, []
        for choice in choices:
            strengths = [strength(volley, self.brief.options) for volley in choice.volleys]
            # The order of shots depends on both rates of fire, so only like is compared with like.
            group = (*[volley.shots for volley in choice.volleys], *map(len, strengths))
            scores = (*choice.size, *[sign * figure for figures in strengths for figure in figures])
            scored.append((group, scores, choice))
        return undominated(scored)

    def _hulls(self, design: Design) -> tuple[int, ...]:
        brief, hulls, smallest = self.brief, [], 0
        column = "noe" if design.suspension == "anti_gravity" else brief.terrain
        heaviest = min(tonnage_limits(design)[1], brief.heaviest_tons)
        for tons in range(MAX_TONS, -1, -1):
            if MIN_TONS <= tons <= heaviest:
                speeds = self.charts.speeds_kph(design.suspension, tons, design.double_power)
                smallest = tons if speeds and (speeds[column] or 0) >= brief.least_speed_kph else smallest
            hulls.append(smallest)
        return tuple(reversed(hulls))

    def _can_hurt(self, volley: Volley) -> bool:
        return any(odds.disabling_ways(strike, self.brief.options) for strike in volley.strikes)

    def _fire_from(self, profile: Profile) -> tuple[Volley, ...]:
        brief, own = self.brief, Fighter(profile, self.brief.aspect)
        return tuple([aim(own, rival, brief.range_m, brief.options, self.charts) for rival in self.rivals])

    def _fire_at(self, profile: Profile) -> tuple[Volley, ...]:
        brief, own = self.brief, Fighter(profile, self.brief.aspect)
        return tuple([aim(rival, own, brief.range_m, brief.options, self.charts) for rival in self.rivals])

    def _options(self, alternatives: Iterable[dict[str, Any]]) -> list[Choice]:
        designs = [(fields, self._legal(fields)) for fields in alternatives]
        return [Choice(fields, self._added(design)) for fields, design in designs if design]

    def _with(self, fields: dict[str, Any]) -> Design:
        return self.bare.model_copy(update=fields)

    def _legal(self, fields: dict[str, Any]) -> Design | None:
        """The bare vehicle with these fields, if it breaks no rule that another hull would not cure."""
        design = self._with(fields)
        return design if all(problem.code in TONNAGE_CODES for problem in find_problems(design, 0)) else None

    def _added(self, design: Design) -> Footprint:
        return Footprint(*map(sub, footprint(design), self.bare_size))


def loaded_weapons(key: str, count: int, brief: Brief) -> Iterator[MainWeapon]:
    """The weapon with ammunition for the brief's exchanges; for artillery, once with each kind of shell."""
    chart = brief.charts.main_weapons[key]
    shots = brief.exchanges * count * chart.rof_at(brief.tech_level)
    if chart.kind == "artillery":
        # A rocket howitzer is never lighter or cheaper, so it is worth having only if it aims better.
        to_hit = brief.charts.to_hit
        aims_better = to_hit.rocket_howitzer > to_hit.artillery and brief.charts.can_be_rocket(key)
        for shell, rocket in product(armory.DIRECT_FIRE_SHELLS, (False, True) if aims_better else (False,)):
            shells = Shells.model_validate({shell: shots})
            yield MainWeapon(type=key, count=count, shells=shells, rocket=rocket)
        return
    rounds = min(shots * chart.burst, MAX_ROUNDS) if chart.ammunition else 0
    missiles = brief.exchanges * count * brief.charts.missile_rof(key) if chart.fires_missiles else 0
    yield MainWeapon(type=key, count=count, rounds=rounds, missiles=missiles)


def combined(one: Footprint, other: Footprint) -> Footprint:
    return Footprint(*map(add, one, other))
