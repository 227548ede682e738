"""Tags that every template has, for markup that wraps its content and so cannot be an include."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_block_tag
def scrolling_table(content: SafeString, label: str, css_class: str = "") -> SafeString:
    """A table that scrolls sideways where it is too wide, by keyboard too."""
    table = format_html('<table class="{}">', css_class) if css_class else SafeString("<table>")
    return format_html(
        '<div class="scroll" tabindex="0" role="region" aria-label="{}">{}{}</table></div>', label, table, content
    )
