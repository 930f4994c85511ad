package conversation

import (
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/judge/distill"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
)

const (
	compared  = 8 // of the items that have a sentence's words
	usedAgain = 2 // later sessions whose prompts a remark bore on
)

// Recurring returns the user's sentences that have proved to last: those of fresh that
// another session has too, and those that the hooks have brought back to later sessions.
func Recurring(kept sessions.Folder, index *cache.Tx, fresh []sessions.Digest) (found []distill.Finding, err error) {
	add := func(text, session string, at time.Time) {
		found = append(found, distill.Finding{Kind: distill.Recurring, Text: text, Role: transcript.User, Conversation: session, Time: at})
	}
	for _, d := range fresh {
		for _, x := range d.Exchanges {
			for _, text := range distill.Standing(x.Prompt.Text) {
				matches, err := index.Matches.Search(search.Terms(text), cache.Scope{Now: time.Now()}, compared)
				if err != nil {
					return nil, err
				}
				if slices.ContainsFunc(matches, func(m cache.Match) bool {
					// A resumed session copies its turns, with their times.
					copied := strings.HasSuffix(m.ID, x.ID+"p") && m.From.Equal(x.Time)
					return m.SessionID != d.Session && !copied && isTyped(m) &&
						slices.ContainsFunc(distill.Standing(m.Content), func(other string) bool { return alike.Duplicate(text, other) || alike.Rewords(text, other) })
				}) {
					add(text, d.Session, x.Time)
				}
			}
		}
	}
	for _, key := range sessions.Recalls.Keys(kept) {
		for id, later := range sessions.Recalls.Load(kept, key) {
			if len(later) < usedAgain {
				continue
			}
			matches, err := index.Followed().Named(id)
			if err != nil {
				return nil, err
			}
			for _, m := range slices.DeleteFunc(matches, func(m cache.Match) bool { return !isTyped(m) }) {
				for _, text := range distill.Standing(m.Content) {
					add(text, m.SessionID, m.From)
				}
			}
		}
	}
	return found, nil
}

func isTyped(m cache.Match) bool { return m.Actor == naming.User && m.Event.Trust == event.T1 }
