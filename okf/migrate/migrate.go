// Package migrate turns a folder of Markdown into an Open Knowledge Format 0.2
// bundle. It reads the earlier engram9's wikis, Obsidian and Foam vaults, and OKF
// 0.1 bundles.
//
// A migration changes only the bytes that it must, invents no provenance, and
// leaves nothing for a second one to do. What it cannot decide, it reports and
// leaves as it is. It never follows a symbolic link or leaves the folder.
package migrate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/textdiff"
)

// A Migration is what has to change in a folder.
type Migration struct {
	Files   int      // how many Markdown files were looked at
	Changes []Change // by path
	Notices []Notice // by path and line

	dir string
}

// A Change is a file's content before and after.
type Change struct {
	Path     string // slash-separated, relative to the folder
	Old, New []byte
}

// A Notice is something that a person has to look at.
type Notice struct {
	Path       string `json:"path"`
	Line       int    `json:"line"` // from 1, before any change; 0 when the whole file is meant
	Message    string `json:"message"`
	Hint       string `json:"hint"`       // what to do
	Unreadable bool   `json:"unreadable"` // the whole page is left as it is
}

// Plan works out the migration of the folder dir, and writes nothing. A page that
// cannot be read is a [Notice], not an error.
func Plan(ctx context.Context, dir string) (*Migration, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fault.Usage("%w", fault.Pathless(err)).At(dir, 0).Next("name a folder of Markdown files")
	}
	defer root.Close()
	w, err := survey(ctx, root.FS())
	if err != nil {
		return nil, err
	}
	m := &Migration{Files: len(w.pages), Notices: w.notices, dir: dir}
	for _, name := range w.pages {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		change, notices, err := w.migrate(name)
		if err != nil {
			m.Notices = append(m.Notices, unreadable(name, err))
			continue
		}
		m.Notices = append(m.Notices, notices...)
		if !bytes.Equal(change.Old, change.New) {
			m.Changes = append(m.Changes, change)
		}
	}
	slices.SortStableFunc(m.Notices, func(a, b Notice) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	m.Notices = slices.Compact(m.Notices)
	return m, nil
}

func unreadable(name string, err error) Notice {
	n := Notice{Path: name, Message: fault.Pathless(err).Error(), Hint: "check its permissions", Unreadable: true}
	if f, ok := errors.AsType[*fault.Error](err); ok {
		n.Path, n.Line, n.Message, n.Hint = cmp.Or(f.File, name), f.Line, f.Err.Error(), f.Hint
	}
	return n
}

// Diff returns the change as a unified diff, for "git apply" or "patch -p1" to run
// on in the folder.
func (c Change) Diff() string { return textdiff.Unified(c.Path, string(c.Old), string(c.New)) }

const (
	indexFile = "index.md"
	logFile   = "log.md"
)

// A page is a document of a wiki, on its way through the steps of a migration.
// A step reads the text and queues edits, which are applied before the next step.
type page struct {
	*document
	wiki *wiki
}

// maxRounds bounds the rounds that a page gets to stop changing. It takes more
// than one only where an edit alters how the Markdown around it parses.
const maxRounds = 4

func (w *wiki) migrate(name string) (Change, []Notice, error) {
	d, err := w.open(name)
	if err != nil || d.isCompiled() {
		return Change{}, nil, err
	}
	p, old := &page{d, w}, d.front.Data
	var notices []Notice
	for round := range maxRounds {
		before := p.text
		if err := p.run(); err != nil {
			return Change{}, nil, err
		}
		if round == 0 {
			notices = p.notices
		}
		if p.text == before {
			return Change{name, old, []byte(p.text)}, notices, nil
		}
	}
	return Change{}, nil, fault.New("the page's brackets can be read in several ways").Next("put text that only looks like a link in backticks")
}

// run takes the page through its steps. Links come first, since they get the most
// notices, and later steps move the lines that those name.
func (p *page) run() error {
	steps := []func(){p.hoistFrontmatter, p.convertLinks}
	switch path.Base(p.path) {
	case indexFile:
		steps = append(steps, p.declareVersion, p.commentOutFrontmatter)
	case logFile:
		steps = append(steps, p.dateHeadings, p.commentOutFrontmatter)
	default:
		steps = append(steps, p.convertLegacy, p.convertCitations, p.fixStatus, p.convertTimestamp, p.fixType)
	}
	for _, step := range steps {
		step()
		if err := p.apply(); err != nil {
			return err
		}
	}
	return nil
}
