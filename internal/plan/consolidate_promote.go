package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/alike"
	"github.com/engram9/engram9/internal/extract"
	"github.com/engram9/engram9/internal/naming"
	"github.com/engram9/engram9/internal/recur"
)

const (
	minOccasions    = 3  // days or conversations
	maxEpisodeLinks = 20 // of one event; its sources name them all
)

// A promoted fact is one sentence of its earliest episode, after one of these if
// the sentence alone would say more than the episodes do.
const (
	recurring = "Recurring: "
	saidBy    = " has said repeatedly: "
)

// A Promotion is a lasting fact, and the episodes that it now cites.
type Promotion struct {
	Fact      *compiler.Belief
	Episodes  []*compiler.Belief
	Occasions int
	Known     bool // it had been promoted before, and only gains evidence
}

// A theme is one claim, and the episodes that make it, oldest first.
type theme struct {
	recur.Sentence
	essence, speaker string
	episodes         []*compiler.Belief
	claim            alike.Claim
}

func (t *theme) occasions() int {
	seen := make(map[string]bool)
	for _, b := range t.episodes {
		if b.Turn {
			seen["in "+b.SessionID] = true
		} else {
			seen[b.From.Format(time.DateOnly)] = true
		}
	}
	return len(seen)
}

func (t *theme) latest() time.Time { return t.episodes[len(t.episodes)-1].From }

