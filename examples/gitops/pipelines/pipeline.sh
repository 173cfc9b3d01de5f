#!/usr/bin/env bash
# What both CI services run, in a clone that has its whole history.
#
#   pipeline.sh review BASE    writes comment.md, and fails if the change would
#   pipeline.sh github URL     keeps comment.md as the one review among a pull request's comments, which are at URL
#   pipeline.sh gitlab URL     the same for a merge request's notes
#   pipeline.sh record BRANCH  applies the commit, if it is still the head of BRANCH
set -euo pipefail

mark='<!-- manifestry review -->'

review() {
  local status=0
  rm -f comment.md
  manifestry diff --base="$1" --format markdown > comment.md || status=$?
  [ -s comment.md ] || echo "### Manifestry could not review this change; the job's log says why" > comment.md
  # Exit 1 only says that something would change.
  [ "$status" -le 1 ]
}

# The token goes through a pipe, since other users of a machine can read a command's arguments.
request() { curl -fsS -H @<(echo "Authorization: Bearer $COMMENT_TOKEN") -H 'Content-Type: application/json' "$@"; }

# Prints the id of the review among the comments at $1. Anyone can write the mark, so the jq filter $2 says which are ours.
earlier() {
  local page=1 comments id
  while comments=$(request "$1?per_page=100&page=$page"); do
    id=$(jq --arg mark "$mark" "first(.[] | select(($2) and (.body | startswith(\$mark))) | .id)" <<< "$comments")
    if [ -n "$id" ] || [ "$(jq length <<< "$comments")" -lt 100 ]; then
      echo "$id"
      return
    fi
    page=$((page + 1))
  done
  return 1
}

send() { jq -Rs --arg mark "$mark" '{body: "\($mark)\n\(.)"}' comment.md | request -X "$1" --data-binary @- "$2" > /dev/null; }

github() {
  local id
  id=$(earlier "$1" '.user.login == "github-actions[bot]"')
  if [ -n "$id" ]; then send PATCH "${1%/*/comments}/comments/$id"; else send POST "$1"; fi
}

gitlab() {
  local user id
  user=$(request "${1%%/projects/*}/user" | jq .id)
  id=$(earlier "$1" ".author.id == $user")
  if [ -n "$id" ]; then send PUT "$1/$id"; else send POST "$1"; fi
}

# An old job that someone runs again must not take the history back.
record() {
  local head
  head=$(git ls-remote --exit-code origin "refs/heads/$1" | cut -f1)
  if [ "$head" = "$(git rev-parse HEAD)" ]; then manifestry apply; else echo "Skipping, since $1 has moved on to $head."; fi
}

case "${1:-} $#" in
  "review 2" | "github 2" | "gitlab 2" | "record 2") "$@" ;;
  *) echo "usage: $0 review BASE | github URL | gitlab URL | record BRANCH" >&2; exit 2 ;;
esac
