import re
import unicodedata
from typing import Any

from django import forms

from combat.models.comments import MAX_COMMENT_LENGTH
from hulldown.core.forms import VersionedForm

_MOST_LINES = 50


class _TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser counts a line's end as one character, and sends two."""
        text = re.sub(r"\r\n?", "\n", str(super().to_python(value)))
        if all(letter.isspace() or unicodedata.category(letter) == "Cf" for letter in text):
            return ""
        return re.sub(r"\n\s*\n", "\n\n", text)

    def validate(self, value: str) -> None:
        super().validate(value)
        if (lines := value.count("\n") + 1) > _MOST_LINES:
            raise forms.ValidationError(f"A comment has at most {_MOST_LINES} lines, and this has {lines:,}.")


class CommentForm(forms.Form):
    text = _TextField(
        label="Your comment",
        max_length=MAX_COMMENT_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        error_messages={
            "required": "Write something first.",
            "max_length": "A comment has at most %(limit_value)d characters, and this has %(show_value)d.",
        },
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["auto_id"] = "comment-%s"
        super().__init__(*args, **kwargs)
        # A browser would cut pasted text short without a word.
        del self.fields["text"].widget.attrs["maxlength"]


class EditForm(VersionedForm, CommentForm):
    pass
