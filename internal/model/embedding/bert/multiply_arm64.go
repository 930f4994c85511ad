package bert

// multiplyVectorised is [multiply]. Every such CPU has NEON.
func multiplyVectorised(out []float32, outRow int, bias, a []float32, aRow, aColumn int, b []float32, bRow, depth int) bool {
	for i := 0; i < tileRows; i += 4 {
		fourRowsNEON(&out[i*outRow], outRow, &bias[i], &a[i*aRow], aRow, aColumn, &b[0], bRow, depth)
	}
	return true
}

//go:noescape
func fourRowsNEON(out *float32, outRow int, bias, a *float32, aRow, aColumn int, b *float32, bRow, depth int)
