from django import forms

from combat.rules.terrain import LANDSCAPES, BattleMap, MapRefused, generate_map, read_map
from combat.rules.terrain.maps import MAX_NAME_LENGTH, MAX_SIDE_CM, MIN_SIDE_CM, tidy_name
from hulldown.core.files import FileRefused, check_size, read_json
from hulldown.core.forms import WholeNumberField

MAX_MAP_BYTES = 2_000_000


def _printable(text: str) -> None:
    try:
        tidy_name(text)
    except ValueError:
        raise forms.ValidationError("Leave out control characters.") from None


class NewMapForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, required=False, validators=[_printable])
    landscape = forms.ChoiceField(
        choices=[*((key, style.label) for key, style in LANDSCAPES.items()), ("empty", "An empty table")]
    )
    seed = forms.CharField(
        max_length=30,
        required=False,
        validators=[_printable],
        help_text="Any word or number. The same seed always gives the same table.",
    )
    width = WholeNumberField(label="Width in cm", min_value=MIN_SIDE_CM, max_value=MAX_SIDE_CM)
    height = WholeNumberField(label="Depth in cm", min_value=MIN_SIDE_CM, max_value=MAX_SIDE_CM)
    grid = forms.BooleanField(label="Square grid (diagonals cost 1½)", required=False)

    def battle_map(self) -> BattleMap:
        data = self.cleaned_data
        table = {key: data[key] for key in ("width", "height", "grid")}
        if data["landscape"] == "empty":
            made = BattleMap(**table)
        else:
            made = generate_map(data["seed"], landscape=data["landscape"], **table)
        return made.model_copy(update={"name": tidy_name(data["name"]) or made.name})


class ImportMapForm(forms.Form):
    file = forms.FileField(label="Or import a map file")

    def clean_file(self) -> BattleMap:
        upload = self.cleaned_data["file"]
        try:
            check_size(upload.size, MAX_MAP_BYTES)
            data = read_json(upload.read(), max_bytes=MAX_MAP_BYTES)
            if not isinstance(data, dict) or not str(data.get("format")).startswith("hulldown-map/"):
                raise MapRefused('This is not a Hulldown map: its "format" should be "hulldown-map/1".')
            return read_map(data)
        except (FileRefused, MapRefused) as refusal:
            raise forms.ValidationError(str(refusal)) from None
