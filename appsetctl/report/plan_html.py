"""The plan as one self-contained page."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from appsetctl.model.plan import Plan
from appsetctl.report import wording
from appsetctl.report.entries import KINDS, Entry, Section, entries_of
from appsetctl.report.escaping import visible, without_leading_commands
from appsetctl.report.problems import errors_first
from appsetctl.version import MODELLED_ARGOCD, VERSION

_KINDS_APART = {Section.RACE: "race", Section.WITHHELD: "withheld"}


def render_html(plan: Plan) -> str:
    style, script = _asset("page.css"), _asset("picture.js") + _asset("filters.js")
    environment = Environment(
        autoescape=True, finalize=_as_text, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    entries = entries_of(plan)
    sections: dict[Section, list[Entry]] = {}
    for entry in entries:
        sections.setdefault(entry.section, []).append(entry)
    numbers = Counter(map(_kind, entries))
    page = environment.from_string(_asset("page.html")).render(
        plan=plan,
        wording=wording,
        sections=sections,
        kind_of=_kind,
        kinds={kind: numbers[kind] for kind in (*KINDS, *_KINDS_APART.values()) if numbers[kind]},
        problems=errors_first(plan.problems),
        version=VERSION,
        modelled=MODELLED_ARGOCD,
        style=Markup(style),
        script=Markup(script),
        content_policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
    )
    # Character references keep the page whole in whatever encoding it is printed.
    return without_leading_commands(page).encode("ascii", "xmlcharrefreplace").decode() + "\n"


def _asset(name: str) -> str:
    return (files("appsetctl.report") / "page" / name).read_text(encoding="ascii")


def _as_text(value: object) -> object:
    return value if isinstance(value, Markup) else visible(str(value))


def _kind(entry: Entry) -> str:
    return _KINDS_APART.get(entry.section, entry.kind)


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
