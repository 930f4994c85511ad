package compiler

import (
	"maps"
	"slices"
	"time"

	"github.com/engram9/engram9/okf"
)

// Standalone returns the page for a bundle that leaves the repository: with no
// link to a file outside the wiki, and no digest, as it is nobody's to rewrite.
func (p *Page) Standalone() []byte {
	header, body := (&renderer{Page: p, standalone: true}).render()
	return slices.Concat(header, body)
}

// AddTo notes in log each day on which the page changed.
func (p *Page) AddTo(log okf.Log) {
	days := make(map[time.Time]bool)
	for _, b := range p.all {
		days[b.Timestamp.Truncate(24*time.Hour)], days[b.changed().Truncate(24*time.Hour)] = true, true
	}
	sorted := slices.SortedFunc(maps.Keys(days), time.Time.Compare)
	for i, day := range sorted {
		what := "Update"
		if i == len(sorted)-1 && p.Status == okf.Deprecated {
			what = "Deprecation"
		} else if i == 0 && !p.HasProse() {
			what = "Creation"
		}
		log.Add(day, what, okf.Entry{Path: p.Path, Title: p.Title})
	}
}
