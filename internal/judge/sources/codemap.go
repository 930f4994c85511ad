package sources

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/input/codemap"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/text/symbols"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/report"
	"github.com/engram9/engram9/scan"
)

// A Survey is a map of a whole commit, and the part of it to record.
type Survey struct {
	input.Code
	Route  func(string) string // from the store to a file or folder, or ""
	Writer event.Event
}

// A mapping is the planning of one survey.
type mapping struct {
	*ingestion
	Survey
	known trace
	paged map[string]bool // the folders that have a page, or are about to
}

// RecordMap plans a code map as documents are planned: what has changed supersedes, and
// what is gone ends, unless it lies outside the scope or in a file that was not read.
func RecordMap(p *plan.Planner, s Survey) (_ report.Mapped, bad []error) {
	c := &mapping{ingestion: newIngestion(p, Batch{Writer: s.Writer}), Survey: s, paged: make(map[string]bool)}
	c.known = c.trace(c.file(""))
	pages := s.Pages(func(folder, anchor string) string {
		if b := plan.Last(c.at(c.known, c.file(folder)+"#"+anchor), (*compiler.Belief).IsCurrent); b != nil {
			return b.Content
		}
		return ""
	})
	for _, page := range pages {
		c.paged[page.Folder] = c.covers(page.Folder)
	}
	for place := range c.known {
		c.paged[c.folderOf(place)] = true
	}
	kept := make(map[string]bool)
	for _, page := range pages {
		c.page(page, kept)
	}
	c.endRemoved(slices.DeleteFunc(c.leftovers(c.known, kept), func(r leftover) bool {
		return !c.inScope(r.Code) || c.doubted(r.Belief)
	}))
	m := report.Mapped{Ingested: c.Ingested, Scanned: s.Commit, Failed: []*scan.File{}, LeftOut: []*scan.File{}}
	for _, f := range s.Unread {
		switch {
		case !s.covers(f.Path):
		case f.Status == scan.Failed:
			m.Failed = append(m.Failed, f)
		case f.Status == scan.Skipped:
			m.LeftOut = append(m.LeftOut, f)
		default:
			m.Partial = append(m.Partial, f)
		}
	}
	return m, c.Bad
}

// file returns what the places of a folder's sections begin with.
func (c *mapping) file(folder string) string { return "code:" + c.Foreign + ":" + folder }

func (c *mapping) folderOf(place string) string {
	return strings.TrimPrefix(fileOf(place), c.file(""))
}

// root is what the paths of ties begin with. Another repository counts as a neighbour,
// wherever it is on this machine.
func (c *mapping) root() string {
	if c.Foreign == "" {
		return ""
	}
	return "../" + c.Foreign + "/"
}

func (c *mapping) subjectOf(folder string) string {
	if folder == "." && c.Foreign == "" {
		folder = "top-folder"
	}
	return path.Join("code", c.Foreign, folder)
}

// covers reports whether a file or folder is in scope. A file brings its package along.
func (s Survey) covers(name string) bool {
	return s.Scope == "." || strings.HasPrefix(name+"/", s.Scope+"/") || symbols.Language(s.Scope) != "" && name == path.Dir(s.Scope)
}

func (c *mapping) inScope(ties []event.Code) bool {
	return slices.ContainsFunc(ties, func(t event.Code) bool { return c.covers(strings.TrimPrefix(t.Path, c.root())) })
}

// doubted reports whether b may rest on a file that could not be read.
func (c *mapping) doubted(b *compiler.Belief) bool {
	place := b.Origin.Place
	anchor := place[len(fileOf(place))+1:]
	return c.Doubts(c.folderOf(place), anchor, b.Content) ||
		slices.ContainsFunc(b.Code, func(t event.Code) bool { return c.Map.Unread(strings.TrimPrefix(t.Path, c.root()), t.Symbol, anchor) })
}

func (c *mapping) page(page codemap.Page, kept map[string]bool) {
	d := &document{file: c.file(page.Folder), trace: make(trace), subject: c.subjectOf(page.Folder)}
	for _, s := range page.Sections {
		place := d.file + "#" + s.Anchor
		kept[place], d.Sections = true, append(d.Sections, ingest.Section{Anchor: s.Anchor})
		if e := c.known.latest(place); e != nil && (e.Section == nil || slices.Equal(e.Section.Headings, s.Headings)) {
			d.trace[place] = c.known[place]
		}
	}
	for i, order := range d.orders() {
		s := page.Sections[i]
		e := c.sectionEvent(d, page, s, order)
		earlier := c.at(c.known, e.Origin.Place)
		current := plan.LastCurrent(earlier)
		if !c.inScope(s.Code) && (current == nil || !c.inScope(current.Code)) {
			continue
		}
		if d.trace[e.Origin.Place] = c.known[e.Origin.Place]; current != nil && current.Is(event.ShapeSection) && slices.Equal(current.Section.Headings, s.Headings) {
			e.Section.Order = current.Section.Order // two branches may have given two sections one rank
		}
		// The list of dependents has kept those that are in doubt, and so can be brought up to date.
		held := current != nil && c.doubted(current) && !strings.HasSuffix(s.Anchor, naming.ImportedByAnchor)
		switch {
		case held, d.unchanged(e, earlier) != nil, c.beliefs.WasPurged(*e, d.file):
			c.Duplicates++
		default:
			if err := c.p.Clean(e); err != nil {
				c.Bad = append(c.Bad, err.At(s.Code[0].Path, 0))
			} else {
				c.revise(d, e, earlier)
			}
		}
	}
}

func (c *mapping) sectionEvent(d *document, page codemap.Page, s codemap.Section, order float64) *event.Event {
	e := &event.Event{
		Actor: c.Survey.Writer.Actor, Trust: event.T2, Content: s.Text, Source: s.Code[0].Path, SourceType: naming.Scanned,
		Subject: d.subject, Page: naming.Page(event.Semantic, d.subject, c.p.Now), MemoryType: event.Semantic, Confidence: event.High,
		Section: &event.Section{Title: page.Title, Headings: s.Headings, Order: order, Summary: s.Summary},
	}
	// Links in the text start from the folder of Path, so only a file will do.
	if symbols.Language(e.Source) != "" && e.Source != page.Folder && c.Foreign == "" {
		e.Section.Path = c.Route(e.Source)
	}
	for _, t := range s.Code {
		e.Code = append(e.Code, event.Code{Path: c.root() + t.Path, Symbol: t.Symbol})
	}
	for _, folder := range s.Folders {
		if c.paged[folder] && folder != page.Folder {
			e.Links = append(e.Links, event.Link{Page: naming.Page(event.Semantic, c.subjectOf(folder), c.p.Now), Title: c.Title(folder)})
		}
	}
	about := fmt.Sprintf("%q %q %q %q", s.Digest, s.Headings, page.Title, e.Links)
	e.Origin = &event.Origin{Place: d.file + "#" + s.Anchor, Digest: naming.Hash(about, plan.DigestDigits)}
	return e
}
