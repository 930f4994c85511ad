package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// An Outcome is what one statement did to the store.
type Outcome struct {
	Belief    *compiler.Belief // the new belief, or the one that it repeats
	Duplicate bool
	Replaced  []*compiler.Belief // those that were current until now
	Rivals    []*compiler.Belief // current beliefs that it could not replace
	Later     *compiler.Belief   // what had replaced it already, if it is backdated

	ObjectedTo []*compiler.Belief // people's facts that it would have replaced, were it not an agent's
	PinRefused bool
	PinKept    bool // it has the pin of what it replaces

	Pairs []compiler.Pair // what it seems to replace or to be about, if it is new

	joined bool // it only added its trust or its source to a belief
}

// A Draft is a placed fact, with the beliefs that bear on it.
type Draft struct {
	*event.Event
	Explicit []*compiler.Belief // what the writer said that it replaces
	Equal    []*compiler.Belief // that say the same, current or not
	timeline *timeline          // of its key; empty if it has none
	guesses  []guess
}

// Draft stamps and places a redacted statement, for [Facts.Judge].
func (f *Facts) Draft(e *event.Event, explicit []*compiler.Belief) Draft {
	f.p.Stamp(e, event.Fact)
	unplaced := e.Subject == "" && e.MemoryType == "" && len(e.Code) == 0
	f.placer.Place(e, explicit)
	f.follow(e)
	s := f.beliefs.subject(naming.Slug(e.Subject))
	d := Draft{Event: e, Explicit: explicit, Equal: s.equal(e), timeline: s.byKey[naming.Key(e.Key)]}
	if d.timeline == nil {
		d.timeline = &timeline{}
	}
	if e.Key != "" {
		f.Expect(e) // as it was redacted and placed
	}
	if d.guesses = f.guessFor(d, unplaced); unplaced && f.joinReplaced(d) {
		d.Equal = f.beliefs.subject(naming.Slug(e.Subject)).equal(e)
	}
	f.input.add(e)
	return d
}

// Holders returns the beliefs that hold d's key, and perhaps some that no longer do.
func (d Draft) Holders() []*compiler.Belief { return d.timeline.holders }

// DropKey makes d a statement that competes with no other.
func (d *Draft) DropKey() { d.Key, d.timeline = "", &timeline{} }

// State drafts a redacted statement and judges it.
func (f *Facts) State(e *event.Event, explicit []*compiler.Belief) Outcome {
	return f.Judge(f.Draft(e, explicit))
}

// apply decides what a draft replaces, and emits it unless it is nothing new.
func (f *Facts) apply(d Draft) Outcome {
	if later := d.Later(); later != nil {
		return f.Backdate(d, later)
	}
	twin := LastCurrent(d.Equal)
	o := Outcome{Replaced: Current(d.Explicit)}
	given, others := d.timeline.current(f.input, d.ValidFrom)
	for _, b := range append(others, d.forks(twin)...) {
		switch {
		case b == twin || slices.Contains(d.Explicit, b):
		case d.outranks(b):
			o.Replaced = append(o.Replaced, b)
		default:
			o.Rivals = append(o.Rivals, b)
		}
	}
	if len(d.Explicit) == 0 && twin == nil {
		o.Replaced = append(o.Replaced, Filter(f.retiredBy(d), func(b *compiler.Belief) bool { return !slices.Contains(o.Replaced, b) })...)
	}
	if b := Last(given, func(b *compiler.Belief) bool { return b.IsCurrent() && b != twin && !slices.Contains(o.Replaced, b) }); b != nil {
		o.Rivals = append(o.Rivals, b)
	}
	replaced := slices.Concat(o.Replaced, d.Explicit)
	o.Rivals = append(o.Rivals, d.unsettled(slices.Concat(replaced, o.Rivals, d.Equal))...)
	switch {
	case twin == nil:
		replaced = append(replaced, Heads(d.Equal)...)
	case (len(replaced) > 0 || d.amends(twin) || len(d.guesses) > 0) && d.Tier() <= twin.Best && !d.yieldsTo(twin):
		replaced = append(replaced, twin)
		if retracted := Filter(Heads(d.Equal), passesOn); !slices.ContainsFunc(f.revivedUnder(retracted), d.yieldsTo) {
			replaced = append(replaced, retracted...)
		}
	case len(replaced) > 0 || d.Tier() < twin.Best || len(d.Sources) > 0 || f.standsFor(d, twin):
		o.Belief, o.joined = f.Repeat(d.Event, twin, replaced), true
		return o
	default:
		return Outcome{Belief: twin, Duplicate: true}
	}
	o.PinKept = d.inheritsPin(replaced)
	d.Pin, d.Links = d.Pin || o.PinKept, f.placer.Links(d.Event)
	f.tie(d.Event, twin)
	later := f.record(d, replaced)
	o.Belief = f.Assert(d.Event, replaced)
	for _, g := range later {
		f.pairWith(o.Belief, g)
	}
	if len(d.Guesses())+len(later) > 0 {
		o.Pairs = slices.DeleteFunc(f.pairs.With(o.Belief), func(p compiler.Pair) bool { return !open(p) })
	}
	return o
}

