package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
)

const frozen = "---\nprotected: [migrations/**]\n---\nThe schema is frozen.\n"

func (p project) commit(name, text string) {
	p.file(name, text)
	testenv.Git(p, p.top, "add", name)
	testenv.Git(p, p.top, "commit", "-qm", "Change "+name)
}

func (p project) refusal(in call) string {
	in.Event, in.Dir = preToolUse, filepath.Join(p.top, in.Dir)
	why, err := refusal(p.Context(), in)
	p.ok(err)
	return why
}

func TestProtectedPathsAreRefusedHoweverTheyAreSpelt(t *testing.T) {
	p := newProject(t)
	p.commit("migrations/old/1.sql", "")
	if why := p.refusal(editing("migrations/2.sql")); why != "" {
		t.Errorf("with no mandate: %s", why)
	}
	p.commit(".acm/destination.md", frozen)
	p.commit("api/.acm/destination.md", "---\nprotected: [v1]\n---\nBreak no client.\n")
	outside := t.TempDir()
	for link, target := range map[string]string{"db": "migrations/old", "next.sql": "migrations/3.sql", "loop": "loop/loop", "migrations/out": outside + "/x"} {
		if err := os.Symlink(target, filepath.Join(p.top, link)); err != nil {
			t.Skip(err)
		}
	}
	for _, c := range []struct {
		in   call
		want string
	}{
		{editing("main.go", "loop", filepath.Join(p.top, "migrations/new/2.sql")), "schema is frozen"},
		{editing("api/../Migrations/2.sql"), "frozen"},
		{editing("db/1.sql"), "frozen"},
		{editing("db/../2.sql"), "frozen"},
		{editing("next.sql"), "frozen"},
		{editing("migrations/out"), "frozen"},
		{editing(".acm/destination.md"), "frozen"},
		{editing("api/.acm-root"), "frozen"},
		{editing("api/v1/routes.go"), "Break no client"},
		{call{Dir: "api", Tool: editing("../migrations/2.sql").Tool}, "frozen"},
		{call{Tool: toolUse{Kind: runs, Command: "apply_patch <<EOF\n*** Update File: a\n*** Move to: migrations/a\nEOF"}}, "frozen"},
		{call{Tool: toolUse{Kind: reads, Files: []string{"migrations/old/1.sql"}}}, ""},
		{editing("v1/a.go", "api/migrations/1.sql", "migrations.md", ".acm/orientation.md", outside+"/migrations/1.sql"), ""},
	} {
		if got := p.refusal(c.in); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: got %q, want %q", c.in.Tool, got, c.want)
		}
	}
	p.file(".acm/destination.md", "Anything goes.\n")
	edited := p.refusal(editing("migrations/2.sql"))
	p.ok(os.RemoveAll(filepath.Join(p.top, ".acm")))
	if removed := p.refusal(editing("migrations/2.sql")); !strings.Contains(edited, "frozen") || removed != edited {
		t.Errorf("with the mandate edited: %q; and removed: %q", edited, removed)
	}
}

func TestASessionIsRemindedOfTheMandateOnce(t *testing.T) {
	p := newProject(t)
	p.commit(".acm/destination.md", frozen)
	for i, session := range []string{"s1", "s1", "s2"} {
		in := editing(p.file("main.go", "package main\n"))
		in.Session = session
		if got := p.send(preToolUse, in); strings.Contains(got, "The schema is frozen") != (i != 1) {
			t.Errorf("edit %d: got %q", i, got)
		}
	}
}
