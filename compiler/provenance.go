package compiler

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/authored"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// sourceLead carries a footnote that cannot follow code or a table directly.
const sourceLead = "Source: "

// cite returns the footnote that marks b with its id.
func (r *renderer) cite(b *Belief) string {
	r.cited = append(r.cited, b)
	return "[^" + r.label(b) + "]"
}

// label returns the short id that commands print for b, unless another on the page ends the same.
func (r *renderer) label(b *Belief) string {
	if r.endings == nil {
		r.endings = make(map[string]int, len(r.all))
		for _, other := range r.all {
			for _, s := range other.Statements {
				r.endings[naming.Brief(s.Name)]++
			}
		}
	}
	if brief := naming.Brief(b.Name); r.endings[brief] == 1 {
		return naming.Label(brief)
	}
	return naming.Label(b.Name)
}

func (r *renderer) footnotes() {
	r.cited = slices.Compact(r.cited)
	lines := make([]string, len(r.cited))
	for i, b := range r.cited {
		lines[i] = "[^" + r.label(b) + "]: " + r.attribution(b) + wordedBy(b) + recordNote(b)
	}
	r.block(lines...)
}

// attribution says who said b, when and where. Its verb gives the trust tier.
func (r *renderer) attribution(b *Belief) string {
	if b.SourceType == naming.HandEdit {
		return r.editor(b)
	}
	if b.Promoted() {
		return promotion(b)
	}
	if b.Is(event.ShapeProse) {
		return "This page as it was written, before facts were added to it on " + day(b.Timestamp) + "."
	}
	s := b.Statements[slices.IndexFunc(b.Statements, func(s Statement) bool { return s.Tier() == b.Best })]
	text := [...]string{event.T1: "Stated", event.T2: "Observed", event.T3: "Reported"}[b.Best]
	if s.Actor != "" && !s.Is(event.ShapeSection) {
		text += " by " + markdown.Inline(s.Actor)
	}
	if source := r.source(s); source != "" {
		text += " in " + source
	}
	if day(b.From) == day(s.Timestamp) {
		return text + " on " + day(b.From) + "." + signedBy(s)
	}
	return text + ", as of " + day(b.From) + "." + signedBy(s)
}

// signedBy names who recorded s in the name that the page shows, if that is someone else.
func signedBy(s Statement) string {
	if name := wording.Name(s.Signer); name != "" && !s.Is(event.ShapeSection) {
		return " Signed by " + markdown.Inline(name) + "."
	}
	return ""
}

// wordedBy names the model whose words b's are, if any.
func wordedBy(b *Belief) string {
	if name := strings.Join(strings.Fields(b.Model), " "); name != "" {
		return " Worded by the model " + markdown.Code(name) + "."
	}
	return ""
}

// editor is the attribution of text that was typed into the page itself.
func (r *renderer) editor(b *Belief) string {
	text := "Written on this page"
	if b.Actor != "" && !b.Is(event.ShapeTurn) {
		text += " by " + markdown.Inline(b.Actor)
	}
	text += " on " + day(b.Stated().Timestamp)
	if source := r.source(b.Statement); source != "" {
		text += ", over text from " + source
	}
	return text + "." + signedBy(b.Stated())
}

func (r *renderer) source(s Statement) string {
	switch {
	case r.reaches(s) && s.Section.Line == 0:
		return "[" + markdown.Code(s.Source) + "](" + r.outside(s.Section.Path) + ")"
	case r.reaches(s):
		// GitHub shows line numbers in Markdown only when asked for the source.
		return "[" + markdown.Code(s.Source) + "](" + r.outside(s.Section.Path) + "?plain=1#L" + strconv.Itoa(s.Section.Line) + ")"
	case sourceName(s) != "":
		return markdown.Code(sourceName(s))
	}
	return ""
}

func sourceName(s Statement) string {
	if strings.HasPrefix(s.Source, "../") {
		return path.Base(s.Source) // the way there means nothing on another machine
	}
	return strings.Join(strings.Fields(s.Source), " ")
}

