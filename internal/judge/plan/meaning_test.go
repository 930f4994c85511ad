package plan_test

import (
	"fmt"
	"testing"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/model/modeltest"
)

// useModel gives a write the model that is in use, and the log its vectors.
func useModel(t *testing.T, p *plan.Planner) {
	t.Helper()
	e, err := embedding.Local()
	if e == nil {
		t.Fatal("no model is in use: ", err)
	}
	stored := p.Cache.Vectors
	docs, _ := stored.Waiting(e.Space())
	texts, _ := stored.Link(e.Space(), docs)
	vectors, _ := e.Statements(t.Context(), texts)
	p.Check(stored.Put(e.Space(), texts, vectors))
	_, err = stored.Link(e.Space(), docs)
	p.Check(err)
	p.Meaning.Use(t.Context(), e, func(err error) { t.Error(err) })
}

func TestNearestFactsAreCurrentAndBounded(t *testing.T) {
	modeltest.OwnCache(t)
	if _, _, err := embedding.Pull(t.Context(), modeltest.SentenceFolder(t, "invoices bills", "fax", "deploys"), func(string, int, int) {}); err != nil {
		t.Fatal(err)
	}
	l, all := newLog(t), func(*event.Event) bool { return true }
	fact := func(text, key string) event.Event {
		return event.Event{Content: text, Subject: "a", Key: key, Trust: person}
	}
	l.remember(fact("Invoices go weekly", "k"))
	l.remember(fact("Invoices go by fax", ""))
	l.remember(fact("Deploys wait", ""))
	l.write(func(p *plan.Planner) {
		if _, known := p.Meaning.Likeness("bills", "invoices"); known || p.Meaning.Nearest("bills", 3, all) != nil {
			t.Error("there is an answer with no model")
		}
		useModel(t, p)
		p.Meaning.Expect("Invoices go daily")
		p.Facts.Remember(fact("Invoices go daily", "k"))
		var got string
		for _, n := range p.Meaning.Nearest("bills", 4, all) {
			got += fmt.Sprintf("%s %v, ", n.Content, n.Likeness > 0.5)
		}
		if want := "Invoices go daily true, Invoices go by fax true, Deploys wait false, "; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		for i := range 300 {
			p.Meaning.Vector(fmt.Sprint("bills ", i))
		}
		if p.Meaning.Vector("one more") != nil {
			t.Error("a write embeds without end")
		}
	})
}
