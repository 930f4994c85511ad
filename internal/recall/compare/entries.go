package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/text/textdiff"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// How many characters are shown of a text, and of the unchanged words around a change.
const (
	textLimit    = 600
	contextLimit = 80
	nameLimit    = 200
)

func place(f Fact) string {
	return clip(joined(cmp.Or(f.Subject, f.Kind), cmp.Or(f.Key, f.Heading)), nameLimit)
}

func factEntry(f Fact) Entry {
	e := Entry{Place: place(f), Lines: []Line{quote("", f.Text), byline("", f.ID, f.Author)}}
	for _, old := range f.Was {
		e.Lines = append(e.Lines, quote("probably replaces, from "+old.ValidFrom.UTC().Format(time.DateOnly)+":", old.Text))
	}
	if f.Status != compiler.Current {
		e.Label = string(f.Status)
	}
	return e
}

func replacementEntry(r Replacement) Entry {
	e := factEntry(r.New)
	if e.Lines[0] = marked("", r.Old.Text, r.New.Text); place(r.Old) != e.Place {
		e.Place = place(r.Old) + " → " + e.Place
	}
	e.Lines = append(e.Lines, byline("was", r.Old.ID, r.Old.Author))
	return e
}

func closureEntry(c Closure) Entry {
	e := factEntry(c.Fact)
	e.Label, e.Lines = "", append(e.Lines, closing(string(c.Status), c.Reason, c.By)...)
	return e
}

func purgeEntry(p Purge) Entry {
	return Entry{Place: clip(naming.Brief(p.ID), nameLimit), Lines: closing("purged", p.Reason, p.By)}
}

func closing(verb, reason string, by Author) (lines []Line) {
	if reason != "" {
		lines = append(lines, quote("reason:", reason))
	}
	return append(lines, byline(verb+" by", "", by))
}

func creditEntry(c Credit) Entry {
	e := factEntry(c.Fact)
	e.Label = fmt.Sprintf("%d succeeded, %d failed; reliability %.2f", c.Successes, c.Failures, c.Reliability)
	e.Lines = append(e.Lines, closing("last credited", "", c.By)...)
	return e
}

// closedAs lays out a closure whose fact keeps its status.
func closedAs(verb compiler.Status) func(Closure) Entry {
	return func(c Closure) Entry {
		c.Status = verb
		return closureEntry(c)
	}
}

func conflictEntry(c Conflict) Entry {
	e := Entry{Place: place(c.Facts[0].Fact), Label: "only one can hold"}
	for _, r := range c.Facts {
		lead := "if wrong:"
		if r.Side == "base" {
			lead = "if wrong, merge the base into the branch, then:"
		}
		settle := Line{Lead: lead, Runs: []textdiff.Run{{Mark: textdiff.Kept, Text: r.Settle}}, Aside: true}
		e.Lines = append(e.Lines, quote(r.Side+":", r.Text), byline("", r.ID, r.Author), settle)
	}
	return e
}

func warningEntry(w Warning) Entry {
	if w.Line > 0 {
		w.Path += fmt.Sprint(":", w.Line)
	}
	return Entry{Place: cmp.Or(w.Path, "history"), Lines: []Line{quote("", w.Message)}}
}

func signerEntry(s Signer) Entry {
	if s.Fingerprint == "" {
		return Entry{Place: s.Path, Label: s.Change + ", and holds no key"}
	}
	return Entry{Place: s.Fingerprint, Label: s.Change}
}

var fileKinds = map[string]string{"edited": "compiled page", "authored": "authored page", "asset": "file", "settings": "settings"}

func fileEntry(f File) Entry {
	e := Entry{Place: f.Path, Label: fileKinds[f.Kind] + " " + f.Change, Diff: f.Diff}
	if f.Withheld {
		e.Label += "; not shown, as it may hold purged text"
	}
	for _, edit := range f.Edits {
		switch {
		case edit.Old == "":
			e.Lines = append(e.Lines, quote("adds:", edit.New))
		case edit.New == "":
			e.Lines = append(e.Lines, quote("retracts:", edit.Old))
		default:
			e.Lines = append(e.Lines, marked("supersedes:", edit.Old, edit.New))
		}
	}
	return e
}

func byline(lead, id string, a Author) Line {
	var seal, alarm string
	switch {
	case a.Verdict == fact.Bad:
		alarm = "BAD SEAL"
	case a.Verdict != fact.Good:
		alarm = "not sealed"
	case !a.Listed:
		seal, alarm = "sealed by "+wording.Fingerprint(a.Signer), "key not listed in the base"
	default:
		seal = "good seal, listed key"
	}
	text := joined(a.Byline, a.Trust.String(), clip(a.Source, nameLimit), clip(naming.Brief(id), nameLimit/2), seal)
	return Line{Lead: lead, Runs: []textdiff.Run{{Mark: textdiff.Kept, Text: text}}, Aside: true, Alarm: alarm}
}

func quote(lead, text string) Line {
	return Line{Lead: lead, Runs: []textdiff.Run{{Mark: textdiff.Kept, Text: clip(text, textLimit)}}}
}

// marked shows a change word by word, with long stretches cut short.
func marked(lead, old, new string) Line {
	l, size := Line{Lead: lead}, 0
	runs := textdiff.Words(old, new)
	for _, run := range runs {
		if size > 2*textLimit {
			l.Runs = append(l.Runs, textdiff.Run{Mark: textdiff.Kept, Text: "…"})
			break
		}
		if text := []rune(run.Text); run.Mark == textdiff.Kept && len(text) > 3*contextLimit {
			run.Text = string(text[:contextLimit]) + " … " + string(text[len(text)-contextLimit:])
		}
		run.Text = clip(run.Text, textLimit)
		l.Runs, size = append(l.Runs, run), size+len(run.Text)
	}
	return l
}

// clip puts text on one line of at most limit characters.
func clip(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}

func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}

// diffLines is how much of one file's diff people are shown.
const diffLines = 80

// Excerpt returns the start of an entry's diff, and how many lines follow it.
func (e Entry) Excerpt() (lines []string, more int) {
	for line := range strings.Lines(e.Diff) {
		if len(lines) == diffLines {
			more++
		} else if runes := []rune(strings.TrimSuffix(line, "\n")); len(runes) > textLimit {
			lines = append(lines, string(runes[:textLimit])+"…")
		} else {
			lines = append(lines, string(runes))
		}
	}
	return lines, more
}
