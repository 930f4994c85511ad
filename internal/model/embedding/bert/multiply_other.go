//go:build !amd64 && !arm64

package bert

func multiplyVectorised([]float32, int, []float32, []float32, int, int, []float32, int, int) bool {
	return false
}
