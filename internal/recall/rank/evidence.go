package rank

import (
	"slices"

	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
)

const (
	addressed = 0.1 // the weight, in a turn, of a word that names a speaker
	bySpeaker = 2   // a turn by someone whom the question names
	dated     = 1.5 // the weight of a date, beside that of a word
)

// evidence is what the index has on a question.
type evidence struct {
	search.Question
	words    []search.List
	speakers []search.List // the turns of those that it names
	dates    []search.List
	years    []search.List
	worth    map[string]float64 // of each word that some text has
	total    float64
	near     Near
	rarest   float64 // the worth of a word that no text has
}

// isRole reports whether a term is a speaker's name that is also an everyday word
// of a technical question.
func isRole(term string) bool {
	return slices.Contains([]string{"user", "human", "assist", "ai", "agent", "model", "bot", "system", "tool", "develop"}, term)
}

func gather(tx *cache.Tx, q Query) (*evidence, error) {
	ev := &evidence{Question: q.Question.Question, worth: make(map[string]float64)}
	terms := slices.Clone(ev.Terms)
	for _, t := range ev.Terms {
		terms = append(terms, search.Term{Text: search.SpeakerTerm(t.Text)})
	}
	for _, date := range slices.Concat(ev.Dates, ev.Years) {
		terms = append(terms, search.Term{Text: date, Weight: dated})
	}
	lists, err := q.Question.lookUp(tx.Index, terms)
	if err != nil {
		return nil, err
	}
	for _, index := range q.Others {
		theirs, err := q.Question.lookUp(index, terms)
		if err != nil {
			return nil, err
		}
		for i := range lists {
			lists[i].Join(theirs[i])
		}
	}
	if ev.rarest = 1; !q.Past { // the timeline searches for other words than the question's
		ev.near = q.Near
	}
	if len(lists) > 0 {
		ev.rarest = lists[0].Rarest()
	}
	n := len(ev.Terms)
	ev.dates, ev.years = lists[2*n:2*n+len(ev.Dates)], lists[2*n+len(ev.Dates):]
	for i, l := range lists[:n] {
		turns := lists[n+i]
		named := len(turns.Postings) > 0 && !isRole(l.Text)
		if named {
			// People say a name to greet its owner far more than to tell of them.
			l.InTurns, ev.speakers = addressed, append(ev.speakers, turns)
		}
		if q.Followed {
			l.AmongSections()
		}
		if l.Holders == 0 {
			continue
		}
		if ev.words = append(ev.words, l); !l.Guess {
			ev.worth[l.Text] = l.Worth() * l.InTurns
			ev.total += ev.worth[l.Text]
		}
	}
	return ev, nil
}

// lookUp returns an index's lists for the question's terms. Each store's search needs every store's.
func (q *Question) lookUp(index *cache.Index, terms []search.Term) (lists []search.List, err error) {
	if lists = q.lists[index]; lists == nil {
		if lists, err = index.Lookup(terms); err == nil {
			q.lists[index] = lists
		}
	}
	return slices.Clone(lists), err
}

// tally gives every document a first score, which only chooses the candidates.
func (ev *evidence) tally() *search.Tally {
	tally := search.NewTally(slices.Concat(ev.words, ev.speakers, ev.dates, ev.years))
	tally.Add(ev.words)
	for _, l := range ev.speakers {
		for _, p := range l.Postings {
			if ev.onlyNames() {
				*tally.Of(p.Doc) += float32(l.IDF)
			}
			*tally.Of(p.Doc) *= float32(bySpeaker)
		}
	}
	for i, l := range slices.Concat(ev.dates, ev.years) {
		for _, p := range l.Postings {
			if score := tally.Of(p.Doc); *score > 0 || p.InEpisode() && i < len(ev.dates) {
				*score += float32(l.Worth())
			}
		}
	}
	return tally
}

// onlyNames reports whether the question asks for no more than what someone said.
func (ev *evidence) onlyNames() bool {
	return !slices.ContainsFunc(ev.Terms, func(t search.Term) bool {
		return !t.Guess && t.Text != "say" && !slices.ContainsFunc(ev.speakers, func(l search.List) bool { return l.Text == search.SpeakerTerm(t.Text) })
	})
}

// found returns the sum of value over those of lists that have doc.
func found(lists []search.List, doc int32, value func(*search.List, search.Posting) float64) (sum float64) {
	for i := range lists {
		if p, ok := lists[i].Find(doc); ok {
			sum += value(&lists[i], p)
		}
	}
	return sum
}

func worth(l *search.List, _ search.Posting) float64  { return l.Worth() }
func rarity(l *search.List, _ search.Posting) float64 { return l.IDF }

// share returns how much of the question doc has, counting only where says so.
func (ev *evidence) share(doc int32, where func(search.Posting) bool) float64 {
	if ev.total == 0 {
		return 0
	}
	return found(ev.words, doc, func(l *search.List, p search.Posting) float64 {
		if !where(p) {
			return 0
		}
		return ev.worth[l.Text]
	}) / ev.total
}

// add raises m's score by an amount, and records that as a factor.
func add(m *cache.Match, name string, amount float64) {
	if m.Score > 0 {
		m.Weigh(name, 1+amount/m.Score)
	} else if amount > 0 {
		m.Score, m.Signals = amount, []cache.Signal{{Name: name, Factor: amount}}
	}
}
