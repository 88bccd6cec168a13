"""The commands that fetch each kind of fixture, for messages about missing data."""

import json
from collections.abc import Mapping
from shlex import quote
from urllib.parse import quote as escape

from appsetctl.model.parameters import Json
from appsetctl.world.fixtures.credentials import without_login
from appsetctl.world.fixtures.fixtures import SECRET_TYPE

GH_FIELDS = "number,title,headRefName,baseRefName,headRefOid,author,labels,state,url"

_IMPORT = "appsetctl fixtures import -"


def advice(command: str) -> str:
    return (
        f"Fetch it, and pass the folder with --fixtures .appsetctl:\n  mkdir -p .appsetctl && {command}\n"
        "Or start from the stand-ins that `appsetctl fixtures scaffold` prints."
    )


def clusters(namespace: str) -> str:
    export = f"kubectl get secrets -n {quote(namespace)} -l {SECRET_TYPE}=cluster -o yaml"
    return f"{export} | {_IMPORT} > {_file('clusters')}"


def decisions(namespace: str, config_map: str, data: Mapping[str, str] | None) -> str:
    get = f"kubectl get -n {quote(namespace)}"
    named = f"configmap {quote(config_map)}"
    resource = f"\"$({get} {named} -o jsonpath='{{.data.kind}}')\""
    if data:
        resource = quote(f"{data['kind']}.{data['apiVersion'].partition('/')[0]}")
    export = f"{{ {get} {named} -o json; {get} {resource} -o json; }}"
    return f"{export} | {_IMPORT} > {_file('decisions', config_map)}"


def plugin(config_map: str, application_set: str, parameters: Json) -> str:
    request = json.dumps({"applicationSetName": application_set, "input": {"parameters": parameters}})
    call = (
        f'curl -fsS --oauth2-bearer "$TOKEN" --json {quote(request)} "$PLUGIN_URL/api/v1/getparams.execute"'
    )
    fixture = (
        f'{{apiVersion: "appsetctl/v1", kind: "PluginOutput", configMap: {json.dumps(config_map)}, '
        f"responses: [{{input: {json.dumps(parameters)}, parameters: .output.parameters}}]}}"
    )
    return f"{call} | jq {quote(fixture)} >> {_file('plugin', config_map, suffix='json')}"


def pull_requests(provider: str, repository: str, api: str) -> str:
    owner, _, name = repository.rpartition("/")
    api = without_login(api).rstrip("/")
    match provider:
        case "github":
            where = "/".join(filter(None, [_host(api), repository]))
            export = f"gh pr list --repo {quote(where)} --limit 1000 --json {GH_FIELDS}"
        case "gitlab":
            export = _cli(
                "glab", api, quote(f"projects/{escape(repository, safe='')}/merge_requests?per_page=100")
            )
        case "gitea":
            export = _curl(f"{api}/api/v1/repos/{repository}/pulls?state=open")
        case "bitbucket":
            api = api or "https://api.bitbucket.org/2.0"
            export = _curl(f"{api}/repositories/{repository}/pullrequests?pagelen=50")
        case "bitbucketServer":
            export = _curl(f"{_rest(api)}/projects/{owner}/repos/{name}/pull-requests?limit=1000")
        case _:
            organization, _, project = owner.partition("/")
            url = f"{api or 'https://dev.azure.com'}/{organization}"
            export = (
                f"az repos pr list --organization {quote(url)}"
                f" --project {quote(project)} --repository {quote(name)} --top 1000 -o json"
            )
    flags = f"--provider {provider} --repository {quote(repository)}"
    return f"{export} | {_IMPORT} {flags} > {_file('pull-requests', repository)}"


def repositories(provider: str, organization: str, api: str) -> str | None:
    """The list of repositories, and then each one's branches. None where no such export can be imported."""
    api = without_login(api).rstrip("/")
    match provider:
        case "github":
            listing = _cli("gh", api, quote(f"orgs/{organization}/repos"))
            key, branches = "full_name", _cli("gh", api, '"repos/$r/branches"')
        case "gitlab":
            path = f"groups/{escape(organization, safe='')}/projects?include_subgroups=true"
            listing = _cli("glab", api, quote(path))
            key, branches = "id", _cli("glab", api, '"projects/$r/repository/branches"')
        case "gitea":
            listing = _curl(f"{api}/api/v1/orgs/{organization}/repos")
            key, branches = "full_name", _curl(f"{api}/api/v1/repos/") + '"$r/branches"'
        case _:
            return None
    export = f"{{ {listing}; for r in $({listing} | jq -r '.[].{key}'); do {branches}; done; }}"
    flags = f"--provider {provider} --repository {quote(organization)}"
    return f"{export} | {_IMPORT} {flags} > {_file('repositories', organization)}"


def _cli(program: str, api: str, quoted_path: str) -> str:
    host = f" --hostname {quote(_host(api))}" if _host(api) else ""
    return f"{program} api{host} --paginate {quoted_path}"


def _curl(url: str) -> str:
    return f'curl -fsS --oauth2-bearer "$TOKEN" {quote(url)}'


def _host(api: str) -> str:
    return api.rpartition("://")[2].partition("/")[0].removeprefix("api.")


def _rest(api: str) -> str:
    return f"{api.removesuffix('/rest')}/rest/api/1.0"


def _file(*words: str, suffix: str = "yaml") -> str:
    name = "".join(letter if letter.isalnum() else "-" for letter in "-".join(words))
    return f".appsetctl/{name}.{suffix}"
