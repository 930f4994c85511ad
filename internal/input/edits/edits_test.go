package edits

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/testenv"
)

const fact = `{"timestamp":"2026-01-05T00:00:00Z","kind":"fact","trust_tier":1,"subject":"api",`

var statements = []string{
	fact + `"id":"e1","key":"port","content":"The API listens on 3000."}`,
	fact + `"id":"e2","content":"It stores <b>sessions</b> in ` + "`redis [^e1]`" + `, see *.conf and *.ini","links":[{"page":"semantic/redis.md","title":"Redis"}]}`,
	fact + `"id":"e3","key":"port","content":"The API listens on 8080.","supersedes":["e1"]}`,
	fact + `"id":"e4","content":"No deploys this week.","pin":true,"valid_to":"2026-06-08T12:00:00Z"}`,
	fact + `"id":"e5","content":"To release:\n\n` + "```sh\\nmake release\\n```" + `"}`,
}

var sections = []string{
	fact + `"id":"s1","content":"We use [Postgres](../db.md).","origin":{"place":"a#1"},"section":{"title":"T","headings":["Decision"],"order":1,"path":"../../docs/adr/a.md"}}`,
	fact + `"id":"s2","content":"| A | B |\n|---|---|\n| 1 | 2 |","origin":{"place":"a#2"},"section":{"title":"T","headings":["History"],"order":2}}`,
}

var prose = []string{
	`{"id":"p1","kind":"prose","subject":"api","page":"semantic/api.md","content":"---\ntags: [a]\n---\n# Mine\n\nOwn words.[^1]\n\n[^1]: Own note.\n"}`,
	statements[0],
}

func fold(t rapid.TB, log []string) []*compiler.Belief {
	var lines [][]byte
	for _, line := range log {
		lines = append(lines, []byte(line))
	}
	return compiler.Fold(testenv.Events(t, lines))
}

func describe(set Set, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var parts []string
	for _, c := range set.Changes {
		var part string
		for _, b := range c.Old {
			part += b.Name + " "
		}
		part += "+"
		if c.New.Key != "" {
			part += c.New.Key + "="
		}
		if c.New.Section != nil {
			part += fmt.Sprint(c.New.Section.Order, c.New.Section.Headings)
		}
		if c.New.Pin {
			part += "(pin)"
		}
		parts = append(parts, part+c.New.Content)
	}
	for _, b := range set.Gone {
		parts = append(parts, "-"+b.Name)
	}
	return strings.Join(parts, "; ")
}

