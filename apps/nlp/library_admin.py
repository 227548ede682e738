"""The library of points, as administrators reword it, hide from it and add to it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Case, When
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.accounts.models import Role
from apps.accounts.search import has_all
from apps.surveys.admin.base import CatalogueAdmin
from apps.surveys.catalogue.edits import ONLY_THE_UNIT

from . import library
from .analysis import inputs
from .engine.points.library import LEAST_EXAMPLES, LONGEST_EXAMPLE, MOST_EXAMPLES, shipped_library
from .engine.text import lines
from .models import LibraryPoint
from .sentences import note_redaction

WORDINGS = ("label_en", "label_el", "label_es", "label_it")


class Origin(admin.SimpleListFilter):
    title, parameter_name = _("origin"), "origin"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, Any]]:
        return [("own", _("Your own")), ("shipped", _("Comes with Gnomi"))]

    def queryset(self, request: Any, queryset: Any) -> Any:
        return {"own": queryset.filter(shipped=""), "shipped": queryset.exclude(shipped="")}.get(self.value() or "")


class PointForm(forms.ModelForm):
    """It shows the shipped wording and stores only what differs, so that an upgrade can still bring a better one."""

    class Meta:
        widgets = {name: forms.TextInput({"class": "vLargeTextField"}) for name in WORDINGS}
        help_texts = {
            "about_staff": _("Where a module has several tutors, such comments stay out of their shared summary."),
            "hidden": _("It leaves every report at once, released ones too. Its sentences can still be read."),
            "examples": _("At least three ways in which students say it, one on each line."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update({f"label_{language}": label for language, label in self.instance.point().labels.items()})

    def clean(self) -> Any:
        shipped = shipped_library().get(self.instance.shipped)
        for language, label in shipped.labels.items() if shipped else ():
            if self.cleaned_data.get(f"label_{language}") == label:
                self.cleaned_data[f"label_{language}"] = ""
        return super().clean()


class LibraryAdmin(CatalogueAdmin):
    about = _("The statements that reports are made of. Reword or hide any, and add what your students often say.")
    affects_analysis = True
    form = PointForm
    list_display = ("statement", "stance", "aspect", "about_staff", "hidden")
    list_filter = (Origin, "stance", "aspect", "hidden")
    list_select_related = ("aspect",)
    search_fields = WORDINGS
    list_per_page = 500

    @admin.display(description=_("statement"))
    def statement(self, row: LibraryPoint) -> str:
        return row.point().label(get_language())

    def get_ordering(self, request: Any) -> Any:
        return (Case(When(shipped="", then=0), default=1), "aspect__name", "stance", "shipped", "pk")

    def get_fieldsets(self, request: Any, obj: Any = None) -> Any:
        advice = _(
            "One plain statement that names nobody, such as “The car park is always full”. A new wording keeps its "
            "sentences and corrections, so keep its meaning. Released reports change once they are approved again."
        )
        learnt = () if obj and obj.shipped else ("examples",)
        return [
            (None, {"fields": WORDINGS, "description": advice}),
            (None, {"fields": ("stance", "aspect", "about_staff", "hidden", *learnt)}),
        ]

    def changelist_view(self, request: Any, extra_context: Any = None) -> Any:
        self.require_role(request)
        inputs.install_defaults()
        return super().changelist_view(request, extra_context)

    def get_search_results(self, request: Any, queryset: Any, search_term: str) -> Any:
        """The shipped wordings are not in the database."""
        found = [row.pk for row in queryset if has_all(" ".join(row.point().labels.values()), search_term)]
        return queryset.filter(pk__in=found), False

    def frozen(self, access: Access, stored: LibraryPoint) -> Mapping[str, str]:
        shipped = shipped_library().get(stored.shipped)
        fixed = ("stance", "about_staff") if shipped and shipped.about_staff else ("stance",) if shipped else ()
        return dict.fromkeys(fixed, gettext("This is fixed for a point that comes with Gnomi."))

    def kept(self, access: Access, stored: LibraryPoint) -> str:
        return gettext("A point that comes with Gnomi can be hidden, but not deleted.") if stored.shipped else ""

    def check_change(self, access: Access, row: LibraryPoint, stored: LibraryPoint | None) -> None:
        library.check(row)
        examples, least = set(lines(row.examples)), 0 if row.shipped or row.sentences else LEAST_EXAMPLES
        if not least <= len(examples) <= MOST_EXAMPLES:
            message = gettext("Give from %(least)s to %(most)s different examples, one on each line.")
            raise Refusal(message % {"least": least, "most": MOST_EXAMPLES})
        if any(len(example) > LONGEST_EXAMPLE for example in examples):
            raise Refusal(gettext("An example may have at most %(most)s characters.") % {"most": LONGEST_EXAMPLE})
        if stored and stored.about_staff and not row.about_staff and not access.has(Role.UNIT):
            raise Refusal(ONLY_THE_UNIT)

    @contextmanager
    def guarded(self, access: Access) -> Iterator[None]:
        with super().guarded(access):
            yield
        note_redaction()
