// Package inbox finds what one person has that their team lacks, and plans the sharing of it.
//
// An item is in the inbox because of what the logs hold, and nothing records that it is.
// So the one write that shares an item also takes it out.
package inbox

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/rawlog"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// An Item is an offer, and what sharing it takes. It has one of a statement, a mark and
// some kept files, or else only uses.
type Item struct {
	fact.Offer
	Kept []string // the discarded log files to bring back

	statement *event.Event
	replaces  []string     // what the statement does, in the store that it goes to
	outdates  []string     // the personal facts that it is to end
	mark      *event.Event // a retraction or an end
	uses      []use
	rank      int
}

// A use is a private outcome of one fact, under the id that it is shared by.
type use struct {
	id     string
	result event.Result
	from   *event.Event
}

// An Inbox is the layers of one person's memory, the team's first.
type Inbox struct {
	layers   store.Layers
	personal *store.Layer  // nil until something has been written there
	p        *plan.Planner // for its beliefs, which are those of all the layers together

	dismissed map[string]bool
	lost      [][]rawlog.Write // the discarded writes, those that refer to each other together
	elsewhere map[string]bool  // the ids in those, and in this clone's writes on other branches
	unshared  map[string]bool  // the ids in discarded shares
	marks     []*event.Event   // the personal store's
	waiting   []plan.Objection
	uses      map[*compiler.Belief][]use // that have not been shared
}

// Open reads what the inbox is made from. p must have all of layers in view.
func Open(ctx context.Context, layers store.Layers, p *plan.Planner) (in *Inbox, err error) {
	in = &Inbox{layers: layers, p: p, dismissed: map[string]bool{}, elsewhere: map[string]bool{}, unshared: map[string]bool{}, uses: map[*compiler.Belief][]use{}}
	if last := &layers[len(layers)-1]; last.Scope == fact.Personal {
		if in.marks, err = last.Tx.Log.Marks(); err != nil {
			return nil, err
		}
		in.personal, in.marks = last, event.WithoutUndone(in.marks)
	}
	if err := in.readKept(ctx); err != nil {
		layers[0].Store.Notify(fault.New("cannot look for discarded writes: %w", err).Next("check the permissions of that folder"))
	}
	if in.personal == nil {
		return in, nil
	}
	own := make(map[string]bool)
	for _, e := range in.marks {
		own[e.ID] = true
		for _, target := range e.Targets {
			in.dismissed[target] = in.dismissed[target] || e.Kind == event.Dismissal
		}
	}
	in.waiting, err = plan.Objections(p.Cache, func(e *event.Event) bool { return own[e.ID] })
	return in, cmp.Or(err, in.gatherUses())
}

// Items returns the inbox, the best to share first. It stops looking for statements once it
// has more than enough, if that is not zero.
func (in *Inbox) Items(enough int) ([]Item, error) {
	items := in.discarded()
	if in.personal != nil {
		items = slices.Concat(items, in.statements(cmp.Or(enough, math.MaxInt)), in.retractions(), in.credit())
	}
	items = slices.DeleteFunc(items, func(it Item) bool { return in.dismissed[it.ID] })
	slices.SortStableFunc(items, func(a, b Item) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), b.At.Compare(a.At), strings.Compare(a.ID, b.ID))
	})
	return items, in.p.Err()
}

// What moves an item up the inbox.
const (
	lost       = 1000 // a person wrote it for the team, and may not know that it has gone
	corrects   = 100  // until it is shared, the team is told something that may be false
	perWin     = 10   // and as much down for each failure
	perRepeat  = 10
	ownWords   = 5 // a person said it
	tied       = 2
	vague      = -10 // it leans on a conversation that the team will not see
	passing    = -20 // of one day, or of one person
	outdated   = -200
	onlyCredit = -1000
)

// shortestID keeps "share 3", meant as the third item, from sharing one whose id ends so.
const shortestID = 4

// Find returns the items that ids name, whole or by their ends. An id may also be that of a
// personal statement that is not on offer. One that the team has already is passed over.
func (in *Inbox) Find(ids []string) (found []Item, err error) {
	items, err := in.Items(0)
	byID, taken := make(map[string][]Item, len(items)), make(map[string]bool)
	for _, it := range items {
		byID[it.ID] = []Item{it}
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		id := strings.TrimSpace(ids[i])
		named := byID[id]
		if named == nil {
			named = slices.DeleteFunc(slices.Clone(items), func(it Item) bool {
				return !strings.HasSuffix(it.ID, id) && !slices.ContainsFunc(it.Repeats, func(r fact.Ref) bool { return strings.HasSuffix(r.ID, id) })
			})
		}
		switch {
		case byID[id] == nil && len(id) < shortestID:
			return nil, fault.Usage("%q is too short for an id", id).Next(`"engram9 inbox" shows ids`)
		case len(named) > 1:
			err = fault.Usage("more than one id in the inbox ends in %q", id).Next("give more of the id")
		case len(named) == 0:
			named, err = in.notOffered(id)
		}
		if len(named) == 1 && !taken[named[0].ID] {
			found, taken[named[0].ID] = append(found, named[0]), true
		}
	}
	return found, cmp.Or(err, in.p.Err())
}

func (in *Inbox) notOffered(id string) ([]Item, error) {
	b, err := in.p.Beliefs.Resolve(id)
	switch {
	case errors.Is(err, cache.ErrUnknownID) || errors.Is(err, cache.ErrNotStatement):
		return nil, fault.Usage("nothing in the inbox has the id %q", id).Next(`"engram9 inbox" lists what can be shared`)
	case err != nil:
		return nil, err
	case in.home(b).Scope == fact.Team:
		in.layers[0].Store.Notify(fault.New("the team has %s already", naming.Brief(b.Name)))
		return nil, nil
	case !b.IsCurrent():
		return nil, fault.Usage("%s is %s", naming.Brief(b.Name), b.Status).Next("%q shows what is current", wording.Command("history", naming.Brief(b.Name)))
	case !b.Is(event.ShapeStatement):
		return nil, fault.Usage("%s is a %s, and only a statement can be shared", naming.Brief(b.Name), b.Shape()).
			Next(`run "engram9 compile" to make facts of a note, or give a document to "engram9 ingest"`)
	}
	return []Item{in.statement(b)}, nil
}

// home returns the widest layer that has b.
func (in *Inbox) home(b *compiler.Belief) store.Layer {
	i, err := in.layers.Home(b)
	in.p.Check(err)
	return in.layers[i]
}

// asShared returns b as its widest layer alone has it, or nil if that is the personal one.
func (in *Inbox) asShared(b *compiler.Belief) (*compiler.Belief, fact.Scope) {
	home := in.home(b)
	if home.Scope == fact.Personal {
		return nil, home.Scope
	}
	own, err := home.Own(b)
	in.p.Check(err)
	return own, home.Scope
}

func offerOf(e *event.Event, id, text string, why fact.Why) fact.Offer {
	o := fact.Offer{
		ID: id, Text: text, Why: why, To: fact.Team,
		Subject: e.Subject, Key: e.Key, Trigger: e.Trigger, Pinned: e.Pin, Actor: e.Actor, At: e.Since(), Until: e.ValidTo,
		Credit: fact.Credit{Reliability: compiler.Credit{}.Reliability()}, Replaces: []fact.Ref{}, Repeats: []fact.Ref{},
	}
	if e.SourceType != naming.Compaction { // whose source names the session
		o.Source = e.Source
	}
	for _, c := range e.Code {
		o.Paths = append(o.Paths, c.String())
	}
	return o
}
