# Include from .gitlab-ci.yml, fill in the four variables, and schedule a nightly pipeline. For comments
# on merge requests, set the CI variable IRLENS_TOKEN to a project token with the scope `api`, for the
# environment irlens-comment alone, so that the tests do not see it.

irlens:
  image: debian:bookworm
  variables:
    IRLENS_GIT: "" # the address that you cloned irlens from
    IRLENS_COMMIT: "" # the full hash of the release to use
    PACKAGES: clang cmake ninja-build # what your build needs
    TEST_OPTIONS: "" # such as: -- -DBUILD_TESTING=ON
    GIT_DEPTH: "0" # to find the merge base
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: irlens-$CI_COMMIT_REF_SLUG # jobs that save one store take turns
  cache:
    - key: irlens-program-bookworm-$IRLENS_COMMIT
      paths: [.irlens]
      when: always
    - key: irlens-store-$CI_COMMIT_REF_SLUG # a merge request has its own, with its merge base
      paths: [irlens.db]
      when: always # also after a commit that fails the gate
  before_script:
    - apt-get update
    - apt-get install -y ca-certificates git make $PACKAGES
    - |
      if [ ! -d .irlens ]; then
        git clone --no-checkout "$IRLENS_GIT" .irlens
        git -C .irlens checkout --detach "$IRLENS_COMMIT"
      fi
    - echo /.irlens >>.git/info/exclude
    - .irlens/.ci/packages install build
    - test -x .irlens/build/irlens || make -C .irlens -j "$(nproc)"
    - export PATH="$PWD/.irlens/build:$PATH"
  script:
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - |
      if [ -z "$base" ] && [ ! -f irlens.db ]; then
        base=$(git rev-parse -q --verify "$CI_COMMIT_BEFORE_SHA^{commit}" || git rev-parse -q --verify HEAD~ || true)
      fi
    # If the build fails, so does the job, and no later line runs.
    - irlens test --only changed ${base:+--base "$base"} $TEST_OPTIONS
    - irlens check --format junit >irlens.xml || [ $? -eq 1 ]
    - irlens check --format markdown --report-url "$CI_JOB_URL/artifacts/file/irlens-report" >summary.md || [ $? -eq 1 ]
    - irlens prune
    - irlens check
  artifacts:
    when: always
    paths: [irlens-report, summary.md]
    reports:
      junit: irlens.xml

# Only if there is a warning or an error, or an earlier comment to correct. A fork has no token.
irlens-comment:
  image: debian:bookworm
  needs: [irlens]
  environment: {name: irlens-comment, action: access}
  variables:
    GIT_STRATEGY: none
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  allow_failure: true
  before_script:
    - apt-get update
    - apt-get install -y ca-certificates curl jq
  script:
    - |
      if [ -z "$IRLENS_TOKEN" ] || [ ! -s summary.md ]; then exit 0; fi
      notes=$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes
      api() { curl -fsS --header "PRIVATE-TOKEN: $IRLENS_TOKEN" "$@"; }
      { echo '<!-- irlens -->'; cat summary.md; } >comment.md
      id=$(api "$notes?per_page=100" | jq '[.[] | select(.body | startswith("<!-- irlens -->"))][0].id // empty')
      if [ -n "$id" ]; then
        api -o /dev/null -X PUT --data-urlencode body@comment.md "$notes/$id"
      elif jq -e 'any(.findings[]; .severity != "note")' irlens-report/report.json; then
        api -o /dev/null --data-urlencode body@comment.md "$notes"
      fi
