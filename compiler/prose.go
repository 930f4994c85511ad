package compiler

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/authored"
	"github.com/engram9/engram9/internal/frontmatter"
	"github.com/engram9/engram9/internal/markdown"
)

// A page that a person wrote enters the log as a prose event when a fact first
// lands on it. Its text is then rendered as it was, above its facts.

// Holds reports whether the log has the text of an authored file as p's prose, so
// that nothing is lost when p replaces the file.
func (p *Page) Holds(text string) bool {
	digest := authored.Digest(text)
	return slices.ContainsFunc(p.all, func(b *Belief) bool {
		return b.Kind == event.Prose && slices.ContainsFunc(b.Statements, func(s Statement) bool {
			return s.Origin != nil && s.Origin.Digest == digest
		})
	})
}

// HasProse reports whether p began as an authored page.
func (p *Page) HasProse() bool { return len(p.prose) > 0 }

func (r *renderer) authoredText() {
	for _, b := range r.prose {
		if b.Conflict != nil {
			r.block("> [!WARNING]", "> **Conflict.** This text was changed in more than one way. Forget the wrong version: "+markdown.Code(b.Name)+" is next.")
		}
		text := markdown.Block(b.Content, nil)
		if page, _ := frontmatter.Parse([]byte(b.Content)); authored.CheckExtensible(b.Content) == nil {
			text = strings.Trim(b.Content[page.Body:], "\n")
		}
		r.block(text)
		r.block(sourceLead + r.cite(b))
	}
}
