// Package purge plans the tombstones that take a text out of the log, with all that was made from it.
package purge

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/acmlog"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// A Log visits every line, hidden or not, with the digest that it has in its file.
type Log func(visit func(e *event.Event, digest string)) error

// A Result is what a purge does.
type Result struct {
	Report    report.Purged  // as far as the log tells it
	Originals []*event.Event // whose words go
	Texts     []string       // what is taken out
	LostPages []string       // whose names may be made from a text, and that go
}

// A purge is the planning of one.
type purge struct {
	p       *plan.Planner
	beliefs *plan.Beliefs
	Result
	log   Log
	like  event.Event // the actor, and the reason as Content
	ended bool

	elsewhere map[string]bool // the ids of what was purged in other stores
	targets   []*target
	byText    map[[2]string]*target // by id and content
	lines     []string              // the digests of lines that go, though their events stay
	lent      []string              // the slugs that other facts may have from a purged text
}

// A target is a fact, a note or prose to be purged.
type target struct {
	*event.Event
	digests []string // of all its lines

	supersedes, supersededBy []string // by any of them
}

// Plan plans the tombstones for the event that id names and for what was made
// from it. Unless ended is set, a current fact goes as a retracted one does.
func Plan(p *plan.Planner, id string, like event.Event, ended bool, log Log) (Result, error) {
	u := newPurge(p, like, ended, log)
	if err := u.findOriginals(strings.TrimSpace(id)); err != nil {
		return Result{}, err
	}
	if err := u.checkReason(); err != nil {
		return Result{}, err
	}
	return u.plan()
}

func newPurge(p *plan.Planner, like event.Event, ended bool, log Log) *purge {
	p.Redact(&like)
	return &purge{p: p, beliefs: p.Beliefs, Result: Result{Report: NewReport()}, log: log, like: like, ended: ended, byText: make(map[[2]string]*target)}
}

// NewReport returns the report of a purge that has done nothing.
func NewReport() report.Purged {
	none := []string{}
	return report.Purged{
		Purged: none, Trimmed: none, Pages: none, Revived: []fact.Ref{}, Copies: []fact.Scope{},
		Remaining: report.Remaining{Events: none, Files: none, Subjects: none, Team: none, Folders: none},
	}
}

func (u *purge) checkReason() error {
	if u.noteTexts(); u.holds(u.like.Content, false) {
		return fault.Usage("the reason repeats the text to be purged").Next("give another; the reason stays in the log")
	}
	if err := plan.Fits(&u.like); err != nil {
		return err
	}
	return nil
}

func (u *purge) noteTexts() {
	for _, e := range u.Originals {
		u.Texts = append(u.Texts, e.Content)
	}
	u.Texts = distinct(u.Texts)
}

// plan plans the tombstones, once the originals are known.
func (u *purge) plan() (Result, error) {
	p, log := u.p, u.log
	u.noteTexts()
	if err := log(u.findTwins); err != nil {
		return Result{}, err
	}
	named := u.findNames()
	if err := log(u.findDerived()); err != nil {
		return Result{}, err
	}
	var tombstones []*event.Event
	for _, v := range u.targets {
		e := u.replace(v, named[v])
		tombstones, u.Report.Purged = append(tombstones, e), append(u.Report.Purged, e.ID)
	}
	if len(u.lines) > 0 {
		u.emitTombstone(&event.Event{Purged: &event.Remains{}}, u.lines)
	}
	u.Report.Revived = fact.RefsOf(p.Beliefs.Fold.Mark(tombstones...))
	return u.Result, p.Err()
}

