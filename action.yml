name: appsetctl diff
description: Says what merging a pull request will do to the Applications of Argo CD ApplicationSets.
branding:
  icon: git-pull-request
  color: orange

inputs:
  fail-on:
    description: The changes that fail the job, from any, create, update, delete, destroy and never.
    default: destroy
  allow-delete-label:
    description: A pull request with this label may delete Applications. Empty for no such label.
    default: allow-delete
  base:
    description: The branch to compare with. By default the pull request's target, else the default branch.
    default: ""
  arguments:
    description: Further arguments for `appsetctl diff`, split at white space. Quotes and globs are not expanded.
    default: ""
  working-directory:
    description: Where the repository is checked out.
    default: .
  comment:
    description: Whether to keep one comment on the pull request up to date.
    default: "true"
  comment-id:
    description: Tells comments apart where the action runs more than once for a pull request.
    default: plan
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: 0 passed, 1 a change that fails the job, 2 no prediction, 3 an error in Argo CD.
    value: ${{ steps.diff.outputs.exit-code }}
  reports:
    description: The folder that holds plan.md, plan.html and plan.json.
    value: ${{ steps.diff.outputs.reports }}

# Values reach the scripts only through `env`: an expression inside `run` would be read as shell code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install appsetctl
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/integrations/github/install.sh"

    - id: diff
      name: Plan the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PROGRAMS: ${{ steps.install.outputs.programs }}
        BASE: ${{ inputs.base || github.base_ref || github.event.repository.default_branch }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        FAIL_ON: ${{ inputs.fail-on }}
        ALLOW_DELETE: ${{ contains(github.event.pull_request.labels.*.name, inputs.allow-delete-label) }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        bash "$GITHUB_ACTION_PATH/integrations/github/fetch-history.sh"
        bash "$GITHUB_ACTION_PATH/integrations/github/diff.sh"

    - name: Comment on the pull request
      if: ${{ inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      env:
        PROGRAMS: ${{ steps.install.outputs.programs }}
        REPORTS: ${{ steps.diff.outputs.reports }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        COMMENT_ID: ${{ inputs.comment-id }}
        TOKEN: ${{ inputs.token }}
      run: |
        "$PROGRAMS/python" -I "$GITHUB_ACTION_PATH/integrations/github/comment.py" "$REPORTS/plan.md"

    - name: Give the verdict
      shell: bash
      env:
        EXIT_CODE: ${{ steps.diff.outputs.exit-code }}
      run: exit "$EXIT_CODE"
