package memory

import (
	"context"
	"slices"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
	"github.com/engram9/engram9/memory/report"
)

// An Inbox is what a person could share with their team, the best first.
type Inbox struct {
	Items []fact.Offer `json:"items"`
	notice.List
}

// Inbox returns what the user's agents have proposed and learned, the credit that they have
// given the team's facts, and this clone's writes that git has since discarded. Like Share
// and Dismiss, it is about the user's own layers whatever the scopes of s.
func (s *Store) Inbox(ctx context.Context) (Inbox, error) { return s.inbox(ctx, 0) }

func (s *Store) inbox(ctx context.Context, enough int) (Inbox, error) {
	return acrossLayers(ctx, s.With(Scopes{}), func(stores judge.Stores) (Inbox, error) {
		items, err := judge.Inbox(ctx, stores, judge.Choice{All: true, Enough: enough})
		offers := make([]fact.Offer, len(items))
		for i, it := range items {
			offers[i] = it.Offer
		}
		return Inbox{Items: offers}, err
	})
}

// inboxRemark says in a line that the inbox has something, or returns "".
func (s *Store) inboxRemark(ctx context.Context) string {
	const many = 99 // an agent is waiting
	if s.scopes == nil {
		return ""
	}
	in, _ := s.inbox(ctx, many)
	in.Items = slices.DeleteFunc(in.Items, func(o fact.Offer) bool { return o.Why == fact.Credited }) // nearly every session adds some
	count := wording.Count(min(len(in.Items), many), "item")
	if len(in.Items) > many {
		count = "more than " + count
	} else if len(in.Items) == 0 {
		return ""
	}
	return "The user's engram9 inbox has " + count + ` that the team lacks; they review it with "engram9 share".`
}

// A Selection chooses items of the inbox.
type Selection struct {
	IDs []string // or unique suffixes; that of any personal statement will do
	All bool

	// For [Store.Share] alone.
	To    fact.Scope        // where the statements go, if not where they were proposed for
	Edits map[string]string // by id, the user's own words for a statement
}

func (sel Selection) choice() (judge.Choice, error) {
	switch {
	case sel.All == (len(sel.IDs) > 0):
		return judge.Choice{}, fault.Usage("name some items, or else give --all").Next(`"engram9 inbox" shows ids`)
	case sel.To != "" && sel.To != fact.Team && sel.To != fact.Global:
		return judge.Choice{}, fault.Usage("nothing can be shared to the scope %s", sel.To).Next("choose team or global")
	}
	return judge.Choice{IDs: sel.IDs, All: sel.All}, nil
}

// Share records some items in the team's store, as one signed commit and with the user's
// confirmation. They keep their ids, speakers, trust and dates, and what they replace, and
// lose whatever names a session or a private fact.
func (s *Store) Share(ctx context.Context, sel Selection) (report.Shared, error) {
	choice, err := sel.choice()
	if err != nil {
		return report.Shared{}, err
	}
	return acrossLayers(ctx, s.With(Scopes{}), func(stores judge.Stores) (report.Shared, error) {
		return judge.Share{Choice: choice, To: sel.To, Edits: sel.Edits}.Run(ctx, stores)
	})
}

// Dismiss takes some items out of the inbox. A fact stays in personal memory.
func (s *Store) Dismiss(ctx context.Context, sel Selection) (report.Dismissed, error) {
	choice, err := sel.choice()
	if err != nil {
		return report.Dismissed{}, err
	}
	return acrossLayers(ctx, s.With(Scopes{}), func(stores judge.Stores) (report.Dismissed, error) { return judge.Dismiss(ctx, stores, choice) })
}
