<%- $github := eq .Host "github" -%>
if ! command -v engram9 >/dev/null; then
  if [ -n "${ENGRAM9_ARCHIVE:-}" ]; then
    bin=$(mktemp -d)
    curl --silent --show-error --fail --location --retry 3 --output "$bin/archive" --url "$ENGRAM9_ARCHIVE"
    if ! echo "${ENGRAM9_SHA256:-}  $bin/archive" | sha256sum --check --status; then
      echo "ENGRAM9_SHA256 is not the checksum of ENGRAM9_ARCHIVE: take it from the release's checksums.txt" >&2
      exit 1
    fi
    tar -xzf "$bin/archive" -C "$bin" engram9
  elif [ -n "${ENGRAM9_SOURCE:-}" ]; then
    source=$(mktemp -d) cache=<% if $github %>$RUNNER_TEMP/engram9-build<% else %>$PWD/.engram9-build<% end %>
<%- if not $github %>
    # GitLab caches only inside the checkout, where a commit could have put a program.
    if [ -n "$(git ls-files "$cache")" ]; then cache=$(mktemp -d); fi
<%- end %>
    git init --quiet "$source"
    git -C "$source" fetch --quiet --depth=1 -- "$ENGRAM9_SOURCE" "${ENGRAM9_REF:-HEAD}"
    bin=$cache/$(git -C "$source" rev-parse FETCH_HEAD)
    if [ ! -x "$bin/engram9" ]; then
      rm -rf "$cache"
      git -C "$source" checkout --quiet FETCH_HEAD
      go build -C "$source" -o "$bin/" ./cmd/engram9
<%- if not $github %>
      echo '*' >"$cache/.gitignore"
<%- end %>
    fi
  else
    echo "engram9 is not on PATH: set ENGRAM9_ARCHIVE and ENGRAM9_SHA256 to a release archive's URL and checksum, or ENGRAM9_SOURCE to a git URL of its source" >&2
    exit 1
  fi
  <% if $github %>echo "$bin" >>"$GITHUB_PATH"<% else %>export PATH="$bin:$PATH"<% end %>
fi
