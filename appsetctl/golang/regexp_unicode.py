"""The Unicode classes of regular expressions: `\\p{Lu}`, `\\p{Letter}`, `\\p{Greek}`."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from appsetctl.golang.errors import BeyondReach, GoError

_CATEGORY_NAMES = """
    casedletter:LC closepunctuation:Pe combiningmark:M connectorpunctuation:Pc control:Cc currencysymbol:Sc
    dashpunctuation:Pd decimalnumber:Nd enclosingmark:Me finalpunctuation:Pf format:Cf
    initialpunctuation:Pi letter:L letternumber:Nl lineseparator:Zl lowercaseletter:Ll mark:M mathsymbol:Sm
    modifierletter:Lm modifiersymbol:Sk nonspacingmark:Mn number:N openpunctuation:Ps other:C
    otherletter:Lo othernumber:No otherpunctuation:Po othersymbol:So paragraphseparator:Zp privateuse:Co
    punctuation:P separator:Z spaceseparator:Zs spacingmark:Mc surrogate:Cs symbol:S titlecaseletter:Lt
    unassigned:Cn uppercaseletter:Lu cntrl:Cc digit:Nd punct:P
"""
# Go 1.26 finds only the scripts whose name is one word.
_SCRIPT_NAMES = """
    Adlam Ahom Arabic Armenian Avestan Balinese Bamum Batak Bengali Bhaiksuki Bopomofo Brahmi Braille
    Buginese Buhid Carian Chakma Cham Cherokee Chorasmian Common Coptic Cuneiform Cypriot Cyrillic Deseret
    Devanagari Dogra Duployan Elbasan Elymaic Ethiopic Georgian Glagolitic Gothic Grantha Greek Gujarati
    Gurmukhi Han Hangul Hanunoo Hatran Hebrew Hiragana Inherited Javanese Kaithi Kannada Katakana Kawi
    Kharoshthi Khmer Khojki Khudawadi Lao Latin Lepcha Limbu Lisu Lycian Lydian Mahajani Makasar Malayalam
    Mandaic Manichaean Marchen Medefaidrin Miao Modi Mongolian Mro Multani Myanmar Nabataean Nandinagari
    Newa Nko Nushu Ogham Oriya Osage Osmanya Palmyrene Phoenician Rejang Runic Samaritan Saurashtra Sharada
    Shavian Siddham Sinhala Sogdian Soyombo Sundanese Syriac Tagalog Tagbanwa Takri Tamil Tangsa Tangut
    Telugu Thaana Thai Tibetan Tifinagh Tirhuta Toto Ugaritic Vai Vithkuqi Wancho Yezidi Yi
"""
_CATEGORIES = dict(pair.split(":") for pair in _CATEGORY_NAMES.split())
_CATEGORIES |= {short.lower(): short for short in _CATEGORIES.values()}
_SCRIPTS = frozenset(_SCRIPT_NAMES.lower().split())


@cache
def unicode_class(name: str) -> Callable[[str], bool]:
    key = re.sub("[-_ ]", "", name).lower()
    if key == "any":
        return lambda char: True
    if key == "ascii":
        return str.isascii
    if key == "assigned":
        return lambda char: unicodedata.category(char) != "Cn"
    if key in _CATEGORIES:
        prefixes = ("Lu", "Ll", "Lt") if _CATEGORIES[key] == "LC" else _CATEGORIES[key]
        return lambda char: unicodedata.category(char).startswith(prefixes)
    if key in _SCRIPTS:
        return lambda char: _script(char) == key
    raise GoError(f"there is no class \\p{{{name}}}")


def _script(char: str) -> str:
    """Python has no table of scripts, but a letter's name starts with that of its script."""
    if char <= "\xff":
        return "latin" if char.isalpha() and char != "\xb5" else "common"
    word = unicodedata.name(char, "").partition(" ")[0].lower().replace("cjk", "han")
    if word in _SCRIPTS and unicodedata.category(char) in ("Lu", "Ll", "Lo"):
        return word
    raise BeyondReach(f"a regular expression asks for the script of U+{ord(char):04X}, which is not modelled")
