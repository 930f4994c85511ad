package compiler

import (
	"fmt"
	"strings"
	"testing"

	"github.com/engram9/engram9/compiler/event"
)

// In these logs, a fact whose id begins with m moves the first that it supersedes to the subject of that id.
func TestMoves(t *testing.T) {
	for name, c := range map[string]struct{ log, want string }{
		"a move":                          {"a A, m1 A >a", "m1 current"},
		"twice":                           {"a A, m1 A >a, m2 A >m1", "m2 current"},
		"on two branches":                 {"a A, m1 A >a, m2 A >a", "m2 current"},
		"retracted on another branch":     {"a A, m1 A >a, r retract a", "m1 retracted"},
		"replaced on another branch":      {"a A, m1 A >a, b B >a", "m1 superseded, s current"},
		"said again in the old place":     {"a A, m1 A >a, r retract m1 a, b A", "m1 retracted, s current"},
		"other words cannot pass for one": {"a A, m1 B >a", "s superseded, m1 current"},
	} {
		events := shorthand(strings.Split(c.log, ", ")...)
		for _, e := range events {
			if e.ValidFrom = events[0].Timestamp; strings.HasPrefix(e.ID, "m") {
				e.Subject, e.MovedBy, e.Rewords = e.ID, "al", e.Supersedes[:1]
			}
		}
		var got []string
		for _, b := range Fold(events) {
			got = append(got, fmt.Sprint(b.Slug, " ", b.Status))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}

func TestPageOfFiveFactsFitsOnAScreen(t *testing.T) {
	events := shorthand("a A", "b B", "c C", "d D", "e E")
	for _, e := range events {
		e.ID, e.Key, e.Actor, e.Signer = event.NewID(e.Timestamp), "", "Bo", "Al"
	}
	page := string(compile(events)["semantic/s.md"])
	if lines := strings.Count(page, "\n"); lines > 30 || strings.Count(page, "by Bo on 1970-01-01. Signed by Al.") != 5 {
		t.Errorf("%d lines:\n%s", lines, page)
	}
}
