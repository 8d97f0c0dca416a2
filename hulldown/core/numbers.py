import re

# Separators count only between groups of three, so "1,5" is refused and never read as 15.
_WHOLE = re.compile(r"([+-]?)([1-9][0-9]{0,2}(?:[, \u00a0\u202f][0-9]{3})+|[0-9]+)(?:\.(0*))?")
_LONGEST = 24


def parse_whole_number(text: str) -> int:
    """Read "1,000", " 53 " or "53.0". Anything else raises ValueError with a message for the user."""
    text = text.strip().replace("\u2212", "-")
    if len(text) > _LONGEST:
        raise ValueError("That is too long to be a number here.")
    match = _WHOLE.fullmatch(text)
    if match is None:
        raise ValueError("Enter a whole number, such as 53 or 1,000.")
    sign, digits, zeros = match.groups()
    if zeros == "000" and len(digits) <= 3 and int(digits):
        raise ValueError(f"{text} could mean {digits} or {digits},000. Enter one of those.")
    return int(sign + re.sub("[^0-9]", "", digits))