// frontmatter describes the page in the keys of OKF and the engram9 profile.
func (r *renderer) frontmatter() okf.Frontmatter {
	f := okf.Frontmatter{
		Type: r.conceptType(), Title: r.Title, Description: r.Description,
		GeneratedBy: "process:engram9", Verified: verifications(r.cited),
	}
	if r.Status != okf.Stable {
		f.Status = r.Status
	}
	if next := r.successor(); next != nil {
		f.SupersededBy = naming.Relative(r.Path, next.Path)
	}
	f.PackSources = !r.standalone && !r.ownKey("sources")
	ids, trust := []string{}, event.T3
	for _, b := range r.cited {
		for _, s := range b.Statements {
			ids = append(append(ids, s.Name), s.Sources...)
		}
		if b.Is(event.ShapeProse) {
			ids = append(ids, authored.Parse(b.Path, b.Content).Events...)
		}
		f.Sources = append(f.Sources, r.sourceEntry(b))
		f.GeneratedAt = slices.MaxFunc([]time.Time{f.GeneratedAt, b.changed()}, time.Time.Compare)
		if b.Status == Current || r.Status == okf.Deprecated {
			trust = min(trust, b.Best)
		}
		if b.Status == Current && !b.To.IsZero() && b.To.Compare(cmp.Or(f.StaleAfter, b.To)) <= 0 {
			f.StaleAfter = b.To
		}
	}
	// What seldom changes comes first, so that git can merge an edited description with a new fact.
	f.Extensions = []okf.Field{
		{Key: "memory_type", Value: string(r.memoryType())},
		{Key: "trust_tier", Value: trust.String()},
		{Key: "timestamp", Value: f.GeneratedAt.UTC().Format(time.RFC3339)},
		{Key: "source_events", List: distinct(ids), Packed: !r.ownKey("source_events")},
	}
	return f
}

// ownKey reports whether the frontmatter that a person wrote for the page has a key.
func (r *renderer) ownKey(key string) bool {
	if !r.HasProse() {
		return false
	}
	own, _ := frontmatter.Parse([]byte(r.prose[0].Content))
	return frontmatter.Get(own.Root, key) != nil
}

// sourceEntry is what OKF ties b's footnote to. Away from the log, a short id would mean nothing.
func (r *renderer) sourceEntry(b *Belief) okf.Source {
	s := okf.Source{ID: r.label(b), Resource: "urn:engram9:" + url.PathEscape(b.Name)}
	switch {
	case r.standalone:
		s.Title = sourceName(b.Statement)
	case r.reaches(b.Statement):
		s.Resource = r.outside(b.Section.Path)
	case s.ID == naming.Brief(b.Name):
		s.Resource = "urn:engram9:" + s.ID
	}
	return s
}

// changed returns when the last event that bears on b was recorded.
func (b *Belief) changed() time.Time {
	times := []time.Time{b.Statements[len(b.Statements)-1].Timestamp}
	if b.Closer != nil {
		times = append(times, b.Closer.Timestamp)
	}
	if b.Confirmed != nil {
		times = append(times, b.Confirmed.Timestamp)
	}
	if n := len(b.Outcomes); n > 0 {
		times = append(times, b.Outcomes[n-1].Timestamp)
	}
	if b.Successor != nil {
		times = append(times, b.Successor.Timestamp)
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

func distinct(items []string) []string {
	seen := make(map[string]bool, len(items))
	return slices.DeleteFunc(items, func(s string) bool {
		again := seen[s]
		seen[s] = true
		return again
	})
}

// about names the code that a person tied b to. What a scan or a commit touched
// would only crowd the page.
func about(b *Belief) (notes []string) {
	if slices.ContainsFunc(b.Code, func(c event.Code) bool { return c.Digest != "" }) {
		for _, c := range b.Ties() {
			notes = append(notes, "about "+markdown.Code(c.String()))
		}
	}
	return notes
}
