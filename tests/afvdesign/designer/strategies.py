"""Random designs, legal or not. They come from a seed, which is far quicker than drawing every field."""

from random import Random
from typing import Literal, get_args

from afvdesign.rules.charts import PRINTED, ids
from afvdesign.rules.design import new_design

NAMES = ["Tank", "=1+1", "<script>alert(1)</script>", 'Éclair "Mk 2" / 戦車 🐢', "a&b=c#d%20+e", "x" * 120]
NOTES = ["", "Two\nlines", "Ünïcode\u2028 & <b>tags</b>", "n" * 4000]


def random_design(rng, charts=PRINTED):
    def one(literal):
        return rng.choice(get_args(literal))

    def some(literal):
        return rng.choices(get_args(literal), k=rng.choice([0, 0, 1, 2, 3, 8]))

    def count(*usual):
        return 1000 if rng.random() < 0.02 else rng.choice(usual)

    def maybe(chance=0.25):
        return rng.random() < chance

    main = {
        "type": rng.choice(list(charts.main_weapons)),
        "count": count(1, 1, 1, 1, 2, 5),
        "rounds": count(0, 0, 7, 40),
        "missiles": count(0, 0, 0, 6),
        "shells": {shell: count(1, 12) for shell in some(ids.ShellId)} if maybe() else {},
        "rocket": maybe(0.1),
    }
    return new_design(
        rules=charts,
        name=rng.choice(NAMES),
        notes=rng.choice(NOTES),
        tech_level=rng.randint(6, 15),
        tons=rng.choice([5, 20, 21, 40, 41, 60, 61, 100, 101, 200, rng.randint(5, 200)]),
        suspension=one(ids.SuspensionId),
        configuration=one(ids.ConfigurationId) if maybe(0.5) else "turreted",
        double_power=maybe(),
        open_topped=maybe(),
        armor={
            "layers": count(0, 1, 3, 5, 9),
            "ablative_layers": count(0, 0, 0, 2),
            "sloping": one(ids.SlopingId),
        },
        reflective_paint=maybe(),
        discharger={"type": one(ids.DischargerId), "rounds": count(0, 6, 11)} if maybe(0.5) else None,
        mine_strips=count(0, 0, 0, 3),
        main_weapon=main if maybe(0.9) else None,
        secondary_weapons=[
            {"type": key, "mount": one(ids.MountId), "internal": maybe(), "rounds": count(0, 33, 401)}
            for key in some(Literal[tuple(charts.secondary_weapons)])
        ],
        fixed_missiles=count(0, 0, 0, 2, 3),
        computer=rng.randint(0, 9),
        sensors=some(ids.SensorId),
        pod_sensors=some(ids.SensorId),
        communications=some(ids.CommunicationId),
        modifications=some(ids.ModificationId),
        firing_ports=count(0, 0, 3, 12),
        passengers=count(0, 0, 8),
        extras=[
            {
                "name": rng.choice(NAMES),
                "kg": rng.choice([0, 1, 0.001, 12.5, 100, 1000, 1234.567]),
                "cost": count(0, 5),
            }
            for _ in range(rng.choice([0, 0, 1, 3]))
        ],
    )


def random_designs(count, seed=44):
    rng = Random(seed)
    return [random_design(rng) for _ in range(count)]


def fullest_design():
    """As much as the design file can hold."""
    return new_design(
        name="W" * 120,
        notes="WIDE WORDS " * 363,
        tech_level=9,
        tons=200,
        suspension="air_cushion",
        configuration="self_propelled",
        open_topped=True,
        armor={"layers": 1000, "ablative_layers": 1000, "sloping": "very_advanced"},
        reflective_paint=True,
        discharger={"type": "monochromatic", "rounds": 9_999_999},
        mine_strips=999,
        main_weapon={
            "type": "medium_howitzer",
            "rocket": True,
            "shells": dict.fromkeys(get_args(ids.ShellId), 7_999_999),
        },
        secondary_weapons=[
            {"type": key, "internal": True, "rounds": 7_999_000 + n}
            for n, key in enumerate([*PRINTED.secondary_weapons, *["ram_grenade_launcher"] * 6])
        ],
        fixed_missiles=80,
        computer=9,
        sensors=get_args(ids.SensorId) * 3,
        pod_sensors=get_args(ids.SensorId) * 3,
        communications=get_args(ids.CommunicationId) * 3,
        modifications=get_args(ids.ModificationId) * 6,
        firing_ports=1000,
        passengers=20,
        extras=[{"name": f"{n:02}" + "W" * 118, "kg": 999_999.999, "cost": 10**12} for n in range(20)],
    )


def fullest_legal_design():
    sensors = get_args(ids.SensorId)
    return fullest_design().but(
        name="The Grand Imperial Heavy Assault and Command Vehicle of the Spinward Marches, " + "Mk XIV " * 6,
        notes="Built for the frontier, and never paid for. " * 90,
        tech_level=15,
        suspension="anti_gravity",
        configuration="non_turreted",
        open_topped=False,
        double_power=True,
        armor={"layers": 4, "ablative_layers": 2, "sloping": "very_advanced"},
        discharger={"type": "prismatic", "rounds": 79},
        mine_strips=9,
        main_weapon={"type": "gun_missile_launcher", "rounds": 80, "missiles": 80},
        secondary_weapons=[
            {"type": "light_machinegun", "internal": True, "rounds": 7_999},
            {"type": "ram_grenade_launcher", "internal": True, "rounds": 319},
            {"type": "autocannon", "rounds": 799},
            {"type": "vrf_gauss_gun", "rounds": 79_999},
        ],
        fixed_missiles=0,
        sensors=sensors,
        pod_sensors=[sensor for sensor in sensors if sensor != "doppler_radar"],
        communications=get_args(ids.CommunicationId),
        modifications=get_args(ids.ModificationId),
        firing_ports=20,
        extras=[
            {"name": f"Crate {n} of " + "assorted stores, " * 6, "kg": 12.5, "cost": 1_500} for n in range(20)
        ],
    )
