package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/judge/topic"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// What keeps the cost of a write's guesses from growing with the store.
const (
	maxCompared = 256 // statements of one write; the rest wait for a consolidation
	byWords     = 12  // facts that a search by words brings
	maxRivals   = 3   // the nearest by words, and one more by meaning, are judged
	maxPairs    = 2
)

// A guess is how a statement bears on a fact that was there before it.
type guess struct {
	on       *compiler.Belief
	probable bool
	later    bool // on is the newer of the two, by its date
}

func (g guess) degree() event.Result {
	if g.probable {
		return event.MayReplace
	}
	return event.Resembles
}

// pairable reports whether e is somebody's statement of how things are.
func pairable(e *event.Event) bool {
	derived := e.SourceType == naming.Commit || e.SourceType == naming.Scanned || e.Promoted()
	return e.Is(event.ShapeStatement) && !derived && !e.Ephemeral() && e.ACM == nil && e.Trigger == ""
}

// A rival is a fact that is near to a statement.
type rival struct {
	*event.Event
	overlap, likeness float64
}

// guess judges a statement against the nearest current facts that keep accepts.
func (f *Facts) guess(e *event.Event, unplaced bool, keep func(*event.Event) bool) (guesses []guess) {
	f.compared++
	rivals, meant := f.rivals(e, func(o *event.Event) bool {
		return pairable(o) && o.ID != e.ID && naming.Gist(o.Content) != naming.Gist(e.Content) && keep(o)
	})
	if !slices.ContainsFunc(rivals, func(r rival) bool { return !toldApart(e, r.Event, unplaced) }) {
		return nil // which spares folding their pages
	}
	var pairs []alike.Pair
	var all []guess
	for _, r := range rivals {
		if slices.ContainsFunc(rivals, func(o rival) bool {
			return slices.Contains(o.MayReplace, r.ID) && o.overlap >= r.overlap
		}) {
			continue // that one speaks for it; one that is further off may have been a wrong guess
		}
		b := f.beliefs.Holding(r.Event)
		if b == nil || !b.IsCurrent() {
			continue
		}
		p := alike.Pair{Older: f.claim(b.Content), Newer: f.claim(e.Content), Likeness: r.likeness, Meant: meant}
		g := guess{on: b, later: order(e, b.Stated().Event) < 0}
		if g.later {
			p.Older, p.Newer = p.Newer, p.Older
		}
		pairs, all = append(pairs, p), append(all, g)
	}
	for i, verdict := range alike.Judge(pairs) {
		if all[i].probable = verdict == alike.Likely; verdict == alike.Unrelated || toldApart(e, all[i].on.Event, unplaced) {
			continue
		} else if all[i].probable {
			guesses = slices.Insert(guesses, 0, all[i])
		} else {
			guesses = append(guesses, all[i])
		}
	}
	return guesses[:min(len(guesses), maxPairs)]
}

// rivals returns the facts that are nearest to e, and whether their likeness in meaning is known.
func (f *Facts) rivals(e *event.Event, keep func(*event.Event) bool) (rivals []rival, meant bool) {
	matches, err := f.matches.Search(search.Terms(e.Content[:min(len(e.Content), 1024)]), cache.Scope{Now: f.p.Now}, byWords)
	f.p.Check(err)
	add := func(o *event.Event) {
		if !slices.ContainsFunc(rivals, func(r rival) bool { return r.ID == o.ID }) {
			rivals = append(rivals, rival{Event: o, overlap: alike.Overlap(f.claim(o.Content), f.claim(e.Content))})
		}
	}
	for _, m := range matches {
		if m.Event != nil && keep(m.Event) {
			add(m.Event)
		}
	}
	for _, own := range f.p.Events[max(0, len(f.p.Events)-maxCompared):] {
		if keep(own) {
			add(own)
		}
	}
	slices.SortStableFunc(rivals, func(a, b rival) int { return cmp.Or(cmp.Compare(b.overlap, a.overlap), order(b.Event, a.Event)) })
	rivals = rivals[:min(len(rivals), maxRivals)]
	nearest := f.p.Meaning.Nearest(e.Content, maxRivals+1, keep)
	for _, n := range nearest {
		add(n.Event)
	}
	if len(nearest) == 0 {
		return rivals, false
	}
	for i, r := range rivals {
		f.p.Meaning.Keep(r.Content) // the search read it with its subject
		rivals[i].likeness = f.p.Meaning.Known(e.Content, r.Content)
	}
	slices.SortStableFunc(rivals, func(a, b rival) int { return cmp.Compare(b.likeness, a.likeness) })
	return rivals, true
}

