name: uds-lsp
description: Annotate a pull request with its new findings, and sum up the translations and specs that it affects.
branding:
  icon: check-circle
  color: blue

inputs:
  path:
    description: The folder to check, from the workspace.
    default: .
  since:
    description: The branch, tag or commit to compare with. Without it, a pull request's base, or else nothing.
    default: ""
  fail-on:
    description: The mildest new finding that fails the step, of error, warning and never.
    default: error

outputs:
  errors:
    description: The number of new errors.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of new warnings.
    value: ${{ steps.check.outputs.warnings }}

# Inputs reach the script as variables, so no shell reads them. -P keeps Python from importing the project's files.
runs:
  using: composite
  steps:
    - name: Install uds-lsp
      shell: bash
      run: |
        if ! python3 -P -c '' 2>/dev/null; then
          echo '::error::uds-lsp needs Python 3.11 or later as python3. Run actions/setup-python before it.'
          exit 2
        fi
        python3 -P -m venv "$RUNNER_TEMP/uds-lsp"
        PATH="$RUNNER_TEMP/uds-lsp/bin:$PATH"
        python -P -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
    - name: Check
      id: check
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: |
        PATH="$RUNNER_TEMP/uds-lsp/bin:$PATH"
        python "$GITHUB_ACTION_PATH/action/run.py"
