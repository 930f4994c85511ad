# Checks changes to the engram9 store, and publishes its pages after a merge.
<% stamp %>
name: <% .Name %>

on:
  pull_request:
    # A new base, as when the request below it in a stack is merged, counts as an edit.
    types: [opened, synchronize, reopened, edited]
  merge_group:
  push:
    branches: [<% filter .Branch %>]

permissions:
  contents: read

env:
  # Where to build engram9 from, unless it is on PATH: a git URL, and a tag or commit.
  # Pull requests from forks get no variables. If you take any, write the values here.
  ENGRAM9_SOURCE: ${{ vars.ENGRAM9_SOURCE }}
  ENGRAM9_REF: ${{ vars.ENGRAM9_REF }}
  # Or, in place of a build, the URL of a release's archive for Linux and its checksum.
  ENGRAM9_ARCHIVE: ${{ vars.ENGRAM9_ARCHIVE }}
  ENGRAM9_SHA256: ${{ vars.ENGRAM9_SHA256 }}

defaults:
  run:
    shell: bash

jobs:
  check:
    if: github.event_name == 'pull_request' || github.event_name == 'merge_group'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    outputs:
      report: ${{ steps.check.outputs.report }}
    steps:
      # This is a trial merge: HEAD^1 is the base, and HEAD^2 the pull request.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      # A queue may squash or rebase. Its base holds the requests that are ahead of this one.
      - name: Make a trial merge of the queue's entry
        if: github.event_name == 'merge_group'
        env:
          BASE: ${{ github.event.merge_group.base_sha }}
        run: |
          merge=$(git -c user.name=engram9 -c user.email=engram9@localhost commit-tree -m 'Trial merge' -p "$BASE" -p HEAD 'HEAD^{tree}')
          git checkout --quiet --detach "$merge"
      - uses: actions/cache@v4
        if: env.ENGRAM9_ARCHIVE == '' && env.ENGRAM9_SOURCE != ''
        with:
          path: ${{ runner.temp }}/engram9-build
          key: engram9-${{ runner.os }}-${{ runner.arch }}-${{ env.ENGRAM9_REF }}
      - name: Install engram9
        run: |
          <% script "install.sh" 10 %>
      - name: Verify, validate and show the changes
        id: check
        run: |
          store=<% shell .Dir %>
          if [ ! -e "$store/engram9.yaml" ] && ! git cat-file -e "HEAD^1:$store/engram9.yaml" 2>/dev/null; then
            echo "neither branch has the store"
            exit 0
          fi
          failed=0
          engram9 verify --data "$store" --since 'HEAD^1' || failed=1
          engram9 validate --format github "$store/wiki" || failed=1
          engram9 diff --data "$store" 'HEAD^1' 'HEAD^2' --format markdown --fail-on conflict >"$RUNNER_TEMP/report.md" || failed=1
          cat "$RUNNER_TEMP/report.md" >>"$GITHUB_STEP_SUMMARY"
          echo "report=$(base64 <"$RUNNER_TEMP/report.md" | tr -d '\n')" >>"$GITHUB_OUTPUT"
          if [ -n "$(git ls-files --with-tree='HEAD^1' -- ':(glob)**/.acm/destination.md')" ]; then
            engram9 acm check --since 'HEAD^1' || failed=1
          fi
          exit "$failed"

  # This job may write, so it checks nothing out and builds nothing.
  comment:
    needs: check
    if: ${{ !cancelled() && github.event_name == 'pull_request' }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    concurrency:
      group: <% .Name %>-comment-${{ github.event.pull_request.number }}
    steps:
      - name: Keep one comment up to date
        continue-on-error: true
        env:
          TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          REPORT: ${{ needs.check.outputs.report }}
        run: |
          token=$TOKEN commit=$COMMIT report=$RUNNER_TEMP/comment.md
          repo=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY
          request=$repo/pulls/$NUMBER comments=$repo/issues/$NUMBER/comments
          base64 --decode <<<"$REPORT" >"$report"
          <% script "comment.sh" 10 %>

  publish:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    concurrency:
      group: <% .Name %>-publish
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v5
        with:
          # A protected branch needs a token that may push to it.
          token: ${{ secrets.ENGRAM9_PUSH_TOKEN || github.token }}
          fetch-depth: 0
      - name: Install engram9
        run: |
          <% script "install.sh" 10 %>
      # This job is given the key, so it fills the cache for pull requests and never reads it.
      - uses: actions/cache/save@v4
        if: env.ENGRAM9_ARCHIVE == '' && env.ENGRAM9_SOURCE != ''
        with:
          path: ${{ runner.temp }}/engram9-build
          key: engram9-${{ runner.os }}-${{ runner.arch }}-${{ env.ENGRAM9_REF }}
      - name: Compile and push
        env:
          ENGRAM9_SIGNING_KEY: ${{ secrets.ENGRAM9_SIGNING_KEY }}
        run: |
          <% script "publish.sh" 10 %>
