package plan

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/ingest"
	"github.com/engram9/engram9/internal/markdown"
	"github.com/engram9/engram9/internal/naming"
)

// retire records which decisions replace d, and which it replaces.
func (in *ingestion) retire(d *document, shelf *shelf) {
	for _, file := range shelf.resolve(d, d.Replaces) {
		for _, old := range shelf.standing(file) {
			in.replace(old, d.lead)
		}
	}
	if d.Status != ingest.Retired {
		return
	}
	for _, file := range shelf.resolve(d, d.ReplacedBy) {
		for _, old := range d.added {
			in.replace(old, shelf.lead(file))
		}
	}
	for _, b := range filter(d.added, isCurrent) {
		in.end(b, in.Writer, "No longer in force.", nil)
	}
}

// replace records that next supersedes old, on whichever this write is adding.
func (in *ingestion) replace(old, next *compiler.Belief) {
	switch {
	case next == nil:
		return
	case isNew(old):
		if !slices.Contains(old.SupersededBy, next.Name) {
			old.SupersededBy = append(old.SupersededBy, next.Name)
		}
	case isNew(next):
		next.Supersedes = append(next.Supersedes, old.Names()...)
		in.Replaced++
	default:
		return
	}
	old.Status, old.Successor = compiler.Superseded, next
}

// isNew reports whether b is part of this write, and so can still be changed.
func isNew(b *compiler.Belief) bool { return b.Line == nil }

// A shelf finds documents by file, in this batch or in the log.
type shelf struct {
	in    *ingestion
	batch map[string]*document
}

// resolve returns the known files that a decision record refers to.
func (s *shelf) resolve(d *document, refs []ingest.Ref) []string {
	var files []string
	for _, ref := range refs {
		file := ref.File
		if _, ok := s.find(file); !ok && ref.Number > 0 {
			folder := path.Dir(d.Name)
			siblings := append(slices.Sorted(maps.Keys(s.batch)), s.in.files(strings.TrimPrefix(folder+"/", "./"))...)
			if i := slices.IndexFunc(siblings, func(f string) bool { return path.Dir(f) == folder && ingest.Number(f) == ref.Number }); i >= 0 {
				file = siblings[i]
			}
		}
		if _, ok := s.find(file); ok && file != d.file {
			files = append(files, file)
		}
	}
	return files
}

// find returns a link to the page of a file.
func (s *shelf) find(file string) (event.Link, bool) {
	if d := s.batch[file]; d != nil {
		return event.Link{Page: d.page, Title: d.Title}, len(d.Sections) > 0
	}
	if file != "" {
		if e := s.in.trace(file + "#").newest(); e != nil {
			return event.Link{Page: e.Page, Title: e.Section.Title}, true
		}
	}
	return event.Link{}, false
}

// standing returns the current sections of a file.
func (s *shelf) standing(file string) []*compiler.Belief {
	link, _ := s.find(file)
	return filter(s.in.subject(naming.SlugOf(link.Page)).beliefs, func(b *compiler.Belief) bool { return isCurrent(b) && b.Section != nil })
}

// lead returns the section that stands for a file.
func (s *shelf) lead(file string) *compiler.Belief {
	if d := s.batch[file]; d != nil {
		return d.lead
	}
	link, _ := s.find(file)
	return last(s.in.subject(naming.SlugOf(link.Page)).beliefs, func(b *compiler.Belief) bool {
		return b.Section != nil && b.Section.Summary != ""
	})
}

// links returns links to the pages of the documents that e links to, and of the
// subjects that it names.
func (s *shelf) links(d *document, e *event.Event) []event.Link {
	var links []event.Link
	for _, dest := range markdown.Links(e.Content) {
		u, err := url.Parse(dest)
		if err != nil || u.Path == "" || d.Name == "" {
			continue
		}
		file := path.Join(path.Dir(d.Name), u.Path)
		if path.IsAbs(u.Path) {
			file = u.Path[1:] // from the top of the repository, as GitHub reads it
		}
		if link, ok := s.find(file); ok {
			link.Href = dest
			links = append(links, link)
		}
	}
	return append(links, s.in.links(e)...)
}
