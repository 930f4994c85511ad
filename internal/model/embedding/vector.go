package embedding

import (
	"cmp"
	"math"
	"slices"
)

// A Vector is a direction, with each component an int8.
type Vector []byte

// Refused reports whether v stands for a text that the endpoint would not embed.
func (v Vector) Refused() bool { return len(v) == 0 }

// quantise scales v to use the whole range, which a cosine does not notice.
func quantise(v []float32) Vector {
	var largest float64
	for _, x := range v {
		largest = max(largest, math.Abs(float64(x)))
	}
	q := make(Vector, len(v))
	for i := 0; i < len(v) && largest > 0; i++ {
		q[i] = byte(int8(math.Round(127 * float64(v[i]) / largest)))
	}
	return q
}

// Cosine returns how alike two vectors are: 1 for the same, and 0 if they cannot be compared.
func Cosine(a, b Vector) float64 { return a.CosineWith()(b) }

// CosineWith returns [Cosine] with v, for comparing it with many.
func (v Vector) CosineWith() func(Vector) float64 {
	// With v in the high half of each factor, one multiplication serves both sums.
	high, vv := make([]int64, len(v)), int64(0)
	for i, x := range v {
		high[i], vv = int64(int8(x))<<32, vv+int64(int8(x))*int64(int8(x))
	}
	return func(w Vector) float64 {
		if len(w) != len(high) {
			return 0
		}
		var sums int64
		for i, x := range w {
			sums += (high[i] + int64(int8(x))) * int64(int8(x))
		}
		if vw, ww := sums>>32, uint32(sums); vv > 0 && ww > 0 {
			return float64(vw) / math.Sqrt(float64(vv)*float64(ww))
		}
		return 0
	}
}

// A Neighbour is a document, and its likeness to a text.
type Neighbour struct {
	Doc      int32
	Likeness float64
}

// Sort puts the nearest first, and of equals the last added.
func Sort(all []Neighbour) {
	slices.SortFunc(all, func(a, b Neighbour) int {
		return cmp.Or(cmp.Compare(b.Likeness, a.Likeness), cmp.Compare(b.Doc, a.Doc))
	})
}
