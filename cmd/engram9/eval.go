package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
)

func (s *session) evalCommand() *cli.Command {
	return &cli.Command{
		Name:        "eval",
		Usage:       "measure what memory is worth, in temporary stores",
		Subcommands: []*cli.Command{s.causalCommand(), s.evolutionCommand(), s.locomoCommand()},
	}
}

// belowFloor returns the failure of a suite, if it has one.
func belowFloor(reasons []string) error {
	if len(reasons) == 0 {
		return nil
	}
	return fault.New("below its floor: %s", strings.Join(reasons, "; "))
}
