# Checks changes to the engram9 store, and publishes its pages after a merge.
# Unless engram9 is on PATH, it is built from the git URL in the CI/CD variable
# ENGRAM9_SOURCE, at the tag or commit in ENGRAM9_REF.
# In place of a build, set ENGRAM9_ARCHIVE to the URL of a release's archive,
# and ENGRAM9_SHA256 to its checksum.
<% stamp %>

.<% .Name %>:
  stage: test
  image: golang:1.26
  timeout: 20m
  needs: []
  inherit:
    default: [tags]
  variables:
    GIT_DEPTH: "0"
  before_script:
    - |
      <% script "install.sh" 6 %>

<% .Name %>-check:
  extends: .<% .Name %>
  # No other job reads this, since they are given secrets.
  cache: {key: engram9-build, paths: [.engram9-build]}
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - |
      store=<% shell .Dir %>
      # A project's own GIT_DEPTH overrides the one above.
      if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
        git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)"
      fi
      # In a fork's pipeline, origin is the fork, and the target is elsewhere on the same server.
      git fetch --quiet --no-tags "${CI_REPOSITORY_URL%"$CI_PROJECT_PATH.git"}$CI_MERGE_REQUEST_PROJECT_PATH.git" \
        "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
      target=$(git rev-parse FETCH_HEAD)
      # A train's base holds the requests that are ahead of this one.
      if [ "${CI_MERGE_REQUEST_EVENT_TYPE:-}" = merge_train ]; then target=$CI_MERGE_REQUEST_TARGET_BRANCH_SHA; fi
      base=$(git merge-base "$target" HEAD)
      if [ ! -e "$store/engram9.yaml" ] && ! git cat-file -e "$base:$store/engram9.yaml" 2>/dev/null; then
        echo "this branch has never had the store"
        exit 0
      fi
      failed=0
      engram9 verify --data "$store" --since "$base" || failed=1
      engram9 validate "$store/wiki" || failed=1
      engram9 diff --data "$store" "$target" HEAD --format markdown --fail-on conflict >engram9-diff.md || failed=1
      cat engram9-diff.md
      if [ -n "$(git ls-files --with-tree="$target" -- ':(glob)**/.acm/destination.md')" ]; then
        engram9 acm check --since "$target" || failed=1
      fi
      exit "$failed"
  artifacts:
    when: always
    expose_as: memory changes
    paths: [engram9-diff.md]

# This job has a token, so it checks nothing out and builds nothing. Give the variable
# ENGRAM9_COMMENT_TOKEN the environment scope engram9-comment, and no other job gets it.
<% .Name %>-comment:
  extends: .<% .Name %>
  needs: [{job: <% .Name %>-check, optional: true}]
  resource_group: <% .Name %>-comment-$CI_MERGE_REQUEST_IID
  environment: {name: engram9-comment, action: access}
  allow_failure: true
  variables:
    GIT_STRATEGY: empty
  rules:
    - if: $CI_MERGE_REQUEST_EVENT_TYPE == "merge_train" || $CI_MERGE_REQUEST_SOURCE_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
      when: never
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  before_script:
    - |
      if [ -z "${ENGRAM9_COMMENT_TOKEN:-}" ]; then
        echo "no comment was written: ENGRAM9_COMMENT_TOKEN is not set"
        exit 0
      fi
      command -v jq >/dev/null || { apt-get update -qq && apt-get install -qq jq; }
  script:
    - |
      token=$ENGRAM9_COMMENT_TOKEN commit=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA} report=engram9-diff.md
      request=$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID
      comments=$request/notes
      <% script "comment.sh" 6 %>

<% .Name %>-publish:
  extends: .<% .Name %>
  resource_group: <% .Name %>-publish
  interruptible: false
  rules:
    - if: <% rule .Branch %>
  script:
    - |
      # The helper keeps the token out of the log and of command lines.
      push() {
        if [ -n "${ENGRAM9_PUSH_TOKEN:-}" ]; then
          git -c credential.helper= -c 'credential.helper=!echo username=engram9; echo "password=$ENGRAM9_PUSH_TOKEN"; :' \
            push --quiet "$CI_PROJECT_URL.git" "$1"
        else
          git push --quiet origin "$1"
        fi
      }
      <% script "publish.sh" 6 %>
