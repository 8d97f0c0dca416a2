"""A whole design as a short token that is safe in an address."""

import base64
import binascii
import json
import zlib
from functools import lru_cache
from typing import Any

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.file import charts_to_json, read_rule_set
from afvdesign.rules.design import Design
from afvdesign.rules.design.file import design_to_json, read_design
from hulldown.core.files import FileRefused

VERSION = "1"
MAX_DESIGN_BYTES = 64_000

# Primes the compressor, which halves a link. Every link ever shared depends on it: never change it.
_DICTIONARY = (
    b'"notes":"","extras":[{"name":"","kg":,"cost":}],"shells":{"high_explosive":,"flechette":,"icm":,'
    b'"white_phosphorus":,"clgm":,"anti_tank_bomblet":},"rocket":true_mortar_howitzer_mass_driver'
    b'"configuration":"non_turreted"anti_aircraft"self_propelled","open_topped":true,"count":,"missiles":'
    b'gun_missile_launcher"chain_gun"laser_autocannon"plasma_"fusion_"vrf_gauss_gun"ram_grenade_launcher"'
    b'"mount":"secondary_turret","fixed_missiles":,"mine_strips":,"ablative_layers":,"reflective_paint":true,'
    b'monochromatic"prismatic"wheels"air_cushion"anti_gravity","pod_sensors":["passive_ir","tactical_ladar",'
    b'"doppler_radar","tactical_radar","magnetoscope","echo_sounder"],"short_radio","long_radio","laser_com"],'
    b'"streamlining","pressurized_hull","battle_display"],"firing_ports":,"passengers":hvap_smoothbore"'
    b'{"format":"hulldown-design/1","name":"","tech_level":,"tons":,"suspension":"tracks","double_power":true,'
    b'"armor":{"layers":,"sloping":"very_advanced"},"discharger":{"type":"smoke","rounds":10},'
    b'"main_weapon":{"type":"heavy_turret_gun","rounds":},"secondary_weapons":[{"type":"light_machinegun",'
    b'"internal":true,"rounds":400,"mount":"roof"}],"computer":,"sensors":["active_ir","light_intensifier",'
    b'"laser_designator"],"communications":["medium_radio_multiband","counter_ecm"],'
    b'"modifications":["nbc_shields"]}'
)
_WINDOW_BITS = 12
_DAMAGED = "The link is damaged or was cut short."


def to_token(design: Design) -> str:
    return _packed(design_to_json(design))


def from_token(token: str) -> Design:
    """Raises FileRefused, whose message is for the user."""
    return read_design(_unpacked(token))


@lru_cache(maxsize=64)
def rules_token(charts: Charts) -> str:
    """A rule set without a design. Empty for the print."""
    return "" if charts.is_printed else _packed(charts_to_json(charts))


@lru_cache(maxsize=64)
def charts_from_token(token: str) -> Charts:
    """Raises FileRefused, whose message is for the user."""
    return read_rule_set(_unpacked(token)).charts if token else PRINTED


def _packed(fields: dict[str, Any]) -> str:
    text = json.dumps(fields, separators=(",", ":"), ensure_ascii=False)
    packer = zlib.compressobj(wbits=_WINDOW_BITS, memLevel=4, zdict=_DICTIONARY)
    packed = packer.compress(text.encode()) + packer.flush()
    return VERSION + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def _unpacked(token: str) -> bytes:
    token = token.strip()
    if not token.startswith(VERSION):
        raise FileRefused("The link is damaged, or comes from a newer version of Hulldown.")
    unpacker = zlib.decompressobj(wbits=_WINDOW_BITS, zdict=_DICTIONARY)
    try:
        text = unpacker.decompress(base64.urlsafe_b64decode(token[1:] + "=="), MAX_DESIGN_BYTES)
    except (binascii.Error, ValueError, zlib.error):
        raise FileRefused(_DAMAGED) from None
    if not unpacker.eof:
        raise FileRefused(_DAMAGED)
    return text
