"""Functions of chance. Each says so, since Argo CD draws anew at every reconcile."""

import base64
import random
import string
import uuid
from collections.abc import Callable

from appsetctl.golang.errors import GoError
from appsetctl.golang.utf8 import to_valid
from appsetctl.golang.values import wrap_int64
from appsetctl.gotemplate.functions.registry import SLOW, function
from appsetctl.gotemplate.run import Run

_ALPHABETS = {
    "randAlpha": string.ascii_letters,
    "randAlphaNum": string.ascii_letters + string.digits,
    "randNumeric": string.digits,
    "randAscii": string.ascii_letters + string.digits + string.punctuation + " ",
}


def _random_text(name: str) -> Callable[[Run, int], str]:
    def draw(run: Run, count: int) -> str:
        run.notice(name)
        run.spend(max(count, 0))
        return "".join(random.choices(_ALPHABETS[name], k=max(count, 0)))

    return draw


for _name in _ALPHABETS:
    function(_name)(_random_text(_name))


@function("randBytes")
def random_bytes(run: Run, count: int) -> str:
    if count < 0:
        raise GoError("the count is negative")
    run.notice("randBytes")
    run.spend(count)
    return base64.b64encode(random.randbytes(count)).decode()


@function("randInt")
def random_integer(run: Run, low: int, high: int) -> int:
    choices = wrap_int64(high - low)
    if choices <= 0:
        raise GoError("the upper bound must be above the lower one")
    run.notice("randInt")
    return wrap_int64(low + random.randrange(choices))


@function("shuffle", SLOW)
def shuffle(run: Run, text: str) -> str:
    run.notice("shuffle")
    return "".join(random.sample(to_valid(text), len(text)))


@function("uuidv4", SLOW)
def random_uuid(run: Run) -> str:
    run.notice("uuidv4")
    return str(uuid.uuid4())
