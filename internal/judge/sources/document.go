package sources

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// A document is a file on its way to becoming a page.
type document struct {
	input.Source
	file       string // what its places begin with
	formerly   string // the file that it was moved from, if any
	trace      trace
	subject    string
	page       string
	replacedBy []string // the files of the decisions that supersede it
	added      []*compiler.Belief
	lead       *compiler.Belief // the section that stands for the whole
}

func (in *ingestion) documents(documents []*document) {
	byFile := make(map[string]*document)
	claimed := make(map[string]bool)
	for _, d := range documents {
		d.trace, byFile[d.file] = in.trace(d.file+"#"), d
		in.choosePage(d, claimed)
		if file := in.formerly[d.Name]; file != "" && d.formerly == "" {
			in.inherit(d, file)
		}
	}
	catalog := &catalog{in: in, batch: byFile, claims: make(map[string]map[string][]string)}
	for _, d := range documents {
		in.sections(d, catalog)
	}
	for _, d := range documents {
		in.retire(d, catalog)
	}
}

// choosePage finds a document's page: the one that it had, or else the first that no
// other document has, adding the names of its folders until one is free.
func (in *ingestion) choosePage(d *document, claimed map[string]bool) {
	if e := d.trace.newest(); e != nil {
		d.subject = e.Subject
		_, d.page = naming.Home(e)
		return
	}
	folders := slices.DeleteFunc(strings.Split(path.Dir(d.Name), "/"), func(f string) bool {
		return strings.Trim(f, ".") == "" || strings.Contains(d.Subject+"/", f+"/")
	})
	top, base := path.Split(d.Subject)
	for d.subject = d.Subject; ; {
		slug := naming.Slug(d.subject)
		if !claimed[slug] && in.isFree(d, slug) {
			claimed[slug] = true
			break
		}
		if len(folders) == 0 {
			d.subject += "-" + naming.Hash(d.file, 6)
			break
		}
		base, folders = path.Join(strings.TrimLeft(folders[len(folders)-1], "."), base), folders[:len(folders)-1]
		d.subject = top + base
	}
	d.page = naming.Page(d.MemoryType, d.subject, when.Day(in.p.Now, in.p.Zone))
}

// isFree reports whether d may have a subject. It may take over from a file that
// is gone and had some of the same text, as that file is d under its old name.
func (in *ingestion) isFree(d *document, slug string) bool {
	holders := plan.Filter(in.beliefs.Of(slug), func(b *compiler.Belief) bool {
		return b.Is(event.ShapeSection) && b.Origin != nil && (b.IsCurrent() || b.Section.Status == string(okf.Deprecated))
	})
	for _, b := range slices.Backward(holders) {
		file := fileOf(b.Origin.Place)
		same := func(s ingest.Section) bool { return s.Text == b.Content }
		if moved := in.formerly[d.Name]; file == moved || moved == "" && !isPiped(d.Name) && !isPiped(file) && !in.Exists(file) && slices.ContainsFunc(d.Sections, same) {
			in.inherit(d, file)
			return true
		}
	}
	return len(holders) == 0
}

// newest returns the last section to have come from a file, or nil.
func (t trace) newest() *event.Event {
	var newest *event.Event
	for _, events := range t {
		for _, e := range events {
			if e.Section != nil && (newest == nil || event.Compare(e, newest) > 0) {
				newest = e
			}
		}
	}
	return newest
}

// sections plans those of d's sections that the log does not have as they are.
func (in *ingestion) sections(d *document, catalog *catalog) {
	kept := make(map[string]bool)
	for _, s := range d.Sections {
		kept[d.file+"#"+s.Anchor] = true
	}
	var gone []leftover
	if !d.Partial {
		gone = in.leftovers(d.trace, kept)
	}
	d.replacedBy = catalog.successors(d)
	if len(d.replacedBy) > 0 {
		d.Status = ingest.Retired
	}
	orders := d.orders()
	for i, s := range d.Sections {
		in.progress()
		e := in.section(d, s, orders[i])
		earlier := in.at(d.trace, e.Origin.Place)
		b := d.unchanged(e, earlier)
		if b != nil {
			in.Duplicates++
		} else {
			var moved []*compiler.Belief // the section under d's former name
			if d.formerly != "" {
				moved = in.at(d.trace, d.formerly+"#"+s.Anchor)
			}
			if earlier = append(earlier, moved...); len(earlier) == 0 {
				earlier = editOf(s.Text, gone)
			}
			e.Links = catalog.links(d, e)
			if withdrawn(moved, s.Text) {
				b = in.withhold(e)
			} else {
				b = in.revise(d, e, earlier)
			}
		}
		if s.Summary != "" || d.lead == nil {
			d.lead = b
		}
	}
	in.endRemoved(gone)
}

