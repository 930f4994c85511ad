package bert

import (
	"math"
	"sync"
)

// The size of what one call of [multiply] works out, which fills the vector registers.
const tileRows, tileColumns = 8, 16

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// A matrix has rows that lie stride apart. What is between them means nothing, and may be overwritten.
type matrix struct {
	data                  []float32
	rows, columns, stride int
}

func (x matrix) row(i int) []float32 { return x.data[i*x.stride:][:x.columns] }

// band returns n of the rows of x.
func (x matrix) band(from, n int) matrix {
	return matrix{x.data[from*x.stride:][:n*x.stride], n, x.columns, x.stride}
}

// multiply sets a tile of out to bias + a×b, where a has depth columns and b as many rows:
//
//	out[i*outRow+j] = bias[i] + Σ a[i*aRow+k*aColumn] * b[k*bRow+j]
func multiply(out []float32, outRow int, bias, a []float32, aRow, aColumn int, b []float32, bRow, depth int) {
	const i, j = tileRows - 1, tileColumns - 1
	_, _, _, _ = out[i*outRow+j], bias[i], a[i*aRow+(depth-1)*aColumn], b[(depth-1)*bRow+j] // assembly checks no bounds
	if !multiplyVectorised(out, outRow, bias, a, aRow, aColumn, b, bRow, depth) {
		multiplyPortably(out, outRow, bias, a, aRow, aColumn, b, bRow, depth)
	}
}

func multiplyPortably(out []float32, outRow int, bias, a []float32, aRow, aColumn int, b []float32, bRow, depth int) {
	for i := range tileRows {
		for j := 0; j < tileColumns; j += 8 {
			s := bias[i]
			s0, s1, s2, s3, s4, s5, s6, s7 := s, s, s, s, s, s, s, s
			for k := range depth {
				x, y := a[i*aRow+k*aColumn], (*[8]float32)(b[k*bRow+j:])
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
			}
			*(*[8]float32)(out[i*outRow+j:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

// apply sets n rows of out to the dense layer's outputs for in.
func (d affine) apply(out, in matrix, from, n int) {
	for row := from; row < from+n; row += tileRows {
		for column := 0; column < in.columns; column += tileColumns {
			multiply(out.data[row*out.stride+column:], out.stride, d.bias[row:], d.weight[row*in.rows:], in.rows, 1, in.data[column:], in.stride, in.rows)
		}
	}
}

// addAndNormalise adds y to x, and applies layer normalisation to each column.
func (x matrix) addAndNormalise(y matrix, norm affine, epsilon float32) {
	mean, scale := make([]float32, x.columns), make([]float32, x.columns)
	for f := range x.rows {
		row, added := x.row(f)[:len(mean)], y.row(f)[:len(mean)]
		for j := range mean {
			sum := row[j] + added[j]
			row[j], mean[j], scale[j] = sum, mean[j]+sum, scale[j]+sum*sum
		}
	}
	for j := range mean {
		mean[j] /= float32(x.rows)
		variance := max(scale[j]/float32(x.rows)-mean[j]*mean[j], 0)
		scale[j] = float32(1 / math.Sqrt(float64(variance+epsilon)))
	}
	for f := range x.rows {
		row, weight, bias := x.row(f)[:len(mean)], norm.weight[f], norm.bias[f]
		for j := range mean {
			row[j] = (row[j]-mean[j])*scale[j]*weight + bias
		}
	}
}

// activate applies GELU, which weighs each value by the normal distribution's share below it.
func (x matrix) activate() {
	below := normalDistribution()
	for f := range x.rows {
		row := x.row(f)
		for j, value := range row {
			row[j] = value * below.at(value)
		}
	}
}

// softmax turns some columns of a tile, of any height, into weights that sum to 1.
func softmax(tile []float32, columns int, scale float32) {
	exp := exponential()
	for j := range columns {
		largest, sum := tile[j], float32(0)
		for i := j; i < len(tile); i += tileColumns {
			if tile[i] > largest {
				largest = tile[i]
			}
		}
		for i := j; i < len(tile); i += tileColumns {
			tile[i] = exp.at((tile[i] - largest) * scale)
			sum += tile[i]
		}
		for i, share := j, 1/sum; i < len(tile); i += tileColumns {
			tile[i] *= share
		}
	}
}

// A curve is a function as a table to interpolate in. Package math would take as long
// as the multiplications do.
type curve [2*curveReach*curveSteps + 1]float32

const (
	curveReach = 16 // either side of zero; it is flat beyond
	curveSteps = 64 // to the unit
)

var (
	exponential        = tabulated(math.Exp)
	normalDistribution = tabulated(func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 })
)

func tabulated(f func(float64) float64) func() *curve {
	return sync.OnceValue(func() *curve {
		c := new(curve)
		for i := range c {
			c[i] = float32(f(float64(i)/curveSteps - curveReach))
		}
		return c
	})
}

func (c *curve) at(x float32) float32 {
	x = (x + curveReach) * curveSteps
	if i := int(x); uint(i) < uint(len(c)-1) {
		return c[i] + (x-float32(i))*(c[i+1]-c[i])
	} else if x > 0 {
		return c[len(c)-1]
	}
	return 0
}
