package main

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/serve/mcpserver"
	"github.com/engram9/engram9/memory"
)

func mcpCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:  "mcp",
		Usage: "serve memory to an agent over MCP, on standard input and output",
		Description: `An agent starts this itself; "engram9 connect" sets that up.
The store is --data, else the nearest to CLAUDE_PROJECT_DIR or the working folder.
What the agent writes is personal, and waits in "engram9 inbox". With --scope team, each write
is a commit on the current branch instead.`,
		Flags:  []cli.Flag{toolsFlag(), writeScope("personal")},
		Before: expect(0, 0),
		Action: func(c *cli.Context) error {
			s.asJSON = false // stdout is the protocol's
			sets, err := mcpserver.ParseSets(c.String("tools"))
			if err != nil {
				return err
			}
			scopes, err := scopesOf(c)
			if err != nil {
				return err
			}
			late := &lateStore{scopes: memory.Scopes{Write: scopes.Write, Agent: true}, dir: c.String("data"), options: memory.Options{Notify: s.log.notify, Models: modelOptions(c)}}
			defer late.close()
			if late.dir != "" {
				late.options.Create = true
				if late.dir, err = filepath.Abs(late.dir); err != nil {
					return err
				}
			}
			// The paths that the agent gives start there too.
			if project := os.Getenv("CLAUDE_PROJECT_DIR"); project != "" {
				if err := os.Chdir(project); err != nil {
					return fault.Usage("CLAUDE_PROJECT_DIR: %w", err).Next("unset it, or name the project's folder")
				}
			}
			if err := mcpserver.Serve(c.Context, late.open, sets, c.App.Version, s.stdin, s.out.w); err != nil {
				return fault.New("the connection failed: %w", err)
			}
			return nil
		},
	}
}

// A lateStore is opened when first needed, so one made after the agent began is found.
type lateStore struct {
	mu      sync.Mutex
	dir     string // the nearest if empty
	options memory.Options
	scopes  memory.Scopes
	store   *memory.Store
}

func (l *lateStore) open(ctx context.Context) (_ *memory.Store, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.store == nil {
		if l.store, err = openStore(context.WithoutCancel(ctx), l.dir, l.options); err != nil {
			return nil, err
		}
	}
	return l.store.With(l.scopes), nil
}

func (l *lateStore) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.store != nil {
		l.store.Close()
	}
}
