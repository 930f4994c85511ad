package recall

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// Review returns what needs a person's judgement.
func (r Reader) Review(ctx context.Context) ([]fact.ReviewItem, error) {
	return read(ctx, r.Sources, func(sources []snapshot) ([]fact.ReviewItem, error) {
		v := review{snapshot: &sources[0], now: time.Now(), items: []fact.ReviewItem{}, revivals: map[string][]fact.Ref{}}
		var err error
		for i := range sources {
			err = errors.Join(err, v.addBroken(ctx, &sources[i]), v.addOutdated(ctx, &sources[i]))
		}
		err = errors.Join(err, v.addConflicts(), v.addDisputes(), v.addUnreliable(), v.addStale(), v.addDrifted(), v.err)
		return v.items, err
	})
}

// A review gathers the items of all the layers.
type review struct {
	*snapshot
	now   time.Time
	items []fact.ReviewItem
	err   error // from the check

	revivals map[string][]fact.Ref // by the name of each belief whose cluster has been read
}

// A remedy is a kind of command that settles an item, and when to run it.
type remedy struct{ when, command string }

var (
	forget      = remedy{"wrong", "forget"}
	end         = remedy{"no longer true", "forget --ended"}
	confirm     = remedy{"it holds", "review confirm"}
	keep        = remedy{"both hold", "review keep"}
	confirmBoth = remedy{"both hold", "review confirm"}
)

// offer adds to item the commands that act on b.
func (v *review) offer(item *fact.ReviewItem, b *compiler.Belief, remedies ...remedy) {
	for _, r := range remedies {
		offered := fact.Remedy{Fact: b.Name, If: r.when, Command: wording.Command(r.command, naming.Brief(b.Name))}
		if r == forget {
			offered.Revives = v.revivedWithout(b)
		}
		item.Commands = append(item.Commands, offered)
	}
}

// revivedWithout returns what would be current again if b were forgotten.
func (v *review) revivedWithout(b *compiler.Belief) []fact.Ref {
	if _, known := v.revivals[b.Name]; !known {
		cluster, err := v.together.Beliefs.Around(b.Name)
		v.err = errors.Join(v.err, err)
		revivals := compiler.Revivals(cluster)
		for _, other := range cluster {
			v.revivals[other.Name] = fact.RefsOf(revivals[other])
		}
	}
	return v.revivals[b.Name]
}

// add lists some beliefs as one item. The result is valid until the next is added.
func (v *review) add(reason fact.Reason, beliefs ...*compiler.Belief) *fact.ReviewItem {
	items, err := check(v.lookedUp(beliefs...), purpose{now: v.now})
	v.err = errors.Join(v.err, err)
	return v.addChecked(reason, items...)
}

func (v *review) addChecked(reason fact.Reason, items ...served) *fact.ReviewItem {
	item := fact.ReviewItem{Reason: reason}
	for _, it := range items {
		it.Credit, item.Drift = fact.CreditOf(it.belief), it.Drift
		item.Facts = append(item.Facts, it.ID)
		item.Details = append(item.Details, fact.Reviewed{Item: it.Item, Byline: wording.Byline(it.Actor, string(it.belief.Via), "")})
	}
	v.items = append(v.items, item)
	return &v.items[len(v.items)-1]
}

func (v *review) addConflicts() error {
	conflicts, err := v.together.Beliefs.Conflicts()
	for _, rivals := range conflicts {
		item := v.add(fact.InConflict, rivals...)
		for _, b := range rivals {
			v.offer(item, b, forget)
		}
	}
	return err
}

// addDisputes lists the objections that wait, and then the possible conflicts that none of those covers.
func (v *review) addDisputes() error {
	waiting, err := plan.Objections(v.together, func(*event.Event) bool { return true })
	if err != nil {
		return err
	}
	listed := make(map[[2]string]bool)
	for _, o := range waiting {
		if v.addObjection(o); o.Instead != nil {
			listed[[2]string{o.To.Name, o.Instead.Name}] = true
		}
	}
	add := func(older, newer *compiler.Belief) {
		if names := [2]string{older.Name, newer.Name}; !listed[names] {
			listed[names] = true
			v.offer(v.add(fact.PossibleConflict, older, newer), older, end, keep)
		}
	}
	pairs := plan.ReadPairs(v.together, time.Time{})
	for _, p := range pairs.Open() {
		if p.Probable {
			add(p.Older, p.Newer)
		}
	}
	disputed, err := v.together.Beliefs.Disputed()
	for _, older := range disputed {
		for _, newer := range older.Disputed {
			add(older, newer)
		}
	}
	return errors.Join(err, pairs.Err)
}

// addObjection lists o, unless it shows as a conflict.
func (v *review) addObjection(o plan.Objection) {
	agree := end
	if o.Result == event.Result(event.Retract) {
		agree = forget
	}
	var item *fact.ReviewItem
	switch {
	case o.Instead == nil:
		item = v.add(fact.Objected, o.To)
		v.offer(item, o.To, agree, confirm)
	case slices.ContainsFunc(o.To.Conflict, func(b *compiler.Belief) bool { return b.Name == o.Instead.Name }):
		return
	default:
		item = v.add(fact.Objected, o.To, o.Instead)
		v.offer(item, o.To, agree)
		v.offer(item, o.Instead, forget, confirmBoth)
	}
	item.Objection = &fact.Objection{ID: o.ID, Actor: o.Actor, Via: o.Via, Reason: o.Content, Byline: wording.Byline(o.Actor, string(o.Via), "")}
}

func (v *review) addUnreliable() error {
	used, err := v.together.Beliefs.Used()
	for _, b := range used {
		if b.Status == compiler.Current && b.Unreliable() {
			v.offer(v.add(fact.Unreliable, b), b, forget, confirm)
		}
	}
	return err
}

func (v *review) addStale() error {
	expired, err := v.together.Beliefs.Expired(v.now)
	for _, b := range expired {
		v.offer(v.add(fact.Stale, b), b, end, confirm)
	}
	return err
}

func (v *review) addDrifted() error {
	tied, err := v.together.Code.Tied()
	if err != nil {
		return err
	}
	items, err := check(v.lookedUp(tied...), purpose{now: v.now})
	for _, it := range items {
		if it.Drift != "" {
			v.offer(v.addChecked(fact.Drifted, it), it.belief, end, confirm)
		}
	}
	return err
}
