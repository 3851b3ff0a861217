"""Users' words on a picture: as plain text, and in a font that has their letters."""

from functools import cache

from matplotlib.font_manager import findfont, fontManager, get_font
from matplotlib.text import Text


def as_plain_text(text: Text) -> None:
    """Read no $ as mathematics, and fall back on installed fonts for a script such as Japanese."""
    text.set_parse_math(False)
    font = get_font(findfont(text.get_fontproperties()))
    missing = (letter for letter in text.get_text() if not font.get_char_index(ord(letter)))
    if families := dict.fromkeys(filter(None, map(_family_with, missing))):
        text.set_fontfamily([*text.get_fontfamily(), *families])


@cache
def _family_with(letter: str) -> str | None:
    for entry in fontManager.ttflist:
        # Last Resort has a placeholder for every letter.
        if entry.style != "normal" or entry.weight != 400 or "Last" in entry.name:
            continue
        try:
            if get_font(entry.fname).get_char_index(ord(letter)):
                return entry.name
        except (OSError, RuntimeError):  # removed since matplotlib listed it, or unreadable
            continue
    return None
