"""The institution's own settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.contrib import admin
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts import logo
from apps.accounts.access import Access
from apps.accounts.admin import TenantAdmin
from apps.accounts.errors import Refusal
from apps.accounts.models import Institution, Role
from apps.jobs import queue
from apps.surveys.catalogue import edits


class Bounds(forms.MultiWidget):
    def __init__(self) -> None:
        super().__init__([forms.NumberInput({"step": "any", "aria-label": number}) for number in "123"])

    def decompress(self, value: Any) -> list[Any]:
        return value or [None] * 3


class BoundsField(forms.MultiValueField):
    def __init__(self, **options: Any) -> None:
        super().__init__([forms.FloatField() for _number in range(3)], widget=Bounds(), **options)

    def compress(self, data_list: Any) -> list[float]:
        if not all(low < high for low, high in pairwise([0, *data_list, 1])):
            raise forms.ValidationError(_("Give three rising numbers between 0 and 1."))
        return data_list


class SettingsForm(forms.ModelForm):
    new_logo = forms.FileField(label=_("New logo"), required=False, help_text=_("PNG, JPEG, WebP or GIF, up to 5 MB."))
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)
    time_zone = forms.ChoiceField(label=_("Time zone"), help_text=_("Results open at midnight in this zone."))
    keep_languages = forms.MultipleChoiceField(
        label=_("Languages to keep"),
        choices=settings.LANGUAGES,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Comments in other languages stay out of summaries. Tick none to keep them all."),
    )
    language_model = forms.ChoiceField(
        label=_("Language model for written summaries"),
        required=False,
        help_text=_("Masked comments are sent to it. The operator decides which are on this list."),
    )
    positiveness_bounds = BoundsField(label=_("Positiveness boundaries of the quality classes"))

    class Meta:
        help_texts = {
            "threshold": _("Five or more. It applies to offerings that are not yet approved."),
            "show_letters": _("Letters invite ranking, so they are hidden unless you tick this."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: Any = self.fields
        fields["time_zone"].choices = [(zone, zone) for zone in sorted(available_timezones())]
        fields["language_model"].choices = [("", _("None")), *((name, name) for name in settings.LANGUAGE_MODELS)]

    def clean_keep_languages(self) -> list[str]:
        chosen = self.cleaned_data["keep_languages"]
        return self.instance.keep_languages if set(chosen) == set(self.instance.keep_languages) else chosen

    def clean_new_logo(self) -> bytes:
        try:
            return logo.as_png(self.cleaned_data["new_logo"]) if self.cleaned_data["new_logo"] else b""
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None


class SettingsAdmin(TenantAdmin):
    heading = _("Settings")
    about = _("Name, logo, language, the smallest group that is shown, and how comments are summarised.")
    roles = (Role.ADMIN,)
    never = ("add", "delete")
    form = SettingsForm
    readonly_fields = ("current_logo",)
    fieldsets = (
        (None, {"fields": ("name", "language", "time_zone", "current_logo", "new_logo", "remove_logo")}),
        (_("Privacy"), {"fields": ("threshold", "language_model", "write_for_classes")}),
        (_("Comments"), {"fields": ("method", "quotes_per_theme", "keep_languages", "detector")}),
        (
            _("Limits for attention"),
            {
                "fields": ("attention_mean", "attention_fall", "attention_rate"),
                "description": _(
                    "Directors are shown every module that passes one of these. Give the mean and the fall on a scale "
                    "of 1 to 5; other scales follow in proportion. Leave a limit empty to have none."
                ),
            },
        ),
        (_("Quality classes"), {"fields": ("show_letters", "positiveness_bounds", "strength_bound")}),
    )

    def get_queryset(self, request: Any) -> Any:
        return Institution.objects.filter(pk=request.institution.pk)

    def get_urls(self) -> list[Any]:
        return [path("logo/", self.admin_site.admin_view(self.logo_view), name="logo"), *super().get_urls()]

    def changelist_view(self, request: Any, extra_context: Any = None) -> HttpResponse:
        self.require_role(request)
        return redirect("admin:accounts_institution_change", request.institution.pk)

    def render_change_form(self, request: Any, context: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        context |= {"title": self.heading, "single": True, "check_analyses": True, "show_save_and_continue": False}
        return super().render_change_form(request, context, *args, **kwargs)

    def logo_view(self, request: Any) -> HttpResponse:
        self.require_role(request)
        if not request.institution.logo:
            raise Http404
        return HttpResponse(bytes(request.institution.logo), content_type="image/png")

    @admin.display(description=_("Logo"))
    def current_logo(self, institution: Institution) -> str:
        if not institution.logo:
            return gettext("None")
        return format_html('<img class="logo" src="{}" alt="{}">', reverse("admin:logo"), institution.name)

    def frozen(self, access: Access, stored: Institution) -> dict[str, str]:
        # A zone further east would open results up to a day early.
        reader = access.once_open.has(Role.DIRECTOR) or edits.teaches(access)
        return {"time_zone": gettext("This decides when your own results open. Ask a colleague.")} if reader else {}

    @contextmanager
    def guarded(self, access: Access) -> Iterator[None]:
        yield
        queue.enqueue(queue.REFRESH)

    def save_model(self, request: Any, obj: Institution, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if form.cleaned_data["new_logo"] or form.cleaned_data["remove_logo"]:
            obj.logo = form.cleaned_data["new_logo"]
            obj.save(update_fields=["logo"])
