package compiler

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// maxHistory is how many past facts a page shows.
const maxHistory = 10

// Bytes returns the page as an OKF concept.
func (p *Page) Bytes() []byte {
	header, body := (&renderer{Page: p}).render()
	return stampPage(p.Path, header, body)
}

// Standalone returns the page for a bundle that leaves the repository: with no
// link to a file outside the wiki, and no digest, as it is nobody's to rewrite.
func (p *Page) Standalone() []byte {
	header, body := (&renderer{Page: p, standalone: true}).render()
	return slices.Concat(header, body)
}

func (r *renderer) render() (header, body []byte) {
	if r.HasProse() {
		r.authoredText()
	} else {
		r.block("# " + markdown.Inline(r.Title))
		r.banner()
	}
	r.document()
	r.facts()
	r.related()
	r.history()
	slices.SortFunc(r.cited, recorded)
	r.footnotes()
	if r.HasProse() {
		return r.frontmatter().Extend([]byte(r.prose[0].Content), "timestamp"), r.body.Bytes()
	}
	return r.frontmatter().Bytes(), r.body.Bytes()
}

// A renderer writes the body of a page, noting each belief that it shows.
type renderer struct {
	*Page
	body       bytes.Buffer
	cited      []*Belief
	endings    map[string]int // how many statements have each short id; see label
	standalone bool           // link to nothing outside the wiki
}

// block writes lines as one block of Markdown.
func (r *renderer) block(lines ...string) {
	if len(lines) > 0 {
		r.body.WriteByte('\n')
	}
	for _, line := range lines {
		r.body.WriteString(line)
		r.body.WriteByte('\n')
	}
}

func (r *renderer) link(title, page string) string {
	return "[" + markdown.Inline(title) + "](" + markdown.Destination(naming.Relative(r.Path, page)) + ")"
}

func (r *renderer) banner() {
	switch next := r.successor(); {
	case next != nil:
		r.block("> [!IMPORTANT]", "> Superseded by "+r.link(next.PageTitle(), next.Path)+" on "+day(next.From)+".")
	case r.Status == okf.Deprecated:
		r.block("> [!IMPORTANT]", "> Nothing on this page is current.")
	case r.Status == okf.Draft:
		r.block("> [!NOTE]", "> This is a proposal that has not been accepted.")
	}
}

// facts lists the current statements, each above any that it may have replaced,
// and then calls out those in conflict.
func (r *renderer) facts() {
	if (r.HasProse() && !r.onlyTitled() || len(r.sections) > 0) && len(r.statements) > 0 {
		r.block("## Facts")
	}
	var agreed []string
	var conflicts [][]string
	disputed := disputes(r.statements)
	shown := make(map[*Belief]bool)
	for _, b := range r.statements {
		group, list := []*Belief{b}, &agreed
		if b.Conflict != nil {
			conflicts = append(conflicts, nil)
			group, list = b.Conflict, &conflicts[len(conflicts)-1]
		} else if disputed[b] != nil {
			group = disputed[b]
		}
		for _, member := range group {
			if !shown[member] && member.Path == b.Path && member.IsCurrent() && !member.Is(event.ShapeProse) && !member.Is(event.ShapeSection) {
				shown[member], *list = true, append(*list, r.item(member))
			}
		}
	}
	r.block(agreed...)
	for _, rivals := range conflicts {
		if len(rivals) > 0 {
			r.block(prefix("[!WARNING]\n**Conflict.** Only one of these can hold.\n\n"+strings.Join(rivals, "\n"), "> "))
		}
	}
}

// item returns a statement as an item of a list.
func (r *renderer) item(b *Belief) string {
	var label string
	if name := itemLabel(b); name != "" {
		label = "**" + markdown.Inline(name) + ":** "
	}
	tail := qualifiers(b) + r.cite(b)
	text := strings.TrimSpace(b.Content)
	if !strings.Contains(text, "\n") {
		return "- " + label + markdown.Inline(text) + tail
	}
	text = markdown.Append(markdown.Block(text, nil), sourceLead, tail)
	if label != "" {
		text = strings.TrimSpace(label) + "\n\n" + text
	}
	return "- " + strings.TrimPrefix(prefix(text, "  "), "  ")
}

