package recall

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/recall/briefing"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// line words s for a context.
func (s served) line() briefing.Line {
	l := briefing.Line{ID: s.ID, Text: s.Text, Notes: s.origin()}
	if s.From == fact.Sessions {
		l.Notes = append(l.Notes, s.saidBy())
	} else if !s.From.Followed() {
		l.Notes = slices.Insert(l.Notes, 0, s.attribution())
	} else if s.From == fact.Docs {
		l.Notes[0] += s.dated()
	}
	if trigger := s.match.Trigger; trigger != "" && !strings.Contains(s.Text, trigger) {
		l.Notes = append(l.Notes, "due: "+trigger)
	}
	if s.amended {
		l.Notes = append(l.Notes, "a later session may have changed this")
	}
	l.Notes = append(l.Notes, s.labels()...)
	if s.match.Authored != nil && s.belief == nil {
		l.Text = strings.TrimPrefix(strings.TrimSpace(s.match.Authored.Body), "# "+s.Heading+"\n") // the item has only an excerpt
	}
	switch {
	case s.Heading != "":
		l.Title = s.Heading + "\n"
	case s.match.SourceType == naming.Commit:
		l.Title, l.Text, _ = strings.Cut(s.Text, "\n")
		l.Title += "\n"
	case !strings.HasPrefix(s.Page, "episodic/"):
		l.Title = s.unsaid()
	}
	return l
}

// unsaid returns whatever s's text needs before it to make sense away from its page.
func (s served) unsaid() string {
	names := slices.DeleteFunc([]string{s.Subject, s.Key}, func(name string) bool {
		return name == "" || name == naming.Unplaced || strings.Contains(strings.ToLower(s.Text), strings.ToLower(path.Base(name)))
	})
	if len(names) == 0 {
		return ""
	}
	return strings.Join(slices.CompactFunc(names, strings.EqualFold), ", ") + ":"
}

// attribution says which layer has s, who said it and when.
func (s served) attribution() string {
	who := wording.Name(s.Actor)
	switch {
	case s.IsPage():
		who = "wiki"
	case s.match.Section != nil && s.Source != "":
		who = s.Source // whoever ingested it did not write it
	case s.match.Via != "":
		who += " via " + strings.ToUpper(string(s.match.Via))
	case s.Trust == event.T2 && s.directness() == cache.Stated:
		who += " via a tool or agent"
	}
	return strings.TrimSuffix(string(s.From)+", "+strings.TrimSpace(who+s.dated()), ", ")
}

func (s served) dated() string {
	if s.ValidFrom.Unix() <= 0 {
		return ""
	}
	return " " + when.LocalDate(s.ValidFrom)
}

// labels word s's flags, and the facts that it is paired with.
func (s served) labels() (notes []string) {
	for _, flag := range s.Flags {
		switch flag {
		case string(fact.Drifted):
			flag += ": " + s.Drift
		case "loose":
			flag = "a loose match"
		case fact.Overrides:
			flag = "for this user alone it replaces " + quoted(s.Overrides)
		case fact.Overridden:
			flag = "replaced here by a personal fact; others are still told this"
		}
		notes = append(notes, flag)
	}
	for _, old := range s.Was[:min(len(s.Was), maxBeside)] {
		notes = append(notes, "was, possibly outdated: "+mention(old, s.From))
	}
	for _, next := range s.Later {
		notes = append(notes, "see the later "+mention(next, s.From))
	}
	return notes
}

// quoted gives the start of some facts, since there may be no room for them to be served too.
func quoted(facts []fact.Ref) string {
	var texts []string
	for _, f := range facts {
		texts = append(texts, strconv.Quote(markdown.Summary(f.Text, 100)))
	}
	return wording.List(texts, 3)
}

// mention gives the start of a fact that an item of a layer is paired with, and its date.
func mention(d fact.Dated, from fact.Scope) string {
	text := strconv.Quote(markdown.Summary(d.Text, 100)) + " of " + when.LocalDate(d.ValidFrom)
	if d.From != from {
		text += ", " + string(d.From)
	}
	return text
}
