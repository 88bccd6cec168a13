"""A pull request makes no command read or write outside the repository. The user can still name any place."""

import pytest

from tests.support.folders import contents, link, write_files
from tests.support.gitops import (
    URL,
    GitOps,
    apps,
    appset,
    as_text,
    clusters,
    config,
    directories,
    elements,
    fleet_set,
)
from tests.support.programs import require
from tests.support.whole_product import READING_COMMANDS

FILES = appset(
    generator={"git": {"repoURL": URL, "revision": "main", "files": [{"path": "apps/**/*.yaml"}]}},
    app="{{ .metadata.name }}",
)
START = {"set.yaml": fleet_set(), "clusters.yaml": clusters("eu"), **apps("shop")}
# An option's value stands at `named`, and is this file or folder of `outside`.
NAMING = [
    ("generate named", "sets/set.yaml"),
    ("generate named/set.yaml", "sets"),
    ("lint --notes -o json named", "sets/set.yaml"),
    ("explain private named", "sets/set.yaml"),
    ("generate --fixtures named", "world"),
    ("generate --fixtures named", "world/clusters.yaml"),
    ("diff --base main --current named --fixtures clusters.yaml", "live"),
    ("diff --current named --fixtures clusters.yaml", "live/live.yaml"),
    ("generate --config named", "appsetctl.yaml"),
    (f"generate --fixtures clusters.yaml --repo {URL}=named", "."),
    ("fixtures import named", "world/clusters.yaml"),
]


def assert_refused(result):
    assert (result.exit_code, "private" in result.output) == (2, False), result.output
    assert "repository" in result.output


def assert_nothing_shows(repo):
    for command in (*READING_COMMANDS, ("init",)):
        assert "private" not in repo.run(*command).output, command


@pytest.mark.parametrize(("command", "target"), NAMING)
def test_a_committed_link_in_place_of_a_named_path_is_refused(repo, outside, command, target):
    link(repo.start(START).path / "named", outside / target)
    repo.commit()
    assert_refused(repo.run(*command.split()))


@pytest.mark.parametrize(("command", "target"), NAMING)
@pytest.mark.parametrize("way", ["directly", "by a link outside", "by an untracked link"])
def test_the_user_may_name_any_place(repo, outside, tmp_path, command, target, way):
    repo.start(START)
    place = outside / target
    if way != "directly":
        place = link((tmp_path if way == "by a link outside" else repo.path) / "mine", place)
    result = repo.run(*(word.replace("named", str(place)) for word in command.split()))
    assert "error[outside-repository]" not in result.output
    assert "private" in result.output or "lint" in command


def test_a_home_folder_under_git_does_not_make_its_links_suspect(tmp_path, outside):
    home = GitOps(tmp_path / "home").start({".profile": ""})
    link(home.path / "work", outside)
    assert home.run("generate", "work/sets/set.yaml", "-o", "name").stdout == "private\n"


def test_the_users_link_to_a_committed_one_is_refused(repo, outside, tmp_path):
    committed = link(repo.start(START).path / "world", outside / "world")
    repo.commit()
    assert_refused(repo.run("generate", "--fixtures", link(tmp_path / "mine", committed)))


def test_a_committed_link_inside_the_repository_is_followed(repo):
    link(repo.start(START).path / "named", repo.path / "clusters.yaml")
    repo.commit()
    assert repo.run("generate", "--fixtures", "named", "-o", "name").stdout == "shop-eu\n"


def test_a_committed_link_to_gits_own_files_is_refused(repo):
    link(repo.start(START).path / "named", repo.path / ".git/config")
    repo.commit()
    assert_refused(repo.run("generate", "--fixtures", "named"))


