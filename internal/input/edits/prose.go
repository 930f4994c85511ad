package edits

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/internal/wiki/authored"
	"github.com/engram9/engram9/okf"
)

// bookkeeping are the keys that follow from the log alone. Only render 1 wrote the last.
var bookkeeping = []string{"generated", "timestamp", "source_events", "sources", "x-engram9-digest", "x-engram9-subject"}

// prose records changes to the page's own text, its title and its frontmatter.
func (r *reader) prose() error {
	texts := r.file.prose
	if len(texts) == 0 {
		texts = []item{r.titleItem()}
	}
	for i, it := range texts {
		var old frontmatter.Page
		was := it.text
		if len(it.beliefs) > 0 {
			b := it.beliefs[0]
			r.shown[b] = true
			old, _ = frontmatter.Parse([]byte(b.Content))
			was = b.Content[old.Body:]
		} else if !r.knownTitle(r.file.title) {
			was = ""
		}
		header, changed := string(old.Data[old.Start:old.End]), false
		if i == 0 {
			var err error
			if header, changed, err = r.ownHeader(old, it); err != nil {
				return err
			}
		}
		if !changed && markdown.Canonical(it.text) == markdown.Canonical(strings.Trim(was, "\n")) {
			continue
		}
		e := event.Event{Kind: event.Prose, Subject: r.first(it.beliefs).Subject, Page: r.home, Content: it.text + "\n"}
		if header != "" {
			e.Content = "---\n" + header + "---\n\n" + e.Content
		}
		if err := authored.CheckExtensible(e.Content); err != nil {
			return err
		}
		r.change(e, it.beliefs...)
	}
	return nil
}

// titleItem is the prose of a page that has none but, perhaps, its title.
func (r *reader) titleItem() item {
	it := item{text: "# " + cmp.Or(r.file.title, markdown.Inline(r.all[0].PageTitle()))}
	for _, b := range r.listed {
		if isProse(b) {
			it.beliefs = []*compiler.Belief{b}
		}
	}
	return it
}

func (r *reader) knownTitle(title string) bool {
	return title == "" || slices.ContainsFunc(r.all, func(b *compiler.Belief) bool {
		return markdown.Literal(markdown.Inline(b.PageTitle())) == markdown.Literal(title)
	})
}

// ownHeader returns the lines of old's frontmatter, with the file's changes made.
func (r *reader) ownHeader(old frontmatter.Page, prose item) (header string, changed bool, err error) {
	fields, byLine := r.file.header.Fields()
	if !byLine {
		return "", false, errors.New("its frontmatter is no longer one key a line")
	}
	// A search and replace changes a description along with the text that it came from.
	all := append(slices.Clone(r.listed), r.drafts(prose.text)...)
	var edited []string
	var added strings.Builder
	for _, f := range fields {
		from := all
		if frontmatter.Get(old.Root, f.Key.Value) != nil {
			from = prose.beliefs
		}
		if !slices.Contains(bookkeeping, f.Key.Value) && !r.generates(from, f.Key.Value, f.Value) {
			edited = append(edited, f.Key.Value)
			added.Write(r.file.header.Data[f.Start:f.End])
		}
	}
	had, _ := old.Fields()
	for _, f := range had {
		if frontmatter.Get(r.file.header.Root, f.Key.Value) == nil {
			edited = append(edited, f.Key.Value)
		} else if !slices.Contains(edited, f.Key.Value) {
			header += string(old.Data[f.Start:f.End])
		}
	}
	if len(edited) == 0 {
		return string(old.Data[old.Start:old.End]), false, nil
	}
	return header + added.String(), true, nil
}

// drafts returns the beliefs that the edit's new texts will become.
func (r *reader) drafts(prose string) []*compiler.Belief {
	var events []event.Event
	if len(r.file.prose) > 0 {
		events = append(events, event.Event{Kind: event.Prose, Page: r.path, Content: prose})
	}
	for _, c := range r.Changes {
		events = append(events, c.New)
	}
	var beliefs []*compiler.Belief
	for _, e := range events {
		e.ID, e.Subject, e.Trust = "draft", r.listed[0].Subject, r.listed[0].Best
		beliefs = append(beliefs, compiler.Fold([]*event.Event{&e})...)
	}
	return beliefs
}

// generates reports whether the compiler could have given a key this value.
func (r *reader) generates(from []*compiler.Belief, key string, value *yaml.Node) bool {
	text := frontmatter.Text(value)
	retired := r.file.banner || !slices.ContainsFunc(r.file.items, func(it item) bool { return it.role <= section && len(it.beliefs) > 0 })
	switch {
	case key == "verified" && r.confirmations(value):
		return true
	case len(r.file.prose) > 0:
	case retired && (key == "status" && text == string(okf.Deprecated) || key == "superseded_by" || key == "description" && text == "Nothing here is current."):
		return true
	case key == "title" && r.knownTitle(markdown.Inline(text)):
		return true
	}
	return slices.ContainsFunc(from, func(b *compiler.Belief) bool {
		want := frontmatter.Get(r.rendered(b).header.Root, key)
		switch key {
		case "status": // stable goes without saying, though render 1 said it
			if want == nil {
				return text == string(okf.Stable)
			}
		case "trust_tier": // a more trusted twin may have come since
			if slices.ContainsFunc(b.Statements, func(s compiler.Statement) bool { return s.Tier().String() == text }) {
				return true
			}
		case "description": // it may name the page, which another belief titled
			if lead, key, ok := strings.Cut(frontmatter.Text(want), b.PageTitle()+", such as"); ok {
				if title, ok := strings.CutPrefix(strings.TrimSuffix(text, ", such as"+key), lead); ok && r.knownTitle(markdown.Inline(title)) {
					return true
				}
			}
		}
		return want != nil && spelled(want) == spelled(value)
	})
}

// confirmations reports whether each entry of a "verified" list is the prose's own, or
// is no later than a confirmation in the log, which may have replaced it since.
func (r *reader) confirmations(list *yaml.Node) bool {
	return !slices.ContainsFunc(frontmatter.Items(list), func(entry *yaml.Node) bool {
		at, err := when.Parse(frontmatter.Text(frontmatter.Get(entry, "at")))
		return !slices.ContainsFunc(r.listed, func(b *compiler.Belief) bool {
			shown := frontmatter.Items(frontmatter.Get(r.rendered(b).header.Root, "verified"))
			return err == nil && b.Confirmed != nil && !at.After(b.Confirmed.Timestamp) && (!at.Before(b.Timestamp) || b.Rewords != nil) ||
				slices.ContainsFunc(shown, func(n *yaml.Node) bool { return spelled(n) == spelled(entry) })
		})
	})
}

// spelled returns a value without its quotes, style or layout.
func spelled(n *yaml.Node) string {
	parts := []string{strings.TrimSpace(n.Value)}
	for _, child := range n.Content {
		parts = append(parts, spelled(child))
	}
	return fmt.Sprintf("%q", parts)
}
