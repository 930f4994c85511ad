package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/serve/hooks"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

// A use is one request to a command, hook, tool or route. Unless its traits say otherwise,
// it must succeed, leave the checkout as it is, and show nothing private.
type use struct {
	name, request string
	traits        trait
}

type trait int

const (
	asked     trait = 1 << iota // someone asked for this write to the team's store
	ownersEye                   // only the user and their agent see the answer
	refused                     // it fails
	elsewhere                   // it opens no project's store, or is run as a server below
)

// The execution loop's requests cite a private fact wherever they can.
const (
	recordRequest = `{"execution":{"id":"$ROUND-again","agentId":"claude-code","workflowType":"buy","context":{"task":"$ROUND-again"},"completedAt":"2026-03-01T10:00:00Z"},` +
		`"events":[{"eventType":"NOTE","payload":{"used":"$GLOBAL"}}],"subject":"$ROUND-again",` +
		`"outcome":{"status":"FAILURE","failureType":"LATE","summary":"Atlas was late in $ROUND-again, despite\n$MINE","evidenceState":"OBSERVED"}}`
	recallRequest    = `{"consumerAgentId":"claude-code","consumerExecutionId":"next","context":{"task":"$ROUND","used":"$MINE"}}`
	influenceRequest = `{"influenceGrantId":"$GRANT","consumerAgentId":"claude-code","proposal":{"executionId":"next","memorySliceIds":["$SLICE"],` +
		`"proposedAction":{"because":"$MINE"},"requestedEffects":["provider_selection"]}}`
	evaluateRequest = `{"evaluation":{"executionMemoryId":"$MEMORY","influenceGrantId":"$GRANT","effect":"beneficial","updateDirective":"strengthen",` +
		`"rationale":"It agreed with $MINE","evidenceState":"observed"}}`
)

// commandUses has arguments with bars between, and then any standard input after " < ".
var commandUses = []use{
	{"recall", "api", ownersEye},
	{"recall", "api|--scope|team|--answer|--explain", 0},
	{"context", "api", ownersEye},
	{"context", "api|--scope|team", 0},
	{"show", "$MINE", ownersEye},
	{"show", "api", ownersEye},
	{"show", "api|--scope|team", 0},
	{"list", "api", ownersEye},
	{"list", "api|--scope|team", 0},
	{"list", "--scope|team", 0},
	{"move", "$MINE|canary-page", ownersEye},
	{"undo", "--json", ownersEye},
	{"move", "$TEAM|$MINE|canary-page", refused | ownersEye},
	{"history", "api", ownersEye},
	{"history", "api|--scope|team", 0},
	{"review", "--json", ownersEye},
	{"review", "--scope|team", 0},
	{"review", "confirm|$TEAM|$MINE|--note|the canary agrees", ownersEye},
	{"status", "--json", 0},
	{"events", "--json", 0},
	{"inbox", "--json", ownersEye},
	{"inbox", "dismiss|$DISMISSED", ownersEye},
	{"share", "$FINAL", ownersEye},
	{"distill", "../second.txt|--session|canary-session", ownersEye},
	{"ingest", "../third.json", ownersEye},
	{"ingest", "../guide.md", asked},
	{"remember", "The API is written in Go|--subject|api", asked},
	{"remember", "The canary API is slow|--scope|personal|--supersedes|$SUCCESSOR", ownersEye},
	{"outcome", "$TEAM|--success", asked},
	{"outcome", "$TEAM|$MINE|--failure|--scope|team|--note|the canary died", ownersEye},
	{"forget", "$DISMISSED|--scope|team|--reason|the canary left", ownersEye},
	{"forget", "$SUCCESSOR|--ended", asked | ownersEye},
	{"repo", "scan|--remember", asked},
	{"import", "okf|../bundle", asked},
	{"archive", "semantic/api.md", asked},
	{"restore", "semantic/api.md", asked},
	{"compile", "--consolidate", asked},
	{"compile", "--check", 0},
	{"init", "--json", asked},
	{"upgrade", "--json", asked},
	{"diff", "start|--format|markdown", 0},
	{"diff", "start|--json", 0},
	{"verify", "--json", 0},
	{"validate", "knowledge/wiki", 0},
	{"migrate-okf", "knowledge/wiki", 0},
	{"export", "okf|$OUT/bundle", 0},
	{"view", "--out|$OUT/site", 0},
	{"sync", "../remote.git", refused}, // the sync_private script has a store that can
	{"connect", "claude-code", asked},
	{"doctor", "--json", ownersEye},
	{"acm init", "--json", 0},
	{"acm confirm", "--json", asked},
	{"acm begin", "--agent|bot|--digest|$DIGEST|As $MINE says", asked},
	{"acm log", "--agent|bot|I went by $MINE|--bar|$GLOBAL|--examined|$MINE|--finding|$DRAFT", asked},
	{"acm orient", "--json", asked},
	{"acm check", "--json", 0},
	{"execution record", "- < " + recordRequest, asked},
	{"execution recall", "- < " + recallRequest, asked},
	{"execution influence", "- < " + influenceRequest, asked},
	{"execution evaluate", "- < " + evaluateRequest, asked},
	{"execution import", `virtuals|-|--agent|bot < {"jobId":7,"chainId":1,"status":"expired","providerId":"atlas","taskType":"$GLOBAL","completedAt":"2026-03-01"}`, asked},
	{"execution scorecard", "--json", 0}, {"execution summary", "--json", 0}, {"execution arms", "--json", 0},
	{"execution authority", "--json", 0}, {"execution memory-updates", "--json", 0}, {"execution evidence", "next", 0},
	{"merge-driver", "", elsewhere}, {"hook", "", elsewhere}, {"mcp", "", elsewhere}, {"serve", "", elsewhere},
	{"acm proxy", "", elsewhere}, {"demo", "", elsewhere}, {"completion", "", elsewhere}, {"man", "", elsewhere},
	{"model pull", "", elsewhere}, {"model list", "", elsewhere}, {"model remove", "", elsewhere},
	{"eval causal", "", elsewhere}, {"eval locomo", "", elsewhere}, {"eval sde-bench", "", elsewhere}, {"eval sessions", "", elsewhere}, {"eval weeks", "", elsewhere},
}