// inheritsPin reports whether d is a person's correction of a pinned fact. A file or a page says for itself what is pinned.
func (d Draft) inheritsPin(replaced []*compiler.Belief) bool {
	return !d.Pin && !byAgent(d.Event) && !fromFile(d.Event) && d.SourceType != naming.HandEdit &&
		slices.ContainsFunc(replaced, func(b *compiler.Belief) bool { return b.Pin && b.IsCurrent() })
}

// standsFor reports whether d is a person's word for a copy that its file no longer bears out.
func (f *Facts) standsFor(d Draft, twin *compiler.Belief) bool {
	return fromFile(twin.Event) && d.Origin == nil && !byAgent(d.Event) && f.p.Outdated != nil && f.p.Outdated(twin)
}

// forks returns the other corrections of what twin corrected, if d is someone's
// word that twin is the right one. Reading a file again is no such word.
func (d Draft) forks(twin *compiler.Belief) []*compiler.Belief {
	if twin == nil || d.Origin != nil {
		return nil
	}
	return Filter(twin.Conflict, func(b *compiler.Belief) bool {
		sameKey := d.Key != "" && b.Slug == twin.Slug && naming.Key(b.Key) == naming.Key(d.Key)
		return b.IsCurrent() && !sameKey && !b.Is(event.ShapeSection) && !naming.SameWrite(b.Event, twin.Event)
	})
}

// unsettled returns the other current corrections of what d is told to replace, but
// for those dealt with. The fold will set them against it.
func (d Draft) unsettled(dealt []*compiler.Belief) (rivals []*compiler.Belief) {
	if d.Origin != nil || len(d.Explicit) == 0 {
		return nil
	}
	seen := make(map[*compiler.Belief]bool)
	for _, b := range dealt {
		seen[b] = true
	}
	for _, b := range d.Explicit {
		for b.Successor != nil && !b.IsNote() {
			b = b.Successor
		}
		for _, rival := range append([]*compiler.Belief{b}, b.Conflict...) {
			if rival.Plain() && !seen[rival] {
				seen[rival], rivals = true, append(rivals, rival)
			}
		}
	}
	return rivals
}

// outranks reports whether d may replace b without being told to.
func (d Draft) outranks(b *compiler.Belief) bool {
	return d.Tier() <= b.Best && !d.yieldsTo(b) && (d.ValidFrom.IsZero() || !d.ValidFrom.Before(b.From))
}

// amends reports whether d renews the belief that it repeats, or adds a detail to it.
func (d Draft) amends(b *compiler.Belief) bool {
	expired := !b.To.IsZero() && !b.To.After(d.Since())
	return expired || d.Pin && !b.Pin || !d.ValidTo.IsZero() && !d.ValidTo.Equal(b.To) ||
		d.Trigger != "" && d.Trigger != b.Trigger || d.Key != "" && b.Key == "" ||
		len(d.Code) > 0 && d.Code[0].Digest != "" && !slices.Equal(d.Code, b.Ties())
}

