# Add to .gitlab-ci.yml. Set the CI/CD variable TIDE_SOURCE to where you keep tide, as pip
# names it: a path, or git+ and a URL with a pinned commit.
.tide:
  image: python:3.12
  variables:
    WORLD: tide.toml
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - pip install "$TIDE_SOURCE"

tide-validate:
  extends: .tide
  script:
    - tide validate "$WORLD" || true  # for the job's log; the next line decides
    - tide validate "$WORLD" --format gitlab -o code-quality.json
  artifacts:
    when: always
    reports:
      codequality: code-quality.json

tide-diff:
  extends: .tide
  script:
    - |
      # A world that is new in this merge request has no history to rewrite.
      if git cat-file -e "$CI_MERGE_REQUEST_DIFF_BASE_SHA:$WORLD" 2>/dev/null; then
        git show "$CI_MERGE_REQUEST_DIFF_BASE_SHA:$WORLD" | tide diff - "$WORLD" --check --lead 2d
      fi
