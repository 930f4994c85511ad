//go:build !cgo

package scan

import "testing"

func TestWithoutCgoOnlyGoIsRead(t *testing.T) {
	files := walk(t, committed(t, map[string]string{"a.go": sample, "b.py": "def f(): pass\n"}), Options{})
	if a, b := files["a.go"], files["b.py"]; a.Status != Present || b.Status != Skipped || b.Reason != "needs cgo" {
		t.Errorf("a.go is %s, and b.py is %s: %s", a.Status, b.Status, b.Reason)
	}
}
