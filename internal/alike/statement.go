package alike

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/naming"
)

// A Statement is a fact or a note, with what its event adds to its words.
type Statement struct {
	*event.Event
	claim   Claim
	slug    string
	implied []term // its subject, if that was given and the text leaves it unsaid
}

// Comparable reports whether e is a statement, rather than part of a document.
func Comparable(e *event.Event) bool {
	return e.Section == nil && (e.Kind == event.Fact || e.IsNote())
}

// Of reads a comparable event.
func Of(e *event.Event) Statement {
	s := Statement{Event: e, claim: Read(e.Content), slug: naming.Slug(e.Subject)}
	if e.Confidence == event.High && !e.Turn {
		leaf := strings.ReplaceAll(s.slug[strings.LastIndex(s.slug, "/")+1:], "-", " ")
		if !strings.Contains(strings.ReplaceAll(strings.ToLower(e.Content), "-", " "), leaf) {
			if subject := Read(leaf).terms; !s.names(subject) {
				s.implied = subject
			}
		}
	}
	return s
}

func (s Statement) names(subject []term) bool {
	return slices.ContainsFunc(subject, func(t term) bool { return s.claim.has(t.stem) })
}

// Updates says whether s seems to update a statement that is known to be older.
func (s Statement) Updates(older Statement) Verdict {
	if s.slug == older.slug {
		if s.Key != "" && older.Key != "" && naming.Key(s.Key) != naming.Key(older.Key) {
			return min(Possible, Compare(older.claim, s.claim)) // the keys say that these are two attributes
		}
	} else if older.implied != nil && !s.names(older.implied) || s.implied != nil && !older.names(s.implied) {
		return Unrelated // "The port is 80" and "The port is 81", on the pages of two services
	}
	return Compare(older.claim, s.claim)
}

// Answers says whether s should come before an older statement as the answer
// to a question.
func (s Statement) Answers(question Claim, older Statement) Verdict {
	verdict := s.Updates(older)
	// People say much that only looks like an update.
	if (s.Turn || older.Turn) && (verdict != Likely || !s.claim.changed || s.Actor != older.Actor) {
		return Unrelated
	}
	// "Does it support macOS?" is not answered by "It supports FreeBSD".
	named := slices.ContainsFunc(older.claim.without(s.claim), func(t term) bool { return t.kind == name && question.has(t.stem) })
	if verdict == Possible && named && !s.claim.changed {
		return Unrelated
	}
	return verdict
}

// Topic returns at most limit words of s, as written, that an update is likely to repeat.
func (s Statement) Topic(limit int) []string {
	var words []string
	for _, t := range s.claim.topic(noun|name, limit) {
		words = append(words, t.text)
	}
	return words
}

func (c Claim) topic(kinds kind, limit int) []term {
	terms := filter(c.terms, func(t term) bool { return t.kind&kinds != 0 && !known().vague[t.stem] })
	return terms[:min(len(terms), limit)]
}

// news is for how long after a happening a report of it tells of the present.
const news = 31 * 24 * time.Hour

// Order compares two events by when what they say was last known to be so.
// "We upgraded yesterday" is dated yesterday, yet it corrects what was said this morning.
func Order(a, b *event.Event) int {
	since := func(e *event.Event) time.Time {
		if e.MemoryType == event.Episodic && !e.Turn && e.Timestamp.Sub(e.Since()) < news {
			return e.Timestamp
		}
		return e.Since()
	}
	return cmp.Or(since(a).Compare(since(b)), event.Compare(a, b))
}