// unchanged returns the belief that spares e from being written, or nil.
func (d *document) unchanged(e *event.Event, earlier []*compiler.Belief) *compiler.Belief {
	current := plan.Current(earlier)
	if len(current) > 1 || len(earlier) == 0 {
		return nil // after a merge, the file settles which version holds
	}
	b := cmp.Or(plan.LastCurrent(current), earlier[len(earlier)-1])
	same := b.Origin.Digest == e.Origin.Digest && b.Is(event.ShapeSection) && b.Section.Order == e.Section.Order
	switch {
	case b.IsCurrent() && same:
		return b
	case b.IsCurrent() || d.trace.latest(e.Origin.Place).Kind != event.Fact:
		return nil // it has changed, or was removed and is back
	case b.Is(event.ShapeSection) && b.Section.Status == string(okf.Deprecated) && b.Status != compiler.Retracted:
		if same {
			return b
		}
	case b.Successor != nil && b.Successor.Is(event.ShapeSection):
		// Another document replaced it. Whether that still does is for d.replacedBy to say.
	case b.Content == e.Content:
		return b // a person forgot or corrected these very words
	}
	return nil
}

func (in *ingestion) section(d *document, s ingest.Section, order float64) *event.Event {
	e := &event.Event{
		Actor: in.Writer.Actor, Trust: cmp.Or(in.Writer.Trust, event.T1), Content: s.Text,
		Subject: d.subject, Page: d.page, MemoryType: d.MemoryType, Confidence: event.High,
		Section: &event.Section{
			Title: d.Title, Headings: s.Headings, Order: order, Line: s.Line, Path: d.Route, Type: d.Type, Summary: s.Summary,
			Rejected: s.Rejected,
		},
	}
	if d.Name != "" {
		e.Source = fmt.Sprintf("%s:%d", d.Name, s.Line)
	}
	switch d.Status {
	case ingest.Draft:
		e.Section.Status, e.Confidence = string(okf.Draft), event.Low
	case ingest.Retired:
		e.Section.Status = string(okf.Deprecated)
	}
	if s.Summary != "" {
		e.Section.Replaces, e.Section.Keywords = d.claims(), d.Keywords
	}
	about := fmt.Sprintf("%q %q %q %q %q %q %q", s.Text, s.Headings, s.Summary, d.Title, e.Section.Status, d.replacedBy, e.Section.Replaces)
	if s.Rejected || len(e.Section.Keywords) > 0 { // without them, a digest in an older log still matches
		about += fmt.Sprintf(" %t %q", s.Rejected, e.Section.Keywords)
	}
	e.Origin = &event.Origin{Place: d.file + "#" + s.Anchor, Digest: naming.Hash(about, plan.DigestDigits)}
	return e
}

// revise emits a section in place of its earlier versions.
func (in *ingestion) revise(d *document, e *event.Event, earlier []*compiler.Belief) *compiler.Belief {
	// A document's date is when its first text took effect. An edit takes effect now.
	if len(d.trace) == 0 {
		e.ValidFrom = d.Date
	}
	prior := plan.Newest(earlier)
	if prior != nil && prior.Content == e.Content && !wasRemoved(prior) && len(plan.Current(earlier)) < 2 {
		e.ValidFrom = prior.From // only its title, place or status is new
		in.Duplicates++
	} else {
		in.Count(plan.Outcome{Replaced: plan.Current(earlier)})
	}
	in.p.Stamp(e, event.Fact)
	b := in.facts.Assert(e, plan.Heads(earlier))
	d.added = append(d.added, b)
	return b
}

// orders ranks d's sections. One that the log has keeps its rank unless it has
// moved, and any other goes between its neighbours.
func (d *document) orders() []float64 {
	orders := make([]float64, len(d.Sections))
	for i, s := range d.Sections {
		if e := d.trace.latest(d.file + "#" + s.Anchor); e != nil && e.Section != nil {
			orders[i] = e.Section.Order
		}
	}
	before := 0.0
	for i := range orders {
		if orders[i] <= before {
			orders[i] = before + 1
			if n := slices.IndexFunc(orders[i+1:], func(o float64) bool { return o > before }); n >= 0 {
				orders[i] = before + (orders[i+1+n]-before)/float64(n+2)
			}
		}
		before = orders[i]
	}
	return orders
}
