# Copy to .github/workflows/irlens.yml. Set the repository variable IRLENS_DEB to the address of a
# package made by `make deb`, and let GitHub Pages deploy from Actions.
name: irlens

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 2 * * *"
  pull_request:
  workflow_dispatch:
    inputs:
      accept:
        description: Id of a finding to accept
      reason:
        description: Why it is intended

permissions:
  contents: read

# Runs that save the store take turns, or one would lose the other's commit.
concurrency:
  group: irlens-${{ github.ref }}

env:
  IRLENS_DEB: ${{ vars.IRLENS_DEB }}

jobs:
  ingest:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        config: [Release, MinSizeRel]
    env:
      CONFIG: ${{ matrix.config }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # to find the nearest stored ancestor
          filter: blob:none
      - name: Install irlens
        run: |
          curl -fsSL "$IRLENS_DEB" -o "$RUNNER_TEMP/irlens.deb"
          sudo apt-get update
          sudo apt-get install -y clang "$RUNNER_TEMP/irlens.deb"
      - uses: actions/cache/restore@v4
        with:
          path: irlens.db
          key: irlens-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: irlens-
      - name: Compile to IR
        run: |
          cmake -S . -B build -DCMAKE_BUILD_TYPE="$CONFIG" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
          irlens capture build/compile_commands.json --out ir
      - name: Ingest
        run: irlens ingest ir --commit "$GITHUB_SHA" --config "$CONFIG"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }} # an unreadable file fails the job, and the rest is still stored
        with:
          name: store-${{ matrix.config }}
          path: irlens.db
          retention-days: 1

  verdict:
    needs: ingest
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - name: Install irlens
        run: |
          curl -fsSL "$IRLENS_DEB" -o "$RUNNER_TEMP/irlens.deb"
          sudo apt-get update
          sudo apt-get install -y "$RUNNER_TEMP/irlens.deb"
      - uses: actions/cache/restore@v4 # if only this job is run again, it keeps later commits
        with:
          path: irlens.db
          key: irlens-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: irlens-
      - uses: actions/download-artifact@v4
        with:
          pattern: store-*
          path: stores
      - name: Merge the matrix
        run: irlens merge stores/*/irlens.db
      - name: Accept a finding
        if: inputs.accept
        env:
          FINDING: ${{ inputs.accept }}
          REASON: ${{ inputs.reason }}
        run: irlens accept "$FINDING" --commit "$GITHUB_SHA" --reason "$REASON"
      - name: Write the report and the summary
        run: |
          irlens report --commit "$GITHUB_SHA" --only changed
          irlens check --commit "$GITHUB_SHA" --format markdown >summary.md || [ $? -eq 1 ]
          cat summary.md >>"$GITHUB_STEP_SUMMARY"
      - name: Comment on the pull request
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file summary.md --edit-last --create-if-none
      - uses: actions/upload-pages-artifact@v3
        with:
          path: irlens-report
          retention-days: 14
      - name: Thin the store
        if: github.event_name != 'pull_request'
        run: irlens prune
      - uses: actions/cache/save@v4
        if: github.event_name != 'pull_request'
        with:
          path: irlens.db
          key: irlens-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Gate
        run: irlens check --commit "$GITHUB_SHA"

  publish:
    needs: verdict
    if: ${{ !cancelled() && github.event_name != 'pull_request' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
