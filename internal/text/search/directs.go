package search

import (
	"slices"

	"github.com/engram9/engram9/internal/text/lazy"
)

var (
	generalising = lazy.Regexp(`(?i)\b(?:always|never|ever|must(?:n['’]?t)?|avoid|prefer(?:ably|red)?|by default|convention|policy|` +
		`from now on|going forward|next time|in (?:the )?future|in general|whenever|every time)\b`)
	objecting = lazy.Regexp(`(?i)\b(?:should(?:n['’]?t)?|not|don['’]?t|instead|rather|only|supposed to|remember)\b`)
)

// Directs reports whether a text has a word with which people say how things should be, or should not.
func Directs(text string) bool { return Generalises(text) || objecting().MatchString(text) }

// Generalises reports whether a text has a word with which people direct more than the task in hand.
func Generalises(text string) bool { return generalising().MatchString(text) }

// Share reports whether two texts have a couple of telling words in common.
func Share(a, b string) bool {
	return Matches(a, slices.Compact(slices.Sorted(slices.Values(Terms(b))))) >= 2
}
