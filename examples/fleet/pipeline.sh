#!/usr/bin/env bash
# What both CI services run, in a clone that has its whole history.
#
#   pipeline.sh plan BASE             writes comment.md, on the commits that BASE lacks
#   pipeline.sh apply BRANCH URL      applies the commit at URL, if it is still the head of BRANCH
set -euo pipefail

fleet=(fleet --owner fleet --prune)
# This set holds the last commit that was applied. It is stored in the same transaction as that commit's documents.
applied=platform/applied-commit

# A job's container may run as another user than the one who owns the clone.
git() { command git -c safe.directory="$PWD" "$@"; }

# One field of the commit, cut between two characters to a length that the server takes.
commit() { git log -1 --format="$1" | jq -Rr '.[:1000]'; }

# Adds `--accept` to `fleet` for each `Accept:` trailer of the commits after the given one.
accept_since() {
  local trailers trailer
  trailers=$(git log --format='%(trailers:key=Accept,valueonly,unfold)' HEAD ${1:+"^$1"} -- | sort -u)
  while read -r trailer; do
    [ -n "$trailer" ] || continue
    # With --help, the command only checks the flag. A commit cannot be corrected, so a bad trailer must not be an
    # error: it would stop every later commit too.
    if manifestry apply "--accept=$trailer" --help > /dev/null 2>&1; then
      fleet+=("--accept=$trailer")
    else
      printf 'Ignoring the trailer Accept: %q, which names no hazard.\n' "$trailer" >&2
    fi
  done <<< "$trailers"
}

plan() {
  local stored
  accept_since "$1"
  # Sent back as it is, so that the plan does not prune it.
  stored=$(mktemp)
  if manifestry get ps "$applied" > "$stored" 2> /dev/null; then fleet+=("$stored"); fi
  # Exit 1 only says that something would change.
  manifestry diff "${fleet[@]}" --format markdown > comment.md || [ $? = 1 ]
}

apply() {
  local this head last
  this=$(git rev-parse HEAD)
  head=$(git ls-remote --exit-code origin "refs/heads/$1" | cut -f1)
  if [ "$this" != "$head" ]; then
    echo "Skipping $this, since $1 has moved on to $head."
    return
  fi

  last=$(manifestry get ps "$applied" -o json | jq -r .spec.values.commit) || true
  # On the first run, or after a forced push, only what this commit brought counts.
  if ! [[ $last =~ ^[0-9a-f]+$ ]] || ! git merge-base --is-ancestor "$last" HEAD; then
    last=$(git rev-parse --quiet --verify HEAD^) || true
  fi
  accept_since "$last"

  manifestry apply "${fleet[@]}" <(sops -d secrets/fleet.sops.yaml) - --fail-on-held \
    --message="$(commit %s)" --author="$(commit '%an <%ae>')" --source="$2" <<EOF
apiVersion: manifestry/v1
kind: ParameterSet
metadata: {namespace: ${applied%/*}, name: ${applied#*/}}
spec:
  values: {commit: "$this"}
EOF
}

case "${1:-} $#" in
  "plan 2" | "apply 3") "$@" ;;
  *) echo "usage: $0 plan BASE | apply BRANCH URL" >&2; exit 2 ;;
esac
