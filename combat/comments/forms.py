from typing import Any

from django import forms

from combat.models.comments import MAX_COMMENT_LENGTH
from hulldown.core.forms import VersionedForm


class _TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser counts a line's end as one character, and sends two."""
        return str(super().to_python(value)).replace("\r\n", "\n")


class CommentForm(forms.Form):
    text = _TextField(
        label="Your comment",
        max_length=MAX_COMMENT_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        error_messages={"required": "Write something first."},
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["auto_id"] = "comment-%s"
        super().__init__(*args, **kwargs)
        # A browser would cut pasted text short without a word.
        del self.fields["text"].widget.attrs["maxlength"]


class EditForm(VersionedForm, CommentForm):
    pass
