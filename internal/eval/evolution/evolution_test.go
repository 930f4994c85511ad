package evolution

import (
	"math/rand/v2"
	"testing"
)

// The store's own figures are held to their floors by "engram9 eval evolution", in .ci/run.
func TestTheBaselinesAndTheFloors(t *testing.T) {
	var r Report
	p := &project{top: t.TempDir(), random: rand.New(rand.NewPCG(1, 0))}
	agents := []*agent{
		{&notes{}, &r.Notes, p, map[setting][]int{}, map[setting]bool{}},
		{nothing{}, &r.NoMemory, p, map[setting][]int{}, map[setting]bool{}},
	}
	for range MinEpisodes {
		if err := p.episode(t.Context(), agents); err != nil {
			t.Fatal(err)
		}
	}
	if s := r.Notes; s.Reuse.mean() < 0.5 || s.Success.mean() == 1 || s.Temporal.mean() <= r.NoMemory.Temporal.mean() {
		t.Errorf("notes should help, and sometimes mislead: %+v", s)
	}
	if s := r.NoMemory; s.Reuse.mean() != 0 || s.Success.Value != nil || s.StaleCatch.Value != nil {
		t.Errorf("with no memory: %+v", s)
	}
	if r.Engram9 = r.NoMemory; len(r.belowFloor()) != 5 {
		t.Errorf("a store that recalled nothing would miss only %q", r.belowFloor())
	}
}
