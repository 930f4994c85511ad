package edits

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A reading is what an item of a page's list says.
type reading struct {
	label, text string
	pin         bool
	due         string
	until       time.Time
}

var (
	labelled  = lazy.Regexp(`(?s)^(?:\*\*|__)([^\n]+?)(?::(?:\*\*|__)|(?:\*\*|__):)\s+(.+)`)
	qualified = lazy.Regexp(`(?s)(?:\s|\n\nSource:\s)[_*]\(((?:pinned|possibly\soutdated|due:|until\s|second-hand|about\s\x60|reliability\s|confirmed\s|if\swrong:).*?)\)[_*](\s|$)`)
	struckOut = lazy.Regexp(`(?s)^(\*\*.+?\*\*\s+)?~~.*~~$`)
)

// readStatement takes an item apart. b is what it was, if it is not new.
func readStatement(text string, b *compiler.Belief) (s reading) {
	if all := qualified().FindAllStringSubmatchIndex(text, -1); all != nil {
		m := all[len(all)-1]
		for note := range strings.SplitSeq(markdown.Literal(text[m[2]:m[3]]), "; ") {
			s.pin = s.pin || note == "pinned"
			if due, ok := strings.CutPrefix(note, "due: "); ok {
				s.due = due
			} else if day, ok := strings.CutPrefix(note, "until "); ok {
				s.until, _ = time.Parse(time.DateOnly, day)
			}
		}
		text = text[:m[0]] + text[m[4]:]
	}
	text = strings.TrimSpace(text)
	// A text of several lines keeps its own markup, which may look like a label.
	if m := labelled().FindStringSubmatch(text); m != nil && (b == nil || b.Key != "" || b.Is(event.ShapeTurn) || !labelled().MatchString(b.Content) || !strings.Contains(b.Content, "\n")) {
		s.label, text = markdown.Literal(m[1]), m[2]
	}
	s.text = text
	return s
}

// oneLine reports whether the text is a single paragraph, and so a plain sentence.
func (s reading) oneLine() bool {
	units, _ := markdown.Units(s.text)
	return len(units) == 1 && units[0].Shape == markdown.Paragraph && !strings.Contains(s.text, "\n|")
}

func (s reading) comparable() reading {
	if s.oneLine() && !struckOut().MatchString(s.text) {
		s.text = strings.Join(append([]string{markdown.Literal(s.text)}, markdown.Links(s.text)...), "\n")
	} else {
		s.text = markdown.Canonical(s.text)
	}
	s.label = naming.Key(s.label)
	return s
}

// statement records a changed or added item. One that was emptied or struck out has gone.
func (r *reader) statement(it item) {
	var old *compiler.Belief
	if len(it.beliefs) > 0 {
		old = it.beliefs[0]
	}
	s := readStatement(it.text, old)
	if markdown.Literal(s.text) == "" || old != nil && struckOut().MatchString(s.text) {
		r.setShown(it.beliefs, false)
		return
	}
	e := r.fact(it.beliefs)
	e.Content, e.Key, e.Pin, e.Trigger, e.ValidTo = s.text, s.label, s.pin, s.due, s.until
	if s.oneLine() {
		e.Content = markdown.Literal(s.text)
	}
	if old != nil {
		keepDetails(&e, old)
	}
	e.Links = append(e.Links, r.pageLinks(s.text)...)
	r.change(e, it.beliefs...)
}

// keepDetails carries over what a page shows of old only in part.
func keepDetails(e *event.Event, old *compiler.Belief) {
	e.Links, e.Code = slices.Clone(old.Links), old.Ties()
	if e.Turn, e.SessionID = old.Turn, old.SessionID; e.Turn {
		e.Actor, e.Key, e.Origin = cmp.Or(e.Key, old.Actor), "", old.Origin
	}
	if naming.Key(e.Key) == naming.Key(old.Key) || e.Key == "" {
		e.Key = old.Key
	}
	if e.ValidTo.Equal(old.ValidTo.Truncate(24 * time.Hour)) {
		e.ValidTo = old.ValidTo
	}
	if e.Trigger == "" && strings.Contains(e.Content, old.Trigger) {
		e.Trigger = old.Trigger
	}
	if strings.HasPrefix(e.Page, "episodic/") {
		e.ValidFrom = old.From
	}
}

// fact returns a fact that belongs on this page.
func (r *reader) fact(old []*compiler.Belief) event.Event {
	like := r.first(old)
	e := event.Event{Kind: event.Fact, Subject: like.Subject, Page: r.home, MemoryType: like.MemoryType}
	if len(old) == 0 {
		e.Subject = like.PageSubject()
	}
	if like.MemoryType == event.Episodic {
		e.ValidFrom = r.listed[len(r.listed)-1].From
	}
	return e
}

// relate records a link that was added to the related pages.
func (r *reader) relate(it item) {
	links := r.pageLinks(it.text)
	known := func(l event.Link) bool {
		return slices.ContainsFunc(r.listed, func(b *compiler.Belief) bool {
			return slices.ContainsFunc(b.Related(), func(own event.Link) bool { return naming.Unarchived(own.Page) == naming.Unarchived(l.Page) })
		})
	}
	if len(links) != 1 || !known(links[0]) {
		it.text = "See also: " + it.text
		r.statement(it)
	}
}

// pageLinks returns the links in text that lead to other pages of the wiki.
func (r *reader) pageLinks(text string) []event.Link {
	var links []event.Link
	for _, dest := range markdown.Links(text) {
		if u, err := url.Parse(dest); err == nil && u.Path != "" {
			if page := path.Join(path.Dir(r.path), u.Path); naming.ValidPage(page) {
				title := naming.SubjectOf(page)
				if before, _, ok := strings.Cut(text, "]("+dest); ok {
					title = markdown.Literal(before[strings.LastIndexByte(before, '[')+1:])
				}
				links = append(links, event.Link{Page: page, Title: title, Href: dest})
			}
		}
	}
	return links
}
