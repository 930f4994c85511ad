# A release is made on a Mac, since only Apple's SDK can link the macOS programs.
# zig compiles the C of the others. .ci/release tries all this for one Linux machine.
version: 2
project_name: engram9

before:
  hooks:
    - go build -ldflags=-w -o build/ ./cmd/engram9
    - sh -ec 'build/engram9 man >build/engram9.1; gzip -9nf build/engram9.1'
    - sh -ec 'for shell in bash zsh fish; do build/engram9 completion $shell >build/engram9.$shell; done'

builds:
  - main: ./cmd/engram9
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    env:
      - CGO_ENABLED=1 # every language but Go is parsed by tree-sitter
      - MACOSX_DEPLOYMENT_TARGET=12.0
      - >-
        CC={{ if eq .Os "darwin" }}clang{{ else }}zig cc -target
        {{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-{{ .Os }}-{{ if eq .Os "linux" }}musl{{ else }}gnu{{ end }}{{ end }}
    flags:
      # Without it, a snapshot shares the cache of an ordinary build.
      - "{{ if not .IsSnapshot }}-trimpath{{ end }}"
    ldflags:
      - -s -w -X main.release=v{{ .Version }}
      - '{{ if eq .Os "linux" }}-linkmode=external -extldflags=-static{{ end }}'
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - {src: build/engram9.1.gz, dst: man, strip_parent: true}
      - {src: build/engram9.*sh, dst: completions, strip_parent: true}

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    description: Memory for AI agents, kept in git
    maintainer: The engram9 authors
    license: Apache-2.0
    section: devel
    contents:
      - {src: LICENSE, dst: /usr/share/doc/engram9/copyright}
      - {src: docs/*, dst: /usr/share/doc/engram9/}
      - {src: build/engram9.1.gz, dst: /usr/share/man/man1/engram9.1.gz}
      - {src: build/engram9.bash, dst: /usr/share/bash-completion/completions/engram9}
      - {src: build/engram9.fish, dst: /usr/share/fish/vendor_completions.d/engram9.fish}
      - {src: build/engram9.zsh, dst: /usr/share/zsh/vendor-completions/_engram9, packager: deb}
      - {src: build/engram9.zsh, dst: /usr/share/zsh/site-functions/_engram9, packager: rpm}
    overrides:
      deb: {dependencies: ["git (>= 1:2.34)"]}
      rpm: {dependencies: [git-core >= 2.34]}

checksum:
  name_template: checksums.txt

changelog:
  disable: true # CHANGELOG.md has the notes

release:
  draft: true
