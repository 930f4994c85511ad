package memory_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

func TestInferredFailuresWithholdAnAgentsFactLongBeforeAPersons(t *testing.T) {
	ctx := t.Context()
	ok := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	team, err := memory.Open(ctx, testenv.Repo(t), memory.Options{Create: true})
	ok(err)
	defer team.Close()
	s := team.With(memory.Scopes{})
	persons, err := s.Remember(ctx, memory.Statement{Text: "Seed the database with `make seed`"})
	ok(err)
	agents, err := s.Remember(ctx, memory.Statement{Text: "Docs are built by `make site`", Trust: event.T2})
	ok(err)
	for i := range 3 {
		a, err := s.Activity(ctx, fmt.Sprint(i), "")
		ok(err)
		ok(a.Gave(persons.Facts...))
		ok(a.Recalled(`{"results":[{"id":"` + agents.Facts[0] + `"}]}`))
		for _, command := range []string{"make seed", "make site"} {
			_, err = a.Acted(ctx, memory.Action{Command: command, Output: "make: command not found", Failed: true})
			ok(err)
		}
		ok(s.InferCredit(ctx, fmt.Sprint(i)))
	}
	c, err := s.Context(ctx, memory.Task{})
	ok(err)
	if !strings.Contains(c.Context, "make seed") || strings.Contains(c.Context, "make site") {
		t.Errorf("got %q", c.Context)
	}
	sessions, err := s.Sessions(ctx, 2)
	ok(err)
	if len(sessions) != 2 || len(sessions[0].Given) != 2 || sessions[0].Given[1].Result != event.Failure {
		t.Errorf("got %+v", sessions)
	}
	if private, _ := team.Sessions(ctx, 0); len(private) > 0 {
		t.Errorf("the team's store tells of sessions: %+v", private)
	}
}
