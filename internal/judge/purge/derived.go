package purge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// findDerived returns a visitor that takes the notes which the targets came from,
// trims the events that quote them, and lists what else holds their words.
func (u *purge) findDerived() func(*event.Event, string) {
	ids, sources := make(map[string]bool), make(map[string]bool)
	maps.Copy(ids, u.elsewhere)
	for _, v := range u.targets {
		ids[v.ID] = true
		for _, name := range v.Sources {
			sources[name] = true
		}
	}
	for _, e := range u.Originals {
		ids[e.ID] = true
	}
	twins, seen := maps.Clone(u.byText), make(map[string]bool)
	return func(e *event.Event, digest string) {
		switch {
		case twins[[2]string{e.ID, e.Content}] != nil && isStatement(e), u.beliefs.Tombstones().Lists(digest), e.Kind == event.Purge:
		case e.IsNote() && (sources[e.ID] || sources[naming.Clash(e.ID, e.Content)] || u.holds(e.Content, true)):
			u.take(e, digest)
		default:
			clean := u.trim(e, ids)
			if clean != e {
				u.Report.Lines++
				u.lines = append(u.lines, digest, event.Digest(e.Line))
			}
			if seen[digest] {
				return
			}
			if clean != e {
				seen[digest], u.Report.Trimmed = true, append(u.Report.Trimmed, e.ID)
				u.p.Emit(clean)
			}
			if u.holds(clean.Content, false) || u.rewords(clean) || clean == e && u.holds(string(e.Line), true) {
				seen[digest], u.Report.Remaining.Events = true, append(u.Report.Remaining.Events, clean.ID)
			}
		}
	}
}

// rewords reports whether e has most of a purged text's words on the same subject,
// as it does if someone edited that text. It may hold the leak, or may be its correction.
func (u *purge) rewords(e *event.Event) bool {
	return e.OnPage() && slices.ContainsFunc(u.Originals, func(s *event.Event) bool {
		return naming.Slug(s.Subject) == naming.Slug(e.Subject) && search.Overlap(s.Content, e.Content) >= 0.7
	})
}

// trim returns a copy of e, with the same id, that lacks what e took from the
// purged events; or e itself if it took nothing.
func (u *purge) trim(e *event.Event, purged map[string]bool) *event.Event {
	clean := *e
	switch {
	case slices.Contains(reasoned, e.Kind):
		aimed := slices.ContainsFunc(e.Targets, func(name string) bool { return purged[naming.BareID(name)] })
		if aimed {
			clean.Subject, clean.Key, clean.Origin = "", "", nil
		} else if e.Subject != "" && slices.Contains(u.lent, naming.Slug(e.Subject)) && e.ACM == nil && len(e.Targets) > 0 {
			clean.Subject = ""
		}
		if aimed || purged[e.ID] || u.holds(e.Content, true) {
			if clean.Content = ""; e.Kind != event.Trail { // whose record alone has no free text
				clean.ACM = nil
			}
		}
	case len(e.Links) > 0 || e.Section != nil || e.Kind == event.Fact && len(u.lent) > 0:
		u.refile(&clean)
		clean.Links = slices.DeleteFunc(slices.Clone(e.Links), func(l event.Link) bool {
			return slices.Contains(u.LostPages, l.Page) || u.holds(l.Title, true)
		})
		if e.Section != nil {
			clean.Section = new(*e.Section)
			clean.Section.Keywords = slices.DeleteFunc(slices.Clone(e.Section.Keywords), u.quotes)
			if u.quotes(e.Section.Summary) {
				clean.Section.Summary = ""
			}
		}
	default:
		return e
	}
	before, _ := e.Marshal() // what was parsed marshals
	if after, _ := clean.Marshal(); bytes.Equal(before, after) {
		return e
	}
	// Other tools' fields are kept.
	var ours map[string]json.RawMessage
	u.p.Check(cmp.Or(json.Unmarshal(e.Line, &clean.Extra), json.Unmarshal(before, &ours)))
	maps.DeleteFunc(clean.Extra, func(field string, _ json.RawMessage) bool { return ours[field] != nil })
	clean.Line = nil
	return &clean
}

// quotes reports whether a summary holds a purged text or is cut from one.
func (u *purge) quotes(summary string) bool {
	cut := naming.Gist(strings.TrimSuffix(summary, "…"))
	return u.holds(summary, true) || compiler.Distinctive(cut) &&
		slices.ContainsFunc(u.Texts, func(t string) bool { return strings.Contains(naming.Gist(t), cut) })
}

// replace emits and returns the tombstone that stands for v.
func (u *purge) replace(v *target, withSubject bool) *event.Event {
	e := compiler.StandIn(v.Event)
	if withSubject && v.OnPage() {
		e.Subject = v.Subject
	}
	if earlier := u.beliefs.Tombstones().Hiding(v.Event); earlier != nil {
		e.Purged.Retracted = earlier.Purged.Retracted
	} else if b := u.beliefs.Holding(v.Event); b != nil {
		// Twins shared their references through their words, which are going.
		for _, s := range b.Statements {
			e.Supersedes, e.SupersededBy = slices.Concat(e.Supersedes, s.Supersedes), slices.Concat(e.SupersededBy, s.SupersededBy)
		}
		e.Purged.Retracted = u.retracts(b)
	}
	e.Supersedes, e.SupersededBy = distinct(slices.Concat(e.Supersedes, v.supersedes)), distinct(slices.Concat(e.SupersededBy, v.supersededBy))
	u.emitTombstone(e, v.digests)
	return e
}

// retracts reports whether what b replaced is to be current again. A belief that
// was over already stays a link in its chain.
func (u *purge) retracts(b *compiler.Belief) bool {
	latest := b
	for latest.Successor != nil && u.taken(latest.Successor.Event) {
		latest = latest.Successor // a reissue of the same words
	}
	return b.Status == compiler.Retracted || latest.IsCurrent() && !u.ended
}

func (u *purge) emitTombstone(e *event.Event, digests []string) {
	e.Actor, e.SourceType, e.Purged.Reason, e.Purged.Lines = u.like.Actor, u.like.SourceType, u.like.Content, distinct(digests)
	u.p.Add(e, event.Purge)
}

// reasoned are the kinds whose text is a reason, given for their targets.
var reasoned = []event.Kind{
	event.Retract, event.End, event.Outcome, event.Confirm, event.Verdict, event.Archive, event.Restore, event.Objection,
	event.Trail, event.Execution, event.Grant, event.Influence, event.Evaluation,
}
