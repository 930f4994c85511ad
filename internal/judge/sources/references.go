package sources

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// retire records which decisions replace d, and which it replaces.
func (in *ingestion) retire(d *document, catalog *catalog) {
	for _, file := range catalog.resolve(d, d.Replaces) {
		if catalog.batch[file] == nil && len(d.claims()) > 0 {
			for _, old := range plan.Current(catalog.sections(file)) {
				in.replace(old, d.lead)
			}
		}
	}
	if d.Status != ingest.Retired {
		return
	}
	for _, file := range d.replacedBy {
		for _, old := range d.added {
			in.replace(old, catalog.lead(file))
		}
	}
	for _, b := range plan.Current(d.added) {
		if len(b.SupersededBy) == 0 {
			in.facts.End(b, in.Writer, "No longer in force.", nil)
		}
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
		in.Superseded++
	default:
		return
	}
	in.beliefs.Fold.Replace(old, next)
}

// isNew reports whether b is part of this write, and so can still be changed.
func isNew(b *compiler.Belief) bool { return b.Line == nil }

// A catalog finds documents by file, in this batch or in the log.
type catalog struct {
	in     *ingestion
	batch  map[string]*document
	claims map[string]map[string][]string // by folder and file, what each decision says that it replaces
}

// claims returns the decisions that d supersedes, by file and by number. One that
// was never accepted supersedes none.
func (d *document) claims() []string {
	if d.Status == ingest.Draft || d.Status == ingest.Retired && len(d.ReplacedBy)+len(d.replacedBy) == 0 {
		return nil
	}
	var claims []string
	for _, ref := range d.Replaces {
		if ref.File != "" {
			claims = append(claims, ref.File)
		}
		if ref.Number > 0 {
			claims = append(claims, strconv.Itoa(ref.Number))
		}
	}
	return claims
}

// successors returns the files of the decisions that supersede d, by its word or
// by theirs, so that it does not matter which was ingested first.
func (s *catalog) successors(d *document) []string {
	files := s.resolve(d, d.ReplacedBy)
	if d.Type == "decision" {
		for file, claims := range s.claimsIn(path.Dir(d.file)) {
			if file != d.file && (slices.Contains(claims, d.file) || slices.Contains(claims, strconv.Itoa(ingest.Number(d.file)))) {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (s *catalog) claimsIn(folder string) map[string][]string {
	if s.claims[folder] != nil {
		return s.claims[folder]
	}
	claims := make(map[string][]string)
	for _, file := range s.siblings(folder) {
		if d := s.batch[file]; d != nil {
			claims[file] = d.claims()
		} else if lead := s.lead(file); lead != nil && lead.Status != compiler.Retracted && !wasRemoved(lead) {
			claims[file] = lead.Section.Replaces
		}
	}
	s.claims[folder] = claims
	return claims
}

// siblings returns the documents directly inside a folder.
func (s *catalog) siblings(folder string) []string {
	files := append(slices.Sorted(maps.Keys(s.batch)), s.in.files(strings.TrimPrefix(folder+"/", "./"))...)
	return slices.DeleteFunc(files, func(f string) bool { return path.Dir(f) != folder || !ingest.IsDocument(f) })
}

// resolve returns the known files that a decision record refers to.
func (s *catalog) resolve(d *document, refs []ingest.Ref) []string {
	var files []string
	for _, ref := range refs {
		file := ref.File
		if _, ok := s.find(file); !ok && ref.Number > 0 {
			siblings := s.siblings(path.Dir(d.Name))
			if i := slices.IndexFunc(siblings, func(f string) bool { return ingest.Number(f) == ref.Number }); i >= 0 {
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
func (s *catalog) find(file string) (event.Link, bool) {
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

// lead returns the section that stands for a file.
func (s *catalog) lead(file string) *compiler.Belief {
	if d := s.batch[file]; d != nil {
		return d.lead
	}
	return plan.Last(s.sections(file), func(b *compiler.Belief) bool { return b.Section.Summary != "" })
}

// sections returns those that the log has on the page of a file, current or not.
func (s *catalog) sections(file string) []*compiler.Belief {
	link, ok := s.find(file)
	if !ok {
		return nil
	}
	return plan.Filter(s.in.beliefs.Of(naming.SlugOf(link.Page)), func(b *compiler.Belief) bool { return b.Is(event.ShapeSection) })
}

// links returns links to the pages of the documents that e links to, and of the
// subjects that it names.
func (s *catalog) links(d *document, e *event.Event) []event.Link {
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
	return append(links, s.in.p.Placer.Links(e)...)
}
