"""The few git settings that change what a clone holds. None of them names a program to run."""

import os
from pathlib import Path

from appsetctl.model.errors import CannotPredict
from appsetctl.world.git.layout import Layout
from appsetctl.world.git.tree import decode_path


class GitConfig:
    """The system's, the user's and the clone's settings, by git's dotted names in lower case."""

    def __init__(self, layout: Layout) -> None:
        from dulwich.config import ConfigFile, StackedConfig

        try:
            files = StackedConfig.default_backends()[::-1]
        except (OSError, ValueError):
            files = []
        for path in (layout.common / "config", layout.own / "config.worktree"):
            try:
                files.append(ConfigFile.from_path(path))
            except FileNotFoundError:
                continue
            except (OSError, ValueError):
                # The parser's own message may quote a line with a token in it.
                raise CannotPredict(
                    f"{path} cannot be read as git configuration",
                    fix="Run `git config --list` there to see why.",
                    code="unreadable-repository",
                ) from None
        self._values: dict[str, list[str]] = {}
        for file in files:
            for section in file.sections():
                for name, value in file.items(section):
                    key = b".".join([section[0].lower(), *section[1:], name.lower()])
                    self._values.setdefault(decode_path(key), []).append(decode_path(value))

    def get(self, name: str, default: str = "") -> str:
        return self._values.get(name, [default])[-1]

    def is_on(self, name: str, default: bool = False) -> bool:
        return self.get(name, str(default)).lower() in ("true", "yes", "on", "1")

    def user_file(self, name: str, default_name: str) -> Path:
        """The file that a setting names, else the one in the user's configuration folder."""
        folder = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
        # Unlike Path.expanduser, this does not raise for a user without a home.
        return Path(os.path.expanduser(self.get(name, f"{folder}/git/{default_name}")))  # noqa: PTH111

    def remotes(self) -> dict[str, list[str]]:
        """Each remote's URLs, as written and as `insteadOf` rewrites them; `origin` comes first."""
        remotes = sorted(self._subsections("remote", "url").items(), key=lambda item: item[0] != "origin")
        return {name: [*urls, *map(self.rewritten, urls)] for name, urls in remotes}

    def rewritten(self, url: str) -> str:
        rules = [
            (len(prefix), base)
            for base, prefixes in self._subsections("url", "insteadof").items()
            for prefix in prefixes
            if url.startswith(prefix)
        ]
        length, base = max(rules, default=(0, ""))
        return base + url[length:]

    def _subsections(self, section: str, name: str) -> dict[str, list[str]]:
        return {
            key[len(section) + 1 : -len(name) - 1]: values
            for key, values in self._values.items()
            if key.startswith(f"{section}.") and key.endswith(f".{name}")
        }
