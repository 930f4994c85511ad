package bert

import (
	"math"
	"math/rand/v2"
	"testing"
)

func checkMultiply(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	values := func() []float32 {
		v := make([]float32, 1<<12)
		for i := range v {
			v[i] = random.Float32() - 0.5
		}
		return v
	}
	const outRow, bRow = tileColumns + 3, tileColumns + 5
	for _, c := range []struct{ aRow, aColumn, depth int }{{1, 1, 1}, {67, 1, 64}, {1, 11, 37}} {
		bias, a, b, got := values(), values(), values(), values()
		want := append([]float32(nil), got...)
		multiply(got, outRow, bias, a, c.aRow, c.aColumn, b, bRow, c.depth)
		multiplyPortably(want, outRow, bias, a, c.aRow, c.aColumn, b, bRow, c.depth)
		for i := range got {
			if math.Abs(float64(got[i]-want[i])) > 1e-5 {
				t.Fatalf("%+v: value %d is %v, and should be %v", c, i, got[i], want[i])
			}
		}
	}
}

func TestVectorInstructionsAgreeWithPlainGo(t *testing.T) { checkMultiply(t) }
