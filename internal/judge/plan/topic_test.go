package plan_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/model/modeltest"
)

// file remembers a text in a write that setUp has prepared, and returns its subject and page.
func (l *log) file(text string, setUp func(*plan.Planner)) (place string) {
	l.write(func(p *plan.Planner) {
		setUp(p)
		_, outcomes, _ := p.Facts.Remember(event.Event{Content: text, Trust: person})
		place = outcomes[0].Belief.Subject + " on " + outcomes[0].Belief.Path
	})
	return place
}

func (l *log) wantFiled(setUp func(*plan.Planner), cases [][2]string) {
	l.t.Helper()
	for _, c := range cases {
		if got := l.file(c[0], setUp); got != c[1] {
			l.t.Errorf("%q is filed as %s, want %s", c[0], got, c[1])
		}
	}
}

func TestAFactJoinsThePageThatSharesItsWords(t *testing.T) {
	newLog(t).wantFiled(func(*plan.Planner) {}, [][2]string{
		{"Invoices are numbered by the ledger", "Invoices on semantic/invoices.md"},
		{"Never reopen a paid invoice", "Invoices on semantic/invoices.md"},
		{"Auditors read the ledger in March", "Invoices on semantic/invoices.md"},
		{"Thumbnails are cropped square", "Thumbnails on semantic/thumbnails.md"},
		{"The ledger listens on port 9000", "ledger on semantic/ledger.md"},
	})
}

func TestAPrivateFactTakesNoNameThatItDoesNotSay(t *testing.T) {
	newLog(t).wantFiled(func(p *plan.Planner) { p.Placer.Private = true }, [][2]string{
		{"Zebra replaces the ledger", "Zebra on semantic/zebra.md"},
		{"Auditors read the ledger in March", "Auditors on semantic/auditors.md"},
	})
}

func TestAFullPageTakesNoMore(t *testing.T) {
	l := newLog(t)
	l.write(func(p *plan.Planner) {
		for i := range 40 {
			p.Facts.Remember(event.Event{Content: fmt.Sprint("Ledger rule ", i), Subject: "invoices", Trust: person})
		}
	})
	l.wantFiled(func(*plan.Planner) {}, [][2]string{
		{"Invoices are sealed with wax", "invoices 2026-06 on semantic/invoices-2026-06.md"},
		{"Auditors read the ledger in March", "Auditors on semantic/auditors.md"},
	})
}

func TestThingsThatShareATopicKeepTheirOwnValues(t *testing.T) {
	modeltest.UsePulled(t)
	l := newLog(t)
	l.wantFiled(func(p *plan.Planner) { useModel(t, p) }, [][2]string{
		{"The proxy listens on port 3000", "proxy on semantic/networking.md"},
		{"The gateway listens on port 4000", "gateway on semantic/networking.md"},
		{"The proxy listens on port 8080", "proxy on semantic/networking.md"},
		{"Never skip a flaky spec", "testing on semantic/testing.md"},
	})
	l.want("The proxy listens on port 3000 superseded, The gateway listens on port 4000 current, The proxy listens on port 8080 current, Never skip a flaky spec current")
	if title := compiler.Pages(compiler.Fold(l.events))[0].Title; title != "Networking" {
		t.Errorf("the page is called %q", title)
	}
	l.wantFiled(func(*plan.Planner) {}, [][2]string{{"The gateway listens on port 4001", "gateway on semantic/networking.md"}})
}

func TestAMoveRevivesNoGuess(t *testing.T) {
	l := newLog(t)
	var ids []string
	for _, text := range []string{"sftp connections: 5", "sftp connections: 8"} {
		l.file(text, func(*plan.Planner) {})
		ids = append(ids, l.events[len(l.events)-1].ID)
	}
	wantPairs := func(want int, then func(p *plan.Planner, older, newer *compiler.Belief)) {
		l.write(func(p *plan.Planner) {
			if got := len(plan.ReadPairs(p.Cache, time.Time{}).Open()); got != want {
				t.Fatalf("%d pairs stand, want %d", got, want)
			}
			then(p, p.Beliefs.Named(ids[0]), p.Beliefs.Named(ids[1]))
		})
	}
	move := func(subject string) func(*plan.Planner, *compiler.Belief, *compiler.Belief) {
		return func(p *plan.Planner, _, newer *compiler.Belief) {
			_, err := p.Facts.Move(newer, plan.Move{Subject: subject})
			p.Check(err)
			p.Beliefs.Fold = compiler.RunningFold{} // which leaves it to the fold to make one belief of a move
		}
	}
	wantPairs(1, move("limits"))
	wantPairs(1, func(p *plan.Planner, older, newer *compiler.Belief) { p.Facts.Pair(older, newer, event.Apart) })
	wantPairs(0, move("backends"))
	wantPairs(0, func(*plan.Planner, *compiler.Belief, *compiler.Belief) {})
}
