package extract

import (
	"strings"
	"unicode"

	"github.com/engram9/engram9/compiler/event"
)

// Pages for statements that name no subject of their own.
const (
	notesPage       = "notes"
	conventionsPage = "conventions"
	preferencesPage = "preferences"
	toolingPage     = "tooling"
	peopleFolder    = "people/"
)

const (
	maxTitle      = 4  // words
	maxTitleBytes = 80 // a longer name is data, not a title
)

// page returns the subject for a clause with no key, or "" if it names none.
func (c clause) page(kind event.MemoryType, known Known) (string, event.Confidence) {
	name := c.topic(kind)
	if subject, ok := existing(name, known); ok {
		return subject, event.High
	}
	switch {
	case len(c.label) > 0:
	case kind == event.Procedural && c.convention():
		return named(conventionsPage, known), event.Medium
	case kind == event.Semantic && (c.subject.starts("my") || c.subject.starts("i") && c.main().is(personal)):
		return named(preferencesPage, known), event.Medium
	case len(name) > 0 && name[0].start == c.subject.at(0).start && c.actsAsPerson() && isPersonName(name):
		return personPage(name), event.Medium
	}
	return title(name), event.Medium
}

// topic returns the words that name what c is about.
func (c clause) topic(kind event.MemoryType) phrase {
	if len(c.label) > 0 {
		return c.label
	}
	if action, ok := c.intention(); ok && len(action) > 0 {
		return object(action[0], action[1:])
	}
	if kind == event.Procedural {
		if name := c.occasion(); len(name) > 0 {
			return name
		}
	}
	switch {
	case len(c.verb) == 0 && c.todo:
		return object(token{}, c.rest)
	case len(c.verb) == 0 && kind == event.Episodic:
		return object(token{}, c.rest.skip(past))
	case len(c.verb) == 0:
		return nil
	case c.command(), c.ours(), c.subject.starts("we i you there someone"):
		return object(c.main(), c.rest)
	}
	return head(c.subject)
}

// head returns the thing that a noun phrase names: its owner, if it has one.
func head(p phrase) phrase {
	if n := timeLength(p); n > 0 && p.at(n).is(genitive) {
		p = p[n+1:] // "Yesterday's deploy"
	}
	p = p.skip(article | determiner)
	if p.starts("new") && !p.at(1).capital() {
		p = p[1:]
	}
	name, rest := p.run()
	for i := 1; i < len(name); i++ {
		if timeLength(p[i:]) > 0 {
			name, rest = p[:i], p[i:]
		}
	}
	if rest.starts("of for in with on to") && (namesAttribute(name) || name.last().in(incidents)) || len(name) == 0 && rest.starts("of") {
		if owner, _ := rest[1:].noun(); len(owner) > 0 && !owner[0].is(number) {
			return owner
		}
	}
	if len(name) > 1 && namesAttribute(name) {
		if thing, _ := cutAttribute(name); len(thing) > 0 {
			return thing
		}
	}
	return name
}

// object returns what a verb acts on, or else the activity itself.
func object(verb token, rest phrase) phrase {
	if rest.starts("to") && rest.at(1).is(base) && !verb.is(changing) || rest.at(0).is(gerund) && oneOf(verb.lemma, "stop start consider") {
		rest, _ = rest.after("to")
		return object(rest[0], rest[1:]) // "decided to drop Redis"
	}
	rest, _ = rest.after("up down out off back that")
	if name := head(rest); len(name) > 0 && timeLength(rest) == 0 {
		return name
	}
	if oneOf(verb.lemma, "deploy release build test commit merge review publish install debug lint log roll") {
		return activity(verb)
	}
	if to := rest.index("to"); verb.is(changing) && to < len(rest) {
		rest = rest[to:]
	}
	return head(rest.skip(preposition | adverb))
}

func activity(verb token) phrase {
	name := verb.lemma
	switch name {
	case "":
		name = verb.low
	case "roll":
		name = "rollback"
	}
	return phrase{{text: name, low: name}}
}

// occasion returns what the lead of an instruction says that it is for.
func (c clause) occasion() phrase {
	lead, _ := c.lead.after("how")
	lead, _ = lead.after("in", "order")
	if len(lead) < 2 {
		return nil
	}
	if lead.starts("to") || lead[1].is(gerund) && !lead[1].is(common|environment) {
		if name, _ := lead[2:].skip(preposition).noun(); len(name) == 0 {
			return activity(lead[1])
		}
		return object(lead[1], lead[2:])
	}
	inner := parse(lead[1:].skip(preposition))
	if len(inner.verb) == 0 {
		return head(inner.rest)
	}
	return inner.topic(event.Semantic)
}

// convention reports whether an instruction is a general rule, not a way to do one thing.
func (c clause) convention() bool {
	if len(c.occasion()) > 0 || !c.command() && !c.subject.starts("we you") {
		return false
	}
	if c.verb.has(negation) || c.verb.mentions("always") || oneOf(c.main().lemma, "use prefer avoid keep") {
		return true
	}
	return !c.rest.mentions("with via using by") && !c.rest.mentions("from in")
}

// title spells a name for a page, or returns "" if it cannot name one.
func title(name phrase) string {
	var words []string
	for _, t := range name {
		if strings.Contains(t.text, "://") || strings.IndexFunc(t.text, unicode.IsControl) >= 0 {
			break
		}
		text := t.text
		if t.start == 0 && t.is(verbal|common|generic|environment|modifier) && !t.is(product) && !name.at(1).capital() && text != strings.ToUpper(text) {
			text = t.low // capitalised only for starting the sentence
		}
		words = append(words, strings.Fields(text)...)
	}
	if len(words) > maxTitle {
		words = words[:maxTitle-1]
	}
	s := strings.Join(words, " ")
	if len(s) > maxTitleBytes || strings.IndexFunc(s, unicode.IsLetter) < 0 {
		return ""
	}
	return s
}

// existing finds the page for a name, or for a shorter form of it.
func existing(name phrase, known Known) (string, bool) {
	name = name[:min(len(name), maxTitle+1)]
	for _, form := range []phrase{name, name.skip(environment | number | hedge)} {
		for n := len(form); n > 0; n-- {
			// "Team A" is not "Team", nor "user service" "user".
			if n < len(form) && (len(form[n].text) == 1 || n == 1 && form[0].is(environment|modifier) || n == 1 && form[0].in("team user")) {
				continue
			}
			if subject, ok := eitherNumber(form[:n].lower(), known); ok {
				return subject, true
			}
		}
		if !name.at(0).is(environment | number | hedge) {
			break
		}
	}
	return "", false
}

func eitherNumber(name string, known Known) (string, bool) {
	if subject, ok := known.find(name); ok {
		return subject, true
	}
	return known.find(otherNumber(name))
}

// otherNumber returns the plural of a singular name, and the reverse.
func otherNumber(name string) string {
	if one := singular(name); one != name {
		return one
	}
	if len(name) < 3 || strings.HasSuffix(name, "http") {
		return ""
	}
	return plural(name)
}

// named returns a page's name as it is stored, if it is.
func named(name string, known Known) string {
	if subject, ok := known.find(name); ok {
		return subject
	}
	return name
}

// fallbackPage places a text that has no subject of its own.
func fallbackPage(words phrase, kind event.MemoryType, known Known) string {
	if pages := mentioned(words, known, placeLookups); len(pages) > 0 {
		return pages[0]
	}
	if kind == event.Procedural {
		return named(conventionsPage, known)
	}
	return notesPage
}
