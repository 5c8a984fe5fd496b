# Copy to .github/workflows/irlens.yml, and fill in the four values under `env`.
name: irlens

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 2 * * *"
  pull_request:

permissions:
  contents: read
  pull-requests: write # a fork's pull request gets a token that only reads

# Runs that save the store take turns, or one would lose the other's commit. Without `queue`, a third
# run would cancel the one that waits.
concurrency:
  group: irlens-${{ github.ref }}
  queue: max

env:
  IRLENS_GIT: "" # the address that you cloned irlens from
  IRLENS_COMMIT: "" # the full hash of the release to use
  PACKAGES: clang cmake ninja-build # what your build needs
  TEST_OPTIONS: "" # such as: -- -DBUILD_TESTING=ON

jobs:
  irlens:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # to find the merge base
          persist-credentials: false # the tests need no token
      - uses: actions/cache@v4
        with:
          path: ~/irlens
          key: irlens-program-ubuntu-24.04-${{ env.IRLENS_COMMIT }}
      - name: Install irlens
        run: |
          sudo apt-get update
          sudo apt-get install -y $PACKAGES
          if [ ! -d ~/irlens ]; then
            git clone --no-checkout "$IRLENS_GIT" ~/irlens
            git -C ~/irlens checkout --detach "$IRLENS_COMMIT"
          fi
          ~/irlens/.ci/packages install build
          [ -x ~/irlens/build/irlens ] || make -C ~/irlens -j "$(nproc)"
          echo ~/irlens/build >>"$GITHUB_PATH"
      - uses: actions/cache/restore@v4 # a pull request reads the default branch's
        with:
          path: irlens.db
          key: irlens-store-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: irlens-store-
      - name: Build and test # if the build fails, so does the job, and no later step runs
        env:
          BEFORE: ${{ github.event.before }}
        run: |
          base=
          if [ -n "$GITHUB_BASE_REF" ]; then
            base=origin/$GITHUB_BASE_REF
          elif [ ! -f irlens.db ]; then
            base=$(git rev-parse -q --verify "${BEFORE:-HEAD~}^{commit}" || true)
          fi
          irlens test --only changed ${base:+--base "$base"} $TEST_OPTIONS
      - name: Write the summary
        run: |
          irlens check --format markdown >summary.md || [ $? -eq 1 ]
          cat summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: irlens-report
          path: irlens-report
      - name: Thin the store
        if: github.event_name != 'pull_request'
        run: irlens prune
      - uses: actions/cache/save@v4
        if: github.event_name != 'pull_request'
        with:
          path: irlens.db
          key: irlens-store-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Comment # only if there is a warning or an error, or an earlier comment to correct
        if: github.event.pull_request.head.repo.full_name == github.repository
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          issues=repos/$GITHUB_REPOSITORY/issues
          { echo '<!-- irlens -->'; cat summary.md; } >comment.md
          id=$(gh api --paginate "$issues/$NUMBER/comments" |
            jq -s '[.[][] | select(.user.type == "Bot" and (.body | startswith("<!-- irlens -->")))][0].id // empty')
          if [ -n "$id" ]; then
            gh api --silent -X PATCH "$issues/comments/$id" -F body=@comment.md
          elif jq -e 'any(.findings[]; .severity != "note")' irlens-report/report.json; then
            gh api --silent "$issues/$NUMBER/comments" -F body=@comment.md
          fi
      - name: Gate
        run: irlens check
