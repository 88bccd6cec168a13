"""Random git repositories, and patterns that mostly match something in them."""

import json
import posixpath

TOPS = ("apps", "apps", "apps", "envs", "apps/team", "envs/eu/prod", ".hidden", "apps/.old")
LEAVES = ("cart", "pay", "web", "db-1", "Big_Shop", "v1.2", "a b", "été", "x[1]", ".cache", "config")
FILE_NAMES = ("config.yaml", "config.yaml", "app.yml", "config.json", ".app.yaml", "Prod_EU.yaml")
REFS = ("dev", "v1.0.0", "v1.2.0", "v2.0.0-rc.1")
REVISIONS = {
    "dev": ("dev", "refs/heads/dev"),
    "v1.0.0": ("v1.0.0", "1.x", ">=1.0.0", "~1.0", "refs/tags/v1.0.0", "*"),
    "v1.2.0": ("v1.2.0", "^1.1", "1.2.*", ">1.0.0, <2", "v1.2"),
    "v2.0.0-rc.1": ("v2.0.0-rc.1", ">=2.0.0-0"),
}
ODD_CONTENTS = ("", "# nothing\n", "null\n", "[]\n", "{}\n", "text\n", "a: [\n", "- 1\n", "---\n---\na: 1\n")


class GitRepository:
    def __init__(self, choose):
        self._choose = choose
        self.ids = []
        self.trees = {"main": self._tree()}
        self.trees |= {ref: self._tree() for ref in choose.some(REFS, 1, 2) if choose.chance(20)}

    def case_files(self):
        return {
            f"git/deploy{'' if ref == 'main' else '@' + ref}/{path}": text
            for ref, tree in self.trees.items()
            for path, text in tree.items()
        }

    def revision(self):
        """A spelling of one of the refs, and the paths of that ref's files."""
        ref = self._choose.one(*self.trees)
        spelling = self._choose.one(*REVISIONS.get(ref, ("main", "HEAD", "", "refs/heads/main")))
        paths = [name.partition(" -> ")[0] for name in self.trees[ref]]
        return self._choose.mostly(spelling, "gone", "3.x", percent=2), paths

    def _tree(self):
        choose, tree = self._choose, {}
        for leaf in choose.some(LEAVES, 2, 5):
            for name in choose.some(FILE_NAMES, 1, 2 if choose.chance(20) else 1):
                tree[f"{choose.one(*TOPS)}/{leaf}/{name}"] = self._content(name)
        if choose.chance(15):
            tree["root.yaml"] = self._content("root.yaml")
        if choose.chance(12):
            file = choose.one(*tree)
            target = choose.mostly(file, posixpath.dirname(file) or "envs", "gone.yaml", percent=40)
            tree[f"apps/{choose.one('linked', 'linked.yaml')} -> ../{target}"] = ""
        return tree

    def _content(self, name):
        choose = self._choose
        if choose.chance(3):
            return choose.one(*ODD_CONTENTS)
        if name.endswith(".json"):
            content = {"id": self._new_id(), "env": choose.text(), "size": choose.one(1, 2.5, 10**7, None)}
            return json.dumps(content, indent=choose.one(None, 2, "\t")) + "\n"
        entries = [self._entry() for _ in range(2 if choose.chance(15) else 1)]
        text = choose.yaml(entries if len(entries) > 1 else entries[0])
        return choose.mostly(
            text, text.replace("\n", "\r\n"), f"\ufeff{text}", f"---\n{text}---\nid: later\n"
        )

    def _entry(self):
        choose = self._choose
        entry = {"id": self._new_id(), "env": choose.word()}
        entry |= choose.fields(50, size=choose.scalar(), config=choose.mapping())
        return entry | choose.fields(6, path=choose.value(), values=choose.mapping(0))

    def _new_id(self):
        self.ids.append(f"f{len(self.ids)}")
        return self.ids[-1]


def pattern_for(choose, path):
    """The path, with some of its segments turned into wildcards."""
    segments = path.split("/")
    last = len(segments) - 1
    blurred = [
        _blur(choose, segment) if choose.chance(75 if index >= max(last - 1, 1) else 20) else segment
        for index, segment in enumerate(segments)
    ]
    if last and choose.chance(20):
        start = choose.number(0, last)
        blurred[start : choose.number(start, last)] = ["**"]
    pattern = "/".join(blurred)
    odd = (f"./{pattern}", f"/{pattern}", f"{pattern}/", f"{pattern}[", f":(glob){pattern}", pattern.upper())
    return choose.mostly(pattern, *odd, pattern.replace("/", "//", 1), f"envs/../{pattern}", percent=6)


def _blur(choose, segment):
    stem, extension = posixpath.splitext(segment)
    first, rest = segment[0], segment[1:]
    rare = (
        *(f"{first}*", f"?{rest}", f"[a-p]{rest}", f"[^z]{rest}", f"[!z]{rest}", f"\\{segment}", f"*{rest}"),
        *(f"{{{segment},other}}", f"{stem}.*", f"**{extension}", "[[:alpha:]]*", "*.{yaml,yml}", "[a-z]*"),
    )
    return choose.mostly(f"*{extension}", *rare, percent=35)
