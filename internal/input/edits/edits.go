// Package edits reads what a person changed in a compiled page.
//
// A page may lag the log, so it is compared only with the beliefs that it lists.
// Each of those is rendered on a page of its own, which gives everything that the
// compiler could have written for it; whatever else the file holds is the edit.
package edits

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/conflict"
	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/text/wording"
)

// A Set is the meaning of an edit. It is empty if the page was only reformatted.
type Set struct {
	Changes []Change           // in the page's order, but with its own text last
	Gone    []*compiler.Belief // listed and current, but no longer shown
}

// A Change is new text, and the beliefs that it stands in place of, if any.
type Change struct {
	Old []*compiler.Belief
	New event.Event // without an id, a time or an author
}

// Read compares the text of the page at a path below wiki/ with the beliefs that
// belong there; it ignores any others. An edit that events cannot express is an error.
func Read(path string, beliefs []*compiler.Belief, text string) (Set, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	quotesMarker := func(b *compiler.Belief) bool { return conflict.Lines(b.Content) != nil } // in a code block of its own
	if lines := conflict.Lines(text); lines != nil && !slices.ContainsFunc(beliefs, quotesMarker) {
		return Set{}, fault.New("a merge left a conflict marker here").At("", lines[0])
	}
	header, err := frontmatter.Parse([]byte(text))
	if err != nil {
		return Set{}, err
	}
	r := &reader{listing: list(path, beliefs, header), shown: make(map[*compiler.Belief]bool)}
	if len(r.listed) == 0 {
		return Set{}, fault.New("it is a compiled page that was moved here, or whose facts this branch does not have").
			Next("move it back or delete it; to make it a page of your own, delete its x-engram9-digest line")
	}
	if r.file, err = r.parse(header); err != nil {
		return Set{}, err
	}
	if err := errors.Join(r.items(), r.checkFootnotes(), r.prose()); err != nil {
		return Set{}, fault.Split(err)[0]
	}
	for _, b := range r.listed {
		if !r.shown[b] && b.Status == compiler.Current {
			r.Gone = append(r.Gone, b)
		}
	}
	return r.Set, nil
}

// A reader builds the Set of one file.
type reader struct {
	*listing
	Set
	file  *page
	shown map[*compiler.Belief]bool
}

func (r *reader) change(e event.Event, old ...*compiler.Belief) {
	r.setShown(old, true)
	r.Changes = append(r.Changes, Change{Old: old, New: e})
}

// setShown notes whether the file still shows beliefs. Those that it does not have gone.
func (r *reader) setShown(beliefs []*compiler.Belief, shown bool) {
	for _, b := range beliefs {
		r.shown[b] = shown
	}
}

// items compares the statements and sections of the file with their beliefs.
func (r *reader) items() error {
	items := slices.DeleteFunc(slices.Clone(r.file.items), func(it item) bool { return len(it.beliefs) == 0 && r.fragment(it) })
	unchanged := make([]bool, len(items))
	// The unchanged come first, so that an edited copy of a line is new text.
	for i, it := range items {
		if it.role == past {
			r.shown[it.beliefs[0]] = true
		} else if len(it.beliefs) == 1 && r.same(it, it.beliefs[0]) {
			unchanged[i], r.shown[it.beliefs[0]] = true, true
		}
	}
	for i := range items {
		if it := &items[i]; !unchanged[i] && it.role != past {
			it.beliefs = slices.DeleteFunc(it.beliefs, func(b *compiler.Belief) bool { return r.shown[b] })
			r.setShown(it.beliefs, true)
		}
	}
	for i := range items {
		it := &items[i]
		if len(it.beliefs) == 0 && it.role <= section && !unchanged[i] {
			it.beliefs = r.replacedBy(*it)
			unchanged[i] = len(it.beliefs) > 0 && r.same(*it, it.beliefs[0])
		}
	}
	var err error
	for i, it := range items {
		switch {
		case unchanged[i]:
		case it.role == past:
			err = errors.Join(err, r.checkHistory(it))
		case it.role == related:
			r.relate(it)
		case it.role == section:
			err = errors.Join(err, r.section(items, i))
		default:
			r.statement(it)
		}
	}
	return err
}

