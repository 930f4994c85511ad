package plan

import (
	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// tie gives a statement the code that its words name, unless its writer chose some. It comes
// after every judgement, so a tie never moves a fact, nor makes a repeat of twin new.
func (f *Facts) tie(e *event.Event, twin *compiler.Belief) {
	switch {
	case len(e.Code) > 0 || f.p.Tie == nil || e.ForGlobal:
	case twin != nil:
		e.Code = twin.Ties() // to pin a fact is not to check it against the code
	case e.Is(event.ShapeStatement) && e.MemoryType != event.Episodic && !fromFile(e) && e.SourceType != naming.HandEdit && e.SourceType != event.Consolidation:
		e.Code = f.p.Tie(e.Content)
	}
}
