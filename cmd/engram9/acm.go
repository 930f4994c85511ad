package main

import "github.com/urfave/cli/v2"

func (s *session) acmCommand() *cli.Command {
	return &cli.Command{
		Name:  "acm",
		Usage: "govern agents with a mandate, and audit their work",
		Description: `A folder with .acm/ in it is governed by its .acm/destination.md. There, an agent may
write through MCP or HTTP only once it has read that mandate and recorded how it understands it.`,
		Subcommands: []*cli.Command{
			s.acmInitCommand(), s.acmConfirmCommand(), s.acmBeginCommand(), s.acmLogCommand(), s.acmCheckCommand(), s.acmProxyCommand(),
		},
	}
}