// same reports whether it is b as the compiler wrote it, give or take formatting.
func (r *reader) same(it item, b *compiler.Belief) bool {
	want := r.rendered(b).marked()
	if it.role == section {
		// One with no heading shows under whichever came before it.
		placed := slices.Equal(it.headings, want.headings) || len(want.headings) == 0 && r.hadHeadings(it.headings)
		return placed && markdown.Canonical(it.text) == markdown.Canonical(want.text)
	}
	return readStatement(it.text, b).comparable() == readStatement(want.text, b).comparable()
}

// replacedBy returns the belief that an item with no footnote stands in place of:
// one that has gone, and that had its key or most of its words.
func (r *reader) replacedBy(it item) []*compiler.Belief {
	var best []*compiler.Belief
	label, share := readStatement(it.text, nil).label, 0.6
	for _, b := range r.listed {
		if r.shown[b] || isProse(b) || isSection(b) != (it.role == section) {
			continue
		}
		s := search.Overlap(it.text, b.Content)
		switch want := r.rendered(b).marked(); {
		case r.same(it, b):
			s = 3
		case label != "" && !b.Is(event.ShapeTurn) && strings.EqualFold(label, b.Key), it.text != "" && isSection(b) && slices.Equal(it.headings, want.headings):
			s++
		}
		if s > share {
			best, share = []*compiler.Belief{b}, s
		}
	}
	r.setShown(best, true)
	return best
}

func (r *reader) checkHistory(it item) error {
	b := it.beliefs[0]
	want := history().FindStringSubmatch(r.render(b.Alone(false)).marked().text)
	if got := history().FindStringSubmatch(it.text); want == nil || got == nil || markdown.Literal(got[1]) == markdown.Literal(want[1]) {
		return nil
	}
	return fmt.Errorf("history cannot be edited, and the line for %s has been", b.Name)
}

// checkFootnotes refuses an edited footnote, and takes text that was appended to one as new.
func (r *reader) checkFootnotes() error {
	for _, note := range r.file.footnotes() {
		b := r.byLabel[note.label]
		if b == nil || len(b.Statements) > 1 { // a twin that came later may have changed it
			continue
		}
		var want footnote
		for _, want = range r.rendered(b).footnotes() {
		}
		// Render 1 also gave the tier and the day of recording, and did not name the signer.
		gist := func(text string) string {
			text = render1Details().ReplaceAllString(markdown.Literal(text), "")
			return strings.Replace(text, " Signed by "+markdown.Literal(markdown.Inline(wording.Name(b.Signer)))+".", "", 1)
		}
		if gist(note.text) == gist(want.text) {
			continue
		}
		first, added, _ := strings.Cut(note.text, "\n")
		if gist(first) != gist(want.text) {
			return fmt.Errorf("footnotes say where a fact came from and cannot be edited, and [^%s] has been", note.label)
		}
		r.statement(item{text: added})
	}
	return nil
}

var render1Details = lazy.Regexp(` \(T[123]\)| Recorded \d{4}-\d\d-\d\d\.`)

// A footnote says where the belief with its label came from.
type footnote struct{ label, text string }

func (p *page) footnotes() (notes []footnote) {
	for _, u := range p.notes {
		texts := definition().Split(u.Text, -1)
		for i, m := range definition().FindAllStringSubmatch(u.Text, -1) {
			notes = append(notes, footnote{m[1], strings.TrimSpace(qualified().ReplaceAllString(texts[i+1], "$2"))})
		}
	}
	return notes
}

// first returns the belief that new text takes its subject from.
func (r *reader) first(old []*compiler.Belief) *compiler.Belief {
	if len(old) > 0 {
		return old[0]
	}
	return r.listed[0]
}