func (f *Facts) claim(text string) alike.Claim {
	c, read := f.claims[text]
	if !read {
		c = alike.Read(text)
		f.claims[text] = c
	}
	return c
}

// toldApart reports whether keys or subjects settle how two facts bear on each other: "The
// port is 80" and "The port is 81" are both true on the pages of two services. A subject that
// is only a guess settles nothing.
func toldApart(a, b *event.Event, guessed bool) bool {
	unsaid := func(e, other *event.Event) bool {
		name := strings.ReplaceAll(path.Base(naming.Slug(e.Subject)), "-", " ")
		return e.Confidence == event.High && e.MovedBy == "" && !topic.IsCommon(naming.Slug(e.Subject)) &&
			!strings.Contains(strings.ReplaceAll(strings.ToLower(e.Content+other.Content), "-", " "), name)
	}
	return a.Key != "" && b.Key != "" || !guessed && naming.Slug(a.Subject) != naming.Slug(b.Subject) && unsaid(a, b) && unsaid(b, a)
}

// news is for how long after a happening a report of it tells of the present.
const news = 31 * 24 * time.Hour

// order compares two facts by when what they say was last known to be so.
// "We upgraded yesterday" is dated yesterday, yet it corrects what was said this morning.
func order(a, b *event.Event) int {
	since := func(e *event.Event) time.Time {
		if e.MemoryType == event.Episodic && e.Timestamp.Sub(e.Since()) < news {
			return e.Timestamp
		}
		return e.Since()
	}
	return cmp.Or(since(a).Compare(since(b)), event.Compare(a, b))
}

// sideBySide reports whether two facts are in one file with nothing to say which is the newer.
func sideBySide(a, b *event.Event) bool {
	file := func(e *event.Event) string {
		name, _, _ := strings.Cut(e.Origin.Place, "#")
		return name
	}
	return fromFile(a) && fromFile(b) && file(a) == file(b) && a.ValidFrom.Equal(b.ValidFrom)
}

// guessFor returns the guesses of a placed draft. One that says again what seemed replaced turns that guess round.
func (f *Facts) guessFor(d Draft, unplaced bool) (guesses []guess) {
	if !pairable(d.Event) || f.compared >= maxCompared {
		return nil
	}
	if twin := LastCurrent(d.Equal); twin != nil {
		if d.Origin != nil || len(d.Sources) > 0 {
			return nil // reading a file again is nobody's word
		}
		f.compared++
		for _, p := range f.pairs.With(twin) {
			if p.Older == twin && open(p) && p.Probable && d.outranks(p.Newer) && !slices.Contains(d.Explicit, p.Newer) {
				guesses = append(guesses, guess{on: p.Newer, probable: true})
			}
		}
		return guesses
	}
	d.Nth = f.nth()
	if len(d.Explicit) > 0 { // its writer has chosen
		return nil
	}
	guesses = f.guess(d.Event, unplaced, func(o *event.Event) bool { return !f.input.has(o, d.ValidFrom) && !sideBySide(d.Event, o) })
	for i, g := range guesses {
		// A model has been shown the nearest facts, and has named those that it replaces.
		guesses[i].probable = g.probable && d.Model == ""
	}
	return guesses
}

// nth returns the place that a statement would have among those of its log.
func (f *Facts) nth() int {
	if f.logged == nil {
		n, err := f.beliefs.log.Statements()
		f.p.Check(err)
		f.logged = &n
	}
	return *f.logged + f.stated + 1
}

// joinReplaced puts a draft on the page of the fact that it probably replaces, and reports whether that moved it.
func (f *Facts) joinReplaced(d Draft) bool {
	if len(d.guesses) == 0 || !d.guesses[0].probable || len(d.Equal)+len(d.timeline.all) > 0 {
		return false
	}
	old := d.guesses[0].on
	page := pageOf(old.Event)
	if !Filed(old.Event) || old.Home() == d.Page || d.Since().Before(old.From) || !f.placer.lendsName(page.Subject, d.Content) {
		return false
	}
	d.MemoryType = old.MemoryType
	f.placer.join(d.Event, page)
	return true
}

