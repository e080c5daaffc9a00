#!/usr/bin/env bash
# Runs the gate for action.yml, and leaves the job's failure to its last step so that the report is uploaded first.
set -uo pipefail

# An earlier step of the job may have used the folder, and this run may stop before motionqc starts.
rm -f "$RUNNER_TEMP/motionqc-report/"{report.json,summary.md}

args=(--out "$RUNNER_TEMP/motionqc-report" --cache-dir "$RUNNER_TEMP/motionqc-cache" --reporter "markdown,github")
against=${AGAINST:-}
if [ "$against" = auto ]; then
  against=${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}
  if grep -qE '^--(changed|against)(=|$)' <<<"$ARGS"; then
    against=
  elif [ -n "$against" ] && [ -z "$CHANGED" ] && [ "$(git rev-parse --is-shallow-repository)" != false ]; then
    echo "::warning title=motionqc::The checkout has no history, so every file is judged in full and no loss is seen. Check out with fetch-depth: 0."
    against=
  fi
fi
if [ -n "$CHANGED" ]; then
  args+=("--changed=$CHANGED")
elif [ -n "$against" ]; then
  args+=("--against=$against")
fi
if [ -f "$BASELINE" ]; then
  args+=(--baseline "$BASELINE")
elif [ "$BASELINE" != motionqc.baseline.json ]; then
  args+=(--no-baseline)
fi
while IFS= read -r line; do
  if [ -n "$line" ]; then args+=("$line"); fi
done <<<"$ARGS"$'\n--\n'"$PATHS"

# Used straight from its repository, the action has not been built yet.
if [ ! -f "$GITHUB_ACTION_PATH/dist/cli.js" ]; then npm ci --prefix "$GITHUB_ACTION_PATH" --include=dev; fi

node "$GITHUB_ACTION_PATH/dist/cli.js" check "${args[@]}"
case $? in
  0) verdict=pass ;;
  1) if [ -f "$RUNNER_TEMP/motionqc-report/report.json" ]; then verdict=fail; else verdict=error; fi ;;
  *) verdict=error ;;
esac
echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
