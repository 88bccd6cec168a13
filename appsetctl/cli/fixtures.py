"""`appsetctl fixtures import` and `appsetctl fixtures scaffold`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from appsetctl.cli.output import show, show_problems
from appsetctl.cli.world_options import Inputs, with_inputs

_IMPORT_EXAMPLES = """Examples:

kubectl get secrets -n argocd -l argocd.argoproj.io/secret-type=cluster -o yaml | appsetctl fixtures import -

appsetctl fixtures import pulls.json --repository acme/shop > pulls.yaml"""

_SCAFFOLD_EXAMPLES = """Examples:

appsetctl fixtures scaffold argocd/ > stand-ins.yaml"""


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Make the files that describe what lives outside git.")
    group.command("import", epilog=_IMPORT_EXAMPLES)(import_dumps)
    group.command(epilog=_SCAFFOLD_EXAMPLES)(scaffold)
    app.add_typer(group, name="fixtures")


def import_dumps(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Dumps, or - for standard input.")],
    provider: Annotated[
        str | None, typer.Option(metavar="NAME", help="The forge of a pull-request list that does not tell.")
    ] = None,
    repository: Annotated[
        str | None,
        typer.Option(metavar="OWNER/NAME", help="The repository of a pull-request list that does not tell."),
    ] = None,
) -> None:
    """Turn dumps of kubectl, argocd, gh or a forge's API into fixtures that are safe to commit."""
    from appsetctl.manifests.documents import is_blank, read_documents, read_file
    from appsetctl.model.errors import CannotPredict
    from appsetctl.model.problem import Location
    from appsetctl.onboarding.importing import import_fixtures
    from appsetctl.workspace.links import refuse_links_out

    refuse_links_out(files, Path.cwd())
    documents = []
    for file in files:
        name = "<stdin>" if file == "-" else file
        content = sys.stdin.buffer.read() if file == "-" else read_file(Path(file), file)
        if is_blank(content):
            fix = "The command that made it probably failed: run it again."
            raise CannotPredict("the dump is empty", fix=fix, code="unreadable", location=Location(name))
        documents += read_documents(content, name, is_export=True)
    text, problems = import_fixtures(documents, provider=provider, repository=repository)
    show_problems(problems)
    show(text)


@with_inputs
def scaffold(inputs: Inputs) -> None:
    """Print stand-in fixtures for whatever the ApplicationSets need and lack."""
    from appsetctl.onboarding import scaffold as scaffolding
    from appsetctl.workspace.exports import fixtures_so_far

    with inputs.load() as project:
        project.fixture_documents = fixtures_so_far(project.fixture_paths, project.cwd)
        application_sets = [admission.application_set for admission in project.admissions]
        text = scaffolding.scaffold(application_sets, project.world)
    show(text)
