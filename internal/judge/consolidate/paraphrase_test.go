package consolidate

import (
	"testing"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/model/modeltest"
	"github.com/engram9/engram9/internal/store/cache"
)

func TestOneIdeaInThreeWordingsRecurs(t *testing.T) {
	modeltest.UsePulled(t)
	model, _ := embedding.Local()
	var events []*event.Event
	for day, text := range []string{
		"The payment webhook timed out", "The payment webhook was fixed and no longer timed out", "Ana met the design team",
		"Webhooks from the payment provider hit a timeout", "The payments webhook kept giving timeouts",
	} {
		events = append(events, &event.Event{ID: text, Kind: event.Fact, Content: text, MemoryType: event.Episodic, Timestamp: time.Date(2026, 1, 1+day, 0, 0, 0, 0, time.UTC)})
	}
	c, err := cache.Open(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	err = c.Update(t.Context(), func(tx *cache.Tx) error {
		p := plan.New(tx, nil, time.Now())
		p.Meaning.Use(t.Context(), model, func(err error) { t.Error(err) })
		if themes := joinParaphrases(p.Meaning, themesOf(compiler.Fold(events))); len(themes) != 3 || themes[0].occasions() != 3 {
			t.Errorf("%d themes, of which the first came up %d times; want 3 and 3", len(themes), themes[0].occasions())
		}
		return p.Err()
	})
	if err != nil {
		t.Fatal(err)
	}
}
