package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

func rememberCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "remember", ArgsUsage: "TEXT|-",
		Usage: "record a fact, as a signed commit",
		Description: `With no flags, engram9 picks the subject, the type and, when it is sure, the key.
"-" reads the text from standard input. Secrets are redacted before anything is saved.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "subject", Usage: "the `NAME` of its page, such as people/alice"},
			&cli.StringFlag{Name: "key", Usage: "the single-valued `ATTRIBUTE` that it gives; a new value replaces the old"},
			&cli.StringFlag{Name: "type", Usage: "`TYPE` of memory: semantic, episodic, procedural or prospective"},
			&cli.GenericFlag{Name: "supersedes", Usage: "the `ID` of a fact that it replaces; may be repeated", Value: new(repeated)},
			&cli.StringFlag{Name: "at", Usage: "it became true at `TIME`, a date or RFC 3339"},
			&cli.StringFlag{Name: "until", Usage: "it is stale after `TIME`"},
			&cli.StringFlag{Name: "trust", Usage: "its `TIER`: T1 (stated directly; the default), T2 (from a tool or agent) or T3 (second-hand)"},
			actorFlag("`WHO` said it"),
			&cli.StringFlag{Name: "when", Usage: "the `TRIGGER` of an intention"},
			&cli.GenericFlag{Name: "path", Usage: "the `FILE[#Symbol]` or folder that it is about, in place of any that it names; may be repeated", Value: new(repeated), TakesFile: true},
			switchFlag("pin", "list it first on its page"),
			encodingFlag(),
			writeScope("team"),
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
				if r.Op == report.Pending {
					s.out.line("Noted %s. Recall finds it now; %s or a running server has the model make facts of it.", s.out.id(r.EventID), `"engram9 compile"`)
				}
				for _, p := range r.Details {
					describePlaced(s.out, p)
					describeGuesses(s.out, p, r.Private)
				}
				s.out.commit(r.Written)
			})
		}),
	}
}

func (s *session) statement(c *cli.Context) (memory.Statement, error) {
	st := memory.Statement{
		Text: phrase(c), Subject: c.String("subject"), Key: c.String("key"), Type: event.MemoryType(c.String("type")),
		Supersedes: repeatedFlag(c, "supersedes"), Actor: c.String("actor"), Pin: c.Bool("pin"), When: c.String("when"),
		Paths: repeatedFlag(c, "path"),
	}
	var at, until, trust error
	encoding, unknown := textfile.ParseEncoding(c.String("encoding"))
	st.At, at = timeFlag(c, "at")
	st.Until, until = timeFlag(c, "until")
	st.Trust, trust = trustFlag(c)
	if err := errors.Join(at, until, trust, unknown); err != nil || st.Text != "-" {
		return st, err
	}
	// The fact itself is measured later, once it has lost its marks and line ends.
	data, err := textfile.Limit{MiB: 2 * event.MaxContent >> 20}.Read(encoding.Reader(s.stdin))
	if errors.Is(err, textfile.ErrTooLarge) {
		return st, fault.Usage("over the limit of 1 MiB for a fact").At("stdin", 0).Next(`shorten it, or give it to "engram9 ingest"`)
	}
	if err == nil {
		st.Text, err = textfile.Decode(data)
	}
	if err != nil {
		return st, textfile.Explain("stdin", err)
	}
	return st, nil
}

func describePlaced(out *printer, p report.Placed) {
	where, id := p.Page, out.id(p.ID)
	if p.Key != "" {
		where += ", key " + strconv.Quote(p.Key)
	}
	if p.PinRefused {
		defer out.line("  It is not pinned: only a person pins.")
	}
	if p.Op == report.Duplicate {
		out.line("Already known on %s %s", where, id)
		return
	}
	out.line("Remembered on %s %s", where, id)
	if len(p.Tied) > 0 {
		out.line("  tied to: %s", strings.Join(p.Tied, ", "))
	}
	if out.fact("  replaces:", p.Supersedes...); p.PinKept {
		out.line("  It keeps the pin.")
	}
	out.fact("  as history, being dated before:", p.SupersededBy...)
	for _, f := range p.Conflicts {
		if out.fact("  conflicts with:", f); slices.Contains(p.ObjectedTo, f) {
			out.line(`  That is a person's, so it stands. This waits for them in "engram9 review".`)
		} else {
			out.line(`  Both stay current until you "engram9 forget" one of them.`)
		}
	}
}

// describeGuesses prints the facts that a statement was paired with, and the commands that settle each.
func describeGuesses(out *printer, p report.Placed, private fact.Scope) {
	out.fact("  is dated before, and about the same as:", p.Later...)
	for i, old := range slices.Concat(p.MayReplace, p.Similar) {
		id, probable := naming.Brief(old.ID), i < len(p.MayReplace)
		replace := wording.Command("forget --ended", id)
		if len(p.Text) <= 120 && !strings.ContainsAny(p.Text, "\n<") && !strings.HasPrefix(p.Text, "-") {
			replace = wording.Command("remember --supersedes "+id, p.Text)
		}
		if private != "" {
			replace += " --scope " + string(private)
		}
		if probable {
			out.fact("  probably replaces:", old)
		} else {
			out.fact("  is about the same as:", old)
		}
		if out.line("    if that is no longer true: %s", replace); probable {
			out.line("    if both hold: %s", wording.Command("review keep", id))
		}
	}
}
