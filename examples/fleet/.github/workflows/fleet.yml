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
    container:
      image: ${{ vars.TOOLS_IMAGE }}
      options: --user root
    permissions:
      contents: read
      pull-requests: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - name: Plan
        run: bash pipeline.sh plan "origin/$GITHUB_BASE_REF"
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
    container:
      image: ${{ vars.TOOLS_IMAGE }}
      options: --user root
    permissions:
      contents: read
      id-token: write
    environment: fleet
    # One at a time, so that two commits do not mix.
    concurrency: fleet
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - name: Apply
        env:
          SOPS_AGE_KEY: ${{ secrets.SOPS_AGE_KEY }}
        run: bash pipeline.sh apply "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/commit/$GITHUB_SHA"
