name: fleet
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  MANIFESTRY_SERVER: ${{ vars.MANIFESTRY_SERVER }}

jobs:
  plan:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container: ${{ vars.TOOLS_IMAGE }}
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - name: Plan
        env:
          MANIFESTRY_TOKEN: ${{ secrets.PLAN_TOKEN }}
        # Exit 1 only says that something would change.
        run: |
          manifestry diff fleet --owner fleet --prune --format markdown > comment.md || [ $? = 1 ]
      - name: Comment
        if: ${{ !cancelled() }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
          COMMENTS: ${{ github.event.pull_request.comments_url }}
        run: |
          jq -Rs '{body: .}' comment.md | curl -fsS -H "Authorization: Bearer $GITHUB_TOKEN" --data-binary @- "$COMMENTS"

  apply:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    container: ${{ vars.TOOLS_IMAGE }}
    environment: fleet
    # One at a time, so that an older commit cannot overtake a newer one.
    concurrency: fleet
    steps:
      - uses: actions/checkout@v5
      - name: Apply
        env:
          MANIFESTRY_TOKEN: ${{ secrets.APPLY_TOKEN }}
          SOPS_AGE_KEY: ${{ secrets.SOPS_AGE_KEY }}
          MESSAGE: ${{ github.event.head_commit.message }}
          AUTHOR: ${{ github.event.head_commit.author.name }}
          COMMIT: ${{ github.event.head_commit.url }}
        run: |
          manifestry apply fleet <(sops -d secrets/fleet.sops.yaml) --owner fleet --prune --fail-on-held \
            -m "${MESSAGE:0:1000}" --author "$AUTHOR" --source "$COMMIT"
