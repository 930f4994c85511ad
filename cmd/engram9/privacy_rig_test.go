package main

import (
	"bufio"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// canary is in every text and session id that is to stay private.
const canary = "canary"

// A privateProject is a governed repository whose user has personal and global memory.
type privateProject struct {
	*testing.T
	top, repo, url string
	env            []string
	vars           map[string]string // for $NAME in a request
	shared         []string          // the ids that the user has chosen to share
	left           []exposure
	requests       io.Writer // of the one MCP connection on stdio, in which the agents have begun
	replies        *bufio.Reader
}

// An exposure is something that others may see, and the request that it answered.
type exposure struct{ name, request, text string }

func newPrivateProject(t *testing.T) *privateProject {
	p := &privateProject{T: t, top: t.TempDir(), env: []string{"PATH=" + os.Getenv("PATH"), "ENGRAM9_ADMIN_TOKEN=sesame"}}
	p.repo, p.vars = filepath.Join(p.top, "repo"), map[string]string{"OUT": filepath.Join(p.top, "out")}
	for name, value := range testenv.Vars(filepath.Join(p.top, "home")) {
		p.env = append(p.env, name+"="+value)
	}
	for name, text := range map[string]string{
		"home/.gitconfig":          "[user]\nname = Alice\nemail = alice@example.com\n[init]\ndefaultBranch = main\n",
		"repo/api.go":              "package api\n\nfunc Serve() {}\n",
		"repo/.acm/destination.md": "Keep the API small.\n",
		"guide.md":                 "# API\n\nThe API is versioned by date.\n",
		"first.txt":                "User: Never expose the API to the canary network.\nUser: Always paginate API listings.\n",
		"second.txt":               "User: Never send canary headers to the API.\n",
		"third.json":               `[{"role": "user", "content": "Always mock the canary API in tests."}]`,
		"fourth.txt":               "User: Never retry canary uploads to the API.\n",
		"bundle/limits.md":         "---\ntype: concept\ntitle: Limits\n---\nThe API allows 100 calls a minute.\n",
	} {
		testenv.Write(t, p.top, name, text)
	}
	for _, line := range []string{"git|init", "git|add|.", "git|commit|-m|Start", "git|tag|start", "git|init|--bare|../remote.git", "engram9|init"} {
		p.must(line, "")
	}
	p.keep("DIGEST", `"digest": ?"(.*?)"`, p.must("engram9|acm|begin|--json", ""))
	p.connect()
	for _, agent := range []string{"claude-code", "http_client", "agent"} {
		p.overStdio("tools/call", toolCall("acm_begin", `{"digest":"$DIGEST","interpretation":"I keep it small","agent":"`+agent+`"}`))
		p.must("engram9|acm|begin|--digest|$DIGEST|I keep it small|--agent|"+agent, "")
	}
	p.plant()
	return p
}

// plant makes private facts, ties them to the team's in every way, and shares some of their neighbours.
func (p *privateProject) plant() {
	remember := func(name, args string) {
		p.keep(name, `"event_id": ?"(\w+)"`, p.must("engram9|remember|--json|"+args, ""))
	}
	agent := func(name, tool, arguments string) {
		reply, ok := p.overStdio("tools/call", toolCall(tool, arguments))
		if !ok {
			p.Fatalf("%s: %s", tool, reply)
		} else if name != "" {
			p.keep(name, `"id":"(evt_\w+)"`, reply)
		}
	}
	remember("TEAM", "The API speaks JSON|--subject|api")
	remember("BOTS", "The API listens on port 80|--subject|api|--key|port|--trust|T2")
	remember("STALE", "The API has no tests|--subject|api|--trust|T2")
	remember("GLOBAL", "I prefer canary builds of any API|--subject|api|--scope|global")
	remember("OUTDATED", "The API is hosted by canary|--subject|api|--scope|personal")
	agent("MINE", "memory_write", `{"content":"The canary breaks the API on Mondays","subject":"api","path":"api.go"}`)
	agent("DISMISSED", "memory_write", `{"content":"Ask the canary before an API change","subject":"canary"}`)
	agent("DRAFT", "memory_write", `{"content":"The API listens on the canary port","subject":"api","key":"port"}`)
	agent("FINAL", "memory_write", `{"content":"The API listens on port 443","subject":"api","key":"port","supersedes":"$DRAFT"}`)
	agent("", "memory_outcome", `{"memory_ids":["$TEAM","$MINE","$FINAL","$GLOBAL"],"success":true,"note":"the canary task"}`)
	agent("", "memory_forget", `{"id_or_query":"$STALE","reason":"the canary suite covers it"}`)
	p.must("engram9|distill|../first.txt|--session|canary-session", "")
	p.must("engram9|ingest|-|--format|transcript", `{"role":"user","content":"Why does the canary stall on the API port?","session_id":"canary-digest"}`)
	p.keep("LEARNED", `"id": ?"(\w+)"`, p.must("engram9|recall|paginate|--json", ""))

	p.keep("SAID", `"id": ?"(ses_\w+)"`, p.must("engram9|recall|canary stall|--json", ""))
	remember("SUCCESSOR", "The API is hosted in Oslo|--subject|api|--supersedes|$OUTDATED")
	p.must("engram9|share|$FINAL|$LEARNED|$TEAM", "")
	p.shared = []string{p.vars["FINAL"], p.vars["LEARNED"]}
}

// grant begins a round of the execution loop, for a surface to carry on.
func (p *privateProject) grant(round string) {
	p.vars["ROUND"] = round
	p.keep("MEMORY", `"executionMemoryId": ?"(.*?)"`, p.must("engram9|execution|record|-|--json", strings.ReplaceAll(recordRequest, "$ROUND-again", "$ROUND")))
	reply := p.must("engram9|execution|recall|-|--json", recallRequest)
	p.keep("GRANT", `(?s)"influenceGrant":.*?"id": ?"(.*?)"`, reply)
	p.keep("SLICE", `"memorySliceId": ?"(.*?)"`, reply)
}

func (p *privateProject) keep(name, pattern, text string) {
	p.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		p.Fatalf("no %s in %s", pattern, text)
	}
	p.vars[name] = match[1]
}