// findOriginals finds the events whose words go.
func (u *purge) findOriginals(id string) error {
	named, err := u.beliefs.Resolve(id)
	if errors.Is(err, cache.ErrNotStatement) {
		// A retraction or an end, whose reason is the leak.
		err = u.log(func(e *event.Event, _ string) {
			if strings.HasSuffix(e.ID, id) && slices.Contains(reasoned, e.Kind) {
				if u.Report.EventID = e.ID; strings.TrimSpace(e.Content) != "" {
					u.Originals = append(u.Originals, e)
				}
			}
		})
		if err == nil && u.Report.EventID == "" {
			err = fault.Usage("%s has no text to purge", id).Next("name a fact, a note, or a retraction or an end with a reason")
		}
		return err
	} else if err != nil {
		return err
	}
	if u.Report.EventID = named.ID; named.Status == compiler.Purged {
		// Its words may have come back by a merge, or have been stated again since.
		var stone compiler.Tombstones
		stone.Add(named.Event)
		return u.log(func(e *event.Event, _ string) {
			undated := *e
			undated.Timestamp = time.Time{}
			if isStatement(e) && (stone.Hiding(&undated) != nil || u.beliefs.Tombstones().Hiding(e) != nil) {
				u.Originals = append(u.Originals, e)
			}
		})
	}
	u.takeOriginals(named)
	return nil
}

// takeOriginals adds the wordings of a belief and, if it is a note, of the facts made from it.
func (u *purge) takeOriginals(named *compiler.Belief) {
	for _, b := range u.beliefs.WithExtracted(named) {
		if b.Status != compiler.Purged {
			u.Originals = slices.Concat(u.Originals, u.wordings(b), acmlog.SameLesson(u.p, b.Event))
		}
	}
}

// twins reports whether e says what the original s does.
func twins(s, e *event.Event) bool {
	gist := naming.Gist(s.Content)
	return gist == naming.Gist(e.Content) && (s.ID == e.ID || compiler.Distinctive(gist) || naming.Slug(s.Subject) == naming.Slug(e.Subject))
}

func isStatement(e *event.Event) bool { return e.OnPage() || e.IsNote() }

// holds reports whether text has any of the purged texts in it. If it is to be
// acted on, a short one is not enough.
func (u *purge) holds(text string, acting bool) bool {
	text = naming.Gist(text)
	return slices.ContainsFunc(u.Texts, func(t string) bool {
		return (!acting || compiler.Distinctive(t)) && naming.Gist(t) != "" && strings.Contains(text, naming.Gist(t))
	})
}

// findTwins takes the events that say what an original does, and those that an earlier
// tombstone hides without listing.
func (u *purge) findTwins(e *event.Event, digest string) {
	if u.beliefs.Tombstones().Lists(digest) {
		u.Report.Lines++
		return
	}
	twin := slices.ContainsFunc(u.Originals, func(s *event.Event) bool { return twins(s, e) })
	if isStatement(e) && (twin || u.beliefs.Tombstones().Hiding(e) != nil) {
		u.take(e, digest)
	}
}

func (u *purge) take(e *event.Event, digest string) {
	key := [2]string{e.ID, e.Content}
	if u.byText[key] == nil {
		u.byText[key] = &target{Event: e}
		u.targets = append(u.targets, u.byText[key])
	}
	v := u.byText[key]
	// Another tool's line is redacted as it is read, and so has two digests.
	v.digests = append(v.digests, digest, event.Digest(e.Line))
	v.supersedes, v.supersededBy = append(v.supersedes, e.Supersedes...), append(v.supersededBy, e.SupersededBy...)
	u.Report.Lines++
}

func (u *purge) taken(e *event.Event) bool { return u.byText[[2]string{e.ID, e.Content}] != nil }

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

// wordings returns the events that hold b's text: its own, any merged with it, and
// the facts that were promoted from it.
func (u *purge) wordings(b *compiler.Belief) []*event.Event {
	all := []*event.Event{b.Event}
	for _, s := range b.Statements {
		if naming.Gist(s.Content) != naming.Gist(b.Content) {
			all = append(all, s.Event)
		}
		citing, err := u.p.Cache.Log.Citing(s.Name)
		u.p.Check(err)
		for _, id := range citing {
			if drawn := u.beliefs.Named(id); drawn != nil && drawn.Promoted() {
				all = append(all, drawn.Event)
			}
		}
	}
	return all
}
