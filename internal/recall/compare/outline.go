package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/textdiff"
	"github.com/engram9/engram9/internal/text/wording"
)

// A Section is a part of a report as people read it, in any format.
type Section struct {
	Title   string
	Entries []Entry
	count   string // for the headline
}

// An Entry is one change. Its Place and Diff, and the runs of its lines, may be
// anybody's text; all else is ours.
type Entry struct {
	Place string
	Label string
	Lines []Line
	Diff  string
}

// A Line is a sentence of an entry.
type Line struct {
	Lead  string
	Runs  []textdiff.Run
	Aside bool   // it is about the line before
	Alarm string // what is wrong with a seal
}

// Outline lays a report out, with what matters most first. One ingest can bring
// hundreds of facts, so all that people and agents stated comes before any of those.
func Outline(r *Report) []Section {
	var sections []Section
	add := func(title, count string, entries []Entry) {
		if len(entries) > 0 {
			sections = append(sections, Section{Title: title, Entries: entries, count: count})
		}
	}
	counted := func(title string, n int, entries []Entry) {
		add(title, fmt.Sprintf("%d %s", n, strings.ToLower(title)), entries)
	}
	facts := func(ingested bool, suffix string) {
		drifted, superseded, ended := only(r.Drifted, ingested), only(r.Superseded, ingested), only(r.Ended, ingested)
		list := func(title string, all []Fact) {
			some := only(all, ingested)
			counted(title+suffix, len(some), factEntries(some))
		}
		counted(driftTitle+suffix, len(drifted), each(drifted, driftEntry))
		counted("Superseded"+suffix, len(superseded), each(superseded, replacementEntry))
		if !ingested { // whatever its target, someone decided on it
			counted("Retracted", len(r.Retracted), each(r.Retracted, closureEntry))
			counted("Purged", len(r.Purged), each(r.Purged, purgeEntry))
		}
		counted("Ended"+suffix, len(ended), each(ended, closureEntry))
		list("Removed from the log", r.Removed)
		list("Current again", r.Revived)
		list("Added", r.Added)
	}
	add("Conflicts", wording.Count(len(r.Conflicts), "conflict"), each(r.Conflicts, conflictEntry))
	add("Objections", wording.Count(len(r.Objections), "objection"), each(r.Objections, closedAs("objected to")))
	add("Warnings", wording.Count(len(r.Warnings), "warning"), each(r.Warnings, warningEntry))
	add("Signers", wording.Count(len(r.Signers), "signer change"), each(r.Signers, signerEntry))
	facts(false, "")
	add("Outdated copies", wording.Count(len(r.Outdated), "file")+" with outdated copies", each(r.Outdated, outdatedEntry))
	counted("Credited", len(r.Credited), each(r.Credited, creditEntry))
	counted("Confirmed", len(r.Confirmed), each(r.Confirmed, closedAs("confirmed")))
	counted("Moved", len(r.Moved), each(r.Moved, refiledEntry))
	counted("Archived", len(r.Archived), each(r.Archived, moveEntry))
	counted("Restored", len(r.Restored), each(r.Restored, moveEntry))
	add("Notes yet to be compiled", wording.Count(len(r.Notes), "note"), factEntries(r.Notes))
	add("Files changed by hand", wording.Count(len(r.Files), "file")+" changed by hand", each(r.Files, fileEntry))
	facts(true, " (ingested)")
	counted("Added to history only", len(r.History), factEntries(r.History))
	add(pagesTitle, wording.Count(len(r.Pages), "page"), each(r.Pages, func(p Page) Entry {
		return Entry{Place: wikiFolder + p.Page, Label: p.Change, Diff: p.Diff}
	}))
	return sections
}

const (
	driftTitle = "May be outdated by the code"
	pagesTitle = "Pages"
)

func (f Fact) ingested() bool        { return f.Ingested }
func (r Replacement) ingested() bool { return r.Old.Ingested && r.New.Ingested }

// only returns the changes that are to ingested facts, or the others.
func only[T interface{ ingested() bool }](changes []T, ingested bool) []T {
	return slices.DeleteFunc(slices.Clone(changes), func(c T) bool { return c.ingested() != ingested })
}

// Headline sums up an outline. The CI workflows start no comment if it begins with "No change".
func Headline(sections []Section) string {
	const unchanged = "No change to the memory."
	counts := strings.Join(each(sections, func(s Section) string { return s.count }), ", ") + "."
	switch {
	case len(sections) == 0:
		return unchanged
	case slices.ContainsFunc(sections, func(s Section) bool { return !strings.HasPrefix(s.Title, driftTitle) }):
		return counts
	}
	return unchanged + " " + counts
}

func each[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// manyOnAPage is the most notes or ingested facts from one author that are listed for a page.
const manyOnAPage = 10

var partOfFile = lazy.Regexp(`(:\d+|#.*)$`)

// factEntries lists facts page by page, and sums up a page that has many. A stated
// fact is always shown, since it is what a reviewer is asked to judge.
func factEntries(facts []Fact) []Entry {
	type batch struct {
		page, kind string
		stated     bool
		Author
	}
	batchOf := func(f Fact) batch {
		f.Source = partOfFile().ReplaceAllString(f.Source, "")
		return batch{f.Page, f.Kind, !f.Ingested && f.Kind == "fact", f.Author}
	}
	sizes := make(map[batch]int)
	for _, f := range facts {
		sizes[batchOf(f)]++
	}
	var entries []Entry
	for _, f := range slices.SortedStableFunc(slices.Values(facts), func(a, b Fact) int { return cmp.Compare(a.Page, b.Page) }) {
		b := batchOf(f)
		switch n := sizes[b]; {
		case n > manyOnAPage && !b.stated || n > 1 && f.Kind == "section":
			entries = append(entries, Entry{Place: cmp.Or(f.Subject, "notes"), Label: wording.Count(n, f.Kind), Lines: []Line{byline("", "", b.Author)}})
			sizes[b] = 0
		case n > 0:
			entries = append(entries, factEntry(f))
		}
	}
	return entries
}