// Later returns the first belief to hold d's key after d's date, if there is one
// that is trusted enough to have replaced it.
func (d Draft) Later() *compiler.Belief {
	if len(d.Explicit) > 0 || d.ValidFrom.IsZero() {
		return nil
	}
	for _, b := range d.timeline.all[d.timeline.after(d.ValidFrom):] {
		if b.Status != compiler.Retracted && b.Best <= d.Tier() {
			return b
		}
	}
	return nil
}

// Backdate files d into its key's history, before later.
func (f *Facts) Backdate(d Draft, later *compiler.Belief) Outcome {
	held, gist := d.timeline.heldAt(d.ValidFrom), naming.Gist(d.Content)
	twin := cmp.Or(
		Last(d.Equal, func(b *compiler.Belief) bool { return heldAt(b, d.ValidFrom) || b == later && b.IsCurrent() }),
		Last(held, func(b *compiler.Belief) bool { return naming.Gist(b.Content) == gist }))
	if twin != nil && len(d.Sources) == 0 {
		return Outcome{Belief: twin, Duplicate: true}
	}
	before := Filter(held, func(b *compiler.Belief) bool {
		return !b.IsCurrent() && d.Tier() <= b.Best && !f.input.gives(b, d.ValidFrom)
	})
	// It descends from its earlier equals, lest it fold into one of them.
	over := Filter(d.Equal, func(b *compiler.Belief) bool {
		return b.Status == compiler.Retracted || b.Status == compiler.Superseded && !b.To.After(d.ValidFrom)
	})
	d.SupersededBy, d.Links = later.Names(), f.placer.Links(d.Event)
	if now := LastCurrent(d.Equal); now != nil && now != later { // or that would fold into it, and be over too
		d.SupersededBy = append(d.SupersededBy, now.Names()...)
	}
	return Outcome{Belief: f.Assert(d.Event, slices.Concat(before, over)), Later: later}
}

// Heads returns the past beliefs that a restatement must descend from, lest it
// fold into one of them and share its fate.
func Heads(equal []*compiler.Belief) []*compiler.Belief {
	covered := replacedBy(equal)
	return Filter(equal, func(b *compiler.Belief) bool { return !covered[b.Name] })
}

// replacedBy returns the names of what some beliefs directly replace.
func replacedBy(beliefs []*compiler.Belief) map[string]bool {
	names := make(map[string]bool)
	for _, b := range beliefs {
		for _, name := range b.Supersedes {
			names[name] = true
		}
	}
	return names
}

// MaxMatches is how many search results a statement is compared with.
const MaxMatches = 50

// retiredBy returns the current beliefs that d says in so many words are over.
func (f *Facts) retiredBy(d Draft) []*compiler.Belief {
	change, ok := extract.FindChange(d.Content)
	if !ok || d.MemoryType == event.Prospective {
		return nil
	}
	old := strings.ToLower(change.Old)
	slugs, searched := f.mentions[old]
	if !searched {
		matches, err := f.matches.Search(search.Terms(old), cache.Scope{Now: f.p.Now}, MaxMatches)
		f.p.Check(err)
		for _, m := range matches {
			if m.Is(event.ShapeStatement) {
				slug, _ := naming.Home(m.Event)
				slugs = append(slugs, slug)
			}
		}
		f.mentions[old] = slugs
	}
	slugs = append(slices.Clone(slugs), naming.Slug(d.Subject), naming.Slug(old))
	slices.Sort(slugs)
	var retired []*compiler.Belief
	for _, slug := range slices.Compact(slugs) {
		retired = append(retired, Filter(f.beliefs.Of(slug), func(b *compiler.Belief) bool {
			return b.IsCurrent() && b.Is(event.ShapeStatement) && b.MemoryType != event.Episodic && d.outranks(b) &&
				strings.Contains(strings.ToLower(b.Content), old) && change.Retires(b.Content)
		})...)
	}
	return retired
}
