from django import template

from ..review import wording

register = template.Library()
register.filter("dropped_by", wording.dropped)


@register.filter
def worded(code: str, table: str) -> object:
    """A code in the reviewer's words, from one of the tables in `review/wording.py`."""
    return getattr(wording, table).get(code, code)
