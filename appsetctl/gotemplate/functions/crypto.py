"""Checksums and derived passwords. Keys, certificates and ciphers are refused."""

import hashlib
import hmac
import zlib
from collections.abc import Callable
from typing import Any, NoReturn

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.utf8 import to_bytes
from appsetctl.golang.values import Uint32
from appsetctl.gotemplate.functions.registry import PASSING, Cost, function

# The Master Password algorithm: each kind of password has patterns, whose letters name sets of characters.
_SCOPE = b"com.lyndir.masterpassword"
_PATTERNS = {
    "maximum": "anoxxxxxxxxxxxxxxxxx axxxxxxxxxxxxxxxxxno",
    "long": """CvcvnoCvcvCvcv CvcvCvcvnoCvcv CvcvCvcvCvcvno CvccnoCvcvCvcv CvccCvcvnoCvcv CvccCvcvCvcvno
        CvcvnoCvccCvcv CvcvCvccnoCvcv CvcvCvccCvcvno CvcvnoCvcvCvcc CvcvCvcvnoCvcc CvcvCvcvCvccno
        CvccnoCvccCvcv CvccCvccnoCvcv CvccCvccCvcvno CvcvnoCvccCvcc CvcvCvccnoCvcc CvcvCvccCvccno
        CvccnoCvcvCvcc CvccCvcvnoCvcc CvccCvcvCvccno""",
    "medium": "CvcnoCvc CvcCvcno",
    "short": "Cvcn",
    "basic": "aaanaaan aannaaan aaannaaa",
    "pin": "nnnn",
}
_CONSONANTS = "bcdfghjklmnpqrstvwxyz"
_LETTERS = "AEIOUaeiou" + _CONSONANTS.upper() + _CONSONANTS
_CHARACTERS = {
    "C": _CONSONANTS.upper(),
    "c": _CONSONANTS,
    "v": "aeiou",
    "a": _LETTERS,
    "n": "0123456789",
    "o": "@&%?,=[]_:-+*$#!'^~;()/.",
    "x": _LETTERS + "0123456789!@#$%^&*()",
}

_RANDOM = "its result is random, and would put a new secret into the Application at every reconcile"
_REFUSED = {
    "bcrypt htpasswd encryptAES genPrivateKey genCA genCAWithKey": _RANDOM,
    "genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey": _RANDOM,
    "decryptAES buildCustomCert": "it works on secret keys, which appsetctl does not handle",
}


@function("sha1sum")
def sha1(text: str) -> str:
    return hashlib.sha1(to_bytes(text), usedforsecurity=False).hexdigest()


@function("sha256sum")
def sha256(text: str) -> str:
    return hashlib.sha256(to_bytes(text)).hexdigest()


@function("sha512sum")
def sha512(text: str) -> str:
    return hashlib.sha512(to_bytes(text)).hexdigest()


@function("adler32sum")
def adler32(text: str) -> str:
    return str(zlib.adler32(to_bytes(text)))


@function("derivePassword", Cost(200_000, 0.05, 0))
def derive_password(counter: Uint32, kind: str, password: str, user: str, site: str) -> str:
    if kind not in _PATTERNS:
        return f"cannot find password template {kind}"
    key = hashlib.scrypt(to_bytes(password), salt=_scoped(user), n=32768, r=8, p=2, dklen=64, maxmem=2**26)
    choice, *seed = hmac.digest(key, _scoped(site) + counter.to_bytes(4), "sha256")
    patterns = _PATTERNS[kind].split()
    alphabets = [_CHARACTERS[letter] for letter in patterns[choice % len(patterns)]]
    return "".join(alphabet[byte % len(alphabet)] for alphabet, byte in zip(alphabets, seed, strict=False))


def _scoped(name: str) -> bytes:
    data = to_bytes(name)
    return _SCOPE + len(data).to_bytes(4) + data


def _refusal(name: str, reason: str) -> Callable[..., NoReturn]:
    def refuse(*arguments: Any) -> NoReturn:
        raise BeyondReach(f"`{name}` is not computed: {reason}")

    return refuse


for _names, _reason in _REFUSED.items():
    for _name in _names.split():
        function(_name, PASSING)(_refusal(_name, _reason))
