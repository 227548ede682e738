"""What the charts share: the SVG element, and a frame of columns against a scale."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

TOP, RIGHT, BOTTOM = 12, 8, 40
# About how wide a letter or digit is on an axis.
LETTER = 6.4


def drawing(kind: str, width: int, height: int, label: str, shapes: Iterable[SafeString]) -> SafeString:
    """`kind` is the CSS class. `label` says what the chart shows, for those who cannot see it."""
    return format_html(
        '<svg class="{0}" viewBox="0 0 {1} {2}" width="{1}" height="{2}" role="img" aria-label="{3}">{4}</svg>',
        kind,
        width,
        height,
        label,
        format_html_join("", "{}", ((shape,) for shape in shapes)),
    )


@dataclass(frozen=True)
class Frame:
    width: int
    height: int
    columns: int
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    left: int = 38

    @property
    def step(self) -> float:
        return (self.width - self.left - RIGHT) / self.columns

    def x(self, column: float, shift: float = 0) -> str:
        return f"{self.left + self.step * (column + 0.5) + shift:.1f}"

    def y(self, value: float) -> str:
        return f"{TOP + (self.height - TOP - BOTTOM) * (self.high - value) / (self.high - self.low):.1f}"

    def axes(self, names: Sequence[str], *, staggered: bool = False) -> SafeString:
        """The scale's lines, and a name under each column. Staggered names take turns on two lines."""
        grid = format_html_join(
            "",
            '<path d="M{0} {1}H{2}" stroke="#dbe1e7"/>'
            '<text x="{0}" y="{1}" dx="-6" dy="4" font-size="11" text-anchor="end" fill="#55626f">{3}</text>',
            ((self.left, self.y(value), self.width - RIGHT, text) for value, text in self.ticks),
        )
        return grid + format_html_join(
            "",
            '<text x="{}" y="{}" font-size="11" text-anchor="middle" fill="#1c2733">{}</text>',
            (
                (self.x(column), self.height - (8 if staggered and column % 2 else 22), name)
                for column, name in enumerate(names)
            ),
        )
