package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

// A group is some commands, under a heading of the help.
type group struct {
	heading  string
	commands []*cli.Command
}

func (s *session) groups() []group {
	under := func(heading string, commands ...*cli.Command) group { return group{heading, commands} }
	return []group{
		under("EVERY DAY", initCommand(s), rememberCommand(s), recallCommand(s), historyCommand(s), compileCommand(s)),
		under("ADD", ingestCommand(s), distillCommand(s), repoCommand(s), outcomeCommand(s)),
		under("LOOK", listCommand(s), showCommand(s), viewCommand(s), contextCommand(s), statusCommand(s), eventsCommand(s)),
		under("TIDY", reviewCommand(s), forgetCommand(s), undoCommand(s), moveCommand(s), archiveCommand(s), restoreCommand(s), upgradeCommand(s)),
		under("SHARE", inboxCommand(s), shareCommand(s), diffCommand(s), verifyCommand(s), syncCommand(s)),
		under("AGENTS", connectCommand(s), doctorCommand(s), mcpCommand(s), serveCommand(s), hookCommand(s), acmCommand(s), executionCommand(s)),
		under("OKF BUNDLES", validateCommand(s), migrateCommand(s), importCommand(s), exportCommand(s)),
		under("OTHER", modelCommand(s), demoCommand(s), evalCommand(s), completionCommand(s), manCommand(s), mergeDriverCommand(s)),
	}
}

// overview is the help of the program. The library's own would sort the groups by name.
func overview(groups []group) string {
	var text strings.Builder
	text.WriteString("engram9 - memory for AI agents, kept in git\n\nUSAGE:\n   engram9 COMMAND [ARGUMENTS] [FLAGS]\n")
	for _, g := range groups {
		fmt.Fprintf(&text, "\n%s:\n", g.heading)
		for _, c := range g.commands {
			fmt.Fprintf(&text, "   %-12s %s\n", c.Name, c.Usage)
		}
	}
	return text.String() + "\n\"engram9 COMMAND --help\" lists a command's flags, and \"engram9 --version\" prints the version.\n"
}
