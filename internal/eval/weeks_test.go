package eval

import (
	"os"
	"slices"
	"testing"

	"github.com/engram9/engram9/internal/model/modeltest"
)

// The weights were fitted on this project among others, so the floors guard against regressions and measure nothing.
func TestAProjectsWeeksStayAboveTheFloors(t *testing.T) {
	data, err := os.ReadFile("../../../shared/corpus/weeks/weeks.json")
	if err != nil {
		t.Skip("needs the weeks corpus: ", err)
	}
	projects, err := ParseProjects(data)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		setUp                func(testing.TB)
		first, out, answered int
	}{
		"by words":   {func(t testing.TB) { modeltest.OwnCache(t) }, 9, 4, 10},
		"by meaning": {modeltest.UsePulled, 11, 5, 11},
	} {
		t.Run(name, func(t *testing.T) {
			c.setUp(t)
			r, err := Weeks(t.Context(), projects[:1], nil, func(string, int, int) {})
			if err != nil {
				t.Fatal(err)
			}
			if r.CorrectionFirst.N < c.first || r.CorrectedOut.N < c.out || r.Overlap.N < c.answered || r.LookAlikesOut.N+r.OthersOut.N > 1 {
				t.Errorf("below the floor: %+v", r)
			}
		})
	}
}

func TestBullets(t *testing.T) {
	got := Bullets("- Keep each line\r\n  short and plain\n  - a nested one is left\n- These are the steps:\n- Too short\n```\n- this is only code\n```\n* Keep each line short and plain\n")
	if want := []string{"Keep each line short and plain"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
