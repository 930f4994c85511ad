<%- $github := eq .Host "github" -%>
marker='<!-- <% .Name %>: memory changes -->'
tmp=$(mktemp -d)
# The check has the report too, so no failure here fails the job.
stop() { echo "no comment was written: $1"; exit 0; }
# The token stays out of command lines, and goes to no other address.
api() {
  curl --silent --show-error --fail --max-time 60 --dump-header "$tmp/headers" --output "$tmp/answer" \
    --header @<(echo "Authorization: Bearer $token") --header 'Content-Type: application/json' "$@"
}
<%- if $github %>
author='github-actions[bot]'
<%- else %>
api "$CI_API_V4_URL/user" || stop "check that ENGRAM9_COMMENT_TOKEN is valid, and has the api scope"
author=$(jq -r .username "$tmp/answer")
<%- end %>
# Anyone can copy the marker, so the author counts too.
id='' page=1
while [ -z "$id" ]; do
  api "$comments?per_page=100&page=$page" || stop "the comments could not be read"
  id=$(jq --arg author "$author" --arg marker "$marker" \
    'map(select(<% if $github %>.user.login<% else %>.author.username<% end %> == $author and (.body // "" | startswith($marker))))[0].id // empty' \
    "$tmp/answer") || stop "the comments could not be read"
  grep -qi '^link:.*rel="next"' "$tmp/headers" || break
  page=$((page + 1))
done
if [ ! -s "$report" ]; then
  [ -n "$id" ] || stop "the check made no report"
  printf '## Memory changes\n\nThe check made no report. Its log says why.\n' >"$report"
elif [ -z "$id" ] && grep -q '^No change to the memory\.' "$report"; then
  stop "the memory does not change"
fi
api "$request" || stop "the request could not be read"
[ "$(jq -r <% if $github %>.head.sha<% else %>.sha<% end %> "$tmp/answer")" = "$commit" ] || stop "the request has a newer commit"
{ echo "$marker"; cat "$report"; printf '\nAs of %s.\n' "$commit"; } | jq -Rs '{body: .}' >"$tmp/body"
if [ -n "$id" ]; then
  api --data-binary "@$tmp/body" --request <% if $github %>PATCH "$repo/issues/comments/$id"<% else %>PUT "$comments/$id"<% end %>
else
  api --data-binary "@$tmp/body" "$comments"
fi || stop "the host refused it<% if $github %>, as it does for forks<% end %>"
