package viewer

import (
	"cmp"
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
)

// A phrase is a few words, and what they mean.
type phrase struct{ Name, Meaning string }

// A label is what to know of an item before relying on it.
type label struct {
	Text string
	Tone string // the class that colours it
}

var flagLabels = map[string]label{
	"conflict":            {"in conflict", "bad"},
	"stale":               {"past its end date", "warn"},
	"draft":               {"a proposal", "warn"},
	"rejected":            {"an option that was rejected", "warn"},
	"loose":               {"not yet filed", ""},
	"pending":             {"a note, not yet compiled", ""},
	"unreliable":          {"keeps failing", "bad"},
	"outdated":            {"its source no longer says this", "bad"},
	"drifted":             {"its code has changed", "warn"},
	"unsigned":            {"unsigned", "warn"},
	fact.AwaitingReview:   {"withheld until reviewed", "warn"},
	fact.Ineligible:       {"not to be acted on", "bad"},
	fact.Overridden:       {"replaced, for you alone", "warn"},
	fact.Overrides:        {"replaces the team's, for you alone", "warn"},
	fact.PossiblyOutdated: {"possibly outdated", "warn"},
	fact.SecondHand:       {"second-hand", "warn"},
}

var layerLabels = map[fact.Scope]label{
	fact.Personal: {"private: this clone", "private"},
	fact.Global:   {"private: all your projects", "private"},
	fact.Sessions: {"private: a past session", "private"},
	fact.Docs:     {"a document of the repository", ""},
	fact.Commits:  {"a commit message", ""},
}

func isPrivate(from fact.Scope) bool { return layerLabels[from].Tone == "private" }

func labels(it fact.Item) (all []label) {
	if l, ok := layerLabels[it.From]; ok {
		all = append(all, l)
	}
	for _, flag := range it.Flags {
		if flag == fact.Upcoming {
			all = append(all, label{"not true until " + moment(it.ValidFrom), "warn"})
		} else {
			all = append(all, cmp.Or(flagLabels[flag], label{Text: flag}))
		}
	}
	if len(it.AppliesTo) > 0 {
		all = append(all, label{Text: "only for " + strings.Join(it.AppliesTo, ", ")})
	}
	return all
}

func trust(tier event.Trust) phrase {
	switch tier {
	case event.T1:
		return phrase{"stated directly", "The most trusted tier (T1): someone said so themselves."}
	case event.T2:
		return phrase{"observed by a tool or agent", "The middle tier (T2): it never displaces a direct statement."}
	}
	return phrase{"reported second-hand", "The lowest tier (T3): agents get it only if they search for it."}
}

var reasons = map[fact.Reason]phrase{
	fact.InConflict:       {"Conflict", "Only one of these can hold."},
	fact.Objected:         {"Objection", "An agent disagrees with a person's fact, which stands until you decide."},
	fact.PossibleConflict: {"Possible conflict", "The newer fact may have replaced the older. That is a guess."},
	fact.Unreliable:       {"Unreliable", "Tasks that use this keep failing."},
	fact.Stale:            {"Past its end date", "It was due to end by now."},
	fact.Drifted:          {"Code has changed", "It was true of code that is no longer as it was."},
	fact.Outdated:         {"Outdated copy", "Agents are not told these."},
	fact.BrokenSeal:       {"Broken seal", "A log file is not as it was signed."},
}

// effects says what a command does, by how it begins. The first that fits counts.
var effects = []phrase{
	{"engram9 forget --ended", "Ends this fact today. It stays in the history, as having been true until then."},
	{"engram9 forget", "Retracts this fact, as never having been true."},
	{"engram9 review keep", "Keeps both facts current, and drops the guess."},
	{"engram9 review confirm", "Keeps this fact current, and records that you checked it."},
	{"engram9 ingest", "Replaces these facts with what the file says now."},
	{"engram9 repo scan", "Maps the code again, in place of these facts."},
}

func effect(r fact.Remedy) string {
	for _, e := range effects {
		if strings.HasPrefix(r.Command, e.Name) {
			return e.Meaning
		}
	}
	if strings.Contains(r.Command, "checkout ") {
		return "Puts the file back as it was signed, so that its facts are served again."
	}
	return "Deletes the file, and the facts in it."
}

// used counts the facts that a session was seen to use.
func used(s fact.Session) (n int) {
	for _, g := range s.Given {
		if g.Result != "" {
			n++
		}
	}
	return n
}

// maxExcerpt is how much of a text a list shows.
const maxExcerpt = 400

var (
	alertMark = lazy.Regexp(`\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]`)
	headline  = lazy.Regexp(`\A(\w[^\n]*\w)\n\n`)
	codeSpan  = lazy.Regexp("`([^`]+)`")
)

// excerpt returns the start of a text, on one line. Of its markup, only the code in a simple one is kept.
func excerpt(source string) template.HTML {
	if len(source) <= maxExcerpt && !strings.ContainsAny(codeSpan().ReplaceAllString(source, ""), "`*[\n") {
		return template.HTML(codeSpan().ReplaceAllString(template.HTMLEscapeString(wording.Visible(source)), "<code>$1</code>"))
	}
	plain := []rune(alertMark().ReplaceAllString(markdown.Plain(headline().ReplaceAllString(source, "$1.\n\n")), "$1:"))
	if len(plain) > maxExcerpt {
		plain = append(plain[:maxExcerpt], '…')
	}
	return template.HTML(template.HTMLEscapeString(string(plain)))
}

// moment spells a time with its zone, or as the date that it stands for.
func moment(t time.Time) string {
	if t = t.Local(); t.Format(time.TimeOnly) == "00:00:00" {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateTime + " MST")
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
