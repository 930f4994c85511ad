package main

import (
	"cmp"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/memory"
)

// modelCommands are those that can use a language model. No other looks at its variables.
var modelCommands = []string{"remember", "recall", "distill", "compile", "sync", "serve", "mcp"}

// earlierForm marks a command line that has -addr or -data and no command. Only there
// does a key alone choose a model, since people start the earlier engram9 that way.
const earlierForm = "earlier-form"

func addModelFlags(c *cli.Command) {
	if !slices.Contains(modelCommands, c.Name) {
		return
	}
	serves := c.Name == "serve"
	c.Flags = append(c.Flags,
		&cli.StringFlag{Name: "model", Usage: "the `NAME` of the model to use; by default none is", EnvVars: []string{"ENGRAM9_MODEL"}},
		&cli.IntFlag{Name: "llm-retry-attempts", Value: model.DefaultAttempts, Hidden: !serves, Usage: "try a call to the model `N` times"},
		&cli.DurationFlag{Name: "llm-retry-backoff", Value: model.DefaultBackoff, Hidden: !serves, Action: notNegative("llm-retry-backoff"),
			Usage: "the `DURATION` before the second attempt, which then doubles"},
		&cli.DurationFlag{Name: "llm-call-timeout", Value: model.DefaultTimeout, Hidden: !serves, Action: notNegative("llm-call-timeout"),
			Usage: "the `DURATION` that one attempt may take; 0 for no limit"})
	if serves {
		c.Flags = append(c.Flags, &cli.BoolFlag{Name: earlierForm, Hidden: true})
	}
}

func notNegative(flag string) func(*cli.Context, time.Duration) error {
	return func(_ *cli.Context, d time.Duration) error {
		if d < 0 {
			return fault.Usage("--%s is %v", flag, d).Next("give a time such as 30s, or 0")
		}
		return nil
	}
}

func modelOptions(c *cli.Context) *memory.ModelOptions {
	if c.Command.Name == "context" || c.Command.Name == "ingest" {
		return &memory.ModelOptions{EmbedOnly: true}
	} else if !slices.Contains(modelCommands, c.Command.Name) {
		return nil
	}
	// For a flag, 0 is none. For an option it is the default.
	const none = -1
	return &memory.ModelOptions{
		Name: c.String("model"), KeySuffices: c.Bool(earlierForm), Attempts: max(c.Int("llm-retry-attempts"), 1),
		Backoff: cmp.Or(c.Duration("llm-retry-backoff"), none), Timeout: cmp.Or(c.Duration("llm-call-timeout"), none),
	}
}
