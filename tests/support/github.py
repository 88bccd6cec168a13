"""Enough of GitHub to run the action: its comments API on loopback, and a runner of composite steps."""

import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple

from tests.support.pipelines import ROOT, read_yaml, run_script
from tests.support.programs import require

TOKEN = "token-of-the-test"
BOT = {"login": "github-actions[bot]", "type": "Bot"}


class Api(HTTPServer):
    """The comments of pull request 7 in acme/gitops."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.comments = []
        self.user = BOT
        self.may_write = True

    @property
    def variables(self):
        return {"GITHUB_API_URL": f"http://127.0.0.1:{self.server_port}", "GITHUB_REPOSITORY": "acme/gitops"}

    def add(self, body, user):
        self.comments.append({"id": len(self.comments), "body": body, "user": user})

    def answer(self, method, path, body):
        route = f"{method} {path.removeprefix('/repos/acme/gitops/issues')}"
        if route == "GET /user":
            return (403, {}) if self.user is BOT else (200, self.user)
        if query := re.fullmatch(r"GET /7/comments\?per_page=(\d+)&page=(\d+)", route):
            size, page = map(int, query.groups())
            return 200, self.comments[size * (page - 1) : size * page]
        if not self.may_write:
            return 403, {}
        if route == "POST /7/comments":
            self.add(body["body"], self.user)
            return 201, {}
        if edited := re.fullmatch(r"PATCH /comments/(\d+)", route):
            self.comments[int(edited[1])]["body"] = body["body"]
            return 200, {}
        return 404, {}


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        authorised = self.headers["Authorization"] == f"Bearer {TOKEN}"
        status, answer = self.server.answer(self.command, self.path, body) if authorised else (401, {})
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_GET = do_POST = do_PATCH = respond

    def log_message(self, *_):
        pass


class Job(NamedTuple):
    exit_code: int
    log: str
    summary: str
    outputs: dict


def evaluate(text, context):
    """The few forms of expression that action.yml uses."""
    found = re.fullmatch(r"\$\{\{ (.*) \}\}", text)
    return _value(found[1], context) if found else text


def _value(expression, context):
    if " || " in expression:
        return next(filter(None, (_value(part, context) for part in expression.split(" || "))), "")
    if " && " in expression:
        return all(_value(part, context) for part in expression.split(" && "))
    if found := re.fullmatch(r"(\S+) == '(.*)'", expression):
        return context[found[1]] == found[2]
    if found := re.fullmatch(r"contains\((\S+), (\S+)\)", expression):
        return "true" if context[found[2]] in context[found[1]] else "false"
    return context[expression]


def run_action(checkout, temporary, api, python, *, labels=(), inputs=None, pull_request="7"):
    """Runs each shell step. `python` is what actions/setup-python would have given."""
    action = read_yaml("action.yml")
    context = {
        "github.token": TOKEN,
        "github.base_ref": pull_request and "main",
        "github.event.repository.default_branch": "main",
        "github.event.pull_request.number": pull_request,
        "github.event.pull_request.labels.*.name": list(labels),
        "steps.python.outputs.python-path": str(python),
    }
    for name, declared in action["inputs"].items():
        context[f"inputs.{name}"] = (inputs or {}).get(name, evaluate(declared["default"], context))
    output, summary = temporary / "output", temporary / "summary"
    summary.write_text("")
    runner = {
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_OUTPUT": str(output),
        "GITHUB_STEP_SUMMARY": str(summary),
        "RUNNER_TEMP": str(temporary),
        **api.variables,
    }
    log = ""
    for step in action["runs"]["steps"]:
        if "run" not in step or not evaluate(step.get("if", "always"), context):
            continue
        output.write_text("")
        variables = runner | {name: evaluate(value, context) for name, value in step["env"].items()}
        folder = checkout / evaluate(step.get("working-directory", "."), context)
        result = run_script([require("bash"), "-eo", "pipefail"], step["run"], folder, variables)
        log += result.stdout
        for name, value in re.findall(r"(.*?)=(.*)", output.read_text()):
            context[f"steps.{step['id']}.outputs.{name}"] = value
        if result.returncode:
            break
    outputs = {name: evaluate(declared["value"], context) for name, declared in action["outputs"].items()}
    return Job(result.returncode, log, summary.read_text(encoding="utf-8"), outputs)
