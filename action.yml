name: git medic
description: Checks the Markdown task boards that coding agents keep in git, or opens their repair as a pull request
branding:
  icon: activity
  color: green

inputs:
  mode:
    description: "`check` annotates and fails on new damage, `propose` opens the repair, and `install` only puts git medic on the PATH"
    default: check
  args:
    description: More options for the command, split as a shell does, such as `--fail-on warning`
    default: ""
  token:
    description: Opens the pull request. One that is opened with the default token starts no checks.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: release
      name: Get the release
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/download"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}

    - id: cache
      name: Look for an earlier build
      if: steps.release.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/git-medic
        key: ${{ steps.release.outputs.key }}

    - name: Build
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # Away from the checkout, whose toolchain file and cargo settings are for another program.
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/git-medic"

    # Saved now, since a job that fails on a finding would save nothing at its end.
    - name: Keep the build
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/git-medic
        key: ${{ steps.release.outputs.key }}

    - name: Run git medic
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/run"
      env:
        MODE: ${{ inputs.mode }}
        OPTIONS: ${{ inputs.args }}
        GH_TOKEN: ${{ inputs.token }}
