"""What a pull request writes never steers a terminal, a CI runner or a page, whichever command prints it."""

import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.support import whole_product
from tests.support.gitops import apps, appset, config, directories, elements, fleet_set
from tests.support.mutations import mutated, places, some
from tests.support.whole_product import DUMP, EXPORT

TEXT = (
    "\x1b[2J\x9b\u202e[bold red]x[not a tag <script>x<img src=x> ` | **b** [l](x) ##[error]x ##vso[task]"
    "\r\n::error::owned\n```\n# heading"
)
COMMANDS = [
    *(("generate", "-o", form) for form in ("wide", "yaml", "json", "name")),
    *(("diff", "--base", "main", "-o", form) for form in ("text", "json", "markdown", "html", "github")),
    *(("lint", "--notes", "-o", form) for form in ("text", "json", "github", "sarif")),
    *(("explain", "apps", "-o", form) for form in ("text", "json")),
    ("explain", "apps", "--why-not", TEXT),
    ("explain", TEXT),
    ("fixtures", "scaffold"),
]
OUR_ANNOTATION = r"(?m)^::(error|warning|notice) (file=[^,:]+,(line=\d+,)?)?title=[^,:]+::.*"
OUR_COLOURS = r"\x1b\[[0-9;]*m"


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def assert_inert(result, command):
    for stream in (result.stdout, result.stderr):
        text = re.sub(OUR_COLOURS, "", stream)
        assert text.replace("\n", "").isprintable(), (command, text)
        text = re.sub(OUR_ANNOTATION, "", text) if "github" in command else stream
        assert not re.search(r"(?m)##\w*\[|^\s*::|^# heading", text), (command, text)
    if "markdown" in command or "html" in command:
        page = MarkdownIt().enable("table").render(result.stdout) if "markdown" in command else result.stdout
        assert not [tag for tag in Tags(page).found if "x" in (tag[1].get("src"), tag[1].get("href"))]
        assert "<script>x" not in page


def outputs_of_every_command(repo):
    results = {command: repo.run(*command) for command in (*COMMANDS, ("init",))}
    for command, result in results.items():
        assert_inert(result, command)
    return {command: result.output for command, result in results.items()}


@pytest.mark.parametrize("colour", ["0", "1"])
def test_values_are_shown_and_inert(repo, monkeypatch, colour):
    monkeypatch.setenv("FORCE_COLOR", colour)
    noted = {"metadata": {"annotations": {"note": TEXT}}, "spec": {"source": {"targetRevision": TEXT}}}
    repo.start({"set.yaml": appset(generator=elements("a", "b"))})
    repo.write({"set.yaml": appset(generator=elements("a", TEXT), template=noted)})
    outputs = outputs_of_every_command(repo)
    for command in (("generate", "-o", "wide"), ("diff", "--base", "main", "-o", "text"), ("explain", TEXT)):
        assert "[bold red]x[not a tag <script>" in outputs[command]


@pytest.mark.parametrize(
    "files",
    [
        {"set.yaml": appset(), **apps(TEXT)},
        {f"{TEXT}.yaml": appset(TEXT, app="{{ nosuch }}")},
        {f"{TEXT}.yaml": f"kind: ApplicationSet\nspec: [{TEXT}"},
        {"set.yaml": appset(app="{{ fail .note }}", generator={"list": {"elements": [{"note": TEXT}]}})},
        {"set.yaml": appset(generator=directories(TEXT, url=TEXT, revision=TEXT))},
        {"set.yaml": appset(templatePatch=TEXT, **{TEXT: TEXT})},
        {"set.yaml": fleet_set(), "more.yaml": appset(TEXT, {"plugin": {"configMapRef": {"name": TEXT}}})},
        {f"{TEXT}/kustomization.yaml": {"resources": ["../set.yaml", TEXT], "namePrefix": TEXT}},
        {"appsetctl.yaml": config(paths=[TEXT])},
    ],
    ids=["folder", "set", "syntax", "failure", "repository", "patch", "missing", "overlay", "configuration"],
)
def test_names_of_files_and_errors_are_inert(repo, files):
    repo.start({"set.yaml": appset(), **apps("a")}).write(files)
    assert any("bold red" in output for output in outputs_of_every_command(repo).values())


@pytest.mark.parametrize(
    "arguments",
    [("generate", TEXT), ("generate", f"--{TEXT}"), ("generate", "-o", TEXT), (TEXT,), ("init", TEXT)],
    ids=["path", "option", "value", "command", "extra"],
)
def test_arguments_are_inert(repo, arguments):
    """A hook passes the names of changed files."""
    result = repo.run(*arguments)
    assert result.exit_code == 2
    assert_inert(result, arguments)


@pytest.mark.parametrize("file", whole_product.inputs())
def test_text_in_any_field_of_any_input_is_inert(repo, file):
    whole_product.start(repo)
    documents = whole_product.inputs()[file]
    extra = [("diff", "--current", EXPORT, "-o", form) for form in ("text", "markdown")]
    commands = {DUMP: [("fixtures", "import", DUMP)], EXPORT: extra}.get(
        file, [*COMMANDS, ("explain", "app-a")]
    )
    for place in some(list(places(documents)), 2):
        repo.write({file: mutated(documents, place, TEXT)})
        for command in commands:
            assert_inert(repo.run(*command), (place, *command))