func (p *privateProject) expand(text string) string {
	return os.Expand(text, func(name string) string { return p.vars[name] })
}

// command takes a program and its arguments, with bars between.
func (p *privateProject) command(line, stdin string) *exec.Cmd {
	args := strings.Split(p.expand(line), "|")
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Dir, cmd.Stdin = p.env, p.repo, strings.NewReader(p.expand(stdin))
	return cmd
}

func (p *privateProject) try(line, stdin string) (output string, ok bool) {
	out, err := p.command(line, stdin).CombinedOutput()
	return string(out), err == nil
}

func (p *privateProject) must(line, stdin string) string {
	p.Helper()
	out, ok := p.try(line, stdin)
	if !ok {
		p.Fatalf("%s: %s", line, out)
	}
	return out
}

// connect starts the server that overStdio calls.
func (p *privateProject) connect() {
	cmd := p.command("engram9|mcp|--tools|memory,execution", "")
	cmd.Stdin = nil
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() { in.Close(); cmd.Wait() })
	p.requests, p.replies = in, bufio.NewReader(out)
	p.exchange(mcpSession("tools/list", "{}"))
}

// exchange sends some messages, and returns the reply to the last.
func (p *privateProject) exchange(messages string) (reply string) {
	_, err := io.WriteString(p.requests, strings.TrimSpace(p.expand(messages))+"\n")
	for err == nil && !strings.Contains(reply, `"id":2,`) {
		reply, err = p.replies.ReadString('\n')
	}
	if err != nil {
		p.Fatal(err)
	}
	return reply
}

func (p *privateProject) overStdio(method, params string) (reply string, ok bool) {
	reply = p.exchange(mcpRequest(method, params))
	return reply, succeeded(reply)
}

func (p *privateProject) overHTTP(method, params string) (reply string, ok bool) {
	reply, ok = p.ask("POST /mcp", mcpRequest(method, params))
	return reply, ok && succeeded(reply)
}

func succeeded(reply string) bool {
	return strings.Contains(reply, `"id":2,"result"`) && !strings.Contains(reply, `"isError":true`)
}

// serve starts the server that ask calls, and returns the address that it prints.
func (p *privateProject) serve(command string) string {
	cmd := p.command("engram9|"+command+"|--addr|127.0.0.1:0", "")
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() { cmd.Process.Kill(); cmd.Wait() })
	first, _ := bufio.NewReader(out).ReadString('\n')
	p.url = regexp.MustCompile(`http://[\d.:]+`).FindString(first)
	return strings.TrimSpace(first[strings.Index(first, p.url):])
}

func (p *privateProject) ask(route, body string) (reply string, ok bool) {
	method, path, _ := strings.Cut(p.expand(route), " ")
	r, _ := http.NewRequest(method, p.url+path, strings.NewReader(p.expand(body)))
	r.Header = http.Header{
		"X-Admin-Token": {"sesame"}, "Idempotency-Key": {naming.Hash(route+body, 16)},
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	return p.send(r)
}

func (p *privateProject) send(r *http.Request) (reply string, ok bool) {
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		p.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text), response.StatusCode < 300
}

// checkout describes every ref, the index and the work tree.
func (p *privateProject) checkout() string {
	return p.must("git|show-ref|--head", "") + p.must("git|status|--porcelain=v2|--ignored|--untracked-files=all", "")
}

// exposeFiles counts the files below dir, other than git's own, as seen by others.
func (p *privateProject) exposeFiles(dir string) {
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Name() == ".git" {
			return filepath.SkipDir
		} else if err != nil || d.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		p.left = append(p.left, exposure{name: path, text: strings.TrimPrefix(path, p.top) + "\n" + string(text)})
		return err
	})
	if err != nil {
		p.Fatal(err)
	}
}

// secrets returns the canary, and the id of each private event that has not been shared.
func (p *privateProject) secrets() []string {
	all := []string{canary, p.vars["SAID"]}
	log := p.must("engram9|events|--scope|personal", "") + p.must("engram9|events|--scope|global", "")
	for _, match := range regexp.MustCompile(`"id":"(evt_\w+)"`).FindAllStringSubmatch(log, -1) {
		if !slices.Contains(p.shared, match[1]) {
			all = append(all, naming.Brief(match[1]))
		}
	}
	return all
}