@pytest.mark.parametrize(
    ("place", "target"),
    [
        ("more.yaml", "sets/set.yaml"),
        ("more", "sets"),
        ("set.yaml", "sets/set.yaml"),
        ("appsetctl.yaml", "appsetctl.yaml"),
        ("apps/more", "apps/private"),
        ("apps/shop/workload.yaml", "apps/private/workload.yaml"),
        ("world/more.yaml", "world/clusters.yaml"),
        ("kustomization.yaml", "sets/kustomization.yaml"),
    ],
)
@pytest.mark.parametrize("is_committed", [True, False])
def test_a_link_that_a_search_or_a_generator_meets_is_not_followed(
    repo, outside, place, target, is_committed
):
    sets = {"set.yaml": [FILES, {**fleet_set(), "metadata": {"name": "fleet"}}]}
    repo.start({**sets, **apps("shop"), "world/a.yaml": clusters("eu")})
    link(repo.write({"appsetctl.yaml": config(fixtures=["world"])}).path / place, outside / target)
    if is_committed:
        repo.commit()
    assert_nothing_shows(repo)


@pytest.mark.parametrize("start", ["../outside", "apps/../../outside", "link", "ABSOLUTE"])
@pytest.mark.parametrize(
    "fields",
    [
        lambda start: {"paths": [f"{start}/sets/set.yaml"]},
        lambda start: {"fixtures": [f"{start}/world"]},
        lambda start: {"repos": {URL: start}},
        lambda start: {"build": [{"kustomize": f"{start}/sets"}]},
        lambda start: {"build": [{"helm": "chart", "values": [f"{start}/values.yaml"]}]},
    ],
    ids=["paths", "fixtures", "repos", "kustomize", "values"],
)
def test_paths_in_the_configuration_stay_inside(repo, outside, start, fields):
    link(repo.start(START).path / "link", outside)
    repo.write({"appsetctl.yaml": config(**fields(start.replace("ABSOLUTE", str(outside))))}).commit()
    for command in READING_COMMANDS:
        assert_refused(repo.run(*command))


@pytest.mark.parametrize("start", ["../outside", "apps/../../outside", "ABSOLUTE", "file://ABSOLUTE"])
@pytest.mark.parametrize("new_globbing", ["true", "false"])
def test_generators_stay_inside(repo, outside, start, new_globbing):
    start = start.replace("ABSOLUTE", str(outside))
    files = {"git": {"repoURL": URL, "revision": "main", "files": [{"path": f"{start}/apps/*/*.yaml"}]}}
    generators = [files, directories(f"{start}/apps/*"), directories(url=start), directories(revision=start)]
    settings = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "argocd-cmd-params-cm"},
        "data": {"applicationsetcontroller.enable.new.git.file.globbing": new_globbing},
    }
    sets = [appset(f"set{number}", generator) for number, generator in enumerate(generators)]
    repo.start(START).write({"set.yaml": sets, "cm.yaml": settings})
    assert_nothing_shows(repo.write({"appsetctl.yaml": config(fixtures=["cm.yaml"])}))


@pytest.mark.parametrize(
    "lines",
    [
        "resources: [../set.yaml, UP/sets]",
        "resources: [../set.yaml, OUTSIDE/sets/set.yaml]",
        "resources: [../set.yaml, link/sets/set.yaml]",
        "resources: [../set.yaml]\npatches: [{path: UP/patch.yaml}]",
        # What looks like an inline patch, kustomize also tries as a path.
        "resources: [../set.yaml]\npatchesStrategicMerge: ['{a}/../UP/patch.yaml']",
        'resources: [../set.yaml]\npatchesStrategicMerge: ["OUTSIDE/a\\n/../patch.yaml"]',
        "resources: [../set.yaml]\ntransformers:\n- |\n  {apiVersion: builtin, metadata: {name: a},\n"
        "   kind: PatchStrategicMergeTransformer, paths: ['{a}/../UP/patch.yaml']}",
        "resources: [../set.yaml]\ntransformers: ['{apiVersion: builtin} #/../UP/sets']",
    ],
)
def test_kustomize_stays_inside(repo, outside, lines):
    require("kustomize")
    lines = lines.replace("UP", "../" * 30 + "OUTSIDE").replace("OUTSIDE", str(outside))
    repo.start({"set.yaml": appset(generator=elements("a"))}).write({"prod/kustomization.yaml": lines})
    link(repo.path / "prod/link", outside)
    assert_refused(repo.run("generate", "prod"))