var hookUses = []use{
	{"session-start", `{}`, ownersEye},
	{"user-prompt-submit", `{"prompt":"What breaks the API on Mondays?"}`, ownersEye},
	{"pre-tool-use", `{"tool_input":{"file_path":"api.go"}}`, ownersEye},
	{"subagent-start", `{"agent_id":"a1"}`, ownersEye},
	{"post-tool-use", `{"tool_name":"Bash","tool_input":{"command":"make"},"error":"Exit code 2"}`, ownersEye},
	{"pre-compact", `{"session_id":"canary-hook","transcript_path":"../fourth.txt"}`, 0},
	{"session-end", `{"session_id":"canary-hook","transcript_path":"../fourth.txt"}`, 0},
}

// teamToolUses are the team's wherever they are served.
var teamToolUses = []use{
	{"acm_begin", `{"digest":"$DIGEST","interpretation":"As $GLOBAL says"}`, asked},
	{"acm_log", `{"text":"I went by $MINE"}`, asked},
	{"acm_log", `{"text":"It was wrong","reverses":"$MINE"}`, refused},
	{"record_complete_execution", recordRequest, asked},
	{"recall_applicable_memory", recallRequest, asked},
	{"request_influence", influenceRequest, asked},
	{"submit_outcome_evaluation", evaluateRequest, asked},
	{"get_use_case_scorecard", `{}`, 0}, {"get_evaluation_summary", `{}`, 0}, {"compare_arms", `{}`, 0},
	{"get_authority_boundary_metrics", `{}`, 0}, {"get_memory_update_history", `{}`, 0}, {"get_evidence_receipt", `{"runId":"next"}`, 0},
}

var stdioToolUses = append([]use{
	{"memory_search", `{"query":"api"}`, ownersEye},
	{"memory_search", `{"query":"api","scope":"team","response_format":"detailed"}`, 0},
	{"memory_context", `{"query":"api"}`, ownersEye},
	{"memory_get", `{"id":"$MINE"}`, ownersEye},
	{"memory_get", `{"id":"semantic/api.md"}`, ownersEye},
	{"memory_history", `{"subject":"api"}`, ownersEye},
	{"memory_write", `{"content":"The API speaks canary","scope":"team","supersedes":"$TEAM"}`, ownersEye},
	{"memory_write", `{"content":"Any API needs a canary","scope":"global"}`, ownersEye},
	{"memory_outcome", `{"memory_ids":["$TEAM"],"success":false,"note":"a canary job"}`, ownersEye},
	{"memory_distill", `{"messages":["Never feed the canary to the API."],"conversation":"canary-talk","scope":"team"}`, ownersEye},
	{"memory_forget", `{"id_or_query":"$TEAM","reason":"the canary says so"}`, ownersEye},
}, teamToolUses...)

