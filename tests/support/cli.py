"""Runs the command line in this process."""

import contextlib
import io
import json
from typing import NamedTuple
from unittest import mock

from appsetctl.cli.app import dispatch


class Result(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def output(self):
        return self.stdout + self.stderr


def run(*arguments, cwd=".", stdin=""):
    """A fault in the product is raised here, not turned into exit code 2."""
    stdout, stderr = io.StringIO(), io.StringIO()
    given = io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()))
    with (
        contextlib.chdir(cwd),
        contextlib.redirect_stdout(stdout),
        contextlib.redirect_stderr(stderr),
        mock.patch("sys.stdin", given),
    ):
        exit_code = dispatch([str(argument) for argument in arguments])
    return Result(int(exit_code), stdout.getvalue(), stderr.getvalue())
