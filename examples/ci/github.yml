# Copy to .github/workflows/tide.yml. Set the repository variable TIDE_SOURCE to where you
# keep tide, as pip names it: a path, or git+ and a URL with a pinned commit.
name: tide
on: pull_request

permissions:
  contents: read

jobs:
  tide:
    runs-on: ubuntu-latest
    env:
      WORLD: tide.toml
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install tide
        env:
          TIDE_SOURCE: ${{ vars.TIDE_SOURCE }}
        run: pip install "$TIDE_SOURCE"
      - name: Lint the world
        run: tide validate "$WORLD" --format github
      - name: Stop an edit that rewrites history
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        shell: bash
        run: |
          # A world that is new in this pull request has no history to rewrite.
          if git cat-file -e "$BASE:$WORLD" 2>/dev/null; then
            git show "$BASE:$WORLD" |
              tide diff - "$WORLD" --check --lead 2d --format markdown |
              tee -a "$GITHUB_STEP_SUMMARY"
          fi
