# Include from .gitlab-ci.yml, and schedule a nightly pipeline. Set the CI variable IRLENS_DEB to the
# address of a package made by `make deb`. For comments on merge requests, set IRLENS_TOKEN to a
# project token with the scope `api`.

.irlens:
  image: debian:bookworm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - apt-get update && apt-get install -y ca-certificates curl git
    - curl -fsSL "$IRLENS_DEB" -o /tmp/irlens.deb
    - apt-get install -y /tmp/irlens.deb

irlens-ingest:
  extends: .irlens
  stage: build
  parallel:
    matrix:
      - CONFIG: [Release, MinSizeRel]
  variables:
    GIT_DEPTH: "0" # to find the nearest stored ancestor
  cache:
    key: irlens
    paths: [irlens.db]
    unprotect: true # merge requests read the default branch's store
    policy: pull
  script:
    - apt-get install -y clang cmake make
    - cmake -S . -B build -DCMAKE_BUILD_TYPE="$CONFIG" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - irlens capture build/compile_commands.json --out ir
    - mkdir stores && if [ -f irlens.db ]; then mv irlens.db "stores/$CONFIG.db"; fi
    - irlens ingest ir --commit "$CI_COMMIT_SHA" --config "$CONFIG" --db "stores/$CONFIG.db"
  artifacts:
    paths: [stores]
    expire_in: 1 day

irlens-verdict:
  extends: .irlens
  stage: test
  needs: [irlens-ingest]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables: {STORE_POLICY: pull}
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables: {STORE_POLICY: pull-push}
  resource_group: irlens-$CI_COMMIT_REF_SLUG # pipelines that save the store take turns
  cache:
    key: irlens
    paths: [irlens.db]
    unprotect: true
    policy: $STORE_POLICY
    when: always # also on a commit that fails the gate
  script:
    - irlens merge stores/*.db
    # To accept a finding, run a pipeline by hand with these two variables.
    - if [ -n "$ACCEPT" ]; then irlens accept "$ACCEPT" --commit "$CI_COMMIT_SHA" --reason "$REASON"; fi
    - irlens report --commit "$CI_COMMIT_SHA" --only changed --out public
    - irlens check --commit "$CI_COMMIT_SHA" --format junit >irlens.xml || [ $? -eq 1 ]
    - irlens check --commit "$CI_COMMIT_SHA" --format markdown --report-url "$CI_JOB_URL/artifacts/file/public" >summary.md || [ $? -eq 1 ]
    - |
      if [ -n "$CI_MERGE_REQUEST_IID" ] && [ -n "$IRLENS_TOKEN" ]; then
        curl -fsS -o /dev/null --header "PRIVATE-TOKEN: $IRLENS_TOKEN" --data-urlencode body@summary.md \
          "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      fi
    - irlens prune
    - irlens check --commit "$CI_COMMIT_SHA"
  artifacts:
    when: always
    paths: [public]
    reports:
      junit: irlens.xml

pages:
  stage: deploy
  dependencies: [irlens-verdict]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: always
  script: [test -f public/index.html]
  artifacts:
    paths: [public]
