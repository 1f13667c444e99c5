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
  cache:
    description: Whether to keep what was read from the files for the next run, with actions/cache.
    default: "true"
  report:
    description: A file, from the workspace, to write the HTML report to. It is written even if the check fails.
    default: ""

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
      id: install
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
      run: |
        if ! python3 -P -c '' 2>/dev/null; then
          echo '::error::uds-lsp needs Python 3.11 or later as python3. Run actions/setup-python before it.'
          exit 2
        fi
        python3 -P -m venv "$RUNNER_TEMP/uds-lsp"
        PATH="$RUNNER_TEMP/uds-lsp/bin:$PATH"
        python -P -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "cache=uds-lsp-$RUNNER_OS-$(cksum <<<"$INPUT_PATH" | tr ' ' -)" >>"$GITHUB_OUTPUT"
    # Each file is compared by its content, so the latest cache serves any commit.
    - name: Restore the cache
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v4
      id: restore
      with:
        path: ${{ runner.temp }}/uds-lsp-cache
        key: ${{ steps.install.outputs.cache }}-${{ github.sha }}
        restore-keys: ${{ steps.install.outputs.cache }}-
    - name: Check
      id: check
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_REPORT: ${{ inputs.report }}
      run: |
        PATH="$RUNNER_TEMP/uds-lsp/bin:$PATH"
        UDS_LSP_CACHE="$RUNNER_TEMP/uds-lsp-cache" python "$GITHUB_ACTION_PATH/action/run.py"
    # actions/cache by itself saves only after a job that passed, and a failed check is the one that runs again.
    - name: Save the cache
      if: ${{ !cancelled() && inputs.cache == 'true' && steps.restore.outputs.cache-hit != 'true' && steps.check.outputs.errors != '' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/uds-lsp-cache
        key: ${{ steps.restore.outputs.cache-primary-key }}
