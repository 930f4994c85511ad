package stress

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
)

const personal = ".git/engram9-private/personal"

// An agent has an MCP server of its own, until the test ends.
type agent struct {
	requests io.Writer
	replies  *bufio.Reader
}

func (p *project) agent() *agent {
	cmd := p.command("mcp")
	requests := must(cmd.StdinPipe())
	a := &agent{requests, bufio.NewReader(must(cmd.StdoutPipe()))}
	if err := cmd.Start(); err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() {
		requests.Close()
		cmd.Wait()
	})
	a.send("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"agent","version":"1"}}`)
	fmt.Fprintln(requests, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return a
}

func (a *agent) send(method, params string) (reply string) {
	fmt.Fprintf(a.requests, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	reply, _ = a.replies.ReadString('\n')
	return reply
}

// remember returns an error unless the server promises to keep the fact.
func (a *agent) remember(subject, text string) error {
	reply := a.send("tools/call", fmt.Sprintf(`{"name":"memory_write","arguments":{"subject":%q,"content":%q}}`, subject, text))
	if !strings.Contains(reply, `"results":[{`) {
		return fmt.Errorf("remembering %q: %s", text, reply)
	}
	return nil
}

// logged counts the events of a layer by their texts.
func (p *project) logged(scope string) map[string]int {
	p.Helper()
	stdout, _ := p.run("events", "--scope", scope)
	counts := make(map[string]int)
	for line := range strings.Lines(stdout) {
		counts[decoded[struct{ Content string }]([]byte(line)).Content]++
	}
	return counts
}

func (p *project) inbox() (texts []string) {
	p.Helper()
	stdout, _ := p.run("inbox", "--json")
	var in struct{ Items []struct{ Text string } }
	if err := json.Unmarshal([]byte(stdout), &in); err != nil {
		p.Fatal(err, stdout)
	}
	for _, it := range in.Items {
		texts = append(texts, it.Text)
	}
	return texts
}

// wantSoundPrivate checks that the private store in dir has committed all that it holds.
func (p *project) wantSoundPrivate(dir string) {
	p.Helper()
	git := func(args ...string) string {
		return testenv.Git(p, dir, append([]string{"--git-dir=.git"}, args...)...)
	}
	if out := git("status", "--porcelain", "--ignored") + git("fsck", "--strict", "--no-dangling"); out != "" {
		p.Errorf("in %s:\n%s", dir, out)
	}
}

func TestEightAgentsWriteFromThreeWorkTrees(t *testing.T) {
	p := newProject(t)
	trees := []*project{p}
	for _, branch := range []string{"left", "right"} {
		trees = append(trees, &project{T: t, dir: t.TempDir()})
		p.git("worktree", "add", "-b", branch, trees[len(trees)-1].dir)
	}
	history := func() string { return p.git("for-each-ref") + p.git("reflog", "--all") }
	before := history()
	agents := make([]*agent, 8)
	for i := range agents {
		agents[i] = trees[i%len(trees)].agent()
	}
	const each = 5
	var writers sync.WaitGroup
	for i, a := range agents {
		writers.Go(func() { // there is no personal store yet
			for n := range each {
				if err := a.remember(fmt.Sprint("queue", n), job(i*each+n)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	for _, tree := range trees {
		logged := tree.logged("personal")
		for i := range len(agents) * each {
			if logged[job(i)] != 1 {
				t.Errorf("%s has %q %d times", tree.dir, job(i), logged[job(i)])
			}
		}
		if status := tree.git("status", "--porcelain"); tree != p && status != "" {
			t.Errorf("git status:\n%s", status)
		}
	}
	if after := history(); after != before {
		t.Errorf("the project's history was\n%s\nand is\n%s", before, after)
	}
	p.wantSoundPrivate(p.path(personal))
	p.wantSound()
}

func TestKillsDuringShare(t *testing.T) {
	p, k := newProject(t), newKiller(5)
	a := p.agent()
	for k.killed < 25 {
		waiting := p.inbox()
		team := p.logged("team")
		for _, text := range p.acked {
			places := team[text]
			if slices.Contains(waiting, text) {
				places++
			}
			if places != 1 {
				t.Fatalf("the team has %q %d times, and the inbox has %q", text, team[text], waiting)
			}
		}
		for range 2 - len(waiting) {
			n := len(p.acked)
			if err := a.remember(fmt.Sprint("queue", n), job(n)); err != nil {
				t.Fatal(err)
			}
			p.acked = append(p.acked, job(n))
		}
		k.run(p, "share", "--all")
	}
	k.report(t)
	p.run("share", "--all")
	p.wantRecovery()
	team := p.logged("team")
	if waiting := p.inbox(); len(waiting) > 0 || slices.ContainsFunc(p.acked, func(text string) bool { return team[text] != 1 }) {
		t.Errorf("the team has %v, and the inbox %q", team, waiting)
	}
}
