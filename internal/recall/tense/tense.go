// Package tense reads the time in an English question: a period, a change to
// count from, or a wish for an earlier value.
//
// It is pure, and sees only words. Whether there is any history to answer from
// is for the timeline to say.
package tense

import (
	"slices"
	"time"

	"github.com/engram9/engram9/internal/text/when"
)

// A Kind is what a question asks of the timeline.
type Kind string

const (
	Plain    Kind = ""
	During   Kind = "during"   // what held in a period
	Before   Kind = "before"   // what held just before a change
	After    Kind = "after"    // what held just after one
	Change   Kind = "change"   // when, or why, something changed
	Held     Kind = "held"     // when something was so
	First    Kind = "first"    // the earliest value
	Previous Kind = "previous" // the value before the present one
	Gone     Kind = "gone"     // what has stopped being so
	Arc      Kind = "arc"      // every value in turn
)

// A Reading is the time in a question.
type Reading struct {
	Kind  Kind
	Cue   string // the words that gave it away
	Topic string // the rest of the question, without words for time or change
	Verb  string // "use" if the question has that verb, which Topic leaves out

	// Firm says that the words can hardly mean anything else: "as of", or a past tense.
	Firm bool

	From, To time.Time // the period, for During and perhaps Change, as [when.Wall] gives times; To is just past its end
	Anchor   Anchor    // for Before, After and Change
}

// An Anchor is a change, as a question names it.
type Anchor struct {
	Thing    string // "pnpm" in "we moved to pnpm"; may be empty
	Verb     bool   // it has a word for change; "before pnpm" has none
	Value    bool   // Thing is what was moved to or from, not what changed
	Leaving  bool   // Thing is what was given up
	Earliest bool   // of several such changes the first is meant, not the last
}

// maxWords is more than a question has. A pasted page is not one.
const maxWords = 60

// Read returns the time in a question that is asked at now, in now's zone.
func Read(question string, now time.Time) Reading {
	w := split(question)
	if len(w) > maxWords {
		return Reading{}
	}
	r := dated(w, when.Wall(now, now.Location()), now.Location())
	for _, read := range []func(words) Reading{arc, changed, anchored, replaced, cued, whether} {
		if r.Kind == Plain {
			r = read(w)
		}
	}
	if r.Kind != Plain && w.has("use used using") {
		r.Verb = "use"
	}
	return r
}

// Topic returns the words of a phrase that say what it is about.
func Topic(phrase string) string {
	return slices.DeleteFunc(split(phrase), func(t word) bool { return oneOf(t.low, idle+" history") }).String()
}

// arc reads "how has the timeout changed" and "the history of the database".
func arc(w words) Reading {
	if i, n := w.find("over time", "over the years", "history of", "timeline of", "evolution of"); n > 0 && (w.at(i) == "over" || w[:i].only(lead)) {
		if w.at(i) != "over" || w.past() || w.has("has have") {
			return Reading{Kind: Arc, Cue: w[i : i+n].String(), Topic: w.cut(i, n).topic(), Firm: true}
		}
	}
	if i := w.index("change changed evolve evolved"); i > 0 && w.at(0) == "how" && w[1:min(4, i+1)].has("has have did") && !w[:i].has("to") {
		return Reading{Kind: Arc, Cue: w[i].text, Topic: w.topic(), Firm: true}
	}
	return Reading{}
}

// changed reads "when did the timeout change" and "why did we drop Jenkins".
func changed(w words) Reading {
	i, n := w.find("since when", "how long ago", "how long", "what date", "which date", "what day", "what year", "what month", "when", "why")
	if n == 0 || !w[:i].only(lead) {
		return Reading{}
	}
	cue, rest := w[i:i+n], w[i+n:]
	r := Reading{Kind: Change, Cue: cue.String(), Topic: rest.topic(), Anchor: anchor(rest), Firm: true}
	_, gone := rest.find(goneCues...)
	perfect := oneOf(rest.at(0), "has have")
	switch {
	case rest.has("before after") || !rest.past() && !perfect && gone == 0 && cue.at(0) != "since":
	case r.Anchor.Verb:
		return r
	case cue.at(0) == "since" || cue.at(0) == "how" && perfect:
		r.Anchor.Thing = r.Topic
		return r
	case cue.at(0) != "why" && cued(rest).Kind == Plain:
		return Reading{Kind: Held, Cue: r.Cue, Topic: r.Topic, Firm: true}
	}
	return Reading{}
}

