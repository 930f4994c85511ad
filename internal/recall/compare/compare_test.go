package compare

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/testenv"
)

func unsealed(e *event.Event) Seal { return Seal{Verdict: "unsigned", Byline: e.Actor} }

func same(s string) string { return s }

func TestFoldingWhatIsRelatedEqualsFoldingAll(t *testing.T) {
	testenv.Property(t, 300, func(t *rapid.T) {
		c := Change{Seal: unsealed}
		for _, e := range testenv.Events(t, testenv.WithMoves(t, testenv.Log(t))) {
			list := rapid.SampledFrom([]*[]*event.Event{&c.Kept, &c.Kept, &c.Kept, &c.Kept, &c.Added, &c.Removed}).Draw(t, "side")
			*list = append(*list, e)
		}
		want := of(c, &censor{}, compiler.Fold(slices.Concat(c.Kept, c.Removed)), compiler.Fold(slices.Concat(c.Kept, c.Added)))
		if got := Of(c); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
		if got := Outline(of(c, &censor{}, compiler.Fold(c.Kept), compiler.Fold(c.Kept))); got != nil {
			t.Fatalf("a log differs from itself: %+v", got)
		}
	})
}

func stated(id, subject, key, content string) *event.Event {
	return &event.Event{ID: id, Kind: event.Fact, Subject: subject, Key: key, Content: content}
}

func TestOnlyNewConflictsCount(t *testing.T) {
	base := []*event.Event{stated("a", "api", "port", "80"), stated("b", "api", "port", "81")}
	if r := Of(Change{Kept: base, Added: []*event.Event{stated("c", "api", "host", "x")}, Seal: unsealed}); len(r.Conflicts) != 0 {
		t.Errorf("the base's own conflict is blamed on the branch: %+v", r.Conflicts)
	}
	r := Of(Change{Kept: base, Added: []*event.Event{stated("c; ls", "api", "port", "82")}, Seal: unsealed})
	if len(r.Conflicts) != 1 || len(r.Conflicts[0].Facts) != 3 || r.Conflicts[0].Facts[2].Settle != "engram9 forget 'c; ls'" {
		t.Errorf("got %+v", r.Conflicts)
	}
}

func TestMarkdownFitsACommentAndKeepsConflicts(t *testing.T) {
	c := Change{Kept: []*event.Event{stated("old", "zoo", "port", "80")}, Added: []*event.Event{stated("new", "zoo", "port", "81")}, Seal: unsealed}
	for i := range 2000 {
		c.Added = append(c.Added, stated(fmt.Sprint(i), fmt.Sprint("subject ", i), "", strings.Repeat("wörd ", 30)))
	}
	got := Markdown(Outline(Of(c)), same)
	if len(got) > commentLimit || len(got) < commentLimit*9/10 {
		t.Errorf("%d bytes", len(got))
	}
	for _, want := range []string{"engram9 forget old", "engram9 forget new", " of 2001 under Added", "2001 of 2001 under Pages"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q", want)
		}
	}
}

func TestStatedFactsComeFirstAndWhole(t *testing.T) {
	c := Change{Seal: unsealed}
	for i := range 600 {
		old, next := stated(fmt.Sprint("old", i), fmt.Sprint("a", i), "", "short"), stated(fmt.Sprint("new", i), fmt.Sprint("a", i), "", strings.Repeat("long ", 99))
		old.Origin, next.Origin = &event.Origin{Place: "a#b"}, &event.Origin{Place: "a#b"}
		if i%2 == 0 {
			next.Supersedes = []string{old.ID}
		}
		c.Kept, c.Added = append(c.Kept, old), append(c.Added, next)
	}
	const facts = 2 * manyOnAPage
	for i := range facts {
		c.Added = append(c.Added, stated(fmt.Sprint(i), "zoo", "", fmt.Sprint("Told ", i)))
	}
	got := Markdown(Outline(Of(c)), same)
	first, _, _ := strings.Cut(got, "### Superseded (ingested)")
	if strings.Count(first, "`Told ") != facts || strings.Contains(first, "long") || !strings.Contains(got, "300 of 300 under Added (ingested)") {
		t.Errorf("got:\n%.3000s", got)
	}
}

func TestUsersTextStaysInCode(t *testing.T) {
	pieces := []string{"@ZZ", "#123ZZ", "<b>ZZ", "`", "``", "\n```\n", "\n````", "\n", " ", "~~", "**", `\`, "\n/close ZZ", "[ZZ](ZZ)", "|", "\n\n# ZZ"}
	words := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6), func(p []string) string { return strings.Join(p, "") })
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()
	testenv.Property(t, 300, func(t *rapid.T) {
		draw := func() string { return words.Draw(t, "text") }
		old, next := stated("old", draw(), draw(), draw()), stated(draw(), draw(), draw(), draw())
		next.Supersedes, next.Actor, next.Source = []string{"old"}, draw(), draw()
		source := []byte(Markdown(Outline(Of(Change{
			Kept: []*event.Event{old}, Added: []*event.Event{next, stated(draw(), next.Subject, next.Key, draw())}, Seal: unsealed,
			Files: []FileChange{{Path: "wiki/" + draw() + ".md", Old: []byte(draw()), New: []byte(draw())}},
		})), same))
		if strings.Contains(string(source), "\n/") { // older GitLabs find quick actions without parsing
			t.Fatalf("a line begins with a slash in:\n%s", source)
		}
		ast.Walk(parser.Parse(text.NewReader(source)), func(n ast.Node, _ bool) (ast.WalkStatus, error) {
			switch n := n.(type) {
			case *ast.CodeSpan:
				return ast.WalkSkipChildren, nil
			case *ast.HTMLBlock:
				if html := string(n.Lines().Value(source)); html != "<details><summary>Pages</summary>\n" && html != "</details>\n" {
					t.Fatalf("%q in:\n%s", html, source)
				}
			case *ast.RawHTML, *ast.Link:
				t.Fatalf("%s in:\n%s", n.Kind(), source)
			case *ast.Text:
				if value := string(n.Value(source)); strings.Contains(value, "ZZ") || strings.ContainsAny(value, "`*~") {
					t.Fatalf("%q is outside code in:\n%s", value, source)
				}
			}
			return ast.WalkContinue, nil
		})
	})
}
