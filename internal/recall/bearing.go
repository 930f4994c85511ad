package recall

import (
	"context"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/recall/rank"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
)

const (
	relevant      = 0.2 // of the best hit's score
	nearBest      = 0.5 // the same, for the repository's text in a hook: there is always more of that
	leastBits     = 3   // of bearing, for a hook to speak
	hintBits      = 1   // the same, for a rule of the user's that is weighed alone
	leastKeywords = 3   // in a prompt, for its meaning to bring back a session
	fewRules      = 32  // a rule for agents is weighed as one of so many at most, and not of all the sections
)

// worthServing reports whether an item that a search found is worth an agent's attention.
// Of what is about a file, that is, unasked, what someone stated, its rules and its
// commits, and not each symbol.
func (t Task) worthServing(s served, q request) bool {
	switch {
	case s.match.Score < relevant:
		return false
	case !t.Unasked:
		return true
	case q.Path != "":
		return s.tied || s.inRepo
	}
	return s.bearsOn(q.question) || slices.ContainsFunc(q.ends, s.bearsOn)
}

// bearsOn reports whether s matches a prompt too well for chance.
func (s served) bearsOn(prompt *rank.Question) bool { return s.reaches(leastBits, prompt, s.among) }

// hintsAt reports whether s matches a prompt better than most texts would.
func (s served) hintsAt(prompt *rank.Question) bool {
	return s.reaches(hintBits, prompt, func(int) int { return 1 })
}

func (s served) reaches(least float64, prompt *rank.Question, among func(docs int) int) bool {
	if s.Flagged("archived") || (s.inRepo && !s.Rule || s.source.digests()) && s.match.Score < nearBest {
		return false
	}
	ask := rank.Query{Question: prompt}
	for _, layer := range s.source.peers {
		ask.Others = append(ask.Others, layer.tx.Index)
	}
	if s.source.repo != nil {
		ask.Others = append(ask.Others, s.source.repo.Tx.Index)
	}
	ask.Others = slices.DeleteFunc(ask.Others, func(index *cache.Index) bool { return index == s.source.tx.Index })
	enough := func(d search.Document, likeness float64) bool {
		bits, err := rank.Bearing(s.source.tx, ask, d, likeness, among)
		return err == nil && bits >= least // the search has read the same lists, and would have failed first
	}
	if s.source.digests() {
		if len(prompt.Keywords) < leastKeywords { // "go on" means much the same as many an earlier prompt
			s.match.Likeness = 0
		}
		return enough(search.Document{Label: s.Text, Text: strings.Join(s.match.Section.Keywords, "\n")}, s.match.Likeness)
	}
	texts := []string{s.Text, s.forOlder} // an older fact's words find the newer
	for _, old := range s.Was {
		texts = append(texts, old.Text)
	}
	return slices.ContainsFunc(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), func(text string) bool {
		return enough(search.Document{Label: s.Heading + "\n" + s.Subject + "\n" + s.Key, Text: text}, s.match.Likeness)
	})
}

// among returns how many of the documents of its index are of s's kind. Each kind has
// its own odds, so that no number of commits silences a document, a rule or a fact.
func (s served) among(docs int) int {
	if !s.source.followed() {
		return docs
	}
	commits := s.source.repo.Summary().Commits
	switch {
	case s.Rule:
		return min(docs-commits, fewRules)
	case s.match.Section != nil:
		return docs - commits
	}
	return commits
}

// withEnds puts before the items found for a long prompt those that bear on its first or
// last line, which what was pasted between them would crowd out.
func (q request) withEnds(ctx context.Context, sources []snapshot, items []served) ([]served, error) {
	for _, end := range q.ends {
		q := q
		q.question, q.ends, q.meaning = end, nil, nil
		found, err := q.search(ctx, sources)
		if err != nil {
			return nil, err
		}
		first := slices.DeleteFunc(found.items, func(s served) bool { return s.match.Score < relevant || !s.bearsOn(end) })
		items = append(first, slices.DeleteFunc(items, func(s served) bool {
			return slices.ContainsFunc(first, func(f served) bool { return f.ID == s.ID })
		})...)
	}
	return items, nil
}
