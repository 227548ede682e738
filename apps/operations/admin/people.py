"""Memberships, directorships and API tokens: the administrator's alone."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from import_export.widgets import Widget

from apps.accounts import audit, mail, members, tokens
from apps.accounts.access import Access
from apps.accounts.admin import TenantAdmin
from apps.accounts.errors import Refusal
from apps.accounts.models import Membership, Role, User
from apps.surveys.admin.base import CatalogueAdmin
from apps.surveys.admin.sheets.resource import Sheet, column
from apps.surveys.admin.sheets.teaching import forgetting
from apps.surveys.admin.sheets.widgets import One
from apps.surveys.catalogue import tutors
from apps.surveys.models import Directorship, Module, Programme, School

from .. import invitations


class Address(Widget):
    def clean(self, value: str, row: Any = None, **kwargs: Any) -> User:
        # An account that the operator made may have a username and no address.
        member = Membership.objects.filter(user__username=value, user__email="").first()
        return member.user if member else members.person(value)

    def render(self, value: User | None, obj: Any = None, **kwargs: Any) -> str:
        return value.known_as if value else ""


class Memberships(Sheet):
    required = ("email", "role")
    email = column("user", Address())

    class Meta:
        model = Membership
        fields = ("email", "name", "role", "active")
        import_id_fields = ("email", "role")


class ByAddress(CatalogueAdmin):
    """Shows people by their address. A name on the account may have come from another institution."""

    roles = (Role.ADMIN,)

    @admin.display(description=_("e-mail"), ordering="user__email")
    def address(self, row: Any) -> str:
        return row.user.known_as


class NewMembershipForm(forms.ModelForm):
    email = forms.EmailField(
        label=_("E-mail"),
        max_length=members.LONGEST_ADDRESS,
        widget=forms.EmailInput({"class": "vTextField"}),
        help_text=_("It cannot be changed later. If it is wrong, end this role and add another."),
    )
    invite = forms.BooleanField(label=_("Send an invitation now"), required=False, initial=True)


class MembershipAdmin(ByAddress):
    about = _("Who may log in, and as what. A person has one line for each of their roles.")
    sheet = Memberships
    never = ("delete",)
    list_display = ("address", "name", "role", "active", "invited_at")
    list_filter = ("role", "active")
    list_select_related = ("user",)
    search_fields = ("user__email", "name")
    ordering = ("user__email", "role")
    actions = ("invite", "invite_new", "end_access")

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs | ({} if obj else {"form": NewMembershipForm}))

    def get_fields(self, request: Any, obj: Any = None) -> Any:
        return ("address", "name", "role", "active") if obj else ("email", "name", "role", "invite")

    def get_readonly_fields(self, request: Any, obj: Any = None) -> tuple[str, ...]:
        return ("address", "role") if obj else ()

    def list_context(self, request: Any) -> dict[str, Any]:
        warning = invitations.failures()
        if not mail.can_send() and not settings.OIDC_ISSUER:
            warning = gettext(
                "This server cannot send e-mail. For each new person, ask the operator to print a link "
                "with “gnomi password_link ADDRESS”."
            )
        return super().list_context(request) | {"warning": warning}

    def frozen(self, access: Access, stored: Membership) -> Mapping[str, str]:
        reason = members.roles_are_fixed(access, stored.user)
        return dict.fromkeys(("name", "active") if reason else (), reason)

    def write(self, access: Access, row: Membership, stored: Membership | None) -> None:
        if stored is None and Membership.objects.filter(user=row.user, role=row.role).exists():
            raise Refusal(gettext("This person has or had that role. Find them in the list, and tick “Active”."))
        members.save(access, row)
        tutors.recognise(access, row.user)

    def save_model(self, request: Any, obj: Membership, form: Any, change: bool) -> None:
        if not change:
            obj.user = members.person(form.cleaned_data["email"])
        super().save_model(request, obj, form, change)
        if form.cleaned_data.get("invite"):
            self._invite(request, [obj.user_id])
        if not change and obj.role == Role.DIRECTOR:
            messages.info(request, gettext("A director sees nothing until you add a directorship for them."))
        if not change and obj.role == Role.TUTOR and not obj.user.tutors.exists():
            messages.info(request, gettext("A tutor sees nothing until the tutor list has them, with this address."))

    def _invite(self, request: Any, users: list[Any]) -> None:
        if not users:
            messages.info(request, gettext("No invitation was sent: none of these people is waiting for one."))
            return
        try:
            invitations.request(request.access, users)
        except Refusal as refusal:
            messages.warning(request, str(refusal))
        else:
            messages.success(request, gettext("Invitations on their way: %(number)d.") % {"number": len(set(users))})

    @admin.action(description=_("Send an invitation"))
    def invite(self, request: Any, chosen: Any) -> None:
        self._invite(request, list(chosen.filter(active=True).values_list("user", flat=True)))

    @admin.action(description=_("Send an invitation to those who have had none"))
    def invite_new(self, request: Any, chosen: Any) -> None:
        self.invite(request, chosen.filter(invited_at=None).exclude(user=request.user))

    @admin.action(description=_("They have left: end all their roles"))
    def end_access(self, request: Any, chosen: Any) -> None:
        roles = list(Membership.objects.filter(user__in=chosen.values("user"), active=True).select_related("user"))
        with transaction.atomic():
            for membership in roles:
                membership.active = False
                members.save(request.access, membership)
                self.record(request.access, "admin.change", membership, changed=[gettext("Active")])
        messages.success(request, gettext("Roles ended: %(number)d.") % {"number": len(roles)})


class Directorships(Sheet):
    required = ("email",)
    email = column("user", Address())
    school = column("school", One(School, "code"))
    programme = column("programme", One(Programme, "code"))
    module = column("module", One(Module, "code"))

    class Meta:
        model = Directorship
        fields = import_id_fields = ("email", "school", "programme", "module")


class DirectorshipAdmin(ByAddress):
    about = _("What each director sees: a whole school, a programme, or one module as its coordinator.")
    sheet = Directorships
    deleted_with_others = False
    list_display = ("address", "school", "programme", "module")
    list_select_related = ("user", "school", "programme", "module")
    search_fields = ("user__email", "school__name", "programme__name", "programme__code", "module__code")
    autocomplete_fields = ("programme", "module")
    ordering = ("user__email",)

    def formfield_for_foreignkey(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name != "user":
            return super().formfield_for_foreignkey(db_field, request, **kwargs)
        names = dict(Membership.objects.filter(role=Role.DIRECTOR).values_list("user", "name"))
        field: Any = forms.ModelChoiceField(
            User.objects.filter(pk__in=list(names)).order_by("email"),
            label=_("Director"),
            help_text=_("Give them the director’s role under Memberships first."),
        )
        field.label_from_instance = lambda user: f"{names[user.pk]} {user.known_as}".strip()
        return field

    def kept(self, access: Access, stored: Directorship) -> str:
        return members.roles_are_fixed(access, stored.user)

    def frozen(self, access: Access, stored: Directorship) -> Mapping[str, str]:
        reason = self.kept(access, stored)
        return dict.fromkeys(("user", "school", "programme", "module") if reason else (), reason)

    def check_change(self, access: Access, row: Directorship, stored: Directorship | None) -> None:
        members.require_other(access, row.user)
        if not Membership.objects.filter(user=row.user, role=Role.DIRECTOR).exists():
            raise Refusal(gettext("Give %(person)s the director’s role first.") % {"person": self.address(row)})
        same = Directorship.objects.filter(user=row.user, school=row.school, programme=row.programme, module=row.module)
        if same.exclude(pk=row.pk).exists():
            names = {"person": self.address(row), "what": row.directed}
            raise Refusal(gettext("%(person)s directs %(what)s already.") % names)

    def write(self, access: Access, row: Directorship, stored: Directorship | None) -> None:
        super().write(access, row, stored)
        if stored is None or str(stored) != str(row):
            if stored:
                forgetting.forget_director(stored)
                _record(access, "role.undirect", stored)
            _record(access, "role.direct", row)

    @transaction.atomic
    def delete_queryset(self, request: Any, queryset: Any) -> None:
        for post in queryset:
            forgetting.forget_director(post)
        super().delete_queryset(request, queryset)

    def log_deletions(self, request: Any, queryset: Any) -> Any:
        for row in queryset:
            _record(request.access, "role.undirect", row)


def _record(access: Access, action: str, post: Directorship) -> None:
    audit.record(access.user, action, post.user, of=str(post.directed))


class TokenAdmin(TenantAdmin):
    about = _("Members make their own on their account page. You can revoke them, but nobody can read them.")
    roles = (Role.ADMIN,)
    never = ("add", "change", "delete")
    fields = list_display = ("name", "owner", "created_at", "revoked_at")
    list_display_links = None
    list_select_related = ("user",)
    ordering = ("-created_at",)
    actions = ("revoke",)

    @admin.display(description=_("owner"))
    def owner(self, token: Any) -> str:
        return token.user.known_as

    @admin.action(description=_("Revoke"))
    def revoke(self, request: Any, chosen: Any) -> None:
        for token in chosen.filter(revoked_at=None):
            tokens.revoke(token, by=request.user)
        messages.success(request, gettext("Those tokens no longer work."))
