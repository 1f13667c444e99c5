# Both always run, since pre-commit names no file for a commit that only deletes some.
- id: uds-lsp
  name: uds-lsp check
  description: Report chimeras, drifted translations and broken ids in the files that a commit changes or breaks.
  entry: uds-lsp check --pre-commit
  language: python
  always_run: true
  require_serial: true
- id: uds-lsp-coverage
  name: uds-lsp coverage
  description: Fail when locales/COVERAGE.md is stale.
  entry: uds-lsp coverage --check --tracked
  language: python
  always_run: true
  pass_filenames: false
