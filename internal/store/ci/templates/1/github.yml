# Checks changes to the engram9 store, and publishes its pages after a merge.
name: <% .Name %>

on:
  pull_request:
  push:
    branches: [<% filter .Branch %>]

permissions:
  contents: read

env:
  # Where to build engram9 from, unless it is on PATH: a git URL, and a tag or commit.
  # Pull requests from forks get no variables. If you take any, write the values here.
  ENGRAM9_SOURCE: ${{ vars.ENGRAM9_SOURCE }}
  ENGRAM9_REF: ${{ vars.ENGRAM9_REF }}

defaults:
  run:
    shell: bash

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      # This is a trial merge: HEAD^1 is the base, and HEAD^2 the pull request.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install engram9
        run: |
          <% script "install.sh" 10 %>
      - name: Verify, validate and show the changes
        run: |
          store=<% shell .Dir %>
          if [ ! -e "$store/engram9.yaml" ] && ! git cat-file -e "HEAD^1:$store/engram9.yaml" 2>/dev/null; then
            echo "neither branch has the store"
            exit 0
          fi
          failed=0
          engram9 verify --data "$store" --since 'HEAD^1' || failed=1
          engram9 validate --format github "$store/wiki" || failed=1
          engram9 diff --data "$store" 'HEAD^1' 'HEAD^2' --format markdown --fail-on conflict >>"$GITHUB_STEP_SUMMARY" || failed=1
          exit "$failed"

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
      - name: Compile and push
        env:
          ENGRAM9_SIGNING_KEY: ${{ secrets.ENGRAM9_SIGNING_KEY }}
        run: |
          <% script "publish.sh" 10 %>
