package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/inbox"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// A Choice names items of the inbox.
type Choice struct {
	IDs    []string
	All    bool
	Enough int // with All, more than so many need not be found; 0 finds every one
}

// Inbox returns the chosen items of the memory that some stores add up to.
func Inbox(ctx context.Context, stores Stores, c Choice) (items []inbox.Item, err error) {
	err = store.ReadLayers(ctx, stores, func(layers store.Layers) error {
		in, err := inbox.Open(ctx, layers, newPlanner(layers))
		if err == nil && c.All {
			items, err = in.Items(c.Enough)
		} else if err == nil {
			items, err = in.Find(c.IDs)
		}
		return err
	})
	return items, err
}

// A Share records items of the inbox where they are wanted.
type Share struct {
	Choice
	To    fact.Scope        // overrides where the statements go
	Edits map[string]string // other words for some statements, by id
}

// Run makes one commit in each store that gains something.
func (sh Share) Run(ctx context.Context, stores Stores) (r report.Shared, err error) {
	r.Shared, r.Details = []string{}, []fact.Offer{}
	items, err := Inbox(ctx, stores, sh.Choice)
	if err != nil {
		return r, err
	}
	for i, it := range items {
		switch {
		case it.Editable && sh.To != "":
			items[i].To = sh.To
		case sh.To != "" && sh.To != it.To:
			return r, fault.Usage("%s belongs to the %s store", naming.Brief(it.ID), it.To).Next("leave out --scope")
		}
	}
	if items, err = sh.reword(ctx, stores, items); err != nil {
		return r, err
	}
	if items, err = hideCited(ctx, stores, items); err != nil {
		return r, err
	}
	for _, scope := range []fact.Scope{fact.Global, fact.Team} {
		going := slices.DeleteFunc(slices.Clone(items), func(it inbox.Item) bool { return it.To != scope })
		if len(going) == 0 {
			continue
		}
		call, err := stores.In(scope)
		if err != nil {
			return r, err
		}
		var shared []fact.Offer
		var spent map[string]string
		err = call.Hold(func(st *store.Store) (err error) {
			r.Written, shared, spent, err = writeShared(ctx, st, going)
			return err
		})
		if err != nil {
			return r, err
		}
		for _, offer := range shared {
			r.Shared, r.Details = append(r.Shared, offer.ID), append(r.Details, offer)
		}
		stores.retire(ctx, nil, spent)
	}
	return r, nil
}

// reword records the edits in personal memory, and returns the items with them made.
func (sh Share) reword(ctx context.Context, stores Stores, items []inbox.Item) (edited []inbox.Item, err error) {
	if len(sh.Edits) == 0 {
		return items, nil
	}
	personal, err := stores.In(fact.Personal)
	if err != nil {
		return nil, err
	}
	_, err = Record(ctx, personal, func(d *Draft) (err error) {
		edited = slices.Clone(items)
		for i, it := range items {
			if text := strings.TrimSpace(sh.Edits[it.ID]); err == nil && it.Editable && text != "" && text != it.Text {
				edited[i], err = it.Reword(d.Plan, text, d.Store.User(ctx))
			}
		}
		return err
	})
	return edited, err
}

// hideCited takes the ids of private facts out of the items that go to the team. As with an
// edit, personal memory has the new words first, so that undoing the share loses nothing.
func hideCited(ctx context.Context, stores Stores, items []inbox.Item) (hidden []inbox.Item, err error) {
	changed := make(map[int]event.Event)
	for i := range items {
		if items[i].To != fact.Team {
			continue
		}
		e, err := items[i].Censor(func(texts ...*string) error { return stores.HidePrivateIDs(ctx, texts...) })
		if err != nil {
			return nil, err
		} else if e != nil {
			changed[i] = *e
		}
	}
	if len(changed) == 0 {
		return items, nil
	}
	personal, err := stores.In(fact.Personal)
	if err != nil {
		return nil, err
	}
	_, err = Record(ctx, personal, func(d *Draft) error {
		hidden = slices.Clone(items)
		for i, it := range items {
			if e, ok := changed[i]; ok {
				hidden[i] = it.Restate(d.Plan, &e)
			}
		}
		return nil
	})
	return hidden, err
}

// writeShared returns, by id, the personal facts that a shared one now stands for, and which.
func writeShared(ctx context.Context, st *store.Store, items []inbox.Item) (w report.Written, shared []fact.Offer, spent map[string]string, err error) {
	c := Change{Headline: "share: " + wording.Count(len(items), "item")}
	for _, it := range items {
		c.Kept = append(c.Kept, it.Kept...)
	}
	c.Plan = func(d *Draft) error {
		shared, spent = nil, make(map[string]string)
		for _, it := range items {
			offer, ids, err := it.Share(d.Plan, st.User(ctx))
			if err != nil {
				return err
			}
			shared = append(shared, offer)
			for _, id := range ids {
				spent[id] = offer.ID
			}
		}
		return nil
	}
	w, _, err = Write(ctx, st, c)
	return w, shared, spent, err
}

// Dismiss records that the chosen items are to stay private.
func Dismiss(ctx context.Context, stores Stores, c Choice) (r report.Dismissed, err error) {
	r.Dismissed = []string{}
	items, err := Inbox(ctx, stores, c)
	if err != nil || len(items) == 0 {
		return r, err
	}
	var targets []string
	for _, it := range items {
		r.Dismissed, targets = append(r.Dismissed, it.ID), append(targets, it.ID)
		for _, repeat := range it.Repeats {
			targets = append(targets, repeat.ID)
		}
	}
	personal, err := stores.In(fact.Personal)
	if err != nil {
		return r, err
	}
	r.Written, err = Record(ctx, personal, func(d *Draft) error {
		d.Plan.Add(&event.Event{Actor: d.Store.User(ctx), Trust: event.T1, Targets: targets}, event.Dismissal)
		return nil
	})
	return r, err
}
