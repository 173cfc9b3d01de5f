name: manifestry
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container:
      image: ${{ vars.TOOLS_IMAGE }}
      options: --user root
    permissions:
      contents: read
      pull-requests: write
    # A slow review must not replace a newer one.
    concurrency:
      group: review-${{ github.event.number }}
      cancel-in-progress: true
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Review
        run: |
          git config --global --add safe.directory "$PWD"
          manifestry diff --base="origin/$GITHUB_BASE_REF" --format github || true
          bash pipeline.sh review "origin/$GITHUB_BASE_REF"
      - name: Summary
        if: ${{ !cancelled() }}
        run: cat comment.md >> "$GITHUB_STEP_SUMMARY"
      - name: Comment
        # A fork's token may not comment.
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          COMMENT_TOKEN: ${{ github.token }}
          COMMENTS: ${{ github.event.pull_request.comments_url }}
        run: bash pipeline.sh github "$COMMENTS"

  record:
    if: github.event_name == 'push' && vars.MANIFESTRY_SERVER != ''
    runs-on: ubuntu-latest
    container:
      image: ${{ vars.TOOLS_IMAGE }}
      options: --user root
    environment: manifestry
    # One at a time, so that two commits do not mix.
    concurrency: record
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - name: Record
        env:
          MANIFESTRY_SERVER: ${{ vars.MANIFESTRY_SERVER }}
          MANIFESTRY_TOKEN: ${{ secrets.APPLY_TOKEN }}
        run: |
          git config --global --add safe.directory "$PWD"
          bash pipeline.sh record "$GITHUB_REF_NAME"
