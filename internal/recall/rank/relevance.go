package rank

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
)

// The most that each signal adds to a score, as a share of it.
const (
	covering = 0.3  // the text has all of the question's words
	together = 0.4  // one passage of a long text has
	phrased  = 0.2  // in the same order
	titled   = 0.2  // its subject has
	timed    = 0.5  // it says when, and the question asks that
	linked   = 0.15 // its page links to the best match's, or that one to it
)

// Weights on a turn of a conversation.
const (
	offTopic = 0.7 // its conversation has none of the question, beside the one that has most
	byRole   = 1.3 // it is the user's, and the question says "I"; or the assistant's, and "you"
	asking   = 0.8 // it is short and ends in a question, so the answer is likelier in the next
)

// readClosely is how many of the best matches have their text read again.
const readClosely = 40

// relevance scores matches by how well they fit the question, and sorts them.
func relevance(ev *evidence, t thread, matches []cache.Match) {
	conversations, role := topical(ev, matches), roleAskedFor(ev.Words)
	for i := range matches {
		m := &matches[i]
		add(m, "words", found(ev.words, m.Doc, (*search.List).Score))
		if ev.onlyNames() {
			add(m, "name", found(ev.speakers, m.Doc, rarity))
		}
		m.Weigh("subject", 1+titled*ev.share(m.Doc, search.Posting.InSubject))
		covered := ev.share(m.Doc, func(search.Posting) bool { return true })
		if m.Is(event.ShapeTurn) {
			score, share := t.fromNeighbours(ev, m)
			add(m, "context", score)
			covered += share
		}
		ev.addMeaning(t, m)
		m.Weigh("coverage", 1+covering*covered)
		add(m, "date", found(ev.dates, m.Doc, worth)+found(ev.years, m.Doc, worth))
		if !m.Is(event.ShapeTurn) {
			continue
		}
		if len(conversations) > 0 {
			m.Weigh("conversation", offTopic+(1-offTopic)*conversations[m.Page])
		}
		if found(ev.speakers, m.Doc, rarity) > 0 {
			m.Weigh("speaker", bySpeaker)
		} else if plays(m.Actor, role) {
			m.Weigh("speaker", byRole)
		}
		if ev.Sentence && terse(m) == 1 && strings.HasSuffix(strings.TrimSpace(m.Content), "?") {
			m.Weigh("asks", asking)
		}
	}
	sort(matches)
	when := asksWhen(ev.Words)
	for i := range matches[:min(len(matches), readClosely)] {
		m := &matches[i]
		c := ev.Closeness(m.Content, ev.worth)
		m.Weigh("passage", 1+together*c.Passage*(1-terse(m)))
		m.Weigh("phrase", 1+phrased*c.Phrase)
		if when && search.TellsTime(m.Content) {
			m.Weigh("tells-when", 1+timed*terse(m))
		}
	}
	sort(matches)
	for i := 1; i < len(matches); i++ {
		if leadsTo(matches[0], matches[i]) || leadsTo(matches[i], matches[0]) {
			matches[i].Weigh("linked", min(1+linked, (1+matches[0].Score/matches[i].Score)/2))
		}
	}
}

func asksWhen(words []string) bool {
	question := " " + strings.Join(words, " ") + " "
	return slices.ContainsFunc([]string{"did", "was", "were", "is", "are", "does", "do", "will", "has", "have"}, func(verb string) bool {
		return strings.Contains(question, " when "+verb+" ")
	}) || strings.Contains(question, " how long ") || slices.ContainsFunc([]string{"date", "day", "month", "year"}, func(unit string) bool {
		return strings.Contains(question, " what "+unit+" ") || strings.Contains(question, " which "+unit+" ")
	})
}

func leadsTo(from, to cache.Match) bool {
	return from.Page != to.Page && slices.ContainsFunc(from.Links, func(l event.Link) bool { return l.Page == to.Page })
}
