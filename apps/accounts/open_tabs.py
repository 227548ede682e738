"""Saving from a page that may have stood open while somebody else saved the same thing.

The page carries a digest of each value that it showed. A value that the person left as shown is not written, and one
that both of them changed is a clash.
"""

from collections.abc import Collection, Mapping
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from . import digests
from .errors import Refusal

SHOWN = "shown"


class Clash(Refusal):
    """Somebody else changed the same value since the page was loaded."""


def digest(value: object) -> str:
    """Browsers and forms rewrite the line ends and the edges of a text, so those make no difference."""
    if isinstance(value, str):
        value = "\n".join(value.strip().splitlines())
    return digests.digest("" if value is None else value)


def shown(name: str, value: object) -> SafeString:
    """The template tag whose field `edited` reads."""
    return format_html('<input type="hidden" name="{}:{}" value="{}">', SHOWN, name, digest(value))


def edited(posted: Mapping[str, Any], name: str, *, typed: object, stored: object, what: str) -> bool:
    """Whether to write `typed`. Hold the row's lock. `what` names the value in the message of a clash."""
    then, mine, now = posted.get(f"{SHOWN}:{name}"), digest(typed), digest(stored)
    if mine in (then, now):
        return False
    if then not in (None, now):
        message = _("Not saved, because it was changed after you opened the page: %(what)s. Save again to replace it.")
        raise Clash(message % {"what": what})
    return True


def merged(*, typed: Collection[str], showed: Collection[str], stored: Collection[str]) -> list[str]:
    """The stored values, less those that the person took out and with those that they added. Sets never clash."""
    removed, known = {*showed} - {*typed}, {*showed}
    kept = [one for one in stored if one not in removed]
    return [*dict.fromkeys(kept + [one for one in typed if one not in known])]


class ChangesOnlyForm(forms.ModelForm):
    """Saves only the fields that the person changed. A page that lays the fields out itself must add `form.shown`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.clashes: list[str] = []
        if not self.instance._state.adding:
            # Called late, once a subclass has set its own fields and values.
            self.fields[SHOWN] = forms.CharField(widget=forms.HiddenInput, required=False, initial=self._digests)

    def _digests(self) -> str:
        return ",".join(f"{name}={self._digest(name, self[name].initial)}" for name in self.fields if name != SHOWN)

    def _digest(self, name: str, value: object) -> str:
        field = self.fields[name]
        plain = field.prepare_value(value)
        several = getattr(field.widget, "allow_multiple_selected", False)
        return digest(sorted(map(str, plain or ())) if several else plain)

    def full_clean(self) -> None:
        if self.is_bound and SHOWN in self.fields:
            self._catch_up()
        super().full_clean()

    def _catch_up(self) -> None:
        data: Any = self.data
        showed = dict(entry.partition("=")[::2] for entry in data.get(SHOWN, "").split(","))
        self.data = data = data.copy()
        data[SHOWN] = self[SHOWN].initial
        for name in showed.keys() & self.fields.keys() - {SHOWN}:
            field, now = self.fields[name], self._digest(name, self[name].initial)
            if showed[name] == now or field.disabled:
                continue
            try:
                mine = self._digest(name, field.clean(self[name].data))
            except forms.ValidationError:
                # It is refused for itself, and once mended it must still meet the colleague's change.
                mine = ""
            if mine == showed[name]:
                _put(data, name, field.widget, field.prepare_value(self[name].initial))
            elif mine != now:
                self.clashes.append(name)

    def clean(self) -> Any:
        message = _("This was changed to “%(value).200s” since you opened the page. Save again to replace that.")
        for name in self.clashes:
            self.add_error(name, message % {"value": self._stored_in_words(name)})
        return super().clean()

    def _stored_in_words(self, name: str) -> str:
        field: Any = self.fields[name]
        value = field.prepare_value(self[name].initial)
        names = {str(key): str(label) for key, label in getattr(field, "choices", ())}
        values = value if isinstance(value, list) else ["" if value is None else value]
        return ", ".join(names.get(str(one), str(one)) for one in values)


def _put(data: Any, name: str, widget: forms.Widget, value: Any) -> None:
    """As the browser would have sent it."""
    if isinstance(widget, forms.MultiWidget):
        for place, part in enumerate(value):
            data[f"{name}_{place}"] = part
    elif getattr(widget, "allow_multiple_selected", False):
        data.setlist(name, value or [])
    else:
        data[name] = value
