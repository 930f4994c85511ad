package follow

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/wiki/naming"
)

const (
	maxMessage  = 64 << 10 // in bytes; the rest of a longer one is left out
	maxTies     = 1000     // a commit that touches more files is about none of them, but dates its documents
	commitBatch = 128
)

// errUnrelated means that the commit which the index has is gone, or too far from HEAD.
var errUnrelated = errors.New("the index cannot catch up")

func commitID(commit gitstore.ID) string {
	return naming.FollowedCommit + string(commit[:min(len(commit), naming.FollowedDigits)])
}

func (u *update) hasManyCommits(ctx context.Context) bool {
	ids, _ := u.repo.History.Commits(ctx, gitstore.Range{Tip: u.head.Commit, Limit: briefCommits + 1}) // loading will meet the same error
	return u.store.Follows(folder.Commits) && len(ids) > briefCommits
}

// A commit is a step of history, ready for the index.
type commit struct {
	id     string
	left   bool         // HEAD has lost it
	entry  *cache.Entry // nil if it says nothing of the project
	revert *revert
}

// loadCommits adds the commits that HEAD has gained, and removes those that it has lost.
func (u *update) loadCommits(ctx context.Context) error {
	before := u.now.Head.Commit
	r := gitstore.Range{Tip: u.head.Commit, Limit: MaxCommits}
	switch {
	case !u.store.Follows(folder.Commits) || before == r.Tip:
		return nil
	case !u.fresh && (before == "" || r.Tip == ""):
		return errUnrelated
	case !u.fresh:
		r.Bases, r.Symmetric = []gitstore.ID{before}, true
	}
	seq, done := u.now.LastSeq, 0
	err := inOrder(ctx, func(ctx context.Context, submit func(func() []commit) error) error {
		var batch []gitstore.Step
		flush := func() error {
			steps, first := batch, seq+1
			batch, seq = nil, seq+int64(len(steps))
			return submit(func() []commit { return u.prepareCommits(steps, first) })
		}
		err := u.walk(ctx, r, gitstore.OwnFiles, func(s gitstore.Step) error {
			if batch = append(batch, s); len(batch) < commitBatch {
				return nil
			}
			return flush()
		})
		if err != nil && !u.fresh && ctx.Err() == nil {
			return errUnrelated
		}
		return errors.Join(err, flush())
	}, func(commits []commit) error {
		if done += len(commits); done > briefCommits && u.store.Behind() != nil {
			return errBehind
		}
		u.store.Progress("Indexing commits", done, 0)
		for _, c := range commits {
			if err := u.put(c); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && !u.fresh && (done == MaxCommits || u.now.Commits > MaxCommits+MaxCommits/10) {
		return errUnrelated
	}
	u.now.LastSeq, u.now.Cut = seq, u.now.Cut || done == MaxCommits
	return err
}

// walk gives the commits without their files from the first whose trees a partial clone lacks.
func (c checkout) walk(ctx context.Context, r gitstore.Range, detail gitstore.Detail, visit func(gitstore.Step) error) error {
	var last gitstore.Step // whose files git may not have got to
	var seen, skipped int
	var stopped error
	err := c.repo.History.Walk(ctx, r, detail, func(s gitstore.Step) error {
		if last, s = s, last; s.ID != "" {
			seen, stopped = seen+1, visit(s)
		}
		return stopped
	})
	switch {
	case err == nil && last.ID != "":
		return visit(last)
	case err == nil || stopped != nil:
		return err
	}
	return c.repo.History.Walk(ctx, r, gitstore.NoFiles, func(s gitstore.Step) error {
		if skipped++; skipped <= seen {
			return nil
		}
		return visit(s)
	})
}

func (u *update) put(c commit) error {
	if c.left {
		found, err := u.index.Remove(c.id)
		if u.now.Reverts = slices.DeleteFunc(u.now.Reverts, func(r revert) bool { return r.ID == c.id }); found {
			u.now.Commits--
		}
		return err
	}
	if c.revert != nil {
		u.now.Reverts = append(u.now.Reverts, *c.revert)
	}
	if c.entry == nil {
		return nil
	}
	u.now.Commits++
	return u.index.Add(*c.entry)
}

func (u *update) prepareCommits(steps []gitstore.Step, firstSeq int64) []commit {
	commits, redactor := make([]commit, len(steps)), u.store.Redactor()
	for i, s := range steps {
		c, touched := &commits[i], len(s.Files)
		if c.id, c.left = commitID(s.ID), s.Left; c.left {
			continue
		}
		files := slices.DeleteFunc(s.Files, u.inStore)
		said := ingest.Commit{Message: s.Text}.Said()
		if said == "" || touched > 0 && len(files) == 0 {
			continue
		}
		if len(files) > maxTies {
			files = slices.DeleteFunc(files, func(name string) bool { return !ingest.IsDocument(name) })
		}
		said, _ = redactor.Text(said)
		said = strings.ToValidUTF8(said[:min(len(said), maxMessage)], "")
		e := &event.Event{
			ID: c.id, Kind: event.Fact, Seq: firstSeq + int64(i), Content: said, Source: string(s.ID), SourceType: naming.Commit,
			MemoryType: event.Episodic, ValidFrom: s.Date, Origin: &event.Origin{Place: naming.CommitPlace(s.Date, said)},
		}
		if e.Actor, _ = redactor.Text(s.Author); s.Date.Year() > 9999 {
			e.ValidFrom = time.Unix(0, 0).UTC() // JSON has no such date
		}
		if u.purged.censor(e) {
			e.Content = asSquashed(e.Content)
			c.revert = revertIn(e)
			entry, _ := cache.NewEntry(e, files) // only a date could fail to marshal
			c.entry = &entry
		}
	}
	return commits
}

var (
	mergedRequest = lazy.Regexp(`^Merge pull request (#\d+) from \S+?(?:/revert-(\d+)-\S*)?\n\n(.+)`)
	requestNumber = lazy.Regexp(` \(#\d+\)$`)
)

// asSquashed words GitHub's merge of a pull request as its squash would be, with the title first.
func asSquashed(message string) string {
	m := mergedRequest().FindStringSubmatch(message)
	if m == nil {
		return message
	}
	if message = m[3] + " (" + m[1] + ")" + message[len(m[0]):]; m[2] != "" {
		message += "\n\nReverts #" + m[2]
	}
	return message
}

// Headline returns the first line of a commit's message, without the number of its pull request.
func Headline(message string) string {
	line, _, _ := strings.Cut(message, "\n")
	return requestNumber().ReplaceAllString(line, "")
}

// storePaths returns the folders and files of the checkout that are the store, each ending in a slash.
func storePaths(s *store.Store) []string {
	switch {
	case s.OwnBranch():
		return nil
	case s.Prefix != ".":
		return []string{s.Prefix + "/"}
	}
	return []string{folder.Raw + "/", folder.Wiki + "/", folder.Signers + "/", folder.ConfigFile + "/"}
}

func (c checkout) inStore(name string) bool {
	return slices.ContainsFunc(c.storePaths, func(p string) bool { return strings.HasPrefix(name, p) || name == p[:len(p)-1] })
}
