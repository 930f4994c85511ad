package main

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/govern/proxy"
	"github.com/engram9/engram9/internal/govern/scope"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

func acmCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:  "acm",
		Usage: "govern agents with a mandate, and audit their work",
		Description: `A folder with .acm/ in it is governed by its .acm/destination.md. There, an agent may
write through MCP or HTTP only once it has read that mandate and recorded how it understands it.
Its "protected" paths are refused by the edit hook, and a commit that changes one fails "acm check".`,
		Subcommands: []*cli.Command{
			acmInitCommand(s), acmConfirmCommand(s), acmBeginCommand(s), acmLogCommand(s), acmOrientCommand(s), acmCheckCommand(s), acmProxyCommand(s),
		},
	}
}

func acmInitCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "init", ArgsUsage: "[DIR]",
		Usage: "draft a mandate",
		Description: `Writes .acm/destination.md in DIR, by default the top of the repository. It never
overwrites one, and always shows your key as a mandate would list it.`,
		Before: expect(0, 1),
		Action: func(c *cli.Context) error {
			r, err := scope.Draft(c.Context, c.Args().First())
			if err != nil {
				return err
			}
			return s.report(r, func() {
				if r.Created {
					s.out.line("Drafted %s. Agents cannot write to memory until you fill it in and commit it.", r.Path)
				} else {
					s.out.line("%s is there already, and is left as it is.", r.Path)
				}
				describeListing(s.out, r.Key)
			})
		},
	}
}

func describeListing(out *printer, key string) {
	out.line(`To have it count only when you have signed it, list your key in its frontmatter and run "engram9 acm confirm":`)
	out.line("")
	out.line("  principals:")
	out.line("    - %q", key)
}

func acmConfirmCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "confirm", ArgsUsage: "[DIR]",
		Usage: "sign a mandate, as its principal",
		Description: `Signs the nearest mandate at or above DIR, by default the working folder, with the key
that signs your writes. The signature is .acm/destination.md.sig, and any changed word ends it.`,
		Before: expect(0, 1),
		Action: func(c *cli.Context) error {
			r, err := scope.Confirm(c.Context, cmp.Or(c.Args().First(), "."))
			if err != nil {
				return err
			}
			return s.report(r, func() {
				s.out.line("Confirmed %s with %s.", r.Path, r.Signer)
				s.out.line("Commit it, along with %s.", r.Signature)
				if !r.Principal {
					s.out.line("")
					s.out.line("It lists no principals, so anyone's signature would do, or none.")
					describeListing(s.out, r.Key)
				}
			})
		},
	}
}

func acmBeginCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "begin", ArgsUsage: "[INTERPRETATION]",
		Usage: "read the mandates, or record how an agent understands them",
		Description: `Alone, it prints the mandates in force, highest first, and their digest. With that digest
and an interpretation it adds to the trail, and starts a session that HTTP calls may go on with.
An MCP connection begins for itself.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "agent", Usage: "the `NAME` under which the agent writes"},
			&cli.StringFlag{Name: "digest", Usage: "the `DIGEST` that came with the mandates"},
		},
		Action: func(c *cli.Context) error {
			switch {
			case c.NArg() == 0 && !c.IsSet("digest"):
				return s.withStore(reading, s.showMandates)(c)
			case c.String("digest") == "":
				return fault.Usage("an interpretation needs --digest").Next(`"engram9 acm begin" alone prints the mandates and their digest`)
			case strings.TrimSpace(c.String("agent")) == "":
				return fault.Usage("an interpretation needs --agent").Next("give the name under which the agent writes")
			}
			return s.withStore(writing, s.begin)(c)
		},
	}
}

func (s *session) showMandates(c *cli.Context, store *memory.Store) error {
	r, err := store.Mandates(c.Context)
	if err != nil {
		return err
	}
	return s.report(r, func() {
		if !r.Governed {
			s.out.line(`There is no mandate here, so an agent need not begin. "engram9 acm init" drafts one.`)
			return
		}
		for _, m := range r.Mandates {
			s.out.heading(m.Path())
			s.out.line("")
			s.out.block("  ", strings.TrimRight(m.Text, "\n"))
			s.out.line("")
		}
		if len(r.Mandates) > 1 {
			s.out.line("Where they disagree, the earlier one wins.")
		}
		s.out.line("To begin, say in your own words what is asked of you:")
		s.out.line("")
		s.out.line(`  engram9 acm begin --agent NAME --digest %s "INTERPRETATION"`, r.Digest)
	})
}

func (s *session) begin(c *cli.Context, store *memory.Store) error {
	r, err := store.Begin(c.Context, memory.Interpretation{Agent: c.String("agent"), Text: phrase(c), Digest: c.String("digest")})
	if err != nil {
		return err
	}
	return s.report(r, func() {
		s.out.line("%s has begun. %s", r.Agent, s.out.id(r.ID))
		s.out.commit(r.Written)
	})
}

func acmLogCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "log", ArgsUsage: "[TEXT]",
		Usage: "add a decision, a reversal or a review to the trail, or list it",
		Description: `An entry is an event, so branches never conflict. The nearest .acm/audit-trail.md gains
