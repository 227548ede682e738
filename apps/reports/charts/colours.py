"""One scale from orange (bad) through grey to blue (good), which colour-blind readers can tell apart."""

BAD, MIDDLE, GOOD = (0xB8, 0x4E, 0x0B), (0xE3, 0xE6, 0xEA), (0x1F, 0x65, 0xA3)
NO_GOOD_END = (0x4A, 0x42, 0x73)
Colour = tuple[int, ...]


def _blend(start: Colour, end: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(start, end, strict=True))


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def diverging(goodness: float) -> str:
    """The colour of a value from 0 (worst) to 1 (best)."""
    return _hex(_blend(MIDDLE, GOOD if goodness > 0.5 else BAD, min(1, abs(2 * goodness - 1))))


def sequential(amount: float) -> str:
    return _hex(_blend(MIDDLE, NO_GOOD_END, amount))


def ink_on(fill: str) -> str:
    """White or black, whichever reads better on a colour."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(fill[1:]))
    return "#ffffff" if 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.18 else "#000000"
