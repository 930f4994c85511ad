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
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/authored"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// sourceLead carries a footnote that cannot follow code or a table directly.
const sourceLead = "Source: "

// cite returns the footnote that marks b with its id.
func (r *renderer) cite(b *Belief) string {
	r.cited = append(r.cited, b)
	return "[^" + naming.Label(b.Name) + "]"
}

func (r *renderer) footnotes() {
	r.cited = slices.Compact(r.cited)
	lines := make([]string, len(r.cited))
	for i, b := range r.cited {
		lines[i] = "[^" + naming.Label(b.Name) + "]: " + r.attribution(b) + wordedBy(b) + recordNote(b)
	}
	r.block(lines...)
}

// attribution says who recorded b, when, from where and on what footing.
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
		return text + " on " + day(b.From) + " (" + b.Best.String() + ")."
	}
	return text + ", as of " + day(b.From) + " (" + b.Best.String() + "). Recorded " + day(s.Timestamp) + "."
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
	text += " on " + day(b.Stated().Timestamp) + " (" + b.Best.String() + ")"
	if source := r.source(b.Statement); source != "" {
		text += ", over text from " + source
	}
	return text + "."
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
		Type: r.conceptType(), Title: r.Title, Description: r.Description, Status: r.Status,
		GeneratedBy: "process:engram9", Verified: verifications(r.cited),
	}
	if next := r.successor(); next != nil {
		f.SupersededBy = naming.Relative(r.Path, next.Path)
	}
	ids, trust := []string{}, event.T3
	for _, b := range r.cited {
		for _, s := range b.Statements {
			ids = append(append(ids, s.Name), s.Sources...)
		}
		if b.Is(event.ShapeProse) {
			ids = append(ids, authored.Parse(b.Path, b.Content).Events...)
		}
		f.Sources = append(f.Sources, okf.Source{ID: naming.Label(b.Name), Resource: r.resource(b), Title: sourceName(b.Statement)})
		f.GeneratedAt = slices.MaxFunc([]time.Time{f.GeneratedAt, b.changed()}, time.Time.Compare)
		if b.Status == Current || r.Status == okf.Deprecated {
			trust = min(trust, b.Best)
		}
		if b.Status == Current && !b.To.IsZero() && b.To.Compare(cmp.Or(f.StaleAfter, b.To)) <= 0 {
			f.StaleAfter = b.To
		}
	}
	f.Extensions = []okf.Field{
		{Key: "timestamp", Value: f.GeneratedAt.UTC().Format(time.RFC3339)},
		{Key: "memory_type", Value: string(r.memoryType())},
		{Key: "trust_tier", Value: trust.String()},
		{Key: "x-engram9-subject", Value: r.Subject},
		{Key: "source_events", List: distinct(ids)},
	}
	return f
}

func (r *renderer) resource(b *Belief) string {
	if r.reaches(b.Statement) {
		return r.outside(b.Section.Path)
	}
	return "urn:engram9:" + url.PathEscape(b.Name)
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
