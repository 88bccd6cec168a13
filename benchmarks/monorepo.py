"""A repository in which each team has one set, and each service a directory of ten manifests."""

import json
import shutil
import time
from pathlib import Path

from benchmarks.measuring import Work, expect
from benchmarks.repository import create_repository, git

URL = "https://git.example.com/acme/platform.git"
SERVICES_OF_A_TEAM = 25
KINDS = (
    "ConfigMap",
    "Deployment",
    "HorizontalPodAutoscaler",
    "Ingress",
    "NetworkPolicy",
    "PodDisruptionBudget",
    "Service",
    "ServiceAccount",
    "ServiceMonitor",
)
APPLICATION_SET = """\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: TEAM
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - git:
        repoURL: https://git.example.com/acme/platform.git
        revision: HEAD
        directories:
          - path: teams/TEAM/*
  template:
    metadata:
      name: "TEAM-{{ .path.basenameNormalized }}"
      labels:
        team: TEAM
    spec:
      project: default
      source:
        repoURL: https://git.example.com/acme/platform.git
        targetRevision: HEAD
        path: "{{ .path.path }}"
      destination:
        server: https://kubernetes.default.svc
        namespace: "TEAM-{{ .path.basename }}"
      syncPolicy:
        automated: {prune: true, selfHeal: true}
"""


class Monorepo:
    """`main` has `sets` sets. The working tree, on another branch, lacks the directory of one service."""

    def __init__(self, folder: Path, sets: int) -> None:
        self.folder, self.sets = folder, sets
        files = {}
        for team in (f"team-{number}" for number in range(sets)):
            files[f"argocd/{team}.yaml"] = APPLICATION_SET.replace("TEAM", team)
            for number in range(SERVICES_OF_A_TEAM):
                files |= _service(team, f"service-{number}")
        self.files = len(files)
        create_repository(folder, URL, files)
        time.sleep(1)  # git trusts no entry of the index that is as young as the index itself.
        git(folder, "update-index", "--refresh", "--force-write-index")
        git(folder, "switch", "--create", "change")
        shutil.rmtree(folder / "teams/team-0/service-7")

    def commit(self) -> None:
        git(self.folder, "commit", "--all", "--message=Remove a service")

    def diff(self, appsetctl: list[str]) -> Work:
        def check(output: str) -> None:
            plan = json.loads(output)
            changes = [(change["action"], change["name"], change["cascade"]) for change in plan["changes"]]
            expect("changes", changes, [("delete", "team-0-service-7", True)])
            expect("sets", len(plan["applicationSets"]), self.sets)
            expect("problems", [p for p in plan["problems"] if p["severity"] != "note"], [])

        return Work([*appsetctl, "diff", "--base=main", "-o", "json"], self.folder, check, exit_code=1)

    def grep(self) -> Work:
        def check(output: str) -> None:
            expect("files found", len(output.splitlines()), self.sets)

        return Work(["git", "grep", "-l", "ApplicationSet"], self.folder, check)


def _service(team: str, name: str) -> dict[str, str]:
    settings = "".join(f"  setting{number}: {team}/{name}/{number}\n" for number in range(15))
    metadata = f"metadata:\n  name: {name}\n  labels:\n    app.kubernetes.io/part-of: {team}\n"
    files = {
        f"{kind.lower()}.yaml": f"apiVersion: v1\nkind: {kind}\n{metadata}spec:\n{settings}" for kind in KINDS
    }
    resources = "".join(f"  - {file}\n" for file in files)
    header = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"
    files["kustomization.yaml"] = f"{header}namespace: {team}-{name}\nresources:\n{resources}"
    return {f"teams/{team}/{name}/{file}": text for file, text in files.items()}
