package search

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

// bearing scores a text in a store of so many like it, of which a share has each word of the prompt.
func bearing(prompt, text string, texts int, share float64) float64 {
	q, corpus := Parse(prompt, time.Time{}), NewCorpus(int64(texts), 10*int64(texts))
	var lists []List
	for _, t := range q.Terms {
		lists = append(lists, corpus.List(t, make([]Posting, 1+int(share*float64(texts)))))
	}
	return q.Bearing(Document{Text: text}, lists, texts)
}

func TestBearingTellsAMatchFromChanceAtAnySize(t *testing.T) {
	for _, texts := range []int{1, 5, 500, 50_000} {
		for _, c := range []struct {
			prompt, text string
			bears        bool
		}{
			{"How long are invoices kept in the archive?", "The archive keeps invoices for seven years", true},
			{"fix rejectBySize", "Check for nil in rejectBySize", true},
			{"刷新缓存", "每天刷新缓存", true},
			{"rename this variable", "Rename variable", false},
			{"yes, go on", "Yes, go on", false},
			{"Write a haiku", "The archive keeps invoices", false},
		} {
			if bits := bearing(c.prompt, c.text, texts, 0); bits > 4 != c.bears {
				t.Errorf("among %d, %q bears on %q by %.1f bits", texts, c.text, c.prompt, bits)
			}
		}
	}
}

func TestWhatMakesAMatchLikelierByChanceLowersItsBearing(t *testing.T) {
	const prompt, text = "refund ledger", "The ledger records each refund"
	const other = " apple birch cedar daisy elm fern gorse hazel iris juniper"
	plain := bearing(prompt, text, 1000, 0)
	for name, bits := range map[string]float64{
		"a longer prompt": bearing(prompt+other, text, 1000, 0),
		"a longer text":   bearing(prompt, text+strings.Repeat(other, 10), 1000, 0),
		"common words":    bearing(prompt, text, 1000, 0.1),
		"fewer words":     bearing(prompt, "The ledger", 1000, 0),
	} {
		if bits > plain-3 {
			t.Errorf("with %s the bearing is %.1f, beside %.1f", name, bits, plain)
		}
	}
	if path, word := bearing("src/pay/ledger.go", "src/pay/ledger.go", 5, 0), bearing("ledger", "ledger", 5, 0); math.Abs(path-word) > 1 {
		t.Errorf("a path counts for %.1f bits, and one word for %.1f", path, word)
	}
}

func TestOnlyALongPromptHasEnds(t *testing.T) {
	if got := Ends("Why?\nBecause."); got != nil {
		t.Errorf("a short prompt has the ends %q", got)
	}
	if got := Ends("\nLook:\n" + strings.Repeat("at line 7\n", 100) + "Why?\n"); !slices.Equal(got, []string{"Look:", "Why?"}) {
		t.Errorf("the ends are %q", got)
	}
}

func TestALongTextStandsOnItsBestSentence(t *testing.T) {
	const prompt, rule = "Retry a refund when the bank times out", "The bank pays a retried refund twice. "
	filler := strings.Repeat("Several modules were moved, and their imports were sorted to match the layout that was agreed on. ", 12)
	apart := "The bank is named. " + filler + "A refund is shown. " + filler[:98] + "Uploads are retried."
	together, scattered := bearing(prompt, filler+rule+filler[:98], 400, 0.002), bearing(prompt, apart, 400, 0.002)
	if together < 3 || together < scattered+3 {
		t.Errorf("%.1f bits in one sentence, and %.1f scattered", together, scattered)
	}
}
