package bert

import "golang.org/x/sys/cpu"

var (
	useAVX512 = cpu.X86.HasAVX512F
	useAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
)

// multiplyVectorised is [multiply], or else reports that this CPU cannot do it.
func multiplyVectorised(out []float32, outRow int, bias, a []float32, aRow, aColumn int, b []float32, bRow, depth int) bool {
	switch {
	case useAVX512:
		eightRowsAVX512(&out[0], outRow, &bias[0], &a[0], aRow, aColumn, &b[0], bRow, depth)
	case useAVX2:
		for i := 0; i < tileRows; i += 4 {
			fourRowsAVX2(&out[i*outRow], outRow, &bias[i], &a[i*aRow], aRow, aColumn, &b[0], bRow, depth)
		}
	}
	return useAVX512 || useAVX2
}

//go:noescape
func eightRowsAVX512(out *float32, outRow int, bias, a *float32, aRow, aColumn int, b *float32, bRow, depth int)

//go:noescape
func fourRowsAVX2(out *float32, outRow int, bias, a *float32, aRow, aColumn int, b *float32, bRow, depth int)