// whether reads "has the timeout changed" and "did we ever use Mongo".
func whether(w words) Reading {
	if !oneOf(w.at(0), "did has have") {
		return Reading{}
	}
	r := Reading{Cue: w[0].text, Topic: w.topic(), Anchor: anchor(w), Firm: true}
	if w.has("change changed switch switched") {
		r.Kind = Change
	} else if w.has("ever") || w.at(0) == "did" && w.has("use") {
		r.Kind = Held
	} else {
		return Reading{}
	}
	return r
}

// anchored reads "before we moved to pnpm" and "after npm".
func anchored(w words) Reading {
	i, n := w.find("prior to", "before", "until", "after")
	if n == 0 {
		return Reading{}
	}
	main, clause := w[:i], w[i+n:]
	if main.only(lead) { // "Before pnpm, what did we use?"
		j := clause.index(", " + asking)
		if j < 0 {
			return Reading{}
		}
		main, clause = clause[j:], clause[:j]
	}
	r := Reading{Kind: Before, Cue: w[i : i+n].String(), Topic: main.topic(), Anchor: anchor(clause)}
	if w.at(i) == "after" {
		r.Kind = After
	}
	r.Firm = main.past() || clause.past() && r.Anchor.Verb && !main.has(modals)
	switch {
	case !r.Firm && main.has(asking+" "+present+" "+modals):
		return Reading{}
	case clause.only("that this then now it ,") && r.Kind == Before:
		return Reading{Kind: Previous, Cue: r.Cue, Topic: r.Topic, Firm: r.Firm}
	case r.Anchor.Thing == "" && !r.Anchor.Verb:
		return Reading{}
	}
	return r
}

// replaced reads "what replaced npm" and "what did pnpm replace".
func replaced(w words) Reading {
	if !oneOf(w.at(0), "what which who") {
		return Reading{}
	}
	if i, did := w.index("replace supersede"), w.index("did"); did > 0 && i > did {
		if thing := w[did:i].topic(); thing != "" {
			return Reading{Kind: Before, Cue: w[i].text, Anchor: Anchor{Thing: thing}, Firm: true}
		}
		return Reading{Kind: After, Cue: w[i].text, Anchor: Anchor{Thing: w[i:].topic()}, Firm: true}
	}
	if n := len(w) - 2; n > 0 && w.at(n) == "replaced" && oneOf(w.at(n+1), "by with") && w.past() {
		return Reading{Kind: After, Cue: w[n].text, Anchor: Anchor{Thing: w.topic()}, Firm: true}
	}
	if i := w.index("replaced superseded succeeded"); i > 0 && !w[:i].has(be+" "+modals) && w[i:].topic() != "" {
		return Reading{Kind: After, Cue: w[i].text, Anchor: Anchor{Thing: w[i:].topic()}, Firm: true}
	}
	return Reading{}
}

// anchor reads a clause that names a change.
func anchor(w words) Anchor {
	a := Anchor{Earliest: w.has("first")}
	_, gone := w.find(goneCues...)
	a.Leaving = gone > 0 || w.has(leaving)
	_, phrasal := w.find("go back", "went back", "go from", "went from", "take over", "took over")
	a.Verb = a.Leaving || w.has(changing) || phrasal > 0
	verb := max(w.index(changing), 0)
	to, from := w[verb:].index("to with by"), w[verb:].index("from off")
	switch {
	case !a.Verb || a.Leaving:
	case w.has("adopt adopted adopting introduce introduced introducing start started begin began choose chose pick picked"):
		a.Value = true
	case to >= 0:
		a.Value = true
		if w = w[verb+to:]; from > to {
			w = w[:from-to]
		}
	case from >= 0:
		w, a.Leaving, a.Value = w[verb+from:], true, true
	case oneOf(w.at(verb), "replace replaced replacing"):
		// "pnpm replaced npm" and "npm was replaced" both give npm up.
		if a.Leaving = true; w[verb:].topic() != "" {
			w = w[verb:]
		}
	}
	a.Thing = slices.DeleteFunc(slices.Clone(w), func(t word) bool { return t.low == "first" }).topic()
	return a
}
