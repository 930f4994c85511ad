package main

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/serve/connect"
	"github.com/engram9/engram9/internal/serve/mcpserver"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/memory"
)

func connectCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "connect", ArgsUsage: "[" + strings.Join(connect.Agents(), "|") + "]",
		Usage: "set a coding agent up to use this project's memory",
		Description: `Adds the MCP server, hooks and a few lines of instructions to the project's settings; with no
name, for every agent that the project shows signs of. All else in those files stays as it is,
and nothing is committed. "engram9 doctor" checks the result.`,
		Flags:  []cli.Flag{switchFlag("remove", "take out what connect added"), toolsFlag()},
		Before: expect(0, 1),
		Action: func(c *cli.Context) error {
			var tools string
			if c.IsSet("tools") {
				sets, err := mcpserver.ParseSets(c.String("tools"))
				if err != nil {
					return err
				}
				tools = sets.String()
			}
			r, err := connect.Run(".", c.Args().First(), tools, c.Bool("remove"))
			if err != nil {
				return err
			}
			var commits string
			var digests bool
			if !c.Bool("remove") {
				commits = s.checkConnection(c.Context, r.Project, c.String("data"))
				digests = r.Agent != "vscode" && keepsSessions(c.Context, r.Project, c.String("data")) // VS Code has no hooks
			}
			return s.report(r, func() { describeConnection(s.out, r, c.Bool("remove"), digests, commits) })
		},
	}
}

func describeConnection(out *printer, r connect.Result, removed, digests bool, commits string) {
	changed, agents := slices.ContainsFunc(r.Files, connect.Change.Changed), strings.Join(r.Titles, ", ")
	switch {
	case removed && changed:
		out.line("Disconnected %s in %s. The store is as it was.", agents, r.Project)
	case removed && agents == "":
		out.line("No agent is connected in %s.", r.Project)
	case removed:
		out.line("%s is not connected in %s.", agents, r.Project)
	case changed:
		out.line("Connected %s in %s.", agents, r.Project)
	default:
		out.line("Nothing to change: already connected %s in %s.", agents, r.Project)
	}
	for _, f := range r.Files {
		if f.Action == connect.Kept {
			f.Holds += "; " + f.Why
		} else if !changed {
			continue
		}
		out.line("  %-9s %s %s", f.Action, f.Path, out.paint(faint, "("+f.Holds+")"))
	}
	if removed {
		return
	}
	if digests {
		out.line(`A redacted digest of each session (your prompts, the closing replies) is kept for 60 days in .git/engram9-private/sessions, never in a commit; ENGRAM9_SESSIONS=off, or "sessions: off" in engram9.yaml, keeps none.`)
	}
	out.line("The agent's own memory is left as it is. This one is shared by all your agents, and is private until you run \"engram9 share\".")
	out.line("%s", commits)
	if changed {
		for _, step := range r.Next {
			out.line("%s", step)
		}
		out.line("Commit these files to connect your team.")
	}
}

// checkConnection warns of what would keep the agent from its memory, and returns
// a sentence on where its commits will go.
func (s *session) checkConnection(ctx context.Context, project, data string) string {
	if _, err := exec.LookPath("engram9"); err != nil {
		s.log.notice("engram9 is not on PATH, so the agent cannot start it", "move the program into a folder that is")
	}
	store, err := memory.Find(ctx, project)
	if data != "" {
		s.log.notice("the settings name no store, since they are shared", "for one that is not the nearest, set ENGRAM9_DATA where the agent starts")
	} else if err != nil {
		s.log.notice(err.Error(), `run "engram9 init" to make one`)
	}
	top, branch := checkedOut(ctx, project)
	if storeTop, storeBranch := checkedOut(ctx, cmp.Or(data, store, project)); storeTop != top && storeBranch != "" {
		return "What you share will land on the store's own branch, " + storeBranch + ", apart from your code."
	}
	if branch != "" {
		branch = " (now " + branch + ")"
	}
	return "What you share will land on the current branch" + branch + `. "engram9 init --branch NAME" makes a store that keeps it apart.`
}

// keepsSessions reports whether the project's hooks will keep digests. With no store
// to read, the default settings apply.
func keepsSessions(ctx context.Context, project, data string) bool {
	found, _ := memory.Find(ctx, project)
	f, err := folder.Open(ctx, cmp.Or(data, found, project), false)
	if err != nil {
		return new(folder.Folder).KeepsSessions()
	}
	defer f.Close()
	return f.KeepsSessions()
}

// checkedOut returns the top and the branch of the work tree that holds dir, if any.
func checkedOut(ctx context.Context, dir string) (top, branch string) {
	repo, err := gitstore.Open(ctx, dir)
	if err != nil {
		return "", ""
	}
	defer repo.Close()
	head, _ := repo.Head(ctx)
	return repo.Root(), head.Branch
}