func (t *theme) text() string {
	first, size := utf8.DecodeRuneInString(t.Text)
	text := t.Text + "."
	if word, _, _ := strings.Cut(t.Text, " "); t.Dated && slices.Contains([]string{"the", "we", "our", "my"}, word) {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	switch {
	case t.speaker != "":
		return t.speaker + saidBy + text
	case t.Dated || !t.episodes[0].Turn:
		return recurring + text
	}
	return text
}

// unframed undoes text.
func unframed(b *compiler.Belief) (speaker, text string) {
	if !b.Promoted() {
		return "", b.Content
	}
	if speaker, text, ok := strings.Cut(b.Content, saidBy); ok {
		return speaker, text
	}
	return "", strings.TrimPrefix(b.Content, recurring)
}

// themesOf sorts the sentences of episodes by what they claim.
func themesOf(episodes []*compiler.Belief) (themes []*theme) {
	slices.SortFunc(episodes, byDate)
	byClaim := make(map[[2]string]*theme)
	for _, b := range episodes {
		for _, s := range recur.Sentences(b.Content) {
			t := &theme{Sentence: s, essence: alike.Essence(s.Text)}
			if s.Personal && b.Turn {
				t.speaker = cmp.Or(strings.TrimSpace(b.Actor), "Someone")
			}
			key := [2]string{t.speaker, t.essence}
			if t.essence == "" {
				continue
			} else if byClaim[key] == nil {
				byClaim[key], themes = t, append(themes, t)
			}
			if t = byClaim[key]; len(t.episodes) == 0 || t.episodes[len(t.episodes)-1] != b {
				t.episodes = append(t.episodes, b)
			}
		}
	}
	return themes
}

// promote turns what recurs across episodes into lasting facts.
func (p *Planner) promote(leaves []Leaf) (promoted []Promotion) {
	var episodes, lasting []*compiler.Belief
	for _, l := range leaves {
		if l.in(event.Episodic) {
			episodes = append(episodes, filter(l.Beliefs, func(b *compiler.Belief) bool { return b.Plain() || b.Turn && isCurrent(b) })...)
		} else if !l.in(event.Prospective) {
			lasting = append(lasting, l.Beliefs...)
		}
	}
	themes := themesOf(episodes)
	recurrent := slices.DeleteFunc(slices.Clone(themes), func(t *theme) bool { return t.occasions() < minOccasions })
	// Everything else is compared with the few that recur.
	var index recur.Index
	for _, t := range recurrent {
		t.claim = alike.Read(t.Text)
		index.Add(t.Text)
	}
	known, doubted := make(map[*theme][]*compiler.Belief), make(map[*theme]bool)
	for _, b := range lasting {
		speaker, text := unframed(b)
		for _, i := range index.Near(text) {
			switch t := recurrent[i]; {
			case b.Promoted() && speaker != t.speaker:
			case alike.Essence(text) == t.essence || strings.Contains(" "+naming.Gist(text), " "+naming.Gist(t.Text)):
				known[t] = append(known[t], b)
			case b.Plain() && (!b.Promoted() || b.From.After(t.latest())) && alike.Compare(t.claim, alike.Read(text)) == alike.Likely:
				doubted[t] = true
			}
		}
	}
	for _, other := range themes {
		for _, i := range index.Near(other.Text) {
			if t := recurrent[i]; other.speaker == t.speaker && other.latest().After(t.latest()) && alike.Compare(t.claim, alike.Read(other.Text)) == alike.Likely {
				doubted[t] = true
			}
		}
	}
	for _, t := range recurrent {
		var done Promotion
		if earlier := last(known[t], func(b *compiler.Belief) bool { return b.Promoted() && isCurrent(b) }); earlier != nil {
			done = p.reinforce(t, earlier)
		} else if len(known[t]) == 0 && !doubted[t] {
			done = p.distil(t)
		}
		if done.Fact != nil {
			promoted = append(promoted, done)
		}
	}
	return promoted
}

// drawn returns a fact that cites episodes, and is no more trusted than any of them.
func (p *Planner) drawn(text string, episodes []*compiler.Belief) *event.Event {
	e := Automatic(text)
	e.MemoryType, e.Confidence, e.ValidFrom = event.Semantic, event.Medium, episodes[len(episodes)-1].From
	for _, b := range episodes {
		e.Sources, e.Trust = append(e.Sources, b.Name), max(e.Trust, b.Best)
		if link := (event.Link{Page: b.Home(), Title: b.PageTitle()}); len(e.Links) < maxEpisodeLinks && !slices.Contains(e.Links, link) {
			e.Links = append(e.Links, link)
		}
	}
	p.prepare(&e, event.Fact)
	return &e
}

func (p *Planner) distil(t *theme) Promotion {
	e := p.drawn(t.text(), t.episodes)
	switch first := t.episodes[0]; {
	case t.speaker != "":
		e.Subject, _ = p.known(t.speaker)
		e.Subject = cmp.Or(e.Subject, "people/"+t.speaker)
	case !slices.ContainsFunc(t.episodes, func(b *compiler.Belief) bool { return b.Turn || b.Slug != first.Slug }):
		e.Subject = first.Subject
	default:
		e.Subject = extract.Place(t.Text, extract.Context{Now: e.Since(), Known: p.known}).Subject
		if first.Turn && e.Subject == naming.Unplaced {
			return Promotion{} // talk that is about nothing
		}
	}
	// It has no key, since it must replace nothing.
	e.Page = naming.Page(event.Semantic, e.Subject, e.Since())
	if p.lodge(e, false); fits(e) != nil || p.wasPurged(*e, "") {
		return Promotion{}
	}
	return Promotion{Fact: p.assert(e, nil), Episodes: t.episodes, Occasions: t.occasions()}
}

// reinforce has an earlier promotion cite the episodes that it lacks, by a twin.
func (p *Planner) reinforce(t *theme, fact *compiler.Belief) Promotion {
	cited := make(map[string]bool)
	for _, s := range fact.Statements {
		for _, name := range s.Sources {
			cited[name] = true
		}
	}
	fresh := filter(t.episodes, func(b *compiler.Belief) bool {
		return !slices.ContainsFunc(b.Names(), func(name string) bool { return cited[name] })
	})
	if len(fresh) == 0 {
		return Promotion{}
	}
	e := p.drawn(fact.Content, fresh)
	e.Subject, e.Page, e.Supersedes, e.Trust = fact.Subject, fact.Home(), fact.Supersedes, max(e.Trust, fact.Best)
	p.emit(e)
	fact.Statements = append(fact.Statements, compiler.Statement{Event: e, Name: e.ID})
	return Promotion{Fact: fact, Episodes: fresh, Occasions: t.occasions(), Known: true}
}
