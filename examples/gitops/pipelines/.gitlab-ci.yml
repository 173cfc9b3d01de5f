default:
  image:
    name: $TOOLS_IMAGE
    entrypoint: [""]
  before_script:
    - git config --global --add safe.directory "$PWD"

variables:
  GIT_DEPTH: "0"

review:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  script:
    - bash pipeline.sh review "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
  after_script:
    - bash pipeline.sh gitlab "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"

record:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $MANIFESTRY_SERVER
  # One at a time, so that two commits do not mix.
  resource_group: record
  variables:
    MANIFESTRY_TOKEN: $APPLY_TOKEN
  script:
    - bash pipeline.sh record "$CI_COMMIT_BRANCH"
