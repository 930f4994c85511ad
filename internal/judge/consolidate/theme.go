package consolidate

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/judge/recur"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A promoted fact is one sentence of its earliest episode, after one of these if
// the sentence alone would say more than the episodes do.
const (
	recurring = "Recurring: "
	saidBy    = " has said repeatedly: "
)

// A theme is one claim, and the episodes that make it, oldest first.
type theme struct {
	recur.Sentence
	essences []string // of its wordings
	speaker  string
	episodes []*compiler.Belief
	claim    alike.Claim

	promoted *compiler.Belief // the current fact that it became, if any
	barred   bool             // it is or was known, or seems to be out of date
}

func (t *theme) occasions() int {
	seen := make(map[string]bool)
	for _, b := range t.episodes {
		if b.Is(event.ShapeTurn) {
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
	case t.Dated || !t.episodes[0].Is(event.ShapeTurn):
		return recurring + text
	}
	return text
}

// withoutPrefix undoes [theme.text].
func withoutPrefix(e *event.Event) (speaker, text string) {
	if !e.Promoted() {
		return "", e.Content
	}
	if speaker, text, ok := strings.Cut(e.Content, saidBy); ok {
		return speaker, text
	}
	return "", strings.TrimPrefix(e.Content, recurring)
}

// themesOf sorts the sentences of episodes by what they claim.
func themesOf(episodes []*compiler.Belief) (themes []*theme) {
	slices.SortFunc(episodes, compiler.Chronological)
	byClaim := make(map[[2]string]*theme)
	for _, b := range episodes {
		for _, s := range recur.Sentences(b.Content) {
			t := &theme{Sentence: s, essences: []string{alike.Essence(s.Text)}}
			if s.Personal && b.Is(event.ShapeTurn) {
				t.speaker = cmp.Or(strings.TrimSpace(b.Actor), "Someone")
			}
			key := [2]string{t.speaker, t.essences[0]}
			if t.essences[0] == "" {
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

// compareThemes compares the few themes that recur with all that is known, and all that was said.
func compareThemes(recurrent, all []*theme, lasting []*compiler.Belief) {
	if len(recurrent) == 0 {
		return
	}
	var index recur.Index
	byEssence := make(map[string][]*theme)
	for _, t := range recurrent {
		for _, essence := range t.essences {
			byEssence[essence] = append(byEssence[essence], t)
		}
		t.claim = alike.Read(t.Text)
		index.Add(t.Text)
	}
	for _, b := range lasting {
		for _, s := range b.Statements {
			speaker, text := withoutPrefix(s.Event)
			for _, t := range byEssence[alike.Essence(text)] {
				if t.barred = t.barred || !s.Promoted() || speaker == t.speaker; s.Promoted() && speaker == t.speaker && b.IsCurrent() {
					t.promoted = b
				}
			}
		}
		speaker, text := withoutPrefix(b.Event)
		for _, i := range index.Near(text) {
			if t := recurrent[i]; b.Promoted() {
				t.barred = t.barred || b.IsCurrent() && speaker == t.speaker && t.outdatedBy(text, b.From)
			} else {
				t.barred = t.barred || strings.Contains(" "+naming.Gist(text), " "+naming.Gist(t.Text)) ||
					b.Plain() && alike.Compare(t.claim, alike.Read(text)) == alike.Likely
			}
		}
	}
	for _, other := range all {
		for _, i := range index.Near(other.Text) {
			t := recurrent[i]
			t.barred = t.barred || other.speaker == t.speaker && t.outdatedBy(other.Text, other.latest())
		}
	}
}

func (t *theme) outdatedBy(text string, at time.Time) bool {
	return at.After(t.latest()) && alike.Compare(t.claim, alike.Read(text)) == alike.Likely
}
