// Package distill picks out of a conversation the few things worth keeping: what
// was decided, preferred, corrected or ruled out, commands that were seen to work,
// and lessons. It is pure and needs no model.
//
// A wrong memory misleads every later conversation and a missed one can be said
// again, so whatever is in doubt is dropped.
package distill

import (
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/text/search"
)

// A Kind says why something is worth keeping.
type Kind string

const (
	Decision   Kind = "decision"
	Preference Kind = "preference"
	Correction Kind = "correction"
	Constraint Kind = "constraint"
	Procedure  Kind = "procedure"
	Lesson     Kind = "lesson"
	Recurring  Kind = "recurring" // it was said in two sessions, or came up in later ones
)

// A Finding is one durable thing. Its text is not yet redacted.
type Finding struct {
	Kind         Kind
	Text         string
	Role         transcript.Role // whose words they are
	Conversation string
	Time         time.Time
}

// Subject returns the page for a finding whose words would mislead the extractor, or "".
func (f Finding) Subject() string {
	switch {
	case f.Kind == Procedure:
		return "commands"
	case f.Kind == Lesson && diagnosed.MatchString(mask(f.Text)):
		return "lessons"
	}
	return ""
}

// A Distiller reads messages in order, and holds on to little but its findings.
// The zero value is ready for use.
type Distiller struct {
	Messages int // how many it has read

	found        []Finding
	conversation string
	proposal     string // what the assistant has just proposed
	run          run
	secondHand   bool // the assistant has read a stranger's text, and may be doing what that says
}

// Add reads the next message, which may begin another conversation.
func (d *Distiller) Add(m transcript.Message) {
	d.Messages++
	if m.Conversation != d.conversation {
		d.endRun()
		d.conversation, d.proposal, d.secondHand = m.Conversation, "", false
	}
	d.secondHand = d.secondHand || m.Headless || m.Fetched
	switch {
	case m.Role == transcript.User:
		if d.endRun(); !m.Headless {
			d.user(m)
		}
	case d.secondHand:
		d.proposal = ""
	case m.Role == transcript.Assistant:
		d.assistant(m)
	case m.Role == transcript.Tool:
		d.run.add(m)
	}
}

// Findings returns what is durable in the messages so far, in order.
func (d *Distiller) Findings() []Finding {
	return slices.Concat(d.found, d.run.procedure())
}

func (d *Distiller) endRun() {
	d.found, d.run = append(d.found, d.run.procedure()...), run{}
}

// maxPerMessage is the most that a person lays down at once. More is a pasted document.
const maxPerMessage = 12

func (d *Distiller) user(m transcript.Message) {
	own := sentences(m.Text)
	if d.proposal != "" && !m.MidTurn && accepts(own) {
		d.found = append(d.found, Finding{Decision, d.proposal, transcript.Assistant, m.Conversation, m.Time})
	}
	d.proposal = ""
	var found []Finding
	var r reader
	for _, s := range own {
		if kind, text := r.read(s); kind != "" {
			found = append(found, Finding{kind, polish(text), m.Role, m.Conversation, m.Time})
		}
	}
	if len(found) <= maxPerMessage {
		d.found = append(d.found, found...)
	}
}

func (d *Distiller) assistant(m transcript.Message) {
	own := sentences(m.Text)
	for i, s := range own {
		own[i].text = new(cues).trim(s.text)
	}
	if len(own) > 0 {
		d.proposal = polish(proposed(own))
	}
	for _, s := range own {
		if text := lesson(s.text); text != "" {
			d.found = append(d.found, Finding{Lesson, polish(text), m.Role, m.Conversation, m.Time})
		}
	}
}

var (
	// label is the subject and key that context puts before a fact.
	label    = compile(`^[^:]{1,80}: `)
	negation = words(`not|never|no|avoid|stop|\w+n't`)
	number   = compile(`\d+`)
)

// Repeats reports whether f only gives back a stored text, or a sentence of it. An
// assistant rewords what it recalls, so for one the same telling words are enough.
func (f Finding) Repeats(stored string) bool {
	text := bare(f.Text)
	if text == bare(stored) {
		return true
	}
	if f.Kind == Procedure {
		return false
	}
	unlabelled := label().ReplaceAllString(text, "")
	for line := range strings.Lines(stored) {
		for _, s := range split(strings.TrimSpace(bullet().ReplaceAllString(line, ""))) {
			if s = bare(new(cues).trim(s)); s == text || s == unlabelled {
				return true
			}
		}
	}
	if f.Role == transcript.User {
		return false
	}
	terms, share := search.Terms(f.Text), 0.75
	if f.Kind == Decision { // one word may be the whole difference
		terms, share = search.Terms(lasting().ReplaceAllString(text, "")), 1
	}
	numbers := number().FindAllString(text, -1)
	return len(terms) > 0 && float64(search.Matches(stored, terms)) >= share*float64(len(terms)) &&
		search.Matches(stored, numbers) == len(numbers) && (f.Kind == Lesson || !negation.MatchString(text) || negation.MatchString(bare(stored)))
}

func bare(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(text, "’", "'"))), " "), ".!")
}
