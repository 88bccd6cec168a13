"""One set that puts every service on every cluster, with Go templates and a `templatePatch`."""

import json
from pathlib import Path
from typing import Any

from benchmarks.measuring import Work, expect
from benchmarks.repository import create_repository

Json = dict[str, Any]

URL = "https://git.example.com/acme/fleet.git"
APPLICATION_SET = """\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: fleet, namespace: argocd}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - matrix:
        generators:
          - clusters: {selector: {matchLabels: {fleet: main}}}
          - git: {repoURL: "GENERATOR_URL", revision: main, files: [{path: services/*/service.yaml}]}
  template:
    metadata:
      name: "{{ .path.basenameNormalized }}-{{ .nameNormalized }}"
      labels: {team: "{{ .team }}", env: "{{ .metadata.labels.env }}"}
      annotations: {notify: '{{ dig "slack" "channel" "platform" . }}'}
    spec:
      project: default
      source:
        repoURL: https://git.example.com/acme/fleet.git
        targetRevision: '{{ if eq .metadata.labels.env "prod" }}stable{{ else }}main{{ end }}'
        path: "{{ .path.path }}"
        helm:
          releaseName: "{{ .path.basename | trunc 53 }}"
          valueFiles: [values.yaml, "values-{{ .metadata.labels.env }}.yaml"]
          parameters: [{name: image.tag, value: "{{ .version }}"}]
      destination: {server: "{{ .server }}", namespace: "{{ .team | lower }}"}
      syncPolicy: {syncOptions: [CreateNamespace=true]}
  templatePatch: |
    {{- if ne .metadata.labels.env "prod" }}
    spec: {syncPolicy: {automated: {prune: true, selfHeal: true}}}
    {{- else }}
    metadata: {annotations: {approval: required}}
    {{- end }}
"""


class Fleet:
    """About `size` Applications, written to `folder`."""

    def __init__(self, folder: Path, size: int) -> None:
        clusters = range(round((size / 25) ** 0.5 / 2) * 2 + 2)
        services = range(size // len(clusters))
        self.folder, self.clone = folder, folder / "clone"
        self.secrets = [_secret(cluster) for cluster in clusters]
        self.applications = [_application(service, cluster) for service in services for cluster in clusters]
        files = {
            f"services/service-{service}/service.yaml": f"team: Team{service % 9}\nversion: v1.{service}.0\n"
            for service in services
        }
        create_repository(self.clone, URL, files)
        (folder / "fleet.yaml").write_text(APPLICATION_SET.replace("GENERATOR_URL", URL))
        secrets = {"apiVersion": "v1", "kind": "List", "items": self.secrets}
        (folder / "clusters.json").write_text(json.dumps(secrets))
        self.arguments = [
            "fleet.yaml",
            f"--repo={URL}={self.clone}",
            "--fixtures=clusters.json",
            "-o",
            "json",
        ]

    def generate(self, appsetctl: list[str]) -> Work:
        return Work([*appsetctl, "generate", *self.arguments], self.folder, self.check_generated)

    def check_generated(self, output: str) -> None:
        printed = json.loads(output)
        expect("Applications", len(printed), len(self.applications))
        by_name = {application["metadata"]["name"]: application for application in printed}
        for wanted in self.applications:
            name = wanted["metadata"]["name"]
            found = by_name.get(name, {})
            metadata = {key: found.get("metadata", {}).get(key) for key in wanted["metadata"]}
            expect(name, {"metadata": metadata, "spec": found.get("spec")}, wanted)


def _environment(cluster: int) -> str:
    return ("prod", "staging")[cluster % 2]


def _secret(cluster: int) -> Json:
    labels = {"argocd.argoproj.io/secret-type": "cluster", "fleet": "main", "env": _environment(cluster)}
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": f"c{cluster}", "namespace": "argocd", "labels": labels},
        "stringData": {"name": f"c{cluster}", "server": f"https://c{cluster}.example.com", "config": "{}"},
    }


def _application(service: int, cluster: int) -> Json:
    """The right answer, worked out without appsetctl."""
    environment = _environment(cluster)
    is_prod = environment == "prod"
    automated = {} if is_prod else {"automated": {"prune": True, "selfHeal": True}}
    return {
        "metadata": {
            "name": f"service-{service}-c{cluster}",
            "labels": {"team": f"Team{service % 9}", "env": environment},
            "annotations": {"notify": "platform"} | ({"approval": "required"} if is_prod else {}),
            "finalizers": ["resources-finalizer.argocd.argoproj.io"],
        },
        "spec": {
            "project": "default",
            "source": {
                "repoURL": URL,
                "targetRevision": "stable" if is_prod else "main",
                "path": f"services/service-{service}",
                "helm": {
                    "releaseName": f"service-{service}",
                    "valueFiles": ["values.yaml", f"values-{environment}.yaml"],
                    "parameters": [{"name": "image.tag", "value": f"v1.{service}.0"}],
                },
            },
            "destination": {"server": f"https://c{cluster}.example.com", "namespace": f"team{service % 9}"},
            "syncPolicy": {"syncOptions": ["CreateNamespace=true"], **automated},
        },
    }
