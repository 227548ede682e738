"""An institution's logo, drawn again as a plain PNG so that nothing else in the upload is kept."""

import io
from typing import IO

from django.utils.translation import gettext as _

from .errors import Refusal

MOST_BYTES = 5 * 2**20
MOST_PIXELS = 25_000_000
STORED_SIZE = (1200, 400)


def as_png(upload: IO[bytes]) -> bytes:
    from PIL import Image, ImageOps

    too_large = Refusal(_("The logo is too large. Use one of up to 5 MB and 5,000 by 5,000 pixels."))
    content = upload.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise too_large
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP", "GIF")) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            picture = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise Refusal(_("The logo must be a PNG, JPEG, WebP or GIF picture.")) from None
    picture.thumbnail(STORED_SIZE)
    picture.info.clear()
    stored = io.BytesIO()
    picture.save(stored, "PNG")
    return stored.getvalue()
