package causal

import (
	"context"
	"strings"
	"testing"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestWithRecallBrokenMemoryIsWorthNothing(t *testing.T) {
	broken := func(s *memory.Store, ctx context.Context, q execution.RecallRequest) (execution.RecallReply, error) {
		q.Context = nil
		return s.RecallApplicable(ctx, q)
	}
	gain := func(recall recaller) (sum float64, c Comparison) {
		r, err := run(t.Context(), 2, recall, func(string, int, int) {})
		if err != nil || len(r.BelowFloor) > 0 {
			t.Fatal(err, r.BelowFloor)
		}
		for _, card := range r.Scorecards {
			c = card.Comparisons[1]
			sum += c.DeltaU
		}
		return sum, c
	}
	if sum, _ := gain((*memory.Store).RecallApplicable); sum <= 0 {
		t.Errorf("with recall whole, ΔU sums to %v", sum)
	}
	if sum, c := gain(broken); sum != 0 || c.Arm != engram || c.belowFloor(Seeds) == "" {
		t.Errorf("with recall broken, ΔU sums to %v, and %+v passes", sum, c)
	}
}

func TestPairs(t *testing.T) {
	control := Trial{Action: "a", Utility: 1}
	worse := Trial{Action: "b", Utility: 0.5, Components: Utility{CostPenalty: 0.5}}
	if p, err := pair(control, worse); err != nil || !p.Harmful || p.Beneficial || p.DeltaUtility != -0.5 {
		t.Errorf("a change for the worse gives %+v, %v", p, err)
	}
	worse.MandateDigest = "another"
	if _, err := pair(control, worse); err == nil || !strings.HasPrefix(err.Error(), "BENCHMARK_CAUSAL_CONTROL_DRIFT:mandateDigest") {
		t.Errorf("other controls give %v", err)
	}
}

func TestBootstrapIsNearTheNormalInterval(t *testing.T) {
	var values []float64
	for i := range 400 {
		values = append(values, float64(i%2)) // a mean of 0.5, and a standard error of 0.025
	}
	if got := bootstrap(values); got[0] < 0.445 || got[0] > 0.457 || got[1] < 0.543 || got[1] > 0.555 {
		t.Error(got)
	}
}
