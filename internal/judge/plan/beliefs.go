package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Beliefs is what one write knows: the log's beliefs, read as they are asked for, and
// carried forward over the write's own events.
type Beliefs struct {
	Fold compiler.RunningFold

	stored *cache.Beliefs
	log    *cache.Log
	check  func(error)

	subjects   map[string]*subject           // by slug
	byPage     map[string][]*compiler.Belief // by their home
	byID       map[string][]*event.Event     // see WithID
	stated     map[string]*event.Event       // by gist; see stating
	tombstones *compiler.Tombstones          // nil until needed
}

func newBeliefs(stored *cache.Beliefs, log *cache.Log, check func(error)) *Beliefs {
	return &Beliefs{
		stored: stored, log: log, check: check,
		byPage:   make(map[string][]*compiler.Belief),
		subjects: make(map[string]*subject), byID: make(map[string][]*event.Event), stated: make(map[string]*event.Event),
	}
}

// A subject is what is believed about one slug, indexed for the questions that
// each new fact asks, so that a batch does not rescan it.
type subject struct {
	beliefs   []*compiler.Belief
	byGist    map[string][]*compiler.Belief
	byContent map[content][]*compiler.Belief
	byKey     map[string]*timeline
	movedAway []*compiler.Belief // that were once about it
}

// A content is what two statements of a subject must share to say the same.
type content struct {
	gist, key string
	episode   string // the page, since the same thing can happen on two days
}

func contentOf(e *event.Event, text, page string) content {
	c := content{gist: naming.Gist(text), key: naming.Key(e.Key)}
	if e.MemoryType == event.Episodic || strings.HasPrefix(page, "episodic/") {
		c.episode = page
	}
	return c
}

// equal returns the beliefs that say what e does, with its key or with none. It
// leaves out, for good, the past ones that another of them replaces.
func (s *subject) equal(e *event.Event) []*compiler.Belief {
	prune := func(c content) []*compiler.Belief {
		if same := s.byContent[c]; len(same) > 1 {
			covered := replacedBy(same)
			s.byContent[c] = Filter(same, func(b *compiler.Belief) bool { return b.IsCurrent() || !covered[b.Name] || b == same[len(same)-1] })
		}
		return slices.Clip(s.byContent[c])
	}
	c := contentOf(e, e.Content, e.Page)
	if c.key == "" {
		return prune(c)
	}
	return slices.Concat(prune(content{c.gist, "", c.episode}), prune(c))
}

// Of returns the beliefs about a slug, current or not, in the order recorded.
func (bs *Beliefs) Of(slug string) []*compiler.Belief { return bs.subject(slug).beliefs }

// Saying returns the statements about a slug, current or not, that say what text does.
func (bs *Beliefs) Saying(slug, text string) []*compiler.Belief {
	return bs.subject(slug).byGist[naming.Gist(text)]
}

// Loaded returns the beliefs of every subject that has been asked for, in no order.
func (bs *Beliefs) Loaded() (all []*compiler.Belief) {
	for _, s := range bs.subjects {
		all = append(all, s.beliefs...)
	}
	return all
}

// subject returns what is believed about a slug, reading it at first need.
func (bs *Beliefs) subject(slug string) *subject {
	if bs.subjects[slug] == nil {
		beliefs, err := bs.stored.Of(slug)
		bs.check(err)
		bs.include(beliefs)
	}
	return bs.ensure(slug)
}

func (bs *Beliefs) ensure(slug string) *subject {
	if bs.subjects[slug] == nil {
		bs.subjects[slug] = &subject{
			byGist: make(map[string][]*compiler.Belief), byContent: make(map[content][]*compiler.Belief), byKey: make(map[string]*timeline),
		}
	}
	return bs.subjects[slug]
}

// include takes in a cluster of beliefs, unless it is here already.
func (bs *Beliefs) include(cluster []*compiler.Belief) {
	if len(cluster) > 0 && bs.Fold.Named(cluster[0].Name) == nil {
		bs.Fold.Include(cluster...)
		for _, b := range cluster {
			bs.index(b)
		}
	}
}

func (bs *Beliefs) index(b *compiler.Belief) {
	if b.IsNote() {
		return
	}
	s := bs.ensure(b.Slug)
	s.beliefs, bs.byPage[b.Home()] = append(s.beliefs, b), append(bs.byPage[b.Home()], b)
	if !b.Is(event.ShapeStatement) && !b.StandsIn() {
		return
	}
	for _, said := range b.Statements { // merged ones differ in their words
		if said.Subject != b.Subject && b.WasMoved(said) {
			from := bs.ensure(naming.Slug(said.Subject))
			from.movedAway = append(from.movedAway, b)
		}
		c := contentOf(b.Event, said.Content, b.Home())
		if same := s.byGist[c.gist]; len(same) == 0 || same[len(same)-1] != b {
			s.byGist[c.gist], s.byContent[c] = append(same, b), append(s.byContent[c], b)
		}
	}
	if key := naming.Key(b.Key); key != "" {
		if s.byKey[key] == nil {
			s.byKey[key] = &timeline{}
		}
		s.byKey[key].add(b)
	}
}

