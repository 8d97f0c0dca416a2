from zoneinfo import ZoneInfo

from tzlocal import get_localzone_name

from hulldown.datafolder import UnusableSetting


def time_zone(named: str) -> str:
    """The named zone, else this computer's, else UTC."""
    try:
        return ZoneInfo(named or get_localzone_name() or "UTC").key
    except (KeyError, OSError, ValueError):
        if named:
            raise UnusableSetting(f"HULLDOWN_TIME_ZONE must look like Europe/London, not {named}.") from None
        return "UTC"
