package main

import (
	"errors"
	"io"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/textfile"
	"github.com/engram9/engram9/memory"
)

func (s *session) rememberCommand() *cli.Command {
	return &cli.Command{
		Name: "remember", ArgsUsage: "TEXT|-",
		Usage: "record a fact, as a signed commit",
		Description: `With no flags, engram9 picks the subject, the type and, when it is sure, the key.
"-" reads the text from standard input. Secrets are redacted before anything is saved.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "subject", Usage: "the page that it belongs on, such as `people/alice`"},
			&cli.StringFlag{Name: "key", Usage: "the single-valued `ATTRIBUTE` that it gives; a new value replaces the old"},
			&cli.StringFlag{Name: "type", Usage: "`TYPE` of memory: semantic, episodic, procedural or prospective"},
			&cli.StringSliceFlag{Name: "supersedes", Usage: "the `ID` of a fact that it replaces"},
			&cli.StringFlag{Name: "at", Usage: "the `TIME` that it became true"},
			&cli.StringFlag{Name: "until", Usage: "the `TIME` after which it is stale"},
			&cli.StringFlag{Name: "trust", Usage: "`TIER`: T1 a direct statement (default), T2 a tool's or agent's output, T3 second-hand"},
			&cli.StringFlag{Name: "actor", Usage: "`WHO` said it; by default git's user name"},
			&cli.StringFlag{Name: "when", Usage: "the `TRIGGER` of an intention"},
			switchFlag("pin", "list it first on its page"),
		},
		Before: expect(1, -1),
		Action: s.withStore(writing, func(c *cli.Context, store *memory.Store) error {
			statement, err := s.statement(c)
			if err != nil {
				return err
			}
			r, err := store.Remember(c.Context, statement)
			if err != nil {
				return err
			}
			return s.report(r, func() {
				for _, p := range r.Details {
					s.describePlaced(p)
				}
				s.out.commit(r.Written)
			})
		}),
	}
}

func (s *session) statement(c *cli.Context) (memory.Statement, error) {
	st := memory.Statement{
		Text: phrase(c), Subject: c.String("subject"), Key: c.String("key"), Type: event.MemoryType(c.String("type")),
		Supersedes: c.StringSlice("supersedes"), Actor: c.String("actor"), Pin: c.Bool("pin"), When: c.String("when"),
	}
	var at, until, trust error
	st.At, at = timeFlag(c, "at")
	st.Until, until = timeFlag(c, "until")
	st.Trust, trust = trustFlag(c)
	if err := errors.Join(at, until, trust); err != nil || st.Text != "-" {
		return st, err
	}
	// Enough to be over the limit in any encoding, without reading an endless pipe.
	data, err := io.ReadAll(io.LimitReader(s.stdin, 4*event.MaxContent+8))
	if err == nil {
		st.Text, err = textfile.Decode(data)
	}
	if err != nil {
		return st, fault.Usage("%w", err).At("stdin", 0).Next("give plain text of at most 1 MiB")
	}
	return st, nil
}

func (s *session) describePlaced(p memory.Placed) {
	where, id := p.Page, s.out.paint(faint, "("+brief(p.ID)+")")
	if p.Key != "" {
		where += ", key " + strconv.Quote(p.Key)
	}
	if p.Op == memory.Duplicate {
		s.out.line("Already known on %s %s", where, id)
		return
	}
	s.out.line("Remembered on %s %s", where, id)
	for _, f := range p.Supersedes {
		s.out.fact("  replaces:", f)
	}
	for _, f := range p.SupersededBy {
		s.out.fact("  as history, being dated before:", f)
	}
	for _, f := range p.Conflicts {
		s.out.fact("  conflicts with:", f)
		s.out.line(`  Both stay current until you "engram9 forget" one of them.`)
	}
}
