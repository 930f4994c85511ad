package main

import (
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/serve/viewer"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
)

func viewCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:  "view",
		Usage: "browse the store: search, pages, timeline, graph and review",
		Description: `Serves a read-only site on this machine, or writes it as static files. It loads nothing from the network.
The address that it prints also shows your private memory, inbox and sessions. The files never do.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "addr", Value: "127.0.0.1:0", Usage: "listen on `HOST:PORT`, a loopback one; port 0 picks a free one"},
			&cli.StringFlag{Name: "out", Usage: "write the site to `DIR` instead", TakesFile: true},
		},
		Before: expect(0, 0),
		Action: s.withStore(reading, s.view),
	}
}

func (s *session) view(c *cli.Context, store *memory.Store) error {
	if out, _ := filepath.Abs(c.String("out")); c.IsSet("out") && strings.HasPrefix(filepath.ToSlash(out)+"/", store.Dir()+"/wiki/") {
		return fault.Usage("this is inside the wiki").At(c.String("out"), 0).Next("name a folder outside it")
	}
	s.log.progress("Reading the store", 0, 0)
	v, err := viewer.New(c.Context, store)
	if err != nil {
		return err
	}
	if dir := c.String("out"); c.IsSet("out") {
		files, err := v.Write(dir)
		if err != nil {
			return err
		}
		return s.report(struct {
			Out   string `json:"out"`
			Files int    `json:"files"`
		}{filepath.ToSlash(dir), files}, func() {
			s.out.line("Wrote %s. Open %s.", wording.Count(files, "file"), filepath.Join(dir, "index.html"))
		})
	}
	l, err := listenLocally(c.String("addr"))
	if err != nil {
		return err
	}
	defer l.Close()
	bound := struct {
		URL string `json:"url"`
	}{"http://" + l.Addr().String() + v.PrivatePath()}
	return s.runServer(c, l, v.Serve, bound, func() {
		s.out.line("Showing %s at %s", store.Dir(), bound.URL)
		s.out.line("That address shows your private memory too. The team's alone is at http://%s/", l.Addr().String())
	})
}
