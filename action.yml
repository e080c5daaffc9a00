name: motionqc
description: Check skeletal animation, upload the report, and keep one pull-request comment up to date.

inputs:
  paths:
    description: Files, folders or globs to check, one to a line.
    default: .
  against:
    description: >-
      Judge the change from this revision or folder. "auto" is the pull request's base branch; empty judges every file
      in full. Needs a checkout with fetch-depth 0.
    default: auto
  changed:
    description: In place of "against", judge in full the files that changed since this revision.
    default: ""
  baseline:
    description: A file of accepted findings. It is used if it exists.
    default: motionqc.baseline.json
  args:
    description: Further arguments for "motionqc check", one to a line.
    default: ""
  name:
    description: The artifact's name. It also tells this job's comment from another's.
    default: motionqc-report
  comment:
    description: Whether to comment on the pull request.
    default: "true"
  pictures:
    description: >-
      Whether the comment shows its before and after pictures. They are stored in the repository under refs/motionqc,
      which no clone fetches, so the token needs contents write.
    default: "false"
  token:
    description: The token for the comment, which needs pull-requests write.
    default: ${{ github.token }}

outputs:
  verdict:
    description: pass, fail, or error if the run itself was wrong.
    value: ${{ steps.check.outputs.verdict }}

runs:
  using: composite
  steps:
    - uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/motionqc-cache
        key: motionqc-${{ inputs.name }}-${{ github.sha }}
        restore-keys: motionqc-${{ inputs.name }}-
    - id: check
      shell: bash
      # Inputs reach the script as variables, never as code.
      env:
        PATHS: ${{ inputs.paths }}
        AGAINST: ${{ inputs.against }}
        CHANGED: ${{ inputs.changed }}
        BASELINE: ${{ inputs.baseline }}
        ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
    - id: upload
      if: steps.check.outputs.verdict != 'error'
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}
        path: ${{ runner.temp }}/motionqc-report
        overwrite: true
    # Also after an error, or the comment would go on showing an earlier commit's verdict.
    - if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request }}
      # A pull request from a fork has no right to comment; the step summary still shows the result.
      continue-on-error: true
      uses: actions/github-script@v8
      env:
        NAME: ${{ inputs.name }}
        PICTURES: ${{ inputs.pictures }}
        ACTION_FOLDER: ${{ github.action_path }}
        VERDICT: ${{ steps.check.outputs.verdict }}
        ARTIFACT_URL: ${{ steps.upload.outputs.artifact-url }}
      with:
        github-token: ${{ inputs.token }}
        script: |
          await require(`${process.env.ACTION_FOLDER}/action/comment.cjs`)({ github, context, env: process.env });
    - if: steps.check.outputs.verdict != 'pass'
      shell: bash
      run: exit 1