def test_an_inline_patch_may_hold_a_relative_path(repo):
    require("kustomize")
    source = {"helm": {"valueFiles": ["../../../../values.yaml"]}}
    patch = {**appset(), "spec": {"template": {"spec": {"source": source}}}}
    overlay = {"resources": ["set.yaml"], "patchesStrategicMerge": [as_text(patch)]}
    repo.write({"prod/set.yaml": appset(generator=elements("a")), "prod/kustomization.yaml": overlay})
    assert repo.run("generate", "prod", "-o", "json").json[0]["spec"]["source"]["helm"] == source["helm"]


@pytest.mark.parametrize("way", ["values", "file", "template", "dependency", "get"])
def test_helm_stays_inside(repo, outside, way):
    require("helm")
    chart = {"apiVersion": "v2", "name": "chart", "version": "1.0.0"}
    name = f'{{{{ .Values.name }}}}{{{{ .Files.Get "file" }}}}{{{{ .Files.Get "{outside}/values.yaml" }}}}'
    template = as_text(appset(generator=elements("NAME"))).replace("{{", "{{`{{`}}")
    repo.write(
        {"chart/Chart.yaml": chart, "chart/templates/set.yaml": template.replace("NAME", f"'a{name}'")}
    )
    links = {
        "values": ("values.yaml", "values.yaml"),
        "file": ("file", "values.yaml"),
        "template": ("templates/more.yaml", "sets/set.yaml"),
    }
    if way in links:
        link(repo.path / "chart" / links[way][0], outside / links[way][1])
    elif way == "dependency":
        write_files(
            outside, {"Chart.yaml": {**chart, "name": "more"}, "templates/a.yaml": "{{ fail `private` }}"}
        )
        dependency = {"name": "more", "version": "1.0.0", "repository": "file://../../outside"}
        repo.write({"chart/Chart.yaml": {**chart, "dependencies": [dependency]}})
    result = repo.run("generate", "chart")
    assert (result.exit_code, "private" in result.output) == (0 if way == "get" else 2, False), result.output


def test_no_name_is_written_outside_the_folder(repo, outside):
    names = ["../../outside/new", str(outside / "values"), "..", "..\\..\\outside\\new", "a/b"]
    before = contents(outside)
    repo.write({"set.yaml": appset(generator=elements(*names))}).run("generate", "--out-dir", "out")
    assert contents(outside) == before
    assert [path.is_file() for path in (repo.path / "out").iterdir()] == [True] * len(names)


@pytest.mark.parametrize(
    ("command", "place", "target"),
    [
        ("generate --out-dir out", "out", "."),
        ("generate --out-dir out/deeper", "out", "."),
        ("generate --out-dir out", "out/a.yaml", "values.yaml"),
        ("diff --report json=plan.json", "plan.json", "values.yaml"),
        ("diff --report json=plan.json", "plan.json", "new.json"),
        ("diff --report json=out/plan.json", "out", "."),
        ("init", "appsetctl.yaml", "new.yaml"),
    ],
)
def test_nothing_is_written_through_a_committed_link(repo, outside, command, place, target):
    link(repo.start({"set.yaml": appset(generator=elements("a"))}).path / place, outside / target)
    repo.commit()
    before = contents(outside)
    assert repo.run(*command.split()).exit_code == 2
    assert contents(outside) == before


def test_the_user_may_write_anywhere(repo, outside):
    link(repo.start({"set.yaml": appset(generator=elements("a"))}).path / "mine", outside)
    link(repo.path / "plan.json", outside / "values.yaml")
    assert repo.run("generate", "--out-dir", "mine/out").exit_code == 0
    assert repo.run("diff", "--report", "json=plan.json").exit_code == 0
    assert (outside / "out/a.yaml").is_file()
    assert '"changes"' in (outside / "values.yaml").read_text()
