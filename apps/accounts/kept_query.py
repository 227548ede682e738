"""What a person chose on a page (filters, order, ticks, page) travels in the query of its address.

A link or a POST form keeps it with `{% querystring %}`, a GET form with `{% kept_fields %}`, a redirect with `back`.
"""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString


def changed(query: QueryDict, **changes: object) -> QueryDict:
    """A copy with these values in place. A list gives several, and an empty value none."""
    found = query.copy()
    for name, value in changes.items():
        found.setlist(name, [str(one) for one in (value if isinstance(value, list) else [value]) if one])
    return found


def address(query: QueryDict, route: str, *args: object, **changes: object) -> str:
    return reverse(route, args=args, query=changed(query, **changes))


def back(request: HttpRequest, route: str, *args: object, fragment: str | None = None) -> HttpResponse:
    """After an action: to a page, with what was chosen where the action was asked for."""
    return redirect(reverse(route, args=args, query=request.GET, fragment=fragment))


def hidden_fields(query: QueryDict, *own: str) -> SafeString:
    """For a GET form whose own fields have these names. What it finds starts on the first page."""
    kept = ((name, value) for name, values in query.lists() if name not in (*own, "page") for value in values if value)
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', kept)
