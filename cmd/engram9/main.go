// Command engram9 keeps what coding agents learn in git: an append-only log of
// events, compiled into Markdown pages, with every write a signed commit.
package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

func main() {
	delayCollection()
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// ballast is never touched, so it takes no memory, but the collector counts it and runs less often.
//
//lint:ignore U1000 nothing reads it
var ballast []byte

// delayCollection puts the first collection off until 32 MiB, before which most commands end.
func delayCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([16]byte), func(percent int) {
		ballast = make([]byte, 12<<20)
		debug.SetGCPercent(percent)
	}, usual)
}

// A session is one run of the program.
type session struct {
	stdin  io.Reader
	out    *printer
	log    *console
	asJSON bool
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	s := &session{stdin: stdin, out: newPrinter(stdout), log: newConsole(stderr)}
	defer s.log.endProgress()
	app := s.app()
	line, err := arrange(app, args)
	s.asJSON = line.json
	switch {
	case line.version:
		err = s.report(struct {
			Version string `json:"version"`
		}{app.Version}, func() { s.out.line("engram9 version %s", app.Version) })
	case err == nil:
		err = app.RunContext(context.Background(), append([]string{app.Name}, line.args...))
	}
	// To an agent's host, any other status is a complaint and 2 is a veto.
	if status := s.exit(err); !isHook(args, line) {
		return status
	}
	return 0
}

func isHook(args []string, line commandLine) bool {
	return len(args) > 0 && args[0] == hookName || len(line.args) > 0 && line.args[0] == hookName
}

func (s *session) app() *cli.App {
	app := &cli.App{
		Name:            "engram9",
		HelpName:        "engram9",
		Version:         version(),
		HideHelpCommand: true,
		Writer:          s.out.w,
		ErrWriter:       io.Discard,
		ExitErrHandler:  func(*cli.Context, error) {},
		OnUsageError:    usageError,
	}
	groups := s.groups()
	app.CustomAppHelpTemplate = overview(groups)
	for _, g := range groups {
		app.Commands = append(app.Commands, g.commands...)
	}
	for _, c := range app.Commands {
		addModelFlags(c)
		addCommonParts(c, app.Name)
		c.HelpName = c.Name // the library puts the program's name before these, and no others
	}
	return app
}

// addCommonParts gives a command, and those below it, what every command has.
func addCommonParts(c *cli.Command, above string) {
	c.HelpName = above + " " + c.Name
	c.HideHelpCommand, c.OnUsageError = true, usageError
	for _, sub := range c.Subcommands {
		addCommonParts(sub, c.HelpName)
		c.ArgsUsage = "COMMAND [ARGUMENTS]"
	}
	c.UsageText = strings.TrimSpace(c.HelpName+" "+c.ArgsUsage) + " [FLAGS]"
	if len(c.Subcommands) == 0 {
		c.Flags = append(c.Flags,
			&cli.StringFlag{Name: "data", Usage: "the store's `DIR`; by default the nearest one", EnvVars: []string{"ENGRAM9_DATA"}, TakesFile: true},
			switchFlag("json", "print one JSON object"))
	}
}

// release is set by the linker, in a released program.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return "devel"
}

func (s *session) options() memory.Options {
	return memory.Options{Notify: s.log.notify, Progress: s.log.progress}
}

// An access says whether a command may set up the folder that --data names.
type access bool

const (
	reading access = false
	writing access = true
)

// withStore returns an action that runs on the store that the command line means.
func (s *session) withStore(mode access, action func(*cli.Context, *memory.Store) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		scopes, err := scopesOf(c)
		if err != nil {
			return err
		}
		dir, opts := c.String("data"), s.options()
		opts.Models, opts.Create = modelOptions(c), dir != "" && mode == writing
		if dir == "" && scopes != nil && cmp.Or(scopes.Read, scopes.Write) == fact.Global {
			if dir, err = memory.Find(c.Context, "."); fault.IsUsage(err) { // global memory needs no project
				dir, opts.Create = folder.DefaultDir, true
			}
		}
		store, err := openStore(c.Context, dir, opts)
		if err != nil {
			return err
		}
		defer store.Close()
		if scopes != nil {
			store = store.With(*scopes)
		}
		return action(c, store)
	}
}

// openStore opens the store in dir or, if that is empty, the nearest one.
func openStore(ctx context.Context, dir string, opts memory.Options) (_ *memory.Store, err error) {
	if dir == "" {
		if dir, err = memory.Find(ctx, "."); err != nil {
			return nil, err
		}
	}
	return memory.Open(ctx, dir, opts)
}

// report prints a command's result, as JSON or else through describe.
func (s *session) report(result any, describe func()) error {
	s.log.endProgress()
	if s.asJSON {
		s.out.json(result)
	} else {
		describe()
	}
	return s.out.err
}

// exit reports err and returns the exit status.
func (s *session) exit(err error) int {
	if err == nil {
		return 0
	}
	err = explainSandbox(err)
	s.log.sayAll("error", red, fault.Split(err))
	if s.asJSON && !s.out.used {
		var code string
		if refusal, ok := errors.AsType[*execution.Refusal](err); ok {
			code = refusal.Code
		}
		s.out.json(struct {
			Error string `json:"error"`
			Hint  string `json:"hint"`
			Code  string `json:"code,omitempty"`
		}{err.Error(), fault.Hint(err), code})
	}
	if fault.IsUsage(err) {
		return 2
	}
	return 1
}
