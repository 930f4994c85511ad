package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/report"
)

func verifyCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:  "verify",
		Usage: "check that the log is what its writers signed",
		Description: `Checks seals, commit signatures, references and signers, and exits 1 on a problem.
An unsigned commit is none: the seals survive a squash, a rebase and an amend.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "since", Usage: "fail if a log file was changed or removed since `REV`, and trust only its keys"},
			switchFlag("strict", "fail on warnings too: unsigned lines, unlisted keys, references to nothing"),
		},
		Before: expect(0, 0),
		Action: s.withStore(reading, s.verify),
	}
}

func (s *session) verify(c *cli.Context, store *memory.Store) error {
	opts := memory.VerifyOptions{Since: c.String("since"), Strict: c.Bool("strict")}
	if c.IsSet("since") && opts.Since == "" { // as from a variable that CI did not set
		return fault.Usage("--since is empty").Next("name a branch, a tag or a commit, such as origin/main")
	}
	v, err := store.Verify(c.Context, opts)
	if err != nil {
		return err
	}
	err = s.report(v, func() {
		s.log.sayAll("problem", red, asErrors(v.Problems))
		s.log.sayAll("warning", yellow, asErrors(v.Warnings))
		s.log.sayAll("notice", yellow, asErrors(v.Unchecked))
		if v.OK {
			signed := fmt.Sprintf("%d signed", v.Signed+v.SignedUnchecked)
			if v.SignedUnchecked > 0 {
				signed += fmt.Sprintf(", %d of them with OpenPGP or X.509 and not checked", v.SignedUnchecked)
			}
			s.out.line("Verified %s (%d sealed) and %s (%s): no problems, %s.",
				wording.Count(v.Files, "log file"), v.Sealed, wording.Count(v.Commits, "commit"), signed, wording.Count(len(v.Warnings), "warning"))
		}
	})
	if v.OK || err != nil {
		return err
	}
	failure := fault.New("verification failed: %s, %s", wording.Count(len(v.Problems), "problem"), wording.Count(len(v.Warnings), "warning"))
	if len(v.Problems) == 0 {
		failure.Next("warnings fail only under --strict")
	}
	return failure
}

func asErrors(findings []report.Finding) (all []error) {
	for _, f := range findings {
		all = append(all, fault.New("%s", f.Message).At(f.Path, f.Line).Next("%s", f.Hint))
	}
	return all
}
