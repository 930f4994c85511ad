package compiler

import (
	"strings"
	"testing"

	"github.com/engram9/engram9/compiler/event"
)

func TestForks(t *testing.T) {
	// These facts have no key, and ids that begin with one letter are one write.
	for name, c := range map[string]struct{ log, want string }{
		"two corrections":              {"x X, a A >x, b B >x", "a b"},
		"further down each chain":      {"x X, a A >x, b B >x, c C >a, d D >b", "c d"},
		"through a retraction":         {"x X, a A >x, b B >x, c C >a, r retract a", "b c"},
		"a fork of a fork":             {"x X, a A >x, b B >x, c C >a, d D >a", "b c d"},
		"a chain":                      {"x X, a A >x, b B >a >x", ""},
		"equal texts":                  {"x X, a A >x, b A. >x", ""},
		"chains that agree in the end": {"x X, a A >x, b B >x, c B >a", ""},
		"parts":                        {"x X, a1 A >x, a2 B >x", ""},
		"parts, each corrected":        {"x X, a1 A >x, a2 B >x, c C >a1, d D >a2", ""},
		"parts and one of them":        {"x X, b A >x, a1 A >x, a2 B >x", ""},
		"parts and a correction":       {"x X, a1 A >x, a2 B >x, c C >x", "a1 a2 c"},
		"a fork of one part":           {"x X, a1 A >x, a2 B >x, c C >a1, d D >a1", "c d"},
		"settled by a retraction":      {"x X, a A >x, b B >x, r retract a", ""},
		"settled by an end":            {"x X, a A >x, b B >x, e end a", ""},
		"settled by replacing both":    {"x X, a A >x, b B >x, c C >a >b", ""},
		"settled, and then parted":     {"x X, a A >x, b B >x, c C >a >b, d1 D >c, d2 E >c", ""},
		"settled by a merge":           {"x X, a A >x, b B >x, m merge a b", ""},
		"the old fact brought back":    {"x X, a A >x, b X >x", ""},
		"a backdated step":             {"x X, b B >x, a A >x <b", ""},
	} {
		events := shorthand(strings.Split(c.log, ", ")...)
		first := make(map[byte]*event.Event)
		for _, e := range events {
			if first[e.ID[0]] == nil {
				first[e.ID[0]] = e
			}
			e.Key, e.Timestamp = "", first[e.ID[0]].Timestamp
		}
		var got []string
		for _, b := range Fold(events) {
			if b.Conflict != nil {
				got = append(got, b.Name)
			}
			if b.Conflict != nil && len(b.Conflict) != len(strings.Fields(c.want)) {
				t.Errorf("%s: %s is in a conflict of %d", name, b.Name, len(b.Conflict))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: %q are in conflict, want %q", name, got, c.want)
		}
		marked := 0
		for _, page := range compile(events) {
			marked += strings.Count(string(page), "engram9 forget")
		}
		if marked != len(got) {
			t.Errorf("%s: the pages mark %d facts as in conflict, want %d", name, marked, len(got))
		}
	}
}
