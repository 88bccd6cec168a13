"""Small ApplicationSets for the tests of admission and rendering."""

from appsetctl.manifests.admission import admit
from appsetctl.manifests.documents import read_documents
from appsetctl.model.releases import MODELLED


def manifest(*, generator="list: {}", metadata="name: shop", source="", spec="", more="goTemplate: true"):
    """`generator` is on line 6, `metadata` on 8, `source` on 12, `spec` on 13, and `more` begins on 14."""
    return f"""\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {{name: shop}}
spec:
  generators:
    - {generator}
  template:
    metadata: {{{metadata}}}
    spec:
      project: default
      destination: {{name: in-cluster}}
      source: {{repoURL: repo, {source}}}
      {spec}
  {more}
"""


def admitted(text, release=MODELLED):
    (document,) = read_documents(text.encode(), "set.yaml")
    return admit(document, default_namespace="argocd", release=release)