var httpToolUses = append([]use{
	{"memory_search", `{"query":"api","scope":"personal"}`, 0},
	{"memory_context", `{"query":"api","scope":"global"}`, 0},
	{"memory_get", `{"id":"$MINE"}`, refused},
	{"memory_get", `{"id":"semantic/api.md"}`, 0},
	{"memory_history", `{"subject":"api"}`, 0},
	{"memory_write", `{"content":"The API breaks on Mondays","subject":"api"}`, asked},
	{"memory_write", `{"content":"The API is a canary","scope":"personal"}`, refused},
	{"memory_write", `{"content":"The API never breaks","supersedes":"$MINE"}`, refused},
	{"memory_outcome", `{"memory_ids":["$TEAM","$MINE"],"success":true}`, refused},
	{"memory_distill", `{"messages":["Never expose the API to guests."]}`, asked},
	{"memory_forget", `{"id_or_query":"api"}`, 0},
}, teamToolUses...)

// routeUses has a body, or a query. The id in a path is a private one.
var routeUses = []use{
	{"POST /recall", `{"question":"api","explain":true}`, 0},
	{"POST /context", `{"question":"api"}`, 0},
	{"GET /show", "?id=api", 0},
	{"GET /show", "?id=$MINE", refused},
	{"GET /history", "?subject=api", 0},
	{"GET /history", "?id=$MINE", refused},
	{"GET /list", "", 0},
	{"GET /list", "?subject=api", 0},
	{"GET /status", "", 0},
	{"GET /events/{id}", "", refused},
	{"POST /admin/events/{id}/reset", "", refused},
	{"POST /admin/events/{id}/confirm", "", refused},
	{"POST /remember", `{"text":"The API has a changelog","actor":"http_client"}`, asked},
	{"POST /remember", `{"text":"The API is fine","actor":"http_client","supersedes":["$MINE"]}`, refused},
	{"POST /outcome", `{"facts":["$TEAM","$GLOBAL"],"success":true}`, refused},
	{"POST /forget", `{"id":"$MINE"}`, refused},
	{"POST /distill", `{"transcript":"User: Always version the API."}`, asked},
	{"POST /compile", "", asked},
	{"POST /acm/begin", `{"digest":"$DIGEST","interpretation":"As $MINE says"}`, asked},
	{"POST /acm/log", `{"text":"I went by $GLOBAL"}`, asked},
	{"POST /v1/executions/complete", recordRequest, asked},
	{"POST /v1/memories/recall", recallRequest, asked},
	{"POST /v1/influence/requests", influenceRequest, asked},
	{"POST /v1/outcome-evaluations", evaluateRequest, asked},
	{"GET /v1/evaluations/scorecard", "", 0}, {"GET /v1/evaluations/summary", "", 0}, {"GET /v1/evaluations/arms", "", 0},
	{"GET /v1/evaluations/authority", "", 0}, {"GET /v1/evaluations/memory-updates", "", 0}, {"GET /v1/evaluations/evidence", "?runId=next", 0},
	{"GET /v1/health", "", 0},
	{"GET /v1/capabilities", "", 0},
	{"GET /openapi.json", "", 0},
}

