#!/usr/bin/env bash
# Installs appsetctl from the action's own checkout, so that the action's version is the program's.
set -euo pipefail

environment="$(mktemp -d "$RUNNER_TEMP/appsetctl-environment.XXXXXX")"
# The current folder holds the pull request's files: -I keeps Python from importing them.
"$PYTHON" -I -m venv "$environment"
programs="$environment/bin"
[[ -d $programs ]] || programs="$environment/Scripts"
"$programs/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
echo "programs=$programs" >>"$GITHUB_OUTPUT"
