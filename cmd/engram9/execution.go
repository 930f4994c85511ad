package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/acm/adapter"
	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/memory"
)

func executionCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:        "execution",
		Usage:       "let past executions change strategy, never authority",
		Description: "Each step reads one JSON request from FILE, or from standard input if that is -. A refusal exits 1.",
		Subcommands: append([]*cli.Command{
			executionStepCommand(s, "record", "store a finished execution, and admit its lesson", (*memory.Store).RecordExecution, describeRecorded),
			executionStepCommand(s, "recall", "get the lessons that apply, with a grant", (*memory.Store).RecallApplicable, describeSlice),
			executionStepCommand(s, "influence", "ask whether those lessons may change a decision", (*memory.Store).RequestInfluence, describeInfluence),
			executionStepCommand(s, "evaluate", "report what came of it, which makes a new version", (*memory.Store).EvaluateOutcome, describeUpdate),
			executionImportCommand(s),
		}, executionReportCommands(s)...),
	}
}

// importFlags stand for keys that the file of an import may lack.
var importFlags = []struct{ name, key, usage string }{
	{"agent", "agentId", "the `NAME` of the agent that did the work"},
	{"started", "startedAt", "the `TIME` at which it began"},
	{"completed", "completedAt", "the `TIME` at which it ended"},
	{"provider", "providerId", "virtuals: the provider's `ID`"},
	{"task", "taskType", "virtuals: the `TYPE` of task, which its lesson applies to"},
	{"urgency", "urgency", "virtuals: `URGENT` or ROUTINE"},
	{"expected-seconds", "expectedLatencySeconds", "virtuals: a job that took more than `N` seconds has failed"},
}

func executionImportCommand(s *session) *cli.Command {
	command := &cli.Command{
		Name: "import", ArgsUsage: "virtuals|base FILE|-", Usage: "record a Virtuals ACP job's history, or a payment on Base", Before: expect(2, 2),
		Action: func(c *cli.Context) error {
			convert, file := adapter.Importers[strings.ToLower(c.Args().First())], c.Args().Get(1)
			if convert == nil {
				return fault.Usage("there is no adapter called %q", c.Args().First()).Next("use virtuals or base")
			}
			given := make(map[string]string)
			for _, f := range importFlags {
				if c.IsSet(f.name) {
					given[f.key] = c.String(f.name)
				}
			}
			var in execution.RecordRequest
			err := s.readRequest(file, func(data []byte) (err error) {
				if data, err = adapter.With(data, given); err == nil {
					in, err = convert(data)
				}
				return err
			})
			if err != nil {
				return err
			}
			return runStep(s, c, (*memory.Store).RecordExecution, in, describeRecorded)
		},
	}
	for _, f := range importFlags {
		command.Flags = append(command.Flags, &cli.StringFlag{Name: f.name, Usage: f.usage + " (" + f.key + ")"})
	}
	return command
}

func executionStepCommand[In, Out any](s *session, name, usage string, step func(*memory.Store, context.Context, In) (Out, error), describe func(*printer, Out)) *cli.Command {
	return &cli.Command{
		Name: name, ArgsUsage: "FILE|-", Usage: usage, Before: expect(1, 1),
		Action: func(c *cli.Context) error {
			var in In
			if err := s.readRequest(c.Args().First(), func(data []byte) error { return execution.Decode(data, &in) }); err != nil {
				return err
			}
			return runStep(s, c, step, in, describe)
		},
	}
}

func runStep[In, Out any](s *session, c *cli.Context, step func(*memory.Store, context.Context, In) (Out, error), in In, describe func(*printer, Out)) error {
	return s.withStore(writing, func(c *cli.Context, store *memory.Store) error {
		reply, err := step(store, c.Context, in)
		if err != nil {
			return err
		}
		return s.report(reply, func() { describe(s.out, reply) })
	})(c)
}

func (s *session) readRequest(file string, decode func([]byte) error) error {
	most := textfile.Limit{MiB: 8} // the rules' own limit, in any encoding and with room for indents
	from := s.stdin
	if file == "-" {
		file = "stdin"
	} else if f, err := os.Open(file); err != nil {
		return fault.Usage("%w", fault.Pathless(err)).At(file, 0).Next("name a JSON file, or - for standard input")
	} else {
		defer f.Close()
		from = f
	}
	data, err := most.Read(from)
	if errors.Is(err, textfile.ErrTooLarge) {
		return fault.Usage("the request is over the limit of 1 MiB").At(file, 0).Next("point to long evidence in evidenceRefs")
	}
	var text string
	if err == nil {
		text, err = textfile.Decode(data)
	}
	if err != nil {
		return fault.Usage("%w", err).At(file, 0).Next("give one JSON object, in UTF-8")
	}
	if err := decode([]byte(text)); err != nil {
		return fault.Usage("%w", err).At(file, 0).Next("%s", cmp.Or(fault.Hint(err), "correct the file, or see --help"))
	}
	return nil
}

func describeRecorded(out *printer, r execution.RecordReply) {
	if r.Status == execution.StatusAdmitted {
		out.line("Admitted as memory %s.", r.IDs.ExecutionMemoryID)
	} else {
		out.line("The execution is stored, and gave no memory: %s.", r.Reason)
	}
}

func describeSlice(out *printer, r execution.RecallReply) {
	if g := r.InfluenceGrant; g == nil {
		out.line("No memory is eligible.")
	} else {
		for _, m := range r.MemorySlice.Memories {
			out.line("%s", m.Claim)
			out.line("  %s", out.details(m.ID, m.Subject, "from "+m.SourceExecutionID, strings.ToLower(string(m.State))))
		}
		out.line("")
		out.line("Slice %s, grant %s, until %s.", g.MemorySliceID, g.ID, g.ExpiresAt.Format(time.RFC3339))
		out.line("It may change: %s.", strings.Join(g.AllowedEffects, ", "))
	}
	for _, why := range r.Reasons {
		out.line("  %s", out.details(why.MemoryID, why.Code, why.Message))
	}
}

func describeInfluence(out *printer, r execution.InfluenceReply) {
	out.line("Authorised for %s: %s.", r.Proposal.ExecutionID, strings.Join(r.Proposal.RequestedEffects, ", "))
}

func describeUpdate(out *printer, r execution.EvaluateReply) {
	out.line("Memory %s gave way to %s, by %s.", r.PriorMemoryID, r.NewMemoryID, string(r.Directive))
}
