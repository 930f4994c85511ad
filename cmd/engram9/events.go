package main

import (
	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

func eventsCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:   "events",
		Usage:  "print the whole log as JSON Lines",
		Flags:  []cli.Flag{readScope(fact.Team)},
		Before: expect(0, 0),
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			return store.Events(c.Context, s.out)
		}),
	}
}
