"""Inputs at and beyond the limits. Each is the files of a folder; one with `live.json` is for `diff`."""

import json

from tests.support.gitops import URL, application, appset, config

MB = 1 << 20


def numbers(count, key="n", **more):
    return {"list": {"elements": [{key: str(number), **more} for number in range(count)]}}


def matrix(first, second):
    return {"matrix": {"generators": [first, second]}}


def grid(count):
    """So many parameter sets from a small file."""
    rows = min(count, 200)
    return matrix(numbers(rows), numbers(count // rows, "m"))


def plain_set(generator, note="x", name="big", **spec):
    """`note` is an annotation of each Application."""
    template = {
        "metadata": {"annotations": {"note": note}},
        "spec": {"source": {"path": "app"}, "destination": {"namespace": "app"}},
    }
    return appset(name, generator, app=name + "-{{ .n }}-{{ or .m 0 }}", template=template, **spec)


def noting(note, count=1, **spec):
    return {"set.json": json.dumps(plain_set(grid(count), note, **spec))}


def many_sets(count, generator, note="x"):
    sets = [plain_set(generator, note, name=f"set{number}") for number in range(count)]
    return {"sets.json": json.dumps(sets)}


def ignoring(expression, count=1):
    owner = {"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "name": "big"}
    live = [application(f"big-{number}-0", "old") for number in range(count)]
    for each in live:
        each["metadata"]["ownerReferences"] = [{**owner, "controller": True}]
    rules = [{"jqPathExpressions": [expression]}]
    manifest = plain_set(numbers(count), ignoreApplicationDifferences=rules)
    return {"set.json": json.dumps(manifest), "live.json": json.dumps(live)}


def spinning_jq(digits):
    """It tries 10 ** digits combinations."""
    return " | ".join(["(0,1,2,3,4,5,6,7,8,9) as $x"] * digits) + " | empty"


def reading(files, pattern="data/*", first=None):
    generator = {"git": {"repoURL": URL, "revision": "HEAD", "files": [{"path": pattern}]}}
    manifest = plain_set(matrix(first, generator) if first else generator)
    return {"set.json": json.dumps(manifest), "appsetctl.yaml": config(repos={URL: "."}), **files}


def beside_a_set(text):
    """A file that the search for sets has to parse."""
    return {**noting("x"), "other.yaml": text if isinstance(text, str) else "---\n".join(text)}


def aliases(padding, copies):
    """A set that holds `copies` aliases of a list of 1,000 values."""
    return (
        "kind: ApplicationSet\n"
        f"padding: [{'0,' * padding}]\nlist: &list [{'0,' * 1000}]\ncopies: [{'*list,' * copies}]\n"
    )


def looping(steps):
    return f"{{{{ range {steps} }}}}{{{{ end }}}}"
