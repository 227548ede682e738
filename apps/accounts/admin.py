"""What every admin page shares: roles in place of Django's permissions, and the audit log as its history."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.utils import NestedObjects, lookup_spawns_duplicates, unquote
from django.core.paginator import Paginator
from django.db import models, router, transaction
from django.http import Http404, HttpResponse
from django.template.response import TemplateResponse
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from . import audit
from .access import Access
from .audit_lines import describe
from .errors import Refusal
from .models import AuditEntry, Role
from .open_tabs import ChangesOnlyForm
from .search import matching


class Lines(forms.CharField):
    """Text with one kind of line end, so that saving an untouched form changes nothing."""

    def to_python(self, value: Any) -> str:
        return "\n".join((super().to_python(value) or "").splitlines())

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


def changed_fields(row: models.Model, stored: models.Model) -> list[str]:
    fields = (field for field in row._meta.fields if field.editable)
    return [field.name for field in fields if getattr(row, field.attname) != getattr(stored, field.attname)]


class TenantAdmin(admin.ModelAdmin):
    """Forms and spreadsheets both save through `store`, so a rule that is kept there holds on every path."""

    roles: tuple[Role, ...] = (Role.UNIT, Role.ADMIN)
    # Which of "add", "change" and "delete" nobody may do here.
    never: tuple[str, ...] = ()
    about: Any = ""
    # Whether these rows may go along with a row that they belong to.
    deleted_with_others = True
    show_facets = admin.ShowFacets.NEVER
    formfield_overrides = {models.TextField: {"form_class": Lines}}

    def frozen(self, access: Access, stored: Any) -> Mapping[str, str]:
        """The fields of a stored row that cannot be changed, each with the reason."""
        return {}

    def kept(self, access: Access, stored: Any) -> str:
        """Why a row cannot be deleted, even along with another, or nothing if it can."""
        return ""

    def check_change(self, access: Access, row: Any, stored: Any) -> None:
        """Raise a refusal if the row may not be saved. `stored` is None for a new one."""

    def guarded(self, access: Access) -> AbstractContextManager[None]:
        """Surrounds a whole change, with its many-to-many links, inside its transaction."""
        return nullcontext()

    def write(self, access: Access, row: Any, stored: Any) -> None:
        # Naming the fields leaves alone the dates, approvals and counters that others change meanwhile.
        row.save(update_fields=changed_fields(row, stored) if stored else None)

    def store(self, access: Access, row: Any) -> None:
        stored = None if row._state.adding else self.model._default_manager.get(pk=row.pk)
        if stored:
            frozen = self.frozen(access, stored)
            for name in changed_fields(row, stored):
                if name in frozen:
                    raise Refusal(frozen[name])
        self.check_change(access, row, stored)
        self.write(access, row, stored)

    def has_module_permission(self, request: Any) -> bool:
        return request.access.has(*self.roles)

    def require_role(self, request: Any) -> None:
        if not self.has_module_permission(request):
            raise Http404

    def has_view_permission(self, request: Any, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_add_permission(self, request: Any) -> bool:
        return "add" not in self.never and self.has_module_permission(request)

    def has_change_permission(self, request: Any, obj: Any = None) -> bool:
        return "change" not in self.never and self.has_module_permission(request)

    def has_delete_permission(self, request: Any, obj: Any = None) -> bool:
        return "delete" not in self.never and self.has_module_permission(request)

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        """Only the list's own filters. Django would allow one step along any relation, responses included."""
        names = [
            entry if isinstance(entry, str) else getattr(entry, "parameter_name", "") for entry in self.list_filter
        ]
        return any(lookup in (name, f"{name}__exact", f"{name}__id__exact", f"{name}__isnull") for name in names)

    def get_search_results(self, request: Any, queryset: Any, search_term: str) -> tuple[Any, bool]:
        """For the list, its export and autocompletion."""
        fields = self.get_search_fields(request)
        if not (wanted := fields and matching(search_term, *fields)):
            return queryset, False
        return queryset.filter(wanted), any(lookup_spawns_duplicates(self.opts, name) for name in fields)

    def get_urls(self) -> list[Any]:
        return [route for route in super().get_urls() if route.name]

    def _get_obj_does_not_exist_redirect(self, *args: Any) -> HttpResponse:
        raise Http404

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        frozen = self.frozen(request.access, obj) if obj else {}
        form_class: Any = super().get_form(request, obj, change, **kwargs)

        class Form(ChangesOnlyForm, form_class):
            def __init__(self, *args: Any, **options: Any) -> None:
                super().__init__(*args, **options)
                for name in frozen.keys() & self.fields.keys():
                    self.fields[name].disabled = True
                    self.fields[name].help_text = frozen[name]

            def clean(self) -> Any:
                if refusal := getattr(request, "refusal", ""):
                    self.add_error(None, refusal)
                return super().clean()

        return Form

    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require_role(request)
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refusal as refusal:
            # Everything was rolled back. The second pass shows the reason, with what the person typed.
            request.refusal = str(refusal)
            for upload in request.FILES.values():
                upload.seek(0)
            return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        with self.guarded(request.access):
            self.store(request.access, obj)
            form.save_m2m()

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        """`save_model` has saved the links, inside the guard."""

    def construct_change_message(self, request: Any, form: Any, formsets: Any, add: bool = False) -> Any:
        return [] if add else [str(form.fields[name].label) for name in form.changed_data]

    def record(self, access: Access, action: str, row: Any, **detail: object) -> None:
        subject = f"{capfirst(self.opts.verbose_name)}: {row}"
        audit.record(access.user, action, subject, about=row, key=str(row.pk), **detail)

    def log_addition(self, request: Any, obj: Any, message: Any) -> Any:
        self.record(request.access, "admin.add", obj)

    def log_change(self, request: Any, obj: Any, message: Any) -> Any:
        if message:
            self.record(request.access, "admin.change", obj, changed=message)

    def log_deletions(self, request: Any, queryset: Iterable[Any]) -> Any:
        for row in queryset:
            self.record(request.access, "admin.delete", row)

    def delete_model(self, request: Any, obj: Any) -> None:
        self.delete_queryset(request, self.get_queryset(request).filter(pk=obj.pk))

    def delete_queryset(self, request: Any, queryset: Any) -> None:
        with transaction.atomic(), self.guarded(request.access):
            queryset.delete()

    def get_deleted_objects(self, objs: Any, request: Any) -> Any:
        """Names only what the admin itself shows. Django would list every response and report that is linked."""
        rows = list(objs)
        collector = NestedObjects(using=router.db_for_write(self.model))
        collector.collect(rows)
        reasons = {self._in_use(type(row)) for row in collector.protected}
        counts = {}
        collected: Any = collector.model_objs
        for model, found in collected.items():
            if model._meta.auto_created:
                continue
            pages: Any = self.admin_site.is_registered(model) and self.admin_site.get_model_admin(model)
            if not pages or not (pages is self or pages.deleted_with_others):
                reasons.add(self._in_use(model))
                continue
            counts[model._meta.verbose_name_plural] = len(found)
            reasons |= {pages.kept(request.access, row) for row in found}
        return [str(row) for row in rows], counts, set(), sorted(reasons - {""})

    def _in_use(self, model: type[models.Model]) -> str:
        if not self.admin_site.is_registered(model):
            return _("Evaluation results depend on it.")
        return _("There are %(things)s that depend on it.") % {"things": model._meta.verbose_name_plural}

    def history_view(self, request: Any, object_id: str, extra_context: Any = None) -> HttpResponse:
        row = self.get_object(request, unquote(object_id))
        if row is None or not self.has_view_permission(request, row):
            raise Http404
        entries = AuditEntry.objects.filter(action__startswith="admin.", detail__key=str(row.pk))
        page = Paginator(entries, 100).get_page(request.GET.get("page"))
        lines = [describe(entry, request.access) for entry in page]
        return self.page(request, "admin/history.html", _("History"), original=row, page=page, lines=lines)

    def changelist_view(self, request: Any, extra_context: Any = None) -> HttpResponse:
        self.require_role(request)
        context = {"title": capfirst(self.opts.verbose_name_plural), "about": self.about}
        return super().changelist_view(request, context | self.list_context(request) | (extra_context or {}))

    def list_context(self, request: Any) -> dict[str, Any]:
        return {}

    def page(self, request: Any, template: str, title: str, **context: Any) -> HttpResponse:
        shared = self.admin_site.each_context(request) | {"opts": self.opts, "title": title}
        return TemplateResponse(request, template, shared | context)
