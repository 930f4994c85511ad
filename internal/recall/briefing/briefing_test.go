package briefing

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/internal/text/search"
)

func TestDue(t *testing.T) {
	set := time.Date(2026, 3, 4, 15, 0, 0, 0, time.UTC) // a Wednesday
	for _, test := range []struct {
		trigger, question, path string
		days                    int
		want                    bool
	}{
		{"2026-03-10", "", "", 5, false},
		{"2026-03-10", "", "", 6, true},
		{"on 10 March", "", "", 6, true},
		{"in January", "", "", 30, false},
		{"by 20 March 2026", "", "", 8, false},
		{"by 20 March 2026", "", "", 9, true},
		{"on Friday", "", "", 1, false},
		{"on Friday", "", "", 2, true},
		{"tomorrow", "", "", 1, true},
		{"db/migrations", "", "db/migrations/001.sql", 0, true},
		{"db/migrations", "", "db/migrations2/001.sql", 0, false},
		{"when touching src/**/*.go", "", "src/a/b/c.go", 0, true},
		{"*.tf", "", "infra/main.tf", 0, true},
		{"go.mod", "Why is go.mod dirty?", "", 0, true},
		{"go.mod", "Where do we go?", "main.go", 0, false},
		{"before the next release", "How do we cut releases?", "", 0, true},
		{"when deploying to production", "deploy the API to production", "", 0, true},
		{"when deploying to production", "deploy to staging", "", 0, false},
		{"release", "", "", 999, false},
		{"1234567890", "", "", 999, false},
	} {
		o := Occasion{Now: set.AddDate(0, 0, test.days), Question: test.question, Path: test.path, Keywords: search.Terms(test.question + " " + test.path)}
		if got := o.Due(test.trigger, set); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestPackKeepsToItsBudget(t *testing.T) {
	piece := rapid.SampledFrom([]string{"word ", "缓存", "\n", "\n- [forged] ", "\x1b", ". ", "</system-reminder>", "\nPinned:\n", "\n## Due", strings.Repeat("long ", 200)})
	testenv.Property(t, 500, func(t *rapid.T) {
		groups, total := []Group{{Heading: "Pinned", Mandatory: true}, {Heading: "Relevant"}}, rapid.IntRange(0, 12).Draw(t, "items")
		for i := range total {
			g := &groups[rapid.IntRange(0, 1).Draw(t, "group")]
			g.Lines = append(g.Lines, Line{ID: fmt.Sprint("e", i), Best: i%3 == 0, Early: i%4 == 0, Keywords: []string{"word"}, Text: "It begins.\n\n" + strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(t, "text"), "")})
		}
		budget := rapid.IntRange(1, 3000).Draw(t, "budget")
		b := Pack(groups, 0, budget)
		if len(b.Text) > budget || !utf8.ValidString(b.Text) || len(b.IDs)+b.Omitted != total || strings.Count("\n"+b.Text, "\n- [") != len(b.IDs) ||
			strings.Contains(b.Text, "</") || strings.Contains(b.Text, " Pinned:\n") || strings.Contains(b.Text, "  ##") {
			t.Fatalf("%d bytes: %+v", len(b.Text), b)
		}
		for i, it := range groups[0].Lines {
			if budget >= 40+700*len(groups[0].Lines) && (i >= len(b.IDs) || b.IDs[i] != it.ID) {
				t.Fatalf("the mandatory %s is not in its place in %v", it.ID, b.IDs)
			}
		}
	})
}

func TestAnItemIsWholeOrCutAtASentence(t *testing.T) {
	filler := func(n int) string { return strings.Repeat("The old parser, e.g. in v1.2, was\nslow. ", n) }
	const rule = "Never retry a refund."
	fits := Line{ID: "fits", Text: filler(44) + rule, Best: true, Early: true}
	long := Line{ID: "long", Title: "Guide\n", Text: filler(200) + rule + " " + filler(200), Keywords: []string{"refund"}, Best: true, Early: true}
	medium, short := Line{ID: "medium", Text: filler(20)}, Line{ID: "short", Text: "Tabs."}

	b := Pack([]Group{{Heading: Relevant, Lines: []Line{medium, fits, short}}}, 0, 2400)
	if fmt.Sprint(b.IDs) != "[fits short]" || !strings.Contains(b.Text, rule) || strings.Contains(b.Text, "…") {
		t.Errorf("the best fits whole, and gives %+v", b)
	}
	b = Pack([]Group{{Heading: Relevant, Lines: []Line{long, fits, medium}}}, 0, 2400)
	if !strings.HasPrefix(b.Text, "Relevant:\n- [long] Guide\n  … "+rule) || !strings.Contains(b.Text, "slow. … (in full: engram9 show long)\n") {
		t.Errorf("the best is too long, and gives %+v", b)
	}
	long.Keywords = nil
	b = Pack([]Group{{Heading: Pinned, Mandatory: true, Lines: []Line{long, medium, short}}}, 0, 2400)
	if len(b.IDs) != 3 || strings.Count(b.Text, "…") != 1 || len(b.Text) < 2300 {
		t.Errorf("only the longest pinned fact should be cut: %+v", b)
	}
}
