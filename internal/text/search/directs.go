package search

import (
	"slices"

	"github.com/engram9/engram9/internal/text/lazy"
)

var directing = lazy.Regexp(`(?i)\b(?:always|never|ever|(?:must|should)(?:n['’]?t)?|not|don['’]?t|avoid|instead|rather|only|prefer(?:ably|red)?|supposed to|remember|` +
	`by default|convention|policy|from now on|going forward|next time|in (?:the )?future|in general|whenever|every time)\b`)

// Directs reports whether a text has a word with which people say how things should be, or should not.
func Directs(text string) bool { return directing().MatchString(text) }

// Share reports whether two texts have a couple of telling words in common.
func Share(a, b string) bool {
	return Matches(a, slices.Compact(slices.Sorted(slices.Values(Terms(b))))) >= 2
}
