from typing import Any

from django import forms


class Refusal(Exception):
    """Something that Gnomi will not do. The message tells a person why and what to do, and holds no comment text.

    In a job the message is lazy (see `languages.later`), since its reader's language is not known yet.
    """


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The form's data, or a refusal that gives its errors."""
    if not form.is_valid():
        raise Refusal(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data