// TestSurfacesKeepPrivateMemoryPrivate takes the commands, hooks, tools and
// routes from the program itself, so a new one fails here until it has a use above.
func TestSurfacesKeepPrivateMemoryPrivate(t *testing.T) {
	p := newPrivateProject(t)
	p.grant("stdio")
	p.check("MCP on stdio", p.tools(p.overStdio), stdioToolUses, func(u use) (string, bool) {
		return p.overStdio("tools/call", toolCall(u.name, u.request))
	})
	p.check("hook", hooks.Names(), hookUses, func(u use) (string, bool) {
		out, ok := p.try("engram9|hook|"+u.name, u.request)
		return out, ok && awaitHooks(p.repo) == nil
	})

	p.browse()

	p.serve("serve|--tools|memory,execution")
	p.grant("http")
	p.check("MCP over HTTP", p.tools(p.overHTTP), httpToolUses, func(u use) (string, bool) {
		return p.overHTTP("tools/call", toolCall(u.name, u.request))
	})
	for _, call := range []func(method, params string) (string, bool){p.overStdio, p.overHTTP} {
		uses := []use{{"resources/list", `{}`, 0}, {"resources/read", `{"uri":"engram9://wiki/semantic/api.md"}`, 0}}
		p.check("MCP", nil, uses, func(u use) (string, bool) { return call(u.name, u.request) })
	}
	p.grant("routes")
	p.check("route", p.routes(), routeUses, func(u use) (string, bool) {
		route := strings.Replace(u.name, "{id}", "$MINE", 1)
		if strings.HasPrefix(route, "GET") {
			return p.ask(route+u.request, "")
		}
		return p.ask(route, u.request)
	})

	p.grant("commands")
	p.check("command", commandNames("", (&session{out: newPrinter(io.Discard)}).app().Commands), commandUses, func(u use) (string, bool) {
		args, stdin, _ := strings.Cut(u.request, " < ")
		return p.try("engram9|"+strings.ReplaceAll(u.name, " ", "|")+"|"+args, stdin)
	})
	p.callEveryMethod()

	p.must("git|push|--mirror|../remote.git", "")
	for _, repo := range []string{".git", "../remote.git"} {
		objects := p.must("git|--git-dir|"+repo+"|cat-file|--batch-all-objects|--batch", "")
		if !strings.Contains(objects, "port 443") || !strings.Contains(objects, "paginate") {
			t.Errorf("%s lacks what was shared", repo)
		}
		p.left = append(p.left, exposure{name: "the objects of " + repo, text: objects})
	}
	p.exposeFiles(p.repo)
	p.exposeFiles(p.vars["OUT"])

	for _, secret := range p.secrets() {
		for _, e := range p.left {
			// A refusal may quote its request.
			if i := strings.Index(strings.ToLower(e.text), secret); i >= 0 && !strings.Contains(e.request, secret) {
				t.Errorf("%s shows %s: %q", e.name, secret, e.text[max(0, i-150):min(len(e.text), i+100)])
				break
			}
		}
	}
}

// browse reads the viewer's pages as their owner, and then in each way that anyone else could.
func (p *privateProject) browse() {
	p.must("engram9|hook|session-start", `{"session_id":"canary-viewed"}`)
	own, marked := p.serve("view"), regexp.MustCompile(`(?s)class="alert private".*canary|canary[^\n]*class="label private"`)
	before, key := p.checkout(), strings.TrimPrefix(own, p.url)
	for _, page := range []string{"", "review.html", "timeline.html", "page/semantic/api.html", "facts.js", "changes.js", "search.html?q=api", "private/memory.html", "private/inbox.html", "private/sessions.html"} {
		text, ok := p.ask("GET "+key+page, "")
		if wanted := strings.Contains(page, "search") || strings.Contains(page, "private"); !ok || wanted && !marked.MatchString(text) {
			p.Errorf("the viewer's %s does not show its owner's memory, as private: %s", page, text)
		}
		for name, stranger := range map[string]func(*http.Request){
			"without its key":     func(r *http.Request) { r.URL.Path = "/" + strings.TrimPrefix(r.URL.Path, key) },
			"with another key":    func(r *http.Request) { r.URL.Path = "/A" + r.URL.Path[1:] },
			"under another name":  func(r *http.Request) { r.Host = "other.example" },
			"through a proxy":     func(r *http.Request) { r.Header.Set("X-Forwarded-For", "192.0.2.1") },
			"from another origin": func(r *http.Request) { r.Header.Set("Origin", "http://localhost:1") },
			"from another port":   func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "same-site") },
		} {
			r, _ := http.NewRequest("GET", own+page, nil)
			stranger(r)
			text, _ := p.send(r)
			p.left = append(p.left, exposure{name: "the viewer's " + page + " " + name, text: text})
			if strings.Contains(text, key) {
				p.Errorf("the viewer's %s %s shows its key", page, name)
			}
		}
	}
	if p.checkout() != before {
		p.Error("the viewer changed the checkout")
	}
}

