package sources

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A foreign is a record of another tool. Its place names the tool and no file, so
// that an export updates an earlier one under any name.
type foreign struct {
	ingest.Record
	file  string
	place string
}

// foreignRecords plans the records of other tools in a batch.
func (in *ingestion) foreignRecords() {
	records, kept := in.latestForeign()
	gone, bySubject := in.unlisted(kept), make(map[string][]leftover)
	for _, r := range gone {
		bySubject[r.Slug] = append(bySubject[r.Slug], r)
	}
	r := &reading{again: true, passed: make(map[string]bool)}
	for _, f := range records {
		in.foreignRecord(f, kept, bySubject, r)
	}
	in.endRemoved(gone)
}

// latestForeign returns the last version of each record, oldest first, and their places.
func (in *ingestion) latestForeign() (records []foreign, places map[string]bool) {
	index, places := make(map[string]int), make(map[string]bool)
	for _, s := range in.Sources {
		for _, r := range s.Records {
			if r.Tool == "" {
				continue
			}
			name, _ := in.p.Redactor.Text(r.Name)
			f := foreign{r, s.Name, r.Tool + ":#" + name}
			if name != r.Name {
				f.place += naming.Hash(r.Name, 8) // two redacted names must stay two
			}
			if i, repeated := index[f.place]; !repeated {
				index[f.place], places[f.place], records = len(records), true, append(records, f)
			} else if in.Duplicates++; !r.Updated.Before(records[i].Updated) {
				records[i] = f
			}
		}
	}
	slices.SortStableFunc(records, func(a, b foreign) int { return a.Created.Compare(b.Created) })
	return records, places
}

// unlisted returns the current beliefs that have gone from a file which lists all that holds.
func (in *ingestion) unlisted(kept map[string]bool) (gone []leftover) {
	type list struct{ tool, file string }
	var tools []string
	lists := make(map[list]bool)
	for _, s := range in.Sources {
		if i := slices.IndexFunc(s.Records, func(r ingest.Record) bool { return r.Listed }); i >= 0 && s.Name != "" && !s.Partial {
			tools, lists[list{s.Records[i].Tool, s.Name}] = append(tools, s.Records[i].Tool), true
		}
	}
	slices.Sort(tools)
	for _, tool := range slices.Compact(tools) {
		for _, r := range in.leftovers(in.trace(tool+":#"), kept) {
			if lists[list{tool, r.Source[:max(0, strings.LastIndexByte(r.Source, ':'))]}] {
				gone = append(gone, r)
			}
		}
	}
	return gone
}

// foreignRecord plans one record, given the batch's places and what has gone from each subject.
func (in *ingestion) foreignRecord(f foreign, kept map[string]bool, gone map[string][]leftover, r *reading) {
	t := in.traceAt(f.place)
	prior, earlier := t.latest(f.place), in.at(t, f.place)
	e := &f.Event
	in.p.Redact(e)
	// Only what a reader would see makes an edit, and not a tool's bookkeeping.
	e.Origin = &event.Origin{Place: f.place, Digest: naming.Hash(fmt.Sprint(e.Subject, e.Content, e.ValidTo.Unix()), plan.DigestDigits)}
	switch err := plan.Fits(e); {
	case err != nil:
		in.Bad = append(in.Bad, err.At(cmp.Or(f.file, "stdin"), f.Line))
		return
	case f.Deleted:
		in.endRemoved(in.leftovers(t, nil))
		return
	case isUnchanged(e, prior) || prior != nil && f.isOlderThan(prior) || in.beliefs.WasPurged(*e, f.place) || prior == nil && e.ID != "" && !in.claim(e):
		in.Duplicates++
		return
	case prior != nil:
		e.ID = "" // the id stays with the text that it was first given to
	}
	if f.Closed {
		e.ValidTo = cmp.Or(e.ValidTo, in.p.Now)
	}
	if e.ValidFrom = f.Since(prior != nil); e.ValidFrom.IsZero() && e.ValidTo.Before(in.p.Now) {
		e.ValidFrom = e.ValidTo
	}
	e.Actor, e.Trust = cmp.Or(e.Actor, in.Writer.Actor), cmp.Or(in.Writer.Trust, defaultTrust(e.SourceType))
	if f.file != "" {
		e.Source = fmt.Sprintf("%s:%d", f.file, f.Line)
	}
	nameless := e.ID == "" && prior == nil
	d := in.facts.Draft(e, earlier[max(0, len(earlier)-1):])
	if nameless && plan.LastCurrent(d.Equal) == nil {
		d.Explicit = editOf(e.Content, gone[naming.Slug(e.Subject)])
	}
	// The tool holds both for true, and gives no dates to say which took over.
	if slices.ContainsFunc(d.Holders(), func(b *compiler.Belief) bool {
		return b.IsCurrent() && b.Origin != nil && kept[b.Origin.Place] && b.Origin.Place != f.place && b.ValidFrom.Equal(e.ValidFrom)
	}) {
		d.DropKey()
	}
	in.Count(in.restate(d, r))
}

// isOlderThan reports whether f comes from an earlier export than a logged event did.
func (f foreign) isOlderThan(prior *event.Event) bool {
	changed := cmp.Or(f.Updated, f.Created)
	return !changed.IsZero() && changed.Before(ingest.UpdatedAt(prior.Line))
}
