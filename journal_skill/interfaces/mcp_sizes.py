"""Keeping a result under the megabyte at which Claude Desktop fails."""

import base64
import io

import orjson

from ..operations.registry import Reply

LARGEST_RESULT = 950_000
"""Bytes as they are sent, with room for the envelope."""
LARGEST_IMAGE = 900_000
"""As base64."""
LONGEST_SIDES = (2000, 1400, 1000, 500)
"""In pixels. The first that is small enough is taken."""


def with_fitting_image(reply: Reply) -> Reply:
    """read_page's reply, with a smaller copy of an image that is too large. The source stays as it is."""
    if reply.get("encoding") != "base64" or len(reply["content"]) <= LARGEST_IMAGE:
        return reply
    if smaller := _shrunk(base64.b64decode(reply["content"])):
        return reply | {"content": smaller, "mime_type": "image/jpeg", "note": "This is a smaller copy of the image."}
    rest = {name: value for name, value in reply.items() if name != "encoding"}
    return rest | {"content": None, "note": "This image is too large to send, and could not be made smaller."}


def fitting_text(reply: Reply) -> str:
    """As JSON. Where that is too long, only the short fields are sent, which say what a write did."""
    text = orjson.dumps(reply).decode()
    if len(text) < LARGEST_RESULT // 8 or len(orjson.dumps(text)) <= LARGEST_RESULT:
        return text
    long = [name for name, value in reply.items() if len(orjson.dumps(value)) > LARGEST_RESULT // 2 // len(reply)]
    note = f"Too long to send: {', '.join(long)}. Ask for less, with a lower limit, a filter or read_page."
    return orjson.dumps({name: reply[name] for name in reply if name not in long} | {"left_out": note}).decode()


def _shrunk(content: bytes) -> str | None:
    from PIL import Image, ImageOps

    try:
        opened = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP"))
        opened.thumbnail((LONGEST_SIDES[0], LONGEST_SIDES[0]))
        upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    image = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    for side in LONGEST_SIDES:
        image.thumbnail((side, side))
        image.save(saved := io.BytesIO(), "JPEG", quality=85)
        if len(encoded := base64.b64encode(saved.getvalue())) <= LARGEST_IMAGE:
            return encoded.decode()
    return None
