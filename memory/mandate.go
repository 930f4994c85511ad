package memory

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/engram9/engram9/internal/govern/scope"
	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/recall/briefing"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/text/inert"
)

// mandateBytes is how much of the mandates a reminder or a refusal quotes.
const mandateBytes = 500 * BytesPerToken

// RefuseEdit returns what to tell an agent, working in dir, that is about to change some
// files, if a mandate protects any of them. Otherwise it returns "". It needs no store.
func RefuseEdit(ctx context.Context, dir string, files ...string) (string, error) {
	bar, err := scope.Barred(ctx, dir, files)
	if bar == nil {
		return "", err
	}
	why := fmt.Sprintf("the mandate protects %s, and so %s", bar.Pattern, bar.File)
	switch bar.Pattern {
	case "":
		why = bar.File + " decides which paths the mandate protects"
	case bar.File:
		why = "the mandate protects " + bar.File
	}
	quote, _ := briefing.PackUnder([]briefing.Mandate{{Path: bar.Mandate.Path(), Text: bar.Mandate.Body}}, nil, 0, mandateBytes)
	return "Nothing was changed: " + inert.Line(why) + ". Only a principal may change it, by any means, so tell the user what it needs.\n" + quote, nil
}

// Remind returns the mandates over some files that the agent has not been reminded of, and notes
// that it has been now. A relative name is from the working folder.
func (a *Activity) Remind(ctx context.Context, files ...string) (text string, err error) {
	var folders []string
	for _, file := range files {
		folders = append(folders, filepath.Dir(file))
	}
	err = a.store.pool.Call().Borrow(ctx, func(st *store.Store) error {
		authority, err := scope.In(ctx, st.Code(ctx, ""), ".", folders...)
		var due []briefing.Mandate
		for _, m := range recall.MandateTexts(authority, nil) {
			if id := m.ID(); !a.Has(id) {
				due = append(due, m)
				a.Gave(id) // at worst it is repeated
			}
		}
		if due != nil {
			text, _ = briefing.PackUnder(due, nil, 0, mandateBytes)
		}
		return err
	})
	return text, err
}
