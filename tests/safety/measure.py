"""Tries the limits at full size, through the real command, under a cap of 1 GB and 10 s of CPU.

python -m tests.safety.measure [WORD…]        only the trials whose name has one of the words
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from appsetctl.manifests.documents import MAX_FILE_SIZE as MAX_NAMED_SIZE
from appsetctl.world.git.tree import MAX_FILE_SIZE
from tests.support import excesses as x
from tests.support.gitops import as_text

SET = "kind: ApplicationSet\n"
NEARLY_ALL_STEPS = x.looping(1_500_000)
LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
DOUBLING = '{{ $l := list 1 }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}{{ $_ := set . "l" $l }}'
WIDE = {f"key{number}": "v" for number in range(100_000)}


def filled(start, piece, end="", size=MAX_FILE_SIZE):
    return start + piece * ((size - len(start) - len(end)) // len(piece)) + end


def exporting(text):
    return {**x.noting("x"), "live.json": text}


def with_values(files, values):
    manifest = json.loads(files["set.json"])
    manifest["spec"]["generators"][0]["git"]["values"] = values
    return files | {"set.json": json.dumps(manifest)}


TRIALS = {
    "file over the limit": lambda: x.reading({"data/a": "#" * (MAX_FILE_SIZE + 1)}),
    "file under it, one string": lambda: x.reading({"data/a": filled("n: ", "x")}),
    "file under it, a list": lambda: x.reading({"data/a": filled("n:\n", "- 0\n")}),
    "file under it, flow maps": lambda: x.reading({"data/a": filled("n: &a [", "{},", "]")}),
    "file under it, JSON": lambda: x.beside_a_set(filled('["ApplicationSet",', "{},", "0]")),
    "file under it, documents": lambda: x.beside_a_set(filled("#" + SET, "---\na: &a 0\n")),
    "file export over the limit": lambda: exporting(" " * (MAX_NAMED_SIZE + 1)),
    "file export under it, one string": lambda: exporting(filled("a: ", "x", size=MAX_NAMED_SIZE)),
    "file export under it, JSON": lambda: exporting(filled("[", "{},", "0]", size=MAX_NAMED_SIZE)),
    "YAML depth": lambda: x.beside_a_set(SET + "a: " + "[" * 100_000),
    "YAML aliases": lambda: x.beside_a_set(SET + LAUGHS),
    "YAML aliases just under, 500 documents": lambda: x.beside_a_set([x.aliases(4000, 390)] * 500),
    "template depth": lambda: x.noting('{{ define "t" }}{{ template "t" }}{{ end }}{{ template "t" }}'),
    "template steps": lambda: x.noting(x.looping(10**12)),
    "template until": lambda: x.noting("{{ until 1000000000 }}"),
    "template output": lambda: x.noting('{{ repeat 1000000000 "x" }}'),
    "regexp that backtracks": lambda: x.noting('{{ regexMatch "^(a+)+$" (print (repeat 5000 "a") "!") }}'),
    "regexp steps": lambda: x.noting('{{ regexMatch "(a?){1000}b" (repeat 100000 "a") }}'),
    "glob that backtracks": lambda: x.reading({"data/" + "a" * 200: "{}"}, "*a" * 100 + "b"),
    "jq that never ends": lambda: x.ignoring("recurse(.)"),
    "jq steps": lambda: x.ignoring(x.spinning_jq(12)),
    "matrix of 1,000 by 1,000": lambda: x.many_sets(1, x.matrix(x.numbers(1000), x.numbers(1000, "m"))),
    "matrix just under": lambda: x.noting("x", 50_000),
    "product: steps just under, 50,000 times": lambda: x.noting(NEARLY_ALL_STEPS, 50_000),
    "product: steps just under, 1,000 sets": lambda: x.many_sets(1000, x.numbers(1), NEARLY_ALL_STEPS),
    "product: 40,000 actions, 50,000 times": lambda: x.noting("{{ $x := 1 }}" * 40_000, 50_000),
    "product: 4 MB rendered, 50,000 times": lambda: x.noting('{{ repeat 4000000 "x" }}', 50_000),
    "product: 200 kB constant, 50,000 times": lambda: x.noting("x" * 200_000, 50_000),
    "product: 200 kB constant, just under": lambda: x.noting("x" * 200_000, 1200),
    "product: a large patch, 50,000 times": lambda: x.noting(
        "x", 50_000, templatePatch="spec: {info: [{{ repeat 20000 `{name: a},` }}{name: '{{ .m }}'}]}"
    ),
    "product: a large file, 50,000 times": lambda: x.reading(
        {"data/a": json.dumps(WIDE)}, first=x.numbers(50_000)
    ),
    "product: a wide element, 50,000 times": lambda: x.many_sets(
        1, x.matrix(x.numbers(1, **WIDE), x.numbers(50_000, "m"))
    ),
    "product: parameters that repeat their parts": lambda: with_values(
        x.reading({"data/a": "n: a"}), {"v": DOUBLING}
    ),
    "product: 100 sets of 50,000": lambda: x.many_sets(100, x.grid(50_000)),
    "product: jq just under, 1,000 times": lambda: x.ignoring(x.spinning_jq(4), 1000),
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def write(folder, build):
    """In a process of its own: a child's peak memory starts at that of its parent."""
    if not os.fork():
        for name, content in build().items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(as_text(content), encoding="utf-8")
        os._exit(0)
    os.wait()


def measure(folder):
    has_export = (folder / "live.json").exists()
    arguments = ["diff", "set.json", "--current", "live.json"] if has_export else ["generate"]
    command = [Path(sys.executable).with_name("appsetctl"), *arguments, "-o", "json"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=cap
    ) as process:
        said = process.stderr.read().decode().partition("\n")[0]
        _, status, usage = os.wait4(process.pid, 0)
    cost = f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss >> 10} MB"
    return f"exit {os.waitstatus_to_exitcode(status)}, {cost}: {said[-170:]}"


if __name__ == "__main__":
    for title, files in TRIALS.items():
        if any(word in title for word in sys.argv[1:] or [""]):
            with tempfile.TemporaryDirectory() as temporary:
                write(Path(temporary), files)
                print(f"{title}: {measure(Path(temporary))}", flush=True)