func itemLabel(b *Belief) string {
	if b.Is(event.ShapeTurn) {
		return strings.TrimSpace(b.Actor)
	}
	if key := strings.TrimSpace(b.Key); !plainWords(key) {
		return key
	}
	return capitalise(strings.TrimSpace(b.Key))
}

// qualifiers returns what a reader must know before relying on b.
func qualifiers(b *Belief) string {
	var notes []string
	if len(b.Disputed) > 0 {
		notes = append(notes, "possibly outdated, from "+day(b.From))
	}
	if b.Pin {
		notes = append(notes, "pinned")
	}
	if b.Trigger != "" && !strings.Contains(b.Content, b.Trigger) {
		notes = append(notes, "due: "+markdown.Inline(b.Trigger))
	}
	if !b.To.IsZero() {
		notes = append(notes, "until "+day(b.To))
	}
	if b.Best == event.T3 {
		notes = append(notes, "second-hand")
	}
	notes = slices.Concat(notes, about(b), trackRecord(b))
	if b.Conflict != nil {
		notes = append(notes, "if wrong: "+forget(b))
	}
	if len(notes) == 0 {
		return ""
	}
	return " _(" + strings.Join(notes, "; ") + ")_"
}

// forget returns the command that takes b out of a conflict.
func forget(b *Belief) string { return markdown.Code(wording.Command("forget", naming.Brief(b.Name))) }

// rival warns that the text after it is one of several versions.
func (r *renderer) rival(b *Belief) {
	if b.Conflict != nil {
		r.block("> [!WARNING]", "> **Conflict.** The next text was changed in more than one way. If this version is wrong: "+forget(b))
	}
}

func (r *renderer) related() {
	titles := make(map[string]string)
	for _, b := range slices.Concat(r.sections, r.statements) {
		for _, l := range b.Related() {
			if _, seen := titles[l.Page]; !seen && l.Page != b.Home() && r.linkable(l.Page) {
				titles[l.Page] = cmp.Or(l.Title, l.Page)
			}
		}
	}
	if len(titles) == 0 {
		return
	}
	pages := slices.Sorted(maps.Keys(titles))
	for i, page := range pages {
		if pages[i] = "- " + r.link(titles[page], r.locate(page)); strings.EqualFold(titles[page], r.Title) {
			pages[i] += " (" + markdown.Inline(path.Dir(page)) + ")"
		}
	}
	r.block("## Related")
	r.block(pages...)
}

func (r *renderer) history() {
	if len(r.past) == 0 {
		return
	}
	var lines []string
	for _, b := range r.past[:min(len(r.past), maxHistory)] {
		text := cmp.Or(summary(b), "…")
		if b.Section != nil && len(b.Section.Headings) > 0 {
			text = b.Section.Headings[len(b.Section.Headings)-1] + ": " + text
		}
		lines = append(lines, "- ~~"+markdown.Inline(text)+"~~ "+r.fate(b)+r.cite(b))
	}
	r.block("## History")
	r.block(lines...)
	if more := len(r.past) - maxHistory; more > 0 {
		r.block(fmt.Sprintf("`engram9 history` shows these and %d more.", more))
	}
}

// fate says when and why b stopped being current.
func (r *renderer) fate(b *Belief) string {
	s := string(b.Status) + " " + day(b.To)
	if b.Status != Retracted && day(b.From) != day(b.To) {
		s = "from " + day(b.From) + ", " + s
	}
	switch {
	case b.movedOn():
		s += ", see " + r.link(b.Successor.PageTitle(), b.Successor.Path)
	case b.Closer != nil && strings.TrimSpace(b.Closer.Content) != "":
		s += ": " + markdown.Inline(markdown.Summary(b.Closer.Content, maxSummary))
	}
	return "(" + s + ")"
}

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// prefix starts every line of text with p, leaving no trailing spaces.
func prefix(text, p string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if lines[i] = p + line; line == "" {
			lines[i] = strings.TrimRight(p, " ")
		}
	}
	return strings.Join(lines, "\n")
}
