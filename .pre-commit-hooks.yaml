- id: tide-validate
  name: tide validate
  description: Check tide worlds. Set `files` if yours have other names.
  entry: tide validate
  language: python
  # tide.toml, *.tide.toml, and the TOML files under a folder named worlds
  files: '(^|/)(([^/]*\.)?tide\.toml|worlds/(.*/)?(?!pyproject\.toml)[^/]*\.toml)$'
  require_serial: true
  # pre-commit hides the output of a hook that passes, and with it any warnings.
  verbose: true

- id: tide-diff
  name: tide diff
  description: Stop an edit that rewrites a live world's past. Set `args` for another branch.
  entry: tide diff --check
  args: [--against, origin/main, .]
  language: python
  # A list of files would leave out deletions, links and submodules.
  pass_filenames: false
  always_run: true
  verbose: true
