#!/usr/bin/env bash
# The work of action.yml, whose inputs arrive as variables. Exits as lint does, or else as trim --against does.
set -euo pipefail

# Only the paid step gets the key.
key=${INPUT_KEY:-}
unset INPUT_KEY
cd -- "${INPUT_ROOT:-.}"
scratch=$(mktemp -d "${RUNNER_TEMP:-${TMPDIR:-/tmp}}/trimwrit.XXXXXX")
trap '[ ! -d "$scratch/base" ] || git worktree remove --force "$scratch/base"; rm -rf "$scratch"' EXIT

say() { printf '%s\n\n' "$1" >>"$GITHUB_STEP_SUMMARY"; }
commit_of() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }

# Where this branch left the base or, in a shallow clone, the base itself.
find_base() {
  local commit
  commit=$(commit_of "origin/$1" || commit_of "$1" ||
    { git fetch --quiet --no-tags --end-of-options origin "$1" 2>/dev/null && commit_of FETCH_HEAD; }) || return
  git merge-base HEAD "$commit" || echo "$commit"
}

# The top-level "tokens" of lint's JSON, or nothing where lint refuses.
tokens_in() {
  { trimwrit lint --json --root="$1" 2>/dev/null || true; } | sed -n 's/^  "tokens": \([0-9]*\),$/\1/p'
}

# Other events, such as workflow_run and issue_comment, may have a fork's code checked out.
is_own_code() {
  case ${GITHUB_EVENT_NAME:-} in
    push | schedule | workflow_dispatch) true ;;
    pull_request | pull_request_target) [ "${HEAD_REPOSITORY:-}" = "$GITHUB_REPOSITORY" ] ;;
    *) false ;;
  esac
}

# trim quotes the rule files, and none of their lines may count as a workflow command.
trim() {
  local token code=0
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "::stop-commands::$token"
  rm -f "$scratch/report.md"
  trimwrit trim --report="$scratch/report.md" "$@" 2>&1 || code=$?
  echo "::$token::"
  [ ! -f "$scratch/report.md" ] || say "$(cat "$scratch/report.md")"
  return "$code"
}

status=0
trimwrit lint --github --skip="${INPUT_SKIP:-}" || status=$?
case $status in 0 | 1 | 3) ;; *) exit "$status" ;; esac

base="" before=""
if [ -n "${INPUT_BASE:-}" ]; then
  base=$(find_base "$INPUT_BASE") || echo "::warning title=trimwrit::The base was not found. Check out with fetch-depth: 0."
fi
if [ -n "$base" ]; then
  git -c core.hooksPath=/dev/null worktree add --quiet --detach "$scratch/base" "$base"
  folder="$scratch/base/$(git rev-parse --show-prefix)"
  mkdir -p "$folder"
  before=$(tokens_in "$folder")
fi
now=$(tokens_in .)

say "## trimwrit"
if [ -n "$before" ]; then
  say "**$(printf '%+d' $((now - before))) tokens** on every request: about $before at ${base:0:7}, and $now now."
else
  say "About **$now tokens** on every request. There is no base to compare with."
fi
say "What \`trimwrit trim --budget 0 --take all --apply\` would do, at no cost:"
trim --budget=0 --take=all || say "trim made no report. The log says why."

if [ -n "$key" ]; then
  if ! is_own_code; then
    say "The edit was not tested: the key is never used where the code may be a fork's."
  elif [ -z "$base" ]; then
    say "The edit was not tested: there is no base."
  else
    paid=0
    ANTHROPIC_API_KEY=$key trim --against="$base" --yes --max-usd="${INPUT_MAX_USD:-5}" || paid=$?
    if [ "$paid" = 4 ]; then
      echo "::warning title=trimwrit::No changed rule could be measured."
    elif [ "$status" = 0 ]; then
      status=$paid
    fi
  fi
fi
exit "$status"
