default:
  image:
    name: $TOOLS_IMAGE
    entrypoint: [""]

variables:
  # The `Accept:` trailers of earlier commits count too.
  GIT_DEPTH: "0"

plan:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  # The ID token lasts this long; without it, five minutes.
  timeout: 30m
  id_tokens:
    MANIFESTRY_TOKEN: {aud: manifestry}
  script:
    - bash pipeline.sh plan "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
  after_script:
    - >-
      curl -fsS -H "PRIVATE-TOKEN: $COMMENT_TOKEN" --data-urlencode body@comment.md
      "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"

apply:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  # One at a time, so that two commits do not mix.
  resource_group: fleet
  # The ID token lasts this long; without it, five minutes.
  timeout: 30m
  id_tokens:
    MANIFESTRY_TOKEN: {aud: manifestry}
  script:
    - bash pipeline.sh apply "$CI_COMMIT_BRANCH" "$CI_PROJECT_URL/-/commit/$CI_COMMIT_SHA"
