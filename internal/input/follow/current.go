package follow

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// ended returns the ids of all that is not current.
func (u *update) ended(ctx context.Context) ([]string, error) {
	ended := make(map[string]bool)
	// A revert that was itself reverted undoes nothing, so the newest have their say first.
	for i := range slices.Backward(u.now.Reverts) {
		r := &u.now.Reverts[i]
		if err := u.resolve(ctx, r); err != nil {
			return nil, err
		}
		for _, id := range r.Undoes {
			ended[id] = ended[id] || !ended[r.ID]
		}
	}
	maps.DeleteFunc(ended, func(_ string, is bool) bool { return !is })
	all := slices.Collect(maps.Keys(ended))
	for _, file := range u.now.retired() {
		ids, err := u.index.IDsIn(file)
		if err != nil {
			return nil, err
		}
		all = append(all, ids...)
	}
	return all, nil
}

// A revert is a commit that says that it undoes others.
type revert struct {
	ID     string
	Undoes []string

	said *event.Event // until Undoes has been worked out
}

var (
	revertedCommit   = lazy.Regexp(`(?im)^this reverts commits?((?:[\s,]+(?:and\s+)?[0-9a-f]{7,64}\b)+)(?:,\s+reversing\s+changes\s+made\s+to\s+([0-9a-f]{7,64}))?`)
	revertedHeadline = lazy.Regexp(`^(?:Revert "(.+)"(?: \(#\d+\))?|(?i:revert): "?(.+?)"?)$`)
	pullRequest      = lazy.Regexp(`(?m)^Reverts [\w./-]*(#\d+)`)
)

func revertIn(e *event.Event) *revert {
	headline, _, _ := strings.Cut(e.Content, "\n")
	if !strings.Contains(e.Content, "evert") || !revertedHeadline().MatchString(headline) && !revertedCommit().MatchString(e.Content) {
		return nil
	}
	return &revert{ID: e.ID, said: e}
}

// resolve finds what r undoes: the commits that it names, with all that a merge brought in.
// A rebase changes their ids and a forge gives none, so failing that it goes by the headline.
func (u *update) resolve(ctx context.Context, r *revert) error {
	e := r.said
	if r.said = nil; e == nil {
		return nil
	}
	for _, match := range revertedCommit().FindAllStringSubmatch(e.Content, -1) {
		for hash := range strings.FieldsSeq(strings.NewReplacer(",", " ", "and", " ").Replace(strings.ToLower(match[1]))) {
			ids, err := u.index.Beginning(commitID(gitstore.ID(hash)))
			if err != nil {
				return err
			}
			if len(ids) == 1 {
				r.Undoes = append(r.Undoes, ids[0])
			}
			if match[2] != "" {
				r.Undoes = append(r.Undoes, u.broughtIn(ctx, hash, match[2])...)
			}
		}
	}
	headline, _, _ := strings.Cut(e.Content, "\n")
	quoted := revertedHeadline().FindStringSubmatch(headline)
	if len(r.Undoes) > 0 || quoted == nil {
		return nil
	}
	var err error
	if pull := pullRequest().FindStringSubmatch(e.Content); pull != nil {
		r.Undoes, err = u.index.Headed(quoted[1]+quoted[2]+" ("+pull[1]+")", e.Seq)
	}
	if len(r.Undoes) > 0 {
		hash := strings.TrimPrefix(r.Undoes[0], naming.FollowedCommit)
		r.Undoes = append(r.Undoes, u.broughtIn(ctx, hash, hash+"^")...)
	}
	if len(r.Undoes) == 0 && err == nil {
		r.Undoes, err = u.index.Headed(quoted[1]+quoted[2], e.Seq)
	}
	return err
}

// broughtIn returns the ids of a merge and of all that it added to one of its parents.
func (u *update) broughtIn(ctx context.Context, merge, parent string) (ids []string) {
	// Git fails if the clone lacks either, and then there is nothing to undo.
	merged, _ := u.repo.History.Commits(ctx, gitstore.Range{Tip: gitstore.ID(merge), Bases: []gitstore.ID{gitstore.ID(parent)}, Limit: MaxCommits})
	for _, id := range merged {
		ids = append(ids, commitID(id))
	}
	return ids
}

// A decision is what a document says of its own standing, and of others'.
type decision struct {
	Retired  bool
	Replaces []ingest.Ref
}

func decisionOf(doc ingest.Document) decision {
	d := decision{Retired: doc.Status == ingest.Retired || len(doc.ReplacedBy) > 0}
	if doc.Status == ingest.Current || len(doc.ReplacedBy) > 0 { // one that was never accepted replaces none
		d.Replaces = doc.Replaces
	}
	return d
}

// retired returns the documents that are not in force, by their own word or another's.
func (s *state) retired() (files []string) {
	for file, d := range s.Decisions {
		if d.Retired {
			files = append(files, file)
		}
		for _, ref := range d.Replaces {
			if old := s.find(ref, path.Dir(file)); old != "" && old != file {
				files = append(files, old)
			}
		}
	}
	return files
}

// find returns the document that a decision record in a folder refers to, or "".
func (s *state) find(ref ingest.Ref, folder string) string {
	if s.has(ref.File) {
		return ref.File
	}
	for _, d := range s.documents {
		if ref.Number > 0 && path.Dir(d.name) == folder && ingest.Number(d.name) == ref.Number {
			return d.name
		}
	}
	return ""
}
