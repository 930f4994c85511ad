package sources

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A leftover is a current belief whose place is no longer in its file.
type leftover struct {
	*compiler.Belief
	place string
}

// leftovers returns what is current in t at places that are not kept.
func (in *ingestion) leftovers(t trace, kept map[string]bool) []leftover {
	var gone []leftover
	for _, place := range slices.Sorted(maps.Keys(t)) {
		if !kept[place] {
			for _, b := range plan.Current(in.at(t, place)) {
				gone = append(gone, leftover{b, place})
			}
		}
	}
	return gone
}

// current returns what is current of a file.
func (in *ingestion) current(file string) []leftover { return in.leftovers(in.trace(file+"#"), nil) }

// at returns the beliefs that have come from a place, oldest first.
func (in *ingestion) at(t trace, place string) []*compiler.Belief {
	var beliefs []*compiler.Belief
	for _, e := range t[place] {
		if e.Kind != event.Fact {
			continue
		}
		if b := in.beliefs.Holding(e); b != nil && !slices.Contains(beliefs, b) {
			beliefs = append(beliefs, b)
		}
	}
	return beliefs
}

// endRemoved ends leftovers. The end names their place even if something replaced them,
// so that the same text is new again should it come back.
func (in *ingestion) endRemoved(gone []leftover) {
	for _, r := range gone {
		if r.Belief.IsCurrent() {
			in.Ended++
		}
		in.facts.End(r.Belief, in.Writer, "Removed from its file.", &event.Origin{Place: r.place})
	}
}

// wasRemoved reports whether b ended only because it went from its file, or its ingest was undone.
func wasRemoved(b *compiler.Belief) bool {
	return b.Closer != nil && b.Closer.Origin != nil
}

// An echo is a paragraph that wrote nothing, since a belief said it already.
type echo struct {
	*event.Event
	belief *compiler.Belief
}

// restateEchoes writes the paragraphs whose belief has just ended with another file, as
// when a file is renamed.
func (in *ingestion) restateEchoes() {
	for _, e := range in.echoes {
		if e.belief.Status == compiler.Ended {
			in.Duplicates--
			in.Count(in.facts.State(e.Event, nil))
		}
	}
}

// maxCompared keeps a rewritten book from costing the square of its length.
const maxCompared = 200

// editOf returns the leftover that text is most likely an edit of, as under a
// renamed heading, if they share most of their words.
func editOf(text string, gone []leftover) []*compiler.Belief {
	var best []*compiler.Belief
	share := 0.5
	for _, r := range gone[:min(len(gone), maxCompared)] {
		if !r.Belief.IsCurrent() {
			continue
		}
		if s := search.Overlap(text, r.Content); s > share || r.Content == text {
			best, share = []*compiler.Belief{r.Belief}, s
		}
	}
	return best
}

// text plans a plain text file, whose paragraphs each find their own page.
func (in *ingestion) text(s input.Source) {
	t := make(trace)
	kept := make(map[string]bool)
	r := &reading{passed: make(map[string]bool)}
	for _, paragraph := range s.Sections {
		place := s.Name + "#" + paragraph.Anchor
		maps.Copy(t, in.traceAt(place))
		kept[place], r.again = true, r.again || t[place] != nil
	}
	var gone []leftover
	if s.Name != "" && !s.Partial { // what stdin said before was another input, not an earlier version
		gone = in.leftovers(in.trace(s.Name+"#"), kept)
	}
	var moved []leftover // its paragraphs as they were, if the file had another name
	if file := in.formerly[s.Name]; file != "" {
		moved = in.current(file)
	}
	edited := slices.DeleteFunc(slices.Clone(moved), func(r leftover) bool { return kept[s.Name+r.place[len(fileOf(r.place)):]] })
	for _, paragraph := range s.Sections {
		in.progress()
		e := &event.Event{
			Actor: in.Writer.Actor, Trust: cmp.Or(in.Writer.Trust, event.T1), Content: paragraph.Text,
			Origin: &event.Origin{Place: s.Name + "#" + paragraph.Anchor, Digest: naming.Hash(paragraph.Text, plan.DigestDigits)},
		}
		if s.Name != "" {
			e.Source = fmt.Sprintf("%s:%d", s.Name, paragraph.Line)
		}
		if prior := t.latest(e.Origin.Place); isUnchanged(e, prior) {
			r.passed[prior.ID] = true
			in.Duplicates++
			continue
		}
		d := in.facts.Draft(e, nil)
		// The same words at a new place have only been wrapped or spaced anew.
		gone = slices.DeleteFunc(gone, func(r leftover) bool { return slices.Contains(d.Equal, r.Belief) })
		if plan.LastCurrent(d.Equal) == nil {
			if d.Explicit = editOf(e.Content, gone); d.Explicit == nil {
				d.Explicit = editOf(e.Content, edited)
			}
		}
		o := in.restate(d, r)
		if in.Count(o); o.Duplicate && o.Belief.IsCurrent() {
			in.echoes = append(in.echoes, echo{e, o.Belief})
		}
		r.passed[e.ID] = true
	}
	in.endRemoved(append(gone, moved...))
}

// endDeleted ends what came from files that have gone from an ingested folder. Files of
// records are spared: a log that is rotated away was still true. So is a file that is
// there but was passed over, which someone may have named on purpose.
func (in *ingestion) endDeleted(documents []*document) {
	read := make(map[string]bool)
	for _, s := range in.Sources {
		read[s.Name] = true
	}
	for _, d := range documents {
		read[d.formerly] = true
	}
	for _, folder := range in.Folders {
		prefix := strings.TrimPrefix(folder+"/", "./")
		for _, file := range in.files(prefix) {
			switch {
			case read[file] || !isDocumentFile(file) || prefix == "" && strings.HasPrefix(file, "../") || !in.hasFacts(file):
			case in.Exists(file):
				in.PassedOver = append(in.PassedOver, file)
			default:
				in.endRemoved(in.current(file))
			}
			read[file] = true
		}
	}
}

// files returns the names, beginning with prefix, of the files that the log has
// facts from.
func (in *ingestion) files(prefix string) []string {
	files, err := in.log.Origins(prefix)
	in.p.Check(err)
	slices.Sort(files)
	return slices.Compact(files)
}

// fileOf returns the file of a place in a document, whose anchors hold no "#".
func fileOf(place string) string { return place[:max(0, strings.LastIndexByte(place, '#'))] }
