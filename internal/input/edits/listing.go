package edits

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/authored"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A listing is the beliefs that a file says it shows.
type listing struct {
	path    string
	home    string // the page that new facts name; path, unless that is in the archive
	text    string
	all     []*compiler.Belief          // of the page, listed or not
	listed  []*compiler.Belief          // in the order recorded
	byLabel map[string]*compiler.Belief // nil for an id that this log lacks
	alone   map[*compiler.Belief]*page
}

func list(path string, beliefs []*compiler.Belief, header frontmatter.Page) *listing {
	l := &listing{path: path, home: path, text: string(header.Data), byLabel: make(map[string]*compiler.Belief), alone: make(map[*compiler.Belief]*page)}
	ids := make(map[string]bool)
	for _, id := range frontmatter.Items(frontmatter.Get(header.Root, "source_events")) {
		ids[frontmatter.Text(id)] = true
		l.label(frontmatter.Text(id), nil)
	}
	for _, b := range beliefs {
		if b = shownAt(b, path); b == nil || b.Ephemeral() {
			continue
		}
		l.home = b.Home()
		l.all = append(l.all, b)
		if slices.ContainsFunc(b.Names(), func(name string) bool { return ids[name] }) {
			l.listed = append(l.listed, b)
			for _, name := range b.Names() {
				l.label(name, b)
			}
		}
	}
	for _, b := range l.listed {
		if isProse(b) { // its author's own footnotes may cite the events that it lists
			for _, id := range authored.Parse(b.Path, b.Content).Events {
				if label := naming.Label(id); l.byLabel[label] == nil {
					delete(l.byLabel, label)
				}
			}
		}
	}
	return l
}

// label notes the footnotes that may stand for a statement: its short id or, as on
// every page of render 1, its whole one.
func (l *listing) label(name string, b *compiler.Belief) {
	l.byLabel[naming.Label(name)], l.byLabel[naming.Label(naming.Brief(name))] = b, b
}

func (l *listing) isLabel(label string) bool {
	_, ok := l.byLabel[label]
	return ok
}

// rendered returns the page that b would make by itself while it was current.
func (l *listing) rendered(b *compiler.Belief) *page {
	if l.alone[b] == nil {
		l.alone[b] = l.render(b.Alone(true))
	}
	return l.alone[b]
}

// marked returns the first item that has a footnote.
func (p *page) marked() item {
	if i := slices.IndexFunc(p.items, func(it item) bool { return len(it.beliefs) > 0 }); i >= 0 {
		return p.items[i]
	}
	return item{}
}

// fragment reports whether an item with no footnote is a piece of a listed text,
// whose odd Markdown comes apart when it is parsed.
func (l *listing) fragment(it item) bool {
	return slices.ContainsFunc(l.listed, func(b *compiler.Belief) bool {
		return slices.ContainsFunc(l.rendered(b).items, func(own item) bool {
			return len(own.beliefs) == 0 && own.role != related && own.text == it.text
		})
	})
}

func (l *listing) render(b *compiler.Belief) *page {
	beliefs := []*compiler.Belief{b}
	own := compiler.Pages(beliefs)[0]
	own.Follow(l.linksArchived)
	header, _ := frontmatter.Parse(own.Bytes()) // our own page parses
	p, _ := list(l.path, beliefs, header).parse(header)
	return p
}

// shownAt returns b as the file at path shows it, or nil if b does not belong there.
// An edited file stays behind when its page enters or leaves the archive, or its facts are moved.
func shownAt(b *compiler.Belief, path string) *compiler.Belief {
	if b.Path == path {
		return b
	}
	for _, s := range b.Statements {
		if slug, page := naming.Home(s.Event); page == path && b.WasMoved(s) {
			then := *b
			then.Statement, then.Slug, then.Path, then.Archiving = s, slug, path, compiler.Archiving{}
			return &then
		}
	}
	if len(b.Archiving.Archives) == 0 || naming.Unarchived(b.Path) != naming.Unarchived(path) {
		return nil
	}
	then := *b
	then.Path, then.Archiving.Reason = path, nil
	if naming.IsArchived(path) {
		then.Archiving.Reason = b.Archiving.Archives[0]
	}
	return &then
}

// linksArchived reports whether the file was written when a page was in the archive.
func (l *listing) linksArchived(page string) bool {
	return strings.Contains(l.text, "("+markdown.Destination(naming.Relative(l.path, naming.Archived(page))))
}
