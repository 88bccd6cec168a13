"""Real Argo CD on a real Kubernetes API server, in a network namespace that has only loopback."""

import argparse
import os
import subprocess
import sys

from tests.conformance.recorder import api, processes, servers


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.conformance.lab", description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("up", help="install and start the lab")
    actions.add_parser("down", help="stop the lab, and remove its folder")
    run = actions.add_parser("run", help="run a command in the lab, with kubectl and argocd set up")
    run.add_argument("program")
    run.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if options.action == "down":
        processes.stop_all()
        return 0
    servers.enter()
    with processes.exclusive():
        servers.start_argocd({})
        return _run([options.program, *options.arguments]) if options.action == "run" else 0


def _run(command):
    client = {"ARGOCD_OPTS": f"--server 127.0.0.1:{api.ARGOCD} --plaintext"}
    return subprocess.run(command, env=os.environ | processes.environment() | client, check=False).returncode


if __name__ == "__main__":
    try:
        sys.exit(main())
    except processes.LabError as error:
        sys.exit(f"error: {error}")