func TestRead(t *testing.T) {
	const port = "- **Port:** The API listens on 8080.[^e3]\n"
	for _, test := range []struct {
		name string
		log  []string
		edit []string // pairs of old and new text; "$" is the end of the page
		want string
	}{
		{"typo", statements, []string{"8080.", "8081."}, "e3 +port=The API listens on 8081."},
		{"escapes are undone", statements, []string{"stores", "keeps"}, "e2 +It keeps <b>sessions</b> in `redis [^e1]`, see *.conf and *.ini"},
		{"code", statements, []string{"make release", "make ship"}, "e5 +To release:\n\n```sh\nmake ship\n```"},
		{"deleted", statements, []string{port, ""}, "-e3"},
		{"struck out", statements, []string{"The API listens on 8080.", "~~The API listens on 8080.~~"}, "-e3"},
		{"added", statements, []string{port, port + "- **Owner:** Team [A](https://a.example)\n"}, "+Owner=Team A (https://a.example)"},
		{"appended", statements, []string{"$", "It is *public*.\n"}, "+It is public."},
		{"paragraph with code", statements, []string{"# API\n", "# API\n\nRun:\n\n```\nx\n```\n"}, "+Run:\n\n```\nx\n```"},
		{"copied and changed", statements, []string{port, "- The API is public.[^e3]\n" + port}, "+The API is public."},
		{"retyped without its footnote", statements, []string{port, "- **Port:** 9090\n"}, "e3 +port=9090"},
		{"only its footnote deleted", statements, []string{"8080.[^e3]", "8080."}, ""},
		{"two made one", statements, []string{port, "", "\\*.ini[^e2]", "8080[^e2][^e3]", "It stores \\<b>sessions\\</b> in `redis [^e1]`, see \\*.conf and ", ""}, "e2 e3 +8080"},
		{"unpinned", statements, []string{"pinned; ", ""}, "e4 +No deploys this week."},
		{"pinned", statements, []string{"8080.", "8080. _(pinned)_"}, "e3 +port=(pin)The API listens on 8080."},
		{"reformatted", statements, []string{"\n- ", "\n* ", "listens on 8080", "listens\n  on **8080**", "# API", "API\n===", `"API"`, "'API'", "\n", "\r\n"}, ""},
		{"history deleted", statements, []string{"- ~~The API listens on 3000.~~ (superseded 2026-01-05)[^e1]", ""}, ""},
		{"related", statements, []string{"(redis.md)\n", "(redis.md)\n- [Auth](auth.md)\n"}, "+See also: Auth"},
		{"title", statements, []string{"# API", "# Our API"}, "+# Our API\n"},
		{"frontmatter", statements, []string{"type: concept", "type: concept\nstatus: draft\ntags: [a]"}, "+---\nstatus: draft\ntags: [a]\n---\n\n# API\n"},
		{"new section", statements, []string{"## Related", "## Why\n\nBecause.\n\n## Related"}, "+4 [Why]Because."},
		{"history edited", statements, []string{"on 3000", "on 3001"}, "error: history cannot be edited"},
		{"footnote edited", statements, []string{"[^e3]: Stated", "[^e3]: Guessed"}, "error: footnotes say"},
		{"regrouped", statements, []string{port, "\n## Network\n\n" + port}, "error: facts are listed together"},
		{"broken frontmatter", statements, []string{"type: concept", "type: [concept"}, "error: "},
		{"conflict markers", statements, []string{port, "<<<<<<< HEAD\n" + port}, "error: a merge left"},

		{"section, with links stored as its file has them", sections, []string{"We use", "We love"}, "s1 +1 [Decision]We love [Postgres](../db.md)."},
		{"heading", sections, []string{"## Decision", "## Choice"}, "s1 +1 [Choice]We use [Postgres](../db.md)."},
		{"text after a section", sections, []string{"[^s1]\n", "[^s1]\n\nMore.\n"}, "+1.5 [Decision]More."},
		{"table padded", sections, []string{"| A | B |\n|---|---|", "| A   | B   |\n| --- | --- |"}, ""},
		{"section deleted, heading left", sections, []string{"| A | B |\n|---|---|\n| 1 | 2 |\n\nSource: [^s2]\n", ""}, "-s2"},

		{"prose", prose, []string{"Own words", "New words"}, "p1 +---\ntags: [a]\n---\n\n# Mine\n\nNew words.[^1]\n\n[^1]: Own note.\n"},
		{"prose without its footnote", prose, []string{"Source: [^p1]\n", ""}, ""},
		{"own key deleted", prose, []string{"tags: [a]\n", ""}, "p1 +# Mine\n\nOwn words.[^1]\n\n[^1]: Own note.\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			beliefs := fold(t, test.log)
			page := compiler.Pages(beliefs)[0]
			text := string(page.Bytes()) + "$"
			for pair := range slices.Chunk(test.edit, 2) {
				if !strings.Contains(text, pair[0]) {
					t.Fatalf("no %q in\n%s", pair[0], text)
				}
				text = strings.ReplaceAll(text, pair[0], pair[1])
			}
			got := describe(Read(page.Path, beliefs, strings.TrimSuffix(text, "$")))
			if got != test.want && !(strings.HasPrefix(test.want, "error") && strings.HasPrefix(got, test.want)) {
				t.Errorf("got  %q\nwant %q\n%s", got, test.want, text)
			}
		})
	}
}

// However awkward its text, and whatever has happened in the log since, a page
// that nobody changed holds no edit.
func TestAnUntouchedPageHoldsNoEdit(t *testing.T) {
	pieces := []string{
		"word", "other", " ", " ", "\n", "\n\n", "- ", "1. ", "# ", "> ", "**", "_", "~~", "`", "```", "|", ":", "\\", "<b>", "&amp;",
		"[^e1]", "[^e1]: ", "[a](b.md)", "https://a.example/x_y", "_(pinned)_", "Source: ", "**Key:** ", "[!NOTE]", "---", "    ",
	}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8), func(s []string) string { return strings.Join(s, "") + "x" })
	testenv.Property(t, 1500, func(t *rapid.T) {
		events := make([]*event.Event, rapid.IntRange(1, 6).Draw(t, "events"))
		for i := range events {
			e := &event.Event{ID: fmt.Sprint("e", i), Seq: int64(i), Kind: event.Fact, Subject: "api", Content: text.Draw(t, "text")}
			older := []string{fmt.Sprint("e", rapid.IntRange(-1, i-1).Draw(t, "older"))}
			switch rapid.IntRange(0, 5).Draw(t, "kind") {
			case 0:
				e.Kind, e.Targets = event.Retract, older
			case 1:
				e.Section = &event.Section{Title: "T", Headings: rapid.SliceOfN(text, 0, 2).Draw(t, "headings")}
			case 2:
				e.Key, e.Pin = "port", true
			case 3:
				e.Supersedes = older
			}
			events[i] = e
		}
		for _, page := range compiler.Pages(compiler.Fold(events[:rapid.IntRange(1, len(events)).Draw(t, "published")])) {
			set, err := Read(page.Path, compiler.Fold(events), string(page.Bytes()))
			if got := describe(set, err); got != "" {
				t.Fatalf("read %q in\n%s", got, page.Bytes())
			}
		}
	})
}