// Named returns the belief that holds a statement, or nil.
func (bs *Beliefs) Named(name string) *compiler.Belief {
	if bs.Fold.Named(name) == nil {
		cluster, err := bs.stored.Around(name)
		bs.check(err)
		bs.include(cluster)
	}
	return bs.Fold.Named(name)
}

// Resolve returns the belief that a user names by an id or the end of one.
func (bs *Beliefs) Resolve(id string) (*compiler.Belief, error) {
	b, err := bs.stored.Resolve(id)
	if err != nil {
		return nil, err
	}
	return cmp.Or(bs.Named(b.Name), b), nil // b, if the cache has just failed
}

// Holding returns the belief that holds a logged event, or nil.
func (bs *Beliefs) Holding(e *event.Event) *compiler.Belief {
	if b := bs.Named(e.ID); b != nil {
		return b
	}
	return bs.Fold.Named(naming.Clash(e.ID, e.Content))
}

// WithExtracted returns a belief and, if it is a note, the facts made from it.
func (bs *Beliefs) WithExtracted(named *compiler.Belief) []*compiler.Belief {
	all := []*compiler.Belief{named}
	if named.IsNote() {
		facts, err := bs.log.Citing(named.Name)
		bs.check(err)
		for _, fact := range facts {
			if b := bs.Named(fact); b != nil && slices.ContainsFunc(b.Statements, func(s compiler.Statement) bool {
				return slices.Contains(s.Sources, named.Name)
			}) {
				all = append(all, b)
			}
		}
	}
	return all
}

// stating returns the latest logged statement that says the same as text, or nil.
// The log may hold thousands, so each text is looked up once.
func (bs *Beliefs) stating(text string) *event.Event {
	gist := naming.Gist(text)
	if _, asked := bs.stated[gist]; !asked {
		same, err := bs.log.Stating(text)
		bs.check(err)
		if bs.stated[gist] = nil; len(same) > 0 {
			bs.stated[gist] = same[0]
		}
	}
	return bs.stated[gist]
}

// WithKey returns the beliefs that have held a key of a slug, by when they began.
func (bs *Beliefs) WithKey(slug, key string) []*compiler.Belief {
	if t := bs.subject(slug).byKey[naming.Key(key)]; t != nil {
		return t.all
	}
	return nil
}

// WithID returns the events that have an id: in the log, or by [Beliefs.GiveID].
func (bs *Beliefs) WithID(id string) []*event.Event {
	if _, known := bs.byID[id]; !known && id != "" {
		logged, err := bs.log.WithID(id)
		bs.byID[id] = logged
		bs.check(err)
	}
	return bs.byID[id]
}

// GiveID notes that e, whose id its input chose, is about to be written.
func (bs *Beliefs) GiveID(e *event.Event) { bs.byID[e.ID] = append(bs.WithID(e.ID), e) }

// Tombstones returns the log's tombstones, reading them at first need.
func (bs *Beliefs) Tombstones() *compiler.Tombstones {
	if bs.tombstones == nil {
		var err error
		bs.tombstones, err = bs.log.Tombstones()
		bs.check(err)
	}
	return bs.tombstones
}

// WasPurged reports whether a tombstone would hide e, as read from any of some files.
// A purge edits no file of the user's, and their text must not reach the log again.
func (bs *Beliefs) WasPurged(e event.Event, files ...string) bool {
	e.Kind, e.Timestamp = event.Fact, time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC) // later than any tombstone
	return slices.ContainsFunc(files, func(file string) bool {
		e.Origin = &event.Origin{Place: file}
		return bs.Tombstones().Hiding(&e) != nil
	})
}

// Filter returns the beliefs that keep accepts, in a new slice.
func Filter(beliefs []*compiler.Belief, keep func(*compiler.Belief) bool) []*compiler.Belief {
	var kept []*compiler.Belief
	for _, b := range beliefs {
		if keep(b) {
			kept = append(kept, b)
		}
	}
	return kept
}

// Last returns the last of beliefs to match, or nil.
func Last(beliefs []*compiler.Belief, match func(*compiler.Belief) bool) *compiler.Belief {
	for _, b := range slices.Backward(beliefs) {
		if match(b) {
			return b
		}
	}
	return nil
}

// Current returns those of beliefs that are current.
func Current(beliefs []*compiler.Belief) []*compiler.Belief {
	return Filter(beliefs, (*compiler.Belief).IsCurrent)
}

// LastCurrent returns the last of beliefs that is current, or nil.
func LastCurrent(beliefs []*compiler.Belief) *compiler.Belief {
	return Last(beliefs, (*compiler.Belief).IsCurrent)
}

// Newest returns the last of beliefs, or nil.
func Newest(beliefs []*compiler.Belief) *compiler.Belief {
	return Last(beliefs, func(*compiler.Belief) bool { return true })
}
