"""Altair charts as inline SVG, the same for a page and for its PDF."""

import json
from functools import lru_cache
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

FONT = "Noto Sans, sans-serif"


def svg(chart: Any, label: str) -> SafeString:
    """`label` says what the chart shows, for those who cannot see it."""
    spec = chart.to_dict(validate=False)
    spec["config"] = {"font": FONT, "aria": False, "mark": {"aria": False}} | spec.get("config", {})
    if not (get_language() or "en").startswith("en"):
        spec["config"]["locale"] = {"number": {"decimal": ",", "thousands": ".", "grouping": [3], "currency": ["", ""]}}
    return format_html('<div class="chart" role="img" aria-label="{}">{}</div>', label, _drawn(json.dumps(spec)))


@lru_cache(maxsize=128)
def _drawn(spec: str) -> SafeString:
    import vl_convert

    # Vega escapes the text that it draws. The content security policy allows no style attributes.
    drawing = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    return mark_safe(drawing.replace(' style="', ' data-style="'))
