package viewer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
)

// A change is one entry of the timeline.
type change struct {
	*fact.Change
	Of *record
}

// Verb is c's kind, but tells a fact that replaced another from one that was new.
func (c change) Verb() string {
	if c.Kind == fact.Stated && len(c.Of.Replaces) > 0 {
		return "replaced"
	}
	return string(c.Kind)
}

// filters returns, for each of the timeline's filters, the values that let c through.
func (c change) filters() map[string][]string {
	return map[string][]string{
		"subject": {c.Of.On.Title, c.Of.Subject}, "person": {wording.Name(c.Actor), c.SignerName}, "kind": {c.Verb()},
		"commit": {c.Commit}, "source": {c.Of.Source},
	}
}

// timeline returns the changes that pass a request's filters. site.js does the same for a folder.
func (s *site) timeline(r request) []change {
	if len(r.Query) == 0 {
		return s.changes
	}
	return slices.DeleteFunc(slices.Clone(s.changes), func(c change) bool {
		for name, values := range c.filters() {
			wanted := strings.TrimSpace(r.Query.Get(name))
			if wanted != "" && !slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, wanted) }) {
				return true
			}
		}
		return false
	})
}

// choices are what the filters suggest.
type choices struct{ Subjects, People, Kinds []string }

// Choices is for the timeline's form.
func (s *site) Choices() choices { return s.choices() }

func (s *site) findChoices() choices {
	commonest := func(of func(change) string) []string {
		const most = 100
		counts := make(map[string]int)
		for _, c := range s.changes {
			counts[of(c)]++
		}
		delete(counts, "")
		values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		return slices.Sorted(slices.Values(values[:min(len(values), most)]))
	}
	return choices{
		commonest(func(c change) string { return c.Of.On.Title }), commonest(func(c change) string { return wording.Name(c.Actor) }), commonest(change.Verb),
	}
}

// changeIndex is what a folder's timeline is filtered from.
func (s *site) changeIndex(request) ([]byte, error) {
	type row struct {
		Filters map[string][]string `json:"filters"`
		HTML    string              `json:"html"`
	}
	rows := make([]row, len(s.changes))
	for i, c := range s.changes {
		html, err := view{Site: s, File: "timeline.html", Data: c}.render("change")
		if err != nil {
			return nil, err
		}
		rows[i] = row{c.filters(), string(html)}
	}
	return script(rows)
}

// script hands data to site.js, since a page that is opened from a folder may fetch nothing else.
func script(data any) ([]byte, error) {
	text, err := json.Marshal(data)
	return fmt.Appendf(nil, "window.engram9 = %s;\n", text), err
}
