package compiler

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// document writes the page's sections under the headings that they had.
func (r *renderer) document() {
	var open []string
	for _, b := range r.sections {
		headings := b.Section.Headings
		shared := 0
		for shared < min(len(open), len(headings)) && open[shared] == headings[shared] {
			shared++
		}
		if !slices.Equal(open, headings) {
			// Text that follows a subsection needs its own heading again.
			for depth := max(0, min(shared, len(headings)-1)); depth < len(headings); depth++ {
				r.block(strings.Repeat("#", min(depth+2, 6)) + " " + markdown.Inline(headings[depth]))
			}
		}
		open = headings
		if len(headings) > 0 && b.Content == headings[len(headings)-1] && b.Conflict == nil {
			r.block(sourceLead + r.cite(b)) // the heading had nothing under it
			continue
		}
		r.rival(b)
		text := markdown.Block(b.Content, func(dest string) string { return r.relink(b, dest) })
		r.block(markdown.Append(text, sourceLead, r.cite(b)))
	}
}

// relink points a relative link in a section at the page made from its target,
// or else at the target itself. It returns "" if neither can be reached.
func (r *renderer) relink(b *Belief, dest string) string {
	u, err := url.Parse(dest)
	if err != nil {
		return ""
	}
	var fragment string
	if u.Fragment != "" {
		fragment = "#" + markdown.Destination(u.Fragment)
	}
	for _, l := range b.Links {
		if l.Href == dest && r.linkable(l.Page) {
			return markdown.Destination(naming.Relative(r.Path, r.locate(l.Page))) + fragment
		}
	}
	switch {
	case u.Path == "":
		return fragment
	case !r.reaches(b.Statement) || path.IsAbs(u.Path):
		return ""
	}
	return r.outside(path.Join(path.Dir(b.Section.Path), u.Path)) + fragment
}

// reaches reports whether the page may link to the file that s came from.
func (r *renderer) reaches(s Statement) bool {
	return s.Section != nil && s.Section.Path != "" && !r.standalone
}

// outside returns a link's destination for a file given relative to the store.
func (r *renderer) outside(file string) string {
	return markdown.Destination(strings.Repeat("../", strings.Count(r.Path, "/")+1) + file)
}
