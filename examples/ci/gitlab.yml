# Add to .gitlab-ci.yml. Set the CI/CD variable TIDE_SOURCE to where you keep tide, as pip
# names it: a path such as ./vendor/tide, or git+ and a URL with a commit.
#
# These jobs have no `rules`, so they join the pipeline that you already run, on every branch.
# A merge request shows Code Quality only if its target branch has a report too.
.tide:
  # Every pipeline has .pre, whatever its `stages`. If you have no other jobs, write test:
  # GitLab runs no pipeline that is all .pre.
  stage: .pre
  image: python:3.12
  variables:
    WORLDS: . # files or folders, with spaces between them
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive # for a tide or worlds kept in one
  before_script:
    - pip install "$TIDE_SOURCE"
  artifacts:
    when: always
    reports:
      codequality: code-quality.json

tide-validate:
  extends: .tide
  script:
    - tide validate $WORLDS || true # for the job's log; the next line decides
    - tide validate $WORLDS --format gitlab -o code-quality.json

# Use --strict in place of --check to fail on a concern too.
tide-diff:
  extends: .tide
  script:
    - git fetch origin "${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}"
    - tide diff --against FETCH_HEAD $WORLDS --lead 2d || true # for the job's log
    - tide diff --against FETCH_HEAD $WORLDS --lead 2d --check --format gitlab -o code-quality.json
