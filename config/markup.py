"""Tags that every template has, for markup that cannot be an include."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from apps.accounts import kept_query, open_tabs

register = template.Library()
register.simple_tag(open_tabs.shown)


@register.simple_block_tag
def scrolling_table(content: SafeString, label: str, css_class: str = "") -> SafeString:
    """A table that scrolls sideways where it is too wide, by keyboard too."""
    table = format_html('<table class="{}">', css_class) if css_class else SafeString("<table>")
    return format_html(
        '<div class="scroll" tabindex="0" role="region" aria-label="{}">{}{}</table></div>', label, table, content
    )


@register.simple_tag(takes_context=True)
def kept_fields(context: template.Context, *own: str) -> SafeString:
    """In a GET form: whatever else was chosen on the page, besides the form's own fields."""
    return kept_query.hidden_fields(context["request"].GET, *own)


@register.simple_block_tag(takes_context=True)
def folded(context: template.Context, content: SafeString, heading: str, *, open: bool = False) -> SafeString:
    """A part of a page that is one step away. A PDF has it open."""
    if context.get("pdf"):
        return format_html('<section class="card"><h2>{}</h2>{}</section>', heading, content)
    start = SafeString('<details class="card folded" open>' if open else '<details class="card folded">')
    return format_html("{}<summary><h2>{}</h2></summary>{}</details>", start, heading, content)
