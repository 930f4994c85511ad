# Makes a draft release from a tag. It runs on a Mac for the reason in .goreleaser.yaml.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
          cache: false
      - name: Install zig
        run: |
          python3 -m pip install --target "$RUNNER_TEMP/zig" ziglang==0.15.2
          echo "$RUNNER_TEMP/zig/ziglang" >>"$GITHUB_PATH"
      - run: go run github.com/goreleaser/goreleaser/v2@v2.11.2 release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
