"""Spells any character in ASCII. text-unidecode's table and Go's have one ancestor, and few differences."""

from text_unidecode import unidecode  # type: ignore[import-untyped]

# Where Go's table differs (templates/branch-slug-spellings).
_SPELLINGS = {
    "Є": "ie",
    "Ъ": "-",
    "ъ": "-",
    "€": "eu",
    "™": "",
    "\u05c0": "",
    "一": "[?] ",
    **dict(zip("しちっつシチッツ", ("shi", "chi", "tsu", "tsu") * 2, strict=True)),
    **dict(zip("ʰ\u212a\u212bℲⅎ⓪", "kkaff0", strict=True)),
    **dict(zip("ᵬᵭᵮᵯᵰᵱᵲᵳᵴᵵᵶᵷᵽᶀᶁᶂᶃᶄᶅᶆᶇᶈᶉᶊᶌᶍᶎ", "bdfmnprrstzgpbdfgklmnprsvxz", strict=True)),
    **dict(zip("ⱠⱡⱢⱣⱤⱥⱦⱧⱨⱩⱪⱫⱬⱮⱯ", "lllprathhkkzzma", strict=True)),
    **{chr(ord("ⓐ") + index): chr(ord("a") + index) for index in range(26)},
    **dict.fromkeys("ẜẝẟ℻ℼℽℾℿ", "[?]"),
}
# Pages of 256 characters that Go drops, as it drops the last one of a page where that has no spelling.
_ABSENT_PAGES = ((0x08, 0x08), (0x19, 0x1D), (0x29, 0x2D), (0x34, 0x4C), (0xA5, 0xAB), (0xE0, 0xF8))


def transliterate(text: str) -> str:
    return "".join(map(_spelling, text))


def _spelling(char: str) -> str:
    if char in _SPELLINGS:
        return _SPELLINGS[char]
    spelling: str = unidecode(char)
    page, place = divmod(ord(char), 256)
    is_absent = place == 0xFF or any(first <= page <= last for first, last in _ABSENT_PAGES)
    return "" if is_absent and spelling.startswith("[?]") else spelling