it when pages are written. With --bar and --examined it is a review of the work.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "agent", Usage: "the `NAME` of whoever decided or reviewed; by default git's user name"},
			&cli.StringFlag{Name: "reverses", Usage: "the `ID` of an entry that no longer stands"},
			&cli.StringSliceFlag{Name: "evidence", Usage: "a `SESSION[:SEQ]` in .acm/sessions that bears it out; may be repeated"},
			&cli.StringFlag{Name: "bar", Usage: "the `STANDARD` that a review held the work to"},
			&cli.StringFlag{Name: "examined", Usage: "`WHAT` a review looked at"},
			&cli.GenericFlag{Name: "finding", Value: new(repeated), Usage: "a `FAULT` that a review found; may be repeated"},
		},
		Action: func(c *cli.Context) error {
			l := memory.LogEntry{Agent: c.String("agent"), Text: phrase(c), Reverses: c.String("reverses"), Evidence: c.StringSlice("evidence")}
			if c.IsSet("bar") || c.IsSet("examined") || c.IsSet("finding") {
				l.Review = &memory.WorkReview{Bar: c.String("bar"), Examined: c.String("examined"), Findings: repeatedFlag(c, "finding")}
			}
			if c.NArg() == 0 && l.Review == nil && l.Reverses == "" && l.Evidence == nil && l.Agent == "" {
				return s.withStore(reading, s.listTrail)(c)
			}
			return s.withStore(writing, func(c *cli.Context, store *memory.Store) error {
				r, err := store.Log(c.Context, l)
				if err != nil {
					return err
				}
				return s.report(r, func() {
					s.out.line("Logged the %s. %s", string(r.Step), s.out.id(r.ID))
					s.out.commit(r.Written)
				})
			})(c)
		},
	}
}

func (s *session) listTrail(c *cli.Context, store *memory.Store) error {
	entries, err := store.Trail(c.Context)
	if err != nil {
		return err
	}
	return s.report(struct {
		Entries []report.TrailEntry `json:"entries"`
	}{entries}, func() {
		if len(entries) == 0 {
			s.out.line("The trail has no entries.")
		}
		for _, e := range entries {
			reverses := ""
			if e.Reverses != "" {
				reverses = "reverses " + naming.Brief(e.Reverses)
			}
			s.out.line("%s %s", s.out.paint(bold, string(e.Step)), s.out.details(naming.Brief(e.ID), day(e.At), e.Agent, reverses))
			s.out.block("  ", e.Text)
		}
	})
}

func acmOrientCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:  "orient",
		Usage: "draft orientation.md from the trail and the open intentions",
		Description: `Lists the latest entries, and a work queue: the last review's findings, the last entry's
next steps and the team's open intentions. It replaces its own earlier draft, and nothing else.`,
		Before: expect(0, 0),
		Action: s.withStore(reading, func(c *cli.Context, store *memory.Store) error {
			r, err := store.Orient(c.Context)
			if err != nil {
				return err
			}
			return s.report(r, func() {
				s.out.line("Drafted %s, with %s. Read it, and commit it.", r.Path, wording.Count(len(r.Queue), "open item"))
			})
		}),
	}
}

func acmCheckCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "check", ArgsUsage: "[DIR]",
		Usage: "audit mandates, protected paths, trails and evidence, for CI",
		Description: `Checks the scopes above and below DIR, by default the working folder, and exits 1 on an
error. It needs no store. That the work has not converged is no error.`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "since", Usage: "take git's history up to `REV` as accepted"}},
		Before: expect(0, 1),
		Action: func(c *cli.Context) error {
			r, err := scope.Check(c.Context, cmp.Or(c.Args().First(), "."), c.String("since"))
			if err != nil {
				return err
			}
			if err := s.report(r, func() { describeAudit(s.out, r) }); err != nil || r.OK {
				return err
			}
			return fault.New("the check failed")
		},
	}
}

func describeAudit(out *printer, r scope.Report) {
	for i, f := range r.Findings {
		colour := map[string]style{acm.Error: red, acm.Warning: yellow}[f.Severity]
		out.line("%s %s [%s]", out.paint(colour, f.Severity+":"), fault.New("%s", f.Message).At(f.Path, f.Line).Error(), f.Rule)
		if f.Hint != "" && (i+1 == len(r.Findings) || r.Findings[i+1].Hint != f.Hint) {
			out.line("%s %s", out.paint(faint, "hint:"), f.Hint)
		}
	}
	for _, v := range r.Scopes {
		out.line("%s: conformance %s, with %s in the trail and %s of evidence.", out.paint(bold, path.Join(v.Scope, acm.Folder)),
			string(v.Level), wording.Count(v.Entries, "record"), wording.Count(v.Sessions, "session"))
		if v.Converged {
			out.line("  The work has converged.")
		} else {
			out.line("  Not converged: %s.", strings.Join(v.Waiting, "; "))
		}
	}
}

func acmProxyCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:  "proxy",
		Usage: "record a model's replies as evidence, before the agent sees them",
		Description: `Point the agent's base URL at the proxy. It speaks the APIs of Anthropic, OpenAI and Gemini,
and writes hash-chained records to the nearest .acm/sessions. It keeps no prompt and no key.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "upstream", Usage: "the `URL` of the model's endpoint"},
			&cli.StringFlag{Name: "addr", Value: "127.0.0.1:8474", Usage: "listen on `HOST:PORT`, a loopback one"},
			switchFlag("hold-streams", "release not even the text of a stream until it is on record"),
		},
		Before: expect(0, 0),
		Action: s.proxy,
	}
}

func (s *session) proxy(c *cli.Context) error {
	a, err := scope.Find(c.Context, ".")
	if err != nil {
		return err
	}
	if !a.Governed() {
		return fault.Usage("there is no %s folder here or above, to keep evidence in", acm.Folder).Next(`"engram9 acm init" makes one`)
	}
	l, err := listenLocally(c.String("addr"))
	if err != nil {
		return err
	}
	defer l.Close()
	o := proxy.Options{
		Dir: filepath.Join(a.Mandates[len(a.Mandates)-1].Dir, acm.Folder, acm.SessionsFolder), HoldStreams: c.Bool("hold-streams"), Failed: s.log.failure,
	}
	if o.Upstream, err = proxy.ParseUpstream(c.String("upstream"), l.Addr()); err != nil {
		return err
	}
	p, err := proxy.New(o)
	if err != nil {
		return err
	}
	bound := struct {
		URL      string `json:"url"`
		Session  string `json:"session"`
		Sessions string `json:"sessions"`
	}{"http://" + l.Addr().String(), p.Session, filepath.ToSlash(o.Dir)}
	return s.runServer(c, l, p.Serve, bound, func() { s.out.line("Recording session %s in %s, at %s", bound.Session, bound.Sessions, bound.URL) })
}
