import re

from django import forms

# Quoted names, routes and bare computers are legal, but they can steer a mail server and no member has one.
_ORDINARY = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.+'-]*@(?:[\w-]+\.)+(?!\d+$)[\w-]+")
_NOT_AN_ADDRESS = "Type one mail address, such as anna@example.org."


class AddressForm(forms.Form):
    address = forms.EmailField(
        label="Your mail address",
        max_length=254,
        help_text="It is shown to nobody else. A link is sent there to confirm it.",
        error_messages={"invalid": _NOT_AN_ADDRESS},
        widget=forms.EmailInput({"autocomplete": "email"}),
    )

    def clean_address(self) -> str:
        if not _ORDINARY.fullmatch(self.cleaned_data["address"]):
            raise forms.ValidationError(_NOT_AN_ADDRESS)
        name, _, domain = self.cleaned_data["address"].partition("@")
        return f"{name}@{domain.lower()}"
