package compiler

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/testenv"
)

// shorthand builds a log from lines such as "b B >a" (fact b says B and supersedes
// a), "b B <c" (c supersedes it), "r retract b" and "e end b". Facts share a key.
func shorthand(lines ...string) []*event.Event {
	var events []*event.Event
	for i, line := range lines {
		f := strings.Fields(line)
		e := &event.Event{ID: f[0], Kind: event.Fact, Subject: "s", Key: "k", Content: f[1], Timestamp: time.Unix(int64(i), 0)}
		for _, ref := range f[2:] {
			switch ref[0] {
			case '>':
				e.Supersedes = append(e.Supersedes, ref[1:])
			case '<':
				e.SupersededBy = append(e.SupersededBy, ref[1:])
			default:
				e.Kind, e.Targets = event.Kind(f[1]), append(e.Targets, ref)
			}
		}
		e.Line, _ = e.Marshal()
		events = append(events, e)
	}
	return events
}

func TestFold(t *testing.T) {
	for name, c := range map[string]struct{ log, want string }{
		"a chain":                            {"a A, b B >a, c C >b", "a superseded, b superseded, c current"},
		"no clock picks a winner":            {"a A, b B", "a conflict, b conflict"},
		"a later write settles both":         {"a A, b B, c C >a >b", "a superseded, b superseded, c current"},
		"a retraction settles one":           {"a A, b B, r retract b", "a current, b retracted"},
		"a wrong correction":                 {"a A, b B >a, r retract b", "a current, b retracted"},
		"reach passes through a retraction":  {"a A, b B >a, c C >b, r retract b", "a superseded, b retracted, c current"},
		"an end revives nothing":             {"a A, b B >a, e end b", "a superseded, b ended"},
		"a retraction outranks an end":       {"a A, e end a, r retract a", "a retracted"},
		"ended before it was replaced":       {"a A, e end a, b B >a", "a ended, b current"},
		"backdated":                          {"b B, a A <b", "b current, a superseded"},
		"a cycle":                            {"a A >b, b B >a", "a conflict, b conflict"},
		"a cycle replaced from outside":      {"a A >b, b B >a, c C >a", "a superseded, b superseded, c current"},
		"twins share a supersession":         {"a A, t A., b B >t", "a+t superseded, b current"},
		"twins share a retraction":           {"a A, t A, r retract t", "a+t retracted"},
		"a past belief restated":             {"a A, b B >a, c A >b", "a superseded, b superseded, c current"},
		"restated on two branches":           {"a A, b B >a, c A >b, d A >b", "a superseded, b superseded, c+d current"},
		"one id and text unite their claims": {"a A, b B, c C >a, c C >b", "a superseded, b superseded, c current"},
		"one id, two texts":                  {"a A, a B, r retract a~559aead0", "a~559aead0 retracted, a~df7e70e5 current"},
		"a reference to an unmerged event":   {"b B >a", "b current"},
	} {
		var got []string
		for _, b := range Fold(shorthand(strings.Split(c.log, ", ")...)) {
			status := string(b.Status)
			if b.Conflict != nil {
				status = "conflict"
			}
			got = append(got, strings.Join(b.Names(), "+")+" "+status)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func compile(events []*event.Event) map[string][]byte {
	files := make(map[string][]byte)
	for _, p := range Pages(Fold(events)) {
		files[p.Path] = p.Bytes()
	}
	return files
}

func TestOrderAndRepeatsDoNotMatter(t *testing.T) {
	testenv.Property(t, 2000, func(t *rapid.T) {
		lines := testenv.WithPurges(t, testenv.WithMoves(t, testenv.Log(t)), StandIn)
		want := compile(testenv.Events(t, lines))
		again := slices.Concat(lines, rapid.SliceOfN(rapid.SampledFrom(lines), 0, 3).Draw(t, "repeats"))
		got := compile(testenv.Events(t, rapid.Permutation(again).Draw(t, "order")))
		if !maps.EqualFunc(got, want, bytes.Equal) {
			t.Fatalf("log:\n%s\ngot:\n%s\nwant:\n%s", bytes.Join(lines, []byte("\n")), got, want)
		}
		for path, page := range got {
			if Inspect(path, page) != Compiled || strings.Contains(path, "..") {
				t.Fatalf("%s is not a page of ours:\n%s", path, page)
			}
		}
	})
}

func TestLongChain(t *testing.T) {
	lines := []string{"e0 A"}
	for i := 1; i < 20_000; i++ {
		lines = append(lines, fmt.Sprintf("e%d %c >e%d", i, 'A'+i%2, i-1))
	}
	beliefs := Fold(shorthand(lines...))
	if i := slices.IndexFunc(beliefs, func(b *Belief) bool { return b.Status == Current }); i != len(lines)-1 {
		t.Errorf("belief %d of %d is the first that is current", i, len(beliefs))
	}
}
