package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

func initCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "init", ArgsUsage: "[DIR]",
		Usage: "set up a store",
		Description: `DIR is "knowledge" at the top of the repository unless given. Outside a repository it
becomes one. In a clone that has a store already, init lets git verify its commits.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "branch", Usage: "keep the store on a branch `NAME` of its own, checked out in DIR or the git directory"},
			&cli.StringFlag{Name: "ci", Usage: "write a workflow for `HOST`, github or gitlab, and leave the pages to it"},
		},
		Before: expect(0, 1),
		Action: func(c *cli.Context) error {
			for _, flag := range []string{"branch", "ci"} {
				if c.IsSet(flag) && c.String(flag) == "" {
					return fault.Usage("--%s is empty", flag).Next("give it a value, or leave it out")
				}
			}
			opts := s.options()
			opts.Branch, opts.CI = c.String("branch"), c.String("ci")
			r, err := memory.Init(c.Context, cmp.Or(c.Args().First(), c.String("data")), opts)
			if err != nil {
				return err
			}
			return s.report(r, func() { describeInit(s.out, c, r) })
		},
	}
}

func describeInit(out *printer, c *cli.Context, r report.Initialised) {
	switch {
	case !r.Created:
		out.line("%s is a store already, and git can verify its commits.", r.Store)
	case r.OwnBranch:
		out.line("Set up a store on the branch %s, checked out in %s.", r.Publish, r.Store)
	case r.Workflow != "":
		out.line("Set up a store in %s.", r.Store)
	default:
		out.line("Set up a store in %s. Writes on %s update its pages.", r.Store, r.Publish)
	}
	if r.Workflow != "" {
		out.line("%s checks pull requests and compiles the pages on %s.", r.Workflow, r.Publish)
		out.line("Before you push, set these in the repository's CI settings:")
		out.line("")
		out.line("  ENGRAM9_SIGNING_KEY  secret: a private SSH key with no passphrase")
		out.line("  ENGRAM9_ARCHIVE      variable: the URL of a release archive for Linux, with its checksum in ENGRAM9_SHA256")
		out.line("  ENGRAM9_SOURCE       variable, instead: a git URL of engram9's source; set neither if runners have engram9")
		out.line("  ENGRAM9_PUSH_TOKEN   secret: a token that may push to %s, unless the job's own may", r.Publish)
		if strings.EqualFold(strings.TrimSpace(c.String("ci")), "gitlab") {
			out.line("")
			out.line("For the memory diff as a comment on each merge request, also set ENGRAM9_COMMENT_TOKEN: a Reporter's")
			out.line("project access token with the api scope, masked, in the environment scope engram9-comment.")
		}
		return
	}
	if !r.Created {
		return
	}
	out.line("")
	out.line(`  engram9 remember "The API listens on port 8080"`)
	out.line(`  engram9 recall "Which port does the API use?"`)
	if r.OwnBranch {
		out.line(`  engram9 sync`)
	}
	if l, _ := embedding.OpenLibrary(); l.Current == "" && os.Getenv("ENGRAM9_EMBED_MODEL") == "" {
		out.line("")
		out.line(`To find facts by meaning as well as by words, run "engram9 model pull" (%d MB, once).`, embedding.Offers()[0].Megabytes)
	}
	if found, _ := memory.Find(c.Context, "."); filepath.ToSlash(found) != r.Store {
		out.line("")
		out.line("From this folder, name it with --data or ENGRAM9_DATA.")
	}
}
