if ! command -v engram9 >/dev/null; then
  if [ -z "${ENGRAM9_SOURCE:-}" ]; then
    echo "engram9 is not on PATH, and ENGRAM9_SOURCE is not set: set it to a git URL of engram9's source" >&2
    exit 1
  fi
  build=$(mktemp -d)
  git init --quiet "$build"
  git -C "$build" fetch --quiet --depth=1 -- "$ENGRAM9_SOURCE" "${ENGRAM9_REF:-HEAD}"
  git -C "$build" checkout --quiet FETCH_HEAD
  go build -C "$build" -o "$build/bin/" ./cmd/engram9
  <% if eq .Host "github" %>echo "$build/bin" >>"$GITHUB_PATH"<% else %>export PATH="$build/bin:$PATH"<% end %>
fi
