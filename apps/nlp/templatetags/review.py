from django import template

from apps.accounts import kept_query

from ..review import captions

register = template.Library()
register.filter("dropped_by", captions.dropped)


@register.filter
def worded(code: str, table: str) -> object:
    """A code in the reviewer's words, from one of the tables in `review/captions.py`."""
    return getattr(captions, table).get(code, code)


@register.simple_tag(takes_context=True)
def in_share(context: template.Context, *, search: object = False, **more: object) -> str:
    """A query for another review page, which keeps the programme, term and offering, and perhaps the search."""
    asked = context["request"].GET
    kept = {"programme", "term", "offering", *(["q"] if search else [])}
    query = kept_query.changed(asked, **dict.fromkeys(asked.keys() - kept) | more).urlencode()
    return f"?{query}" if query else ""
