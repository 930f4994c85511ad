package sources

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/wiki/naming"
)

const (
	historyFile = "git-log" // what the places of commits begin with
	maxTies     = 20        // files or folders of one commit
	hashDigits  = 7         // that every abbreviation has
)

// commits plans a repository's history as episodes, on one page a month. A commit is
// known by its author's date and its first line, since a rebase keeps both.
func (in *ingestion) commits(s input.Source) {
	t := in.trace(historyFile + "#")
	// A log printed with other dates is known by its hashes.
	logged := make(map[string]bool)
	label := func(e *event.Event) string {
		return e.Source[:min(len(e.Source), hashDigits)] + e.Origin.Digest
	}
	for _, events := range t {
		for _, e := range events {
			logged[label(e)] = true
		}
	}
	for _, c := range slices.Backward(s.Commits) {
		in.progress()
		e := &event.Event{
			Actor: cmp.Or(c.Author, in.Writer.Actor), Content: c.Message, Source: c.Hash, SourceType: naming.Commit,
			Trust: cmp.Or(in.Writer.Trust, event.T2), Confidence: event.High, ValidFrom: c.Date, Code: in.ties(c.Files),
			MemoryType: event.Episodic, Subject: c.Date.Format("Commits of January 2006"), Page: c.Date.Format("episodic/commits/2006-01.md"),
		}
		redacted := len(in.p.Redacted)
		in.p.Redact(e)
		headline, body, _ := strings.Cut(e.Content, "\n")
		place := in.repeats.Unique(naming.CommitPlace(c.Date, e.Content))
		// Git widens tabs when it prints a log.
		e.Origin = &event.Origin{Place: place, Digest: naming.Hash(strings.Join(strings.Fields(e.Content), " "), plan.DigestDigits)}
		if logged[label(e)] || slices.ContainsFunc(t[place], func(old *event.Event) bool { return old.Origin.Digest == e.Origin.Digest }) {
			in.Duplicates, in.p.Redacted = in.Duplicates+1, in.p.Redacted[:redacted]
			continue
		}
		// Equal texts on a page would fold into one episode, with one date and author.
		if len(in.beliefs.Saying(naming.Slug(e.Subject), e.Content)) > 0 {
			e.Content = strings.TrimSpace(headline + " (" + c.Hash + ")\n" + body)
		}
		if err := plan.Fits(e); err != nil {
			in.Bad = append(in.Bad, err.At(cmp.Or(s.Name, "commit "+c.Hash), c.Line))
		} else if in.beliefs.WasPurged(*e, historyFile) {
			in.Duplicates++
		} else {
			earlier := in.at(t, place) // what it said before it was amended
			in.p.Stamp(e, event.Fact)
			in.Count(plan.Outcome{Replaced: plan.Current(earlier)})
			in.facts.Assert(e, plan.Heads(earlier))
		}
	}
}

// ties returns the files that a commit touched. If they are too many, the deepest
// give way to their folders.
func (in *ingestion) ties(files []string) []event.Code {
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	depth := 0
	for _, f := range files {
		depth = max(depth, strings.Count(f, "/"))
	}
	for ; len(files) > maxTies && depth > 0; depth-- {
		for i, f := range files {
			if strings.Count(f, "/") == depth {
				files[i] = path.Dir(f)
			}
		}
		slices.Sort(files)
		files = slices.Compact(files)
	}
	var ties []event.Code
	for _, f := range files[:min(len(files), maxTies)] {
		if _, secrets := in.p.Redactor.Text(f); len(secrets) == 0 {
			ties = append(ties, event.Code{Path: f})
		}
	}
	return ties
}
