# A merge-request job that says what merging will do to Argo CD's Applications. See docs/ci.md.
appsetctl:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    FORCE_COLOR: "1"
  before_script:
    - pip install --quiet "${APPSETCTL_PACKAGE:?set it to where pip finds appsetctl}"
  script:
    - |
      # A merge-request pipeline fetches only its own ref, and a reused clone may still be shallow.
      set -- --quiet --tags --force --no-recurse-submodules
      if [ "$(git rev-parse --is-shallow-repository)" = true ]; then set -- "$@" --unshallow; fi
      git fetch "$@" origin '+refs/heads/*:refs/remotes/origin/*'
      git symbolic-ref refs/remotes/origin/HEAD "refs/remotes/origin/$CI_DEFAULT_BRANCH"
    - |
      base="$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
      set -- --base "origin/$base" --target-branch "$base" --fail-on "${APPSETCTL_FAIL_ON:-destroy}"
      case ",${CI_MERGE_REQUEST_LABELS:-}," in
        *",${APPSETCTL_ALLOW_DELETE_LABEL:-allow-delete},"*) set -- "$@" --allow-delete '*' ;;
      esac
      set -f
      for argument in ${APPSETCTL_ARGUMENTS:-}; do set -- "$@" "$argument"; done
      # Files of these names in the merge request must not pass for the reports.
      rm -f appsetctl-plan.html appsetctl-plan.md appsetctl-plan.json
      appsetctl diff "$@" --report html=appsetctl-plan.html \
        --report markdown=appsetctl-plan.md --report json=appsetctl-plan.json
  artifacts:
    when: always
    expose_as: appsetctl plan
    paths:
      - appsetctl-plan.html
      - appsetctl-plan.md
      - appsetctl-plan.json
