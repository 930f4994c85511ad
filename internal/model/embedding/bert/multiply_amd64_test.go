package bert

import "testing"

func TestAVX2AgreesWithPlainGo(t *testing.T) {
	defer func(was bool) { useAVX512 = was }(useAVX512)
	useAVX512 = false
	checkMultiply(t)
}
