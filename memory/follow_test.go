package memory_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// A followedRepo has one document and one commit, and a store.
type followedRepo struct {
	*testing.T
	*memory.Store
	top string
}

func newFollowedRepo(t *testing.T, document, message string) followedRepo {
	r := followedRepo{T: t, top: testenv.Repo(t)}
	testenv.Write(t, r.top, "ops.md", document)
	testenv.Git(t, r.top, "add", ".")
	testenv.Git(t, r.top, "commit", "-qm", message)
	s, err := memory.Open(t.Context(), filepath.Join(r.top, "knowledge"), memory.Options{Create: true})
	r.ok(nil, err)
	t.Cleanup(func() { s.Close() })
	r.Store = s.With(memory.Scopes{})
	return r
}

func (r followedRepo) ok(_ any, err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func (r followedRepo) hits(question string) []memory.Hit {
	found, err := r.Recall(r.T.Context(), memory.Query{Question: question})
	r.ok(nil, err)
	return found.Hits
}

func TestFollowedTextHasIDs(t *testing.T) {
	r := newFollowedRepo(t, "## Backups\n\nBackups run at night.\n", "Schedule the backups")
	hits := r.hits("backups")
	if len(hits) != 2 {
		t.Fatalf("%+v", hits)
	}
	testenv.Write(t, r.top, "ops.md", "## Alerts\n\nThey page us.\n\n## Backups\n\nBackups run at night.\n")
	for _, h := range hits {
		names := []string{h.ID, h.ID[4:11]}
		if h.From == fact.Commits {
			names = append(names, h.Source)
		}
		for _, name := range names {
			if b, err := r.Get(t.Context(), name); err != nil || b.Text != h.Text || b.From != h.From || h.From == fact.Docs && b.Source != "ops.md:5" {
				t.Errorf("%s gives %+v, %v", name, b, err)
			}
		}
	}
	credited, err := r.Outcome(t.Context(), memory.Outcome{Facts: []string{hits[0].ID}, Success: true})
	if err != nil || len(credited.Facts) != 0 || len(credited.Notices) == 0 {
		t.Errorf("an outcome that cites it gives %+v, %v", credited, err)
	}
}

func TestAForgottenSectionIsNotFollowed(t *testing.T) {
	r := newFollowedRepo(t, "## Backups\n\nBackups run at night.\n", "Start")
	r.ok(r.Ingest(t.Context(), memory.Intake{Paths: []string{filepath.Join(r.top, "ops.md")}}))
	hits := r.hits("backups")
	if len(hits) != 1 || hits[0].From != fact.Team {
		t.Fatalf("%+v", hits)
	}
	r.ok(r.Forget(t.Context(), hits[0].ID, memory.ForgetOptions{}))
	if hits := r.hits("backups"); len(hits) > 0 {
		t.Errorf("%+v", hits)
	}
}

func TestAPurgedTextDoesNotComeBackFromTheRepository(t *testing.T) {
	const text = "Quentin is on leave for an operation."
	r := newFollowedRepo(t, "## Rota\n\n- "+text+"\n- The rota changes weekly. "+text+"\n", "Change the rota\n\n"+text)
	r.ok(r.Remember(t.Context(), memory.Statement{Text: text}))
	hits := r.hits("Quentin")
	if len(hits) != 3 || hits[0].From != fact.Team {
		t.Fatalf("%+v", hits)
	}
	r.ok(r.Purge(t.Context(), hits[0].ID, memory.ForgetOptions{}))
	for range 2 { // before the next read, and after it
		filepath.WalkDir(filepath.Join(r.top, ".git", "engram9"), func(name string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(name); bytes.Contains(data, []byte("on leave")) {
				t.Errorf("%s holds the text", name)
			}
			return nil
		})
		if hits = r.hits("Quentin rota"); len(hits) != 2 || strings.Contains(hits[0].Text+hits[1].Text, "Quentin") {
			t.Errorf("%+v", hits)
		}
	}
}
