# Copy to .github/workflows/tide.yml. Set the repository variable TIDE_SOURCE to where you
# keep tide, as pip names it: a path such as ./vendor/tide, or git+ and a URL with a commit.
name: tide
on: pull_request

permissions:
  contents: read

jobs:
  tide:
    runs-on: ubuntu-latest
    env:
      WORLDS: . # files or folders, with spaces between them
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          submodules: recursive # for a tide or worlds kept in one; a private one needs a token
          persist-credentials: false # for worlds in LFS, make this true and add lfs: true
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install tide
        env:
          TIDE_SOURCE: ${{ vars.TIDE_SOURCE }}
        run: pip install "$TIDE_SOURCE"
      # The job runs on a trial merge. Its first parent, HEAD^1, is the target branch as it is
      # now; the pull request's base.sha can be older. Use --strict to fail on a concern too.
      - name: Stop an edit that rewrites the past
        run: tide diff --against HEAD^1 $WORLDS --check --lead 2d --format github
      - name: Show what the edit does
        if: ${{ !cancelled() }}
        run: tide diff --against HEAD^1 $WORLDS --lead 2d --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Lint the worlds
        if: ${{ !cancelled() }}
        run: tide validate $WORLDS --format github
