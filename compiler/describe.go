package compiler

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/authored"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// maxSummary bounds a description or a line of history, in characters.
const maxSummary = 160

func subjectOf(b *Belief) string {
	return cmp.Or(strings.TrimSpace(b.Subject), naming.Unplaced)
}

// PageSubject returns the subject of b's page. That is b's own, unless b is filed under a topic.
func (b *Belief) PageSubject() string {
	if page := naming.Unarchived(b.Path); b.Is(event.ShapeStatement) && b.Slug != naming.SlugOf(page) {
		return naming.SubjectOf(page)
	}
	return subjectOf(b)
}

// pickLead chooses the summary that a document came with, or else the oldest
// fact that still holds, as far as is known. Either way, adding a fact leaves the description be.
func (p *Page) pickLead() *Belief {
	for _, b := range p.sections {
		if b.Section.Summary != "" {
			return b
		}
	}
	for _, b := range slices.Concat(p.sections, p.statements) {
		if len(b.Disputed) == 0 { // the newest in a dispute is such a one
			return b
		}
	}
	return nil
}

func (p *Page) title() string {
	if len(p.sections) > 0 {
		return slices.MaxFunc(p.sections, recorded).PageTitle()
	}
	return p.all[0].PageTitle()
}

// PageTitle returns what a page that begins with b is called.
func (b *Belief) PageTitle() string {
	if b.Section != nil && b.Section.Title != "" {
		return b.Section.Title
	}
	if b.Is(event.ShapeProse) {
		return authored.Parse(b.Path, b.Content).Title
	}
	title := b.PageSubject()
	if naming.Exact(title) {
		title = respell(strings.TrimSpace(path.Base(title)), b.Content)
	}
	if day, ok := strings.CutPrefix(b.Home(), "episodic/"); ok && len(day) > len(time.DateOnly) && day[len(time.DateOnly)] == '/' {
		title += ", " + day[:len(time.DateOnly)]
	}
	return title
}

// respell gives a name typed in lower case the capitals that text gives it
// ("api" becomes "API"), or else a first capital if it is ordinary words.
func respell(name, text string) string {
	if name != strings.ToLower(name) || strings.HasPrefix(text, name) {
		return name
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if word != name && strings.EqualFold(word, name) {
			return word
		}
	}
	if len(name) > 3 && plainWords(name) {
		return capitalise(name)
	}
	return name
}

// plainWords reports whether s is lower-case words, and so not an identifier.
func plainWords(s string) bool { return strings.Trim(s, "abcdefghijklmnopqrstuvwxyz -") == "" }

func capitalise(s string) string {
	if s != "" && 'a' <= s[0] && s[0] <= 'z' {
		return strings.ToUpper(s[:1]) + s[1:]
	}
	return s
}

func (p *Page) description() string {
	switch b := p.lead; {
	case b == nil:
		return "Nothing here is current."
	case b.Section != nil && b.Section.Summary != "":
		return b.Section.Summary
	case b.Is(event.ShapeTurn):
		return "A conversation that begins: " + summary(b)
	case b.Slug == naming.Unplaced:
		return "Facts that have no page of their own."
	case b.ACM != nil:
		return "Lessons of past executions about " + p.title() + "."
	case b.Slug != p.Slug && strings.TrimSpace(b.Key) != "":
		return "Facts about " + p.title() + ", such as the " + subjectOf(b) + " " + naming.Key(b.Key) + "."
	case strings.TrimSpace(b.Key) != "":
		// The value would change the description, and the index, each time it changed.
		return "Facts about " + p.title() + ", such as its " + naming.Key(b.Key) + "."
	default:
		return cmp.Or(summary(b), subjectOf(b))
	}
}

// summary returns b's text if that is one short line, or else how it begins.
func summary(b *Belief) string {
	text := b.Content
	if b.Is(event.ShapeSection) || strings.Contains(text, "\n") {
		if lead, _, introduces := strings.Cut(text, ":\n"); introduces {
			text = lead + "…" // what follows is a list or code, and no sentence
		}
		text = markdown.Plain(text)
	} else if len(text) <= maxSummary {
		return strings.TrimSpace(text)
	}
	return markdown.Summary(text, maxSummary)
}

func (p *Page) status() okf.Status {
	switch {
	case len(p.statements) > 0:
		return okf.Stable
	case p.lead == nil || p.lead.Status != Current:
		return okf.Deprecated
	case p.lead.Section.Status == string(okf.Draft):
		return okf.Draft
	}
	return okf.Stable
}

// successor returns what a deprecated page gave way to, if that is elsewhere.
func (p *Page) successor() *Belief {
	last := p.lead
	if last == nil && len(p.past) > 0 {
		last = p.past[0]
	}
	if p.Status == okf.Deprecated && last != nil && last.movedOn() {
		return last.Successor
	}
	return nil
}

func (p *Page) memoryType() event.MemoryType {
	if top, _, _ := strings.Cut(p.all[0].Home(), "/"); naming.IsMemoryFolder(top) {
		return event.MemoryType(top)
	}
	return event.Semantic
}

// conceptType returns the page's OKF type.
func (p *Page) conceptType() string {
	if p.lead != nil && p.lead.Section != nil && p.lead.Section.Type != "" {
		return p.lead.Section.Type
	}
	switch p.memoryType() {
	case event.Procedural:
		return "procedure"
	case event.Episodic, event.Prospective:
		return "event"
	}
	folder, _, _ := strings.Cut(p.Slug, "/")
	return cmp.Or(folderTypes[folder], "concept")
}

var folderTypes = map[string]string{"people": "person", "projects": "project", "decisions": "decision"}
