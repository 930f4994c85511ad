package eval

import (
	"slices"
	"testing"
)

// A baseline that missed these would flatter us.
func TestBaselinesFindOtherFormsOfAWordAndPreferTheNewest(t *testing.T) {
	texts := []string{"Refunds are retried twice", "The bank is closed", "Refunds are RETRIED never", "Refunds take a week", "Poetry"}
	found, err := baselines(t.Context(), texts, []string{`Do we retry a "refund"?`, "?"})
	if err != nil {
		t.Fatal(err)
	}
	if want := []int{2, 0, 3}; !slices.Equal(found[0].bm25, want) || !slices.Equal(found[0].grep, want) || found[1].bm25 != nil || found[1].grep != nil {
		t.Errorf("got %v, want %v from each and then nothing", found, want)
	}
}
