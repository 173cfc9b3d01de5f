default:
  image: $TOOLS_IMAGE

plan:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    MANIFESTRY_TOKEN: $PLAN_TOKEN
  script:
    # Exit 1 only says that something would change.
    - manifestry diff fleet --owner fleet --prune --format markdown > comment.md || [ $? = 1 ]
  after_script:
    - >-
      curl -fsS -H "PRIVATE-TOKEN: $COMMENT_TOKEN" --data-urlencode body@comment.md
      "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"

apply:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  # One at a time, so that two commits do not mix.
  resource_group: fleet
  variables:
    MANIFESTRY_TOKEN: $APPLY_TOKEN
  script:
    - >-
      manifestry apply fleet <(sops -d secrets/fleet.sops.yaml) --owner fleet --prune --fail-on-held
      -m "$CI_COMMIT_TITLE" --author "$CI_COMMIT_AUTHOR" --source "$CI_PROJECT_URL/-/commit/$CI_COMMIT_SHA"