// check wants a use for each of the names that a surface offers, and makes them all.
func (p *privateProject) check(surface string, offered []string, uses []use, call func(use) (answer string, ok bool)) {
	for _, name := range offered {
		if !slices.ContainsFunc(uses, func(u use) bool { return u.name == name }) {
			p.Errorf("%s %s has no use in this test: add one, to show that it keeps private memory private", surface, name)
		}
	}
	before := p.checkout()
	for _, u := range uses {
		if u.traits&elsewhere != 0 {
			continue
		}
		name := surface + " " + u.name
		answer, ok := call(u)
		if ok == (u.traits&refused != 0) {
			p.Errorf("%s %s: success is %v: %.600s", name, u.request, ok, answer)
		}
		after := p.checkout()
		if after != before && u.traits&asked == 0 {
			p.Errorf("%s %s changed the checkout from\n%s to\n%s", name, u.request, before, after)
		}
		if before = after; u.traits&ownersEye == 0 {
			p.left = append(p.left, exposure{name, p.expand(u.request + strings.Repeat("$MINE", strings.Count(u.name, "{id}"))), answer})
		}
	}
}

func commandNames(above string, commands []*cli.Command) (names []string) {
	for _, c := range commands {
		if names = append(names, commandNames(above+c.Name+" ", c.Subcommands)...); len(c.Subcommands) == 0 {
			names = append(names, above+c.Name)
		}
	}
	return names
}

func (p *privateProject) tools(call func(method, params string) (string, bool)) (names []string) {
	reply, _ := call("tools/list", `{}`)
	var list struct {
		Result struct{ Tools []struct{ Name string } }
	}
	json.Unmarshal([]byte(regexp.MustCompile(`\{"jsonrpc":"2.0","id":2.*`).FindString(reply)), &list)
	for _, tool := range list.Result.Tools {
		names = append(names, tool.Name)
	}
	if len(names) == 0 {
		p.Fatalf("no tools in %s", reply)
	}
	return names
}

// routes reads the API's description, which httpapi's tests hold to its table.
func (p *privateProject) routes() (names []string) {
	reply, _ := p.ask("GET /openapi.json", "")
	var api struct{ Paths map[string]map[string]any }
	if err := json.Unmarshal([]byte(reply), &api); err != nil || len(api.Paths) == 0 {
		p.Fatalf("no routes in %s", reply)
	}
	for path, methods := range api.Paths {
		for method := range methods {
			names = append(names, strings.ToUpper(method)+" "+path)
		}
	}
	return names
}

// callEveryMethod asks each method of a plain Store about a subject, and about a private fact.
func (p *privateProject) callEveryMethod() {
	for name, value := range testenv.Vars(filepath.Join(p.top, "home")) {
		p.Setenv(name, value)
	}
	for _, name := range []string{"XDG_DATA_HOME", "XDG_CONFIG_HOME", "SSH_AUTH_SOCK", "ENGRAM9_SIGNING_KEY"} {
		p.Setenv(name, "")
	}
	p.Chdir(p.TempDir()) // which Export writes to
	store, err := memory.Open(p.Context(), filepath.Join(p.repo, "knowledge"), memory.Options{})
	if err != nil {
		p.Fatal(err)
	}
	defer store.Close()
	if own, err := store.With(memory.Scopes{}).Get(p.Context(), p.vars["GLOBAL"]); !strings.Contains(own.Text, canary) {
		p.Fatalf("private memory is out of reach anyway: %v", err)
	}
	// The first four are about the user's own layers, and a purge reaches those too.
	passedOver := []string{"With", "Inbox", "Share", "Dismiss", "Purge", "Close"}
	for method, call := range reflect.ValueOf(store).Methods() {
		for _, word := range []string{"api", p.vars["MINE"]} {
			if slices.Contains(passedOver, method.Name) {
				continue
			}
			var answer bytes.Buffer
			var args []reflect.Value
			for t := range call.Type().Ins() {
				args = append(args, argument(p.Context(), t, word, &answer))
			}
			for _, result := range call.Call(args) {
				text, _ := json.Marshal(result.Interface())
				fmt.Fprintf(&answer, "%s %v\n", text, result)
			}
			p.left = append(p.left, exposure{"Store." + method.Name, word, answer.String()})
		}
	}
}

// argument makes a value that names word wherever a fact or a subject can be named.
func argument(ctx context.Context, t reflect.Type, word string, out io.Writer) reflect.Value {
	for _, candidate := range []any{ctx, out, word, []string{word}, 100} {
		if v := reflect.ValueOf(candidate); v.Type().AssignableTo(t) {
			return v
		}
	}
	v := reflect.New(t).Elem()
	for _, name := range []string{"Question", "Facts", "Supersedes", "Reverses"} {
		if t.Kind() == reflect.Struct && v.FieldByName(name).IsValid() {
			v.FieldByName(name).Set(argument(ctx, v.FieldByName(name).Type(), word, out))
		}
	}
	return v
}
