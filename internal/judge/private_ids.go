package judge

import (
	"context"

	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// citedID matches one of our ids, whole or by the twelve digits that output shows.
var citedID = lazy.Regexp(`(?:evt_\d{8}_\d{6}_)?[0-9a-f]{12}\b`)

var citedSession = lazy.Regexp(`\b` + naming.SessionItem + `[0-9a-f]{10}(?:[0-9a-f]{5}[pr])?\b`)

// HidePrivateIDs rewrites texts that are bound for the team, so that they cite no event that
// only a private layer has. An agent is served every layer, and cites what it is served.
func (ss Stores) HidePrivateIDs(ctx context.Context, texts ...*string) error {
	var cited []string
	for _, text := range texts {
		*text = citedSession().ReplaceAllString(*text, "[private]")
		for _, id := range citedID().FindAllString(*text, -1) {
			cited = append(cited, naming.Brief(id))
		}
	}
	if len(cited) == 0 || !ss.AnyPrivate() {
		return nil
	}
	return store.ReadLayers(ctx, ss, func(layers store.Layers) error {
		private := make(map[string]bool)
		for _, l := range layers[1:] {
			ids, err := l.Tx.Log.EndingIn(cited)
			if err != nil {
				return err
			}
			shared, err := layers[0].Tx.Log.Has(ids...)
			if err != nil {
				return err
			}
			for _, id := range ids {
				private[naming.Brief(id)] = !shared[id]
			}
		}
		for _, text := range texts {
			*text = citedID().ReplaceAllStringFunc(*text, func(id string) string {
				if private[naming.Brief(id)] {
					return "[private]"
				}
				return id
			})
		}
		return nil
	})
}
