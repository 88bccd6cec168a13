"""URLs, taken apart and put together as Go's `net/url` does it."""

import ipaddress
import re
from typing import Any
from urllib.parse import quote, unquote_to_bytes

from appsetctl.golang.errors import GoError
from appsetctl.golang.utf8 import from_bytes, to_bytes
from appsetctl.golang.values import type_of
from appsetctl.gotemplate.functions.registry import Cost, function

_URLS = Cost(50, 1, 2)
_PARTS = ("scheme", "userinfo", "host", "path", "query", "opaque", "fragment")

# What each part may hold without escaping, besides letters, digits and `-_.~`.
_SAFE_IN_HOST = "!$&'()*+,;=:[]<>\""
_SAFE_IN_USER = "$&+,;="
_SAFE_IN_PATH = "$&+,/:;=@"
_SAFE_IN_FRAGMENT = "$&+,/:;=?@!()*"


@function("urlParse", _URLS)
def parse_url(url: str) -> dict[str, Any]:
    parts = dict.fromkeys(_PARTS, "") | _split(url)
    without_port = re.sub(r":[0-9]*\Z", "", parts["host"])
    return parts | {"hostname": re.sub(r"(?s)\A\[(.*)\]\Z", r"\1", without_port)}


@function("urlJoin", _URLS)
def join_url(parts: dict[str, Any]) -> str:
    for name in _PARTS:
        if not isinstance(parts.get(name, ""), str):
            raise GoError(f"the {name} must be a string, not {type_of(parts[name])}")
    scheme, userinfo, host, path, query, opaque, fragment = (parts.get(name, "") for name in _PARTS)
    user = _split(f"proto://{userinfo}@host").get("userinfo") if userinfo else None
    path = path if path == "*" else _escape(path, _SAFE_IN_PATH)
    if opaque:
        middle = opaque
    elif host or user is not None or (scheme and path):
        slash = "/" if host and path[:1] not in ("", "/") else ""
        middle = f"//{'' if user is None else user + '@'}{_escape(host, _SAFE_IN_HOST)}{slash}{path}"
    else:
        middle = "./" + path if _starts_like_a_scheme(path) else path
    ending = (query and f"?{query}") + (fragment and f"#{_escape(fragment, _SAFE_IN_FRAGMENT)}")
    return f"{scheme and scheme + ':'}{middle}{ending}"


def _split(url: str) -> dict[str, str]:
    """[scheme ":"] (opaque | ["//" authority] path) ["?" query] ["#" fragment]"""
    url, _, fragment = url.partition("#")
    if re.search("[\0-\x1f\x7f]", url):
        raise GoError("a URL cannot hold a control character")
    prefix = re.match("[A-Za-z][-+.A-Za-z0-9]*:", url)
    scheme = prefix[0][:-1].lower() if prefix else ""
    rest, _, query = url[prefix.end() if prefix else 0 :].partition("?")
    parts = {"scheme": scheme, "query": query, "fragment": _unescape(fragment)}
    if scheme and not rest.startswith("/"):
        return parts | {"opaque": rest}
    if _starts_like_a_scheme(rest):
        raise GoError("without a scheme, a URL cannot have a colon before its first slash")
    if rest.startswith("//") and (scheme or not rest.startswith("///")):
        authority, slash, path = rest[2:].partition("/")
        userinfo, at_sign, host = authority.rpartition("@")
        parts |= {"host": _host(scheme, host)} | ({"userinfo": _userinfo(userinfo)} if at_sign else {})
        rest = slash + path
    return parts | {"path": _unescape(rest)}


def _starts_like_a_scheme(path: str) -> bool:
    return ":" in path.partition("/")[0]


def _userinfo(text: str) -> str:
    if not re.fullmatch(r"[-A-Za-z0-9._:~!$&'()*+,;=%@]*", text):
        raise GoError("the URL's user or password has a character that must be escaped")
    return ":".join(_escape(_unescape(part), _SAFE_IN_USER) for part in text.split(":", 1))


def _host(scheme: str, text: str) -> str:
    plain = rf"[-\w.~{re.escape(_SAFE_IN_HOST)}]"
    checked = text
    if bracketed := re.fullmatch(r"\[([^\[%]*)(?:%25([^\[]+))?\](?::[0-9]*)?", text):
        address, zone = bracketed.groups("")
        escaped_in_zone = (_unescape(escape) for escape in re.findall("%..", zone))
        is_valid = _is_ipv6(address) and all(re.fullmatch(f"{plain}|[% ]", char) for char in escaped_in_zone)
        checked = re.sub("%..", "", text)
    else:
        # Only for http and https does the first colon start the port.
        _, colon, port = text.partition(":") if scheme in ("http", "https") else text.rpartition(":")
        is_valid = "[" not in text and (not colon or bool(re.fullmatch("[0-9]*", port)))
    if not is_valid or not re.fullmatch(rf"(?a)(?:{plain}|[^\0-\x7f]|%25|%[89a-fA-F])*+", checked):
        raise GoError("the URL's host or port is invalid")
    return _unescape(text)


def _is_ipv6(address: str) -> bool:
    try:
        ipaddress.IPv6Address(address)
    except ValueError:
        return False
    return True


def _escape(text: str, safe: str) -> str:
    return quote(to_bytes(text), safe)


def _unescape(text: str) -> str:
    if re.search("%(?![0-9a-fA-F]{2})", text):
        raise GoError("a % in a URL must be followed by two hexadecimal digits")
    return from_bytes(unquote_to_bytes(to_bytes(text)))