// record gives a draft that is about to be asserted its guesses, and those of what it replaces.
// It returns those that take an event of their own.
func (f *Facts) record(d Draft, replaced []*compiler.Belief) (later []guess) {
	guesses := slices.Clone(d.guesses)
	for _, b := range replaced[:min(len(replaced), maxRivals)] {
		if !b.IsCurrent() || !pairable(b.Event) || f.compared >= maxCompared {
			continue
		}
		for _, p := range f.pairs.With(b) {
			if p.Newer == b && p.Probable && open(p) {
				guesses = append(guesses, guess{on: p.Older, probable: true})
			}
		}
	}
	for _, g := range guesses {
		switch {
		case slices.Contains(replaced, g.on) || slices.Contains(d.MayReplace, g.on.Name) || slices.Contains(d.Resembles, g.on.Name):
		case g.later:
			later = append(later, g)
		case g.probable:
			d.MayReplace = append(d.MayReplace, g.on.Name)
		default:
			d.Resembles = append(d.Resembles, g.on.Name)
		}
	}
	return later
}

// Pair plans an event that judges two facts. Like a decision, it has no word of either.
func (f *Facts) Pair(older, newer *compiler.Belief, degree event.Result) *event.Event {
	e := &event.Event{Actor: "engram9", Trust: event.T2, Targets: []string{older.Name, newer.Name}, Result: degree}
	f.p.Add(e, event.Pairing)
	return e
}

func (f *Facts) pairWith(b *compiler.Belief, g guess) compiler.Pair {
	p := compiler.Pair{Older: g.on, Newer: b, Probable: g.probable}
	if g.later {
		p.Older, p.Newer = b, g.on
	}
	p.By = f.Pair(p.Older, p.Newer, g.degree())
	return p
}

// A Reach says how far [Facts.Meet] looks.
type Reach struct {
	Among, Limit int  // it takes so many, of so many of the latest statements
	All          bool // also those of an older release, or of a large ingest
}

// The reach of a write, of a compile, and of an upgrade or a consolidation.
var (
	InPassing = Reach{Among: 64, Limit: 8}
	OnCompile = Reach{Among: 2000, Limit: maxCompared}
	Wholly    = Reach{Among: 1 << 30, Limit: 5000, All: true}
)

// Meet pairs the facts that were written out of each other's view: on two branches, or in this
// layer and a wider one. It returns the new pairs.
func (f *Facts) Meet(r Reach) (pairs []compiler.Pair) {
	if r.Limit == 0 {
		return nil
	}
	own, err := f.beliefs.log.TakeUnmet(r.Among, r.Limit, r.All)
	f.p.Check(err)
	if f.nth() == 1 { // there is nothing here to meet a wider fact, and what comes will have it in view
		r.Limit = r.Among
	}
	wider, err := f.beliefs.log.TakeWider(r.Among, r.Limit)
	if f.p.Check(err); f.nth() == 1 {
		return nil
	}
	defer func(before int) { f.compared = before }(f.compared)
	for i, e := range slices.Concat(own, wider) {
		if !pairable(e) || len(e.Rewords) > 0 {
			continue
		}
		b := f.beliefs.Holding(e)
		if b == nil || !b.IsCurrent() {
			continue
		}
		for _, g := range f.guess(e, false, func(o *event.Event) bool {
			oneInput := naming.SameWrite(e, o) && e.ValidFrom.Equal(o.ValidFrom) || sideBySide(e, o)
			newer := slices.MaxFunc([]*event.Event{e, o}, order)
			chosen := newer.Key == "" && len(newer.Supersedes) > 0 // its writer has said what it replaces
			return !oneInput && !chosen && (i >= len(own) || event.Compare(o, e) < 0)
		}) {
			if (f.p.owns(b) || f.p.owns(g.on)) && b != g.on && !f.judged(b, g.on) {
				pairs = append(pairs, f.pairWith(b, g))
			}
		}
	}
	return pairs
}

// judged reports whether a guess, a conflict or a person has had a say on two facts.
func (f *Facts) judged(a, b *compiler.Belief) bool {
	logged, err := f.beliefs.log.GuessesOn(a.Names())
	f.p.Check(err)
	names := slices.Concat(a.Names(), b.Names())
	return slices.Contains(a.Conflict, b) || a.ConfirmedSince(b) && compiler.Chronological(a, b) < 0 || b.ConfirmedSince(a) && compiler.Chronological(b, a) < 0 ||
		slices.ContainsFunc(f.pairs.guessesIn(append(logged, f.p.Events...)), func(g event.Guess) bool {
			return slices.Contains(names, g.Older) && slices.Contains(names, g.Newer)
		})
}
