package main

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/memory"
)

func TestModelOptions(t *testing.T) {
	t.Setenv("ENGRAM9_MODEL", "")
	defaults := memory.ModelOptions{Attempts: 4, Backoff: 2 * time.Second, Timeout: 90 * time.Second}
	earlier := defaults
	earlier.KeySuffices = true
	for args, want := range map[string]memory.ModelOptions{
		"serve --addr :9090 --data data": defaults,
		"-data data compile":             defaults,
		"-addr :9090 -data data":         earlier,
		"-data data -model m -llm-retry-attempts 0 -llm-retry-backoff 0 -llm-call-timeout 0": {
			Name: "m", KeySuffices: true, Attempts: 1, Backoff: -1, Timeout: -1,
		},
	} {
		var got memory.ModelOptions
		app := (&session{out: newPrinter(io.Discard)}).app()
		for _, command := range app.Commands {
			command.Action = func(c *cli.Context) error { got = *modelOptions(c); return nil }
		}
		line, err := arrange(app, strings.Fields(args))
		if err == nil {
			err = app.Run(append([]string{app.Name}, line.args...))
		}
		if err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", args, got, err, want)
		}
	}
}
