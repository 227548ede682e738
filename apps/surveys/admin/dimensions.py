"""An institution's dimensions."""

from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from django import forms
from django.conf import settings
from django.contrib import admin
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.accounts.models import Role

from .. import dimensions
from ..catalogue import edits, questions
from ..models import Dimension, Question
from ..text_keys import words
from .base import CatalogueAdmin

NAMES = {
    f"name_{code}": forms.CharField(label=name, max_length=100, required=False) for code, name in settings.LANGUAGES
}


def _answered(dimension: Dimension) -> bool:
    return any(map(questions.answered, Question.objects.filter(dimension=dimension.key)))


class DimensionForm(forms.ModelForm):
    """Of a starting dimension's names it stores only those that differ from Gnomi's."""

    class Meta:
        help_texts = {
            "about_tutor": _(
                "Its questions are then kept from a module’s other tutors. If you untick this, they stay so until you "
                "change each of them."
            )
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.usual = dimensions.names(Dimension(key=self.instance.key)) if self.instance.is_starting else {}
        self.initial.update({f"name_{code}": name for code, name in (self.usual | self.instance.names).items()})

    def clean(self) -> Any:
        given = {code: self.cleaned_data.get(f"name_{code}") for code, _name in settings.LANGUAGES}
        self.instance.names = {code: name for code, name in given.items() if name and name != self.usual.get(code)}
        return super().clean()


class DimensionAdmin(CatalogueAdmin):
    about = _("What ratings are totalled under. Rename the four that Gnomi starts with, or add your own.")
    form = type("DimensionForm", (DimensionForm,), dict(NAMES))
    fieldsets = (
        (_("Name"), {"fields": tuple(NAMES), "description": _("In one language or more.")}),
        (None, {"fields": ("position", "about_tutor")}),
    )
    list_display = ("name", "position", "about_tutor")

    @admin.display(description=_("name"))
    def name(self, dimension: Dimension) -> str:
        return str(dimension)

    def changelist_view(self, request: Any, extra_context: Any = None) -> Any:
        self.require_role(request)
        dimensions.install()
        return super().changelist_view(request, extra_context)

    def get_changeform_initial_data(self, request: Any) -> dict[str, Any]:
        return {"position": dimensions.next_position()}

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if obj and _answered(obj) and not request.access.has(Role.UNIT):
            kept = gettext("Its questions are then kept from a module’s other tutors.")
            form.base_fields["about_tutor"].help_text = f"{kept} {edits.ONE_WAY}"
        return form

    def frozen(self, access: Access, stored: Dimension) -> Mapping[str, str]:
        always = stored.key == Dimension.Starting.TUTOR
        return {"about_tutor": gettext("This dimension is always about the tutor.")} if always else {}

    def kept(self, access: Access, stored: Dimension) -> str:
        if stored.key == Dimension.Starting.TUTOR:
            return gettext("The tutor’s dimension can be renamed, but not deleted.")
        return self._in_use(Question) if Question.objects.filter(dimension=stored.key).exists() else ""

    def check_change(self, access: Access, row: Dimension, stored: Dimension | None) -> None:
        if not (row.names or row.is_starting) or not all(map(words, row.names.values())):
            raise Refusal(gettext("Give it a name in one language or more."))
        others = [other for other in dimensions.current() if other.key != row.key]
        taken = {words(name) for other in others for name in dimensions.names(other).values()}
        for name in dimensions.names(row).values():
            if words(name) in taken:
                raise Refusal(gettext("Another dimension is called “%(name)s”.") % {"name": name})
        cleared = stored and stored.about_tutor and not row.about_tutor and not access.has(Role.UNIT)
        if cleared and _answered(row):
            raise Refusal(edits.ONLY_THE_UNIT)

    def write(self, access: Access, row: Dimension, stored: Dimension | None) -> None:
        dimensions.install()
        row.key = row.key or uuid4().hex
        super().write(access, row, stored)
        if row.about_tutor and not (stored and stored.about_tutor):
            Question.objects.filter(dimension=row.key).update(about_tutor=True)
