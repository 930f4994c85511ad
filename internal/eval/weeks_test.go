package eval

import (
	"slices"
	"testing"
)

func TestBullets(t *testing.T) {
	got := Bullets("- Keep each line\r\n  short and plain\n  - a nested one is left\n- These are the steps:\n- Too short\n```\n- this is only code\n```\n* Keep each line short and plain\n")
	if want := []string{"Keep each line short and plain"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
