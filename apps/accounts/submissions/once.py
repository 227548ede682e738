"""Doing a form once, though a double click sends it twice.

Django masks the CSRF token anew for each page that it renders. So the same form with the same token came from the same
page, and no form needs a field of its own for this.
"""

import time
from datetime import timedelta

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from ..access import TenantRequest
from ..errors import Refusal
from ..models import LastSubmission

# After this, the same form is meant anew.
REPEATED_WITHIN = timedelta(seconds=10)
# After this, a request that never finished is taken for dead.
UNFINISHED_FOR = timedelta(minutes=2)
LONGEST_WAIT = timedelta(seconds=30)


def _hashed(*parts: object) -> str:
    return salted_hmac(__name__, repr(parts), algorithm="sha256").hexdigest()


class Turn:
    """One request's claim to do its form."""

    def __init__(self, request: TenantRequest) -> None:
        self.request = request
        files = [(name, file.name, file.size) for name, sent in request.FILES.lists() for file in sent]
        self.sender = _hashed(request.user.pk)
        self.form = _hashed(request.get_full_path(), list(request.POST.lists()), files)
        self.row = LastSubmission.objects.filter(sender=self.sender, form=self.form)

    def take(self) -> HttpResponse | None:
        """None if the form is to be done now. Otherwise the way to where its twin led, once that has finished."""
        give_up = timezone.now() + LONGEST_WAIT
        while not self._claim():
            if led_to := self.row.values_list("led_to", flat=True).first():
                messages.info(self.request, _("That was sent twice, and done once."))
                return redirect(led_to)
            if timezone.now() > give_up:
                raise Refusal(_("That was sent twice, and the first is not finished. Reload this page in a minute."))
            time.sleep(0.1)
        return None

    def _claim(self) -> bool:
        now = timezone.now()
        claim = {"form": self.form, "led_to": "", "expires_at": now + UNFINISHED_FOR}
        free = LastSubmission.objects.filter(~Q(form=self.form) | Q(expires_at__lt=now), sender=self.sender)
        return bool(free.update(**claim)) or LastSubmission.objects.get_or_create(sender=self.sender, defaults=claim)[1]

    def end(self, led_to: str) -> None:
        """A form that led nowhere was refused, or answered with a page or a file, and its twin gets its own answer."""
        if led_to:
            self.row.update(led_to=led_to, expires_at=timezone.now() + REPEATED_WITHIN)
        else:
            self.row.delete()


def forget_old() -> None:
    LastSubmission.objects.filter(expires_at__lt=timezone.now()).delete()
