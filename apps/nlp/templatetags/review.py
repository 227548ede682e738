from django import template

from ..review import captions

register = template.Library()
register.filter("dropped_by", captions.dropped)


@register.filter
def worded(code: str, table: str) -> object:
    """A code in the reviewer's words, from one of the tables in `review/captions.py`."""
    return getattr(captions, table).get(code, code)
