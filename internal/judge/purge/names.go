package purge

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/judge/topic"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// findNames finds the subjects that were made from a text, and what becomes of each. It returns
// the targets whose tombstones may name their subject, so that history can find them.
func (u *purge) findNames() map[*target]bool {
	kept := make(map[*target]bool)
	var remaining []string
	for _, v := range u.targets {
		if !v.OnPage() {
			continue
		}
		slug, page := naming.Home(v.Event)
		if !madeFrom(v.Subject, v.Content) {
			kept[v] = !borrows(v.Event, slug) // nothing could take that name off a tombstone
			continue
		}
		others := u.survivors(slug)
		if !slices.ContainsFunc(others, func(e *event.Event) bool { return event.Compare(e, v.Event) < 0 && !borrows(e, slug) }) {
			u.lent = append(u.lent, slug)
			others = slices.DeleteFunc(others, func(e *event.Event) bool { return borrows(e, slug) })
		}
		if len(others) > 0 {
			remaining = append(remaining, v.Subject)
			kept[v] = topic.IsCommon(slug) || slices.ContainsFunc(others, func(e *event.Event) bool { return !guessed(e) })
		} else if naming.SlugOf(page) == slug || len(u.survivors(naming.SlugOf(page))) == 0 {
			u.LostPages = append(u.LostPages, page)
		}
	}
	u.Report.Remaining.Subjects, u.LostPages = append([]string{}, distinct(remaining)...), distinct(u.LostPages)
	return kept
}

// survivors returns the statements that stay, and have a slug as their subject or their page's.
func (u *purge) survivors(slug string) (all []*event.Event) {
	u.beliefs.Of(slug) // for Loaded
	for _, b := range u.beliefs.Loaded() {
		for _, s := range b.Statements {
			own, page := naming.Home(s.Event)
			if b.Status != compiler.Purged && !u.taken(s.Event) && (own == slug || naming.SlugOf(page) == slug) {
				all = append(all, s.Event)
			}
		}
	}
	return all
}

// refile puts e where its own words would, if it has its place from a purged text.
func (u *purge) refile(e *event.Event) {
	if !slices.ContainsFunc(u.lent, func(slug string) bool { return borrows(e, slug) }) {
		return
	}
	if slug, page := naming.Home(e); slug == naming.SlugOf(page) {
		e.Subject = ownSubject(e)
	}
	e.Page = naming.Page(e.MemoryType, e.Subject, e.Day())
}

// borrows reports whether e bears a name only because it joined another fact's page, or that page's overflow.
func borrows(e *event.Event, name string) bool {
	slug, page := naming.Home(e)
	onPage := naming.SlugOf(page)
	return e.Is(event.ShapeStatement) && strings.HasPrefix(onPage+"-", name+"-") && (guessed(e) || slug != onPage) &&
		!topic.IsCommon(name) && name != naming.Unplaced && !madeFrom(name, e.Content) && naming.Slug(ownSubject(e)) != onPage
}

func guessed(e *event.Event) bool { return e.Confidence == event.Medium || e.Confidence == event.Low }

func ownSubject(e *event.Event) string {
	return extract.Place(e.Content, extract.Context{Now: e.Day()}).Subject
}

// madeFrom reports whether text has all the words of a subject's last segment.
func madeFrom(subject, text string) bool {
	words := strings.FieldsFunc(strings.ToLower(path.Base(subject)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	text = strings.ToLower(text)
	return len(words) > 0 && !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(text, w) })
}
