package cache

import (
	"slices"

	"github.com/engram9/engram9/compiler"
)

// CurrentFrom returns the current beliefs whose origin's place begins with prefix, oldest first.
func (bs *Beliefs) CurrentFrom(prefix string) ([]Match, error) {
	return bs.matches(`FROM events CROSS JOIN beliefs USING (n)
		WHERE place >= ?1 AND place < ?1 || char(1114111) AND status = 'current' ORDER BY at, seq`, prefix)
}

// Without renders a subject's page as if some of its beliefs were not in the log. It is empty if that leaves none.
func (ps *Pages) Without(p Page, drop func(*compiler.Belief) bool) (text string, err error) {
	render := ps.following(func(page *compiler.Page) error {
		text = string(page.Standalone())
		return nil
	})
	beliefs, err := ps.beliefs.Of(p.Slug)
	for _, page := range compiler.Pages(slices.DeleteFunc(beliefs, drop)) {
		if page.Path == p.Path && err == nil {
			err = render(page)
		}
	}
	return text, err
}
