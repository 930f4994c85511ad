package recall

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
)

// addBroken lists the log files of a layer whose seal is broken or gone. Nobody vouches for their text, so none is shown.
func (v *review) addBroken(ctx context.Context, s *snapshot) error {
	if s.store.Repo != nil {
		edited, err := s.store.Repo.Unsaved(ctx, s.store.InRepo(folder.Raw))
		for _, name := range edited {
			f, failure := s.tx.Files.At(name[len(s.store.InRepo(folder.Raw))-len(folder.Raw):])
			if err = errors.Join(err, failure); !f.Seal.Broken() {
				s.sealOnDisk(f)
			}
		}
		if err != nil {
			return err
		}
	}
	files, err := s.broken()
	for _, f := range files {
		v.items = append(v.items, fact.ReviewItem{
			Reason: fact.BrokenSeal, File: s.store.Shown(f.Path), Why: f.Seal.Why() + "; " + wording.Count(f.Events, "item") + " withheld",
			Facts: []string{}, Details: []fact.Reviewed{}, Commands: s.repairs(ctx, f.Path),
		})
	}
	return err
}

// repairs returns the command that brings back the last sealed version of a log file, or else removes the file.
func (s *snapshot) repairs(ctx context.Context, name string) []fact.Remedy {
	file := wording.Quote(s.store.Shown(name))
	commit, committed := s.store.LastSealed(ctx, name)
	git := "git "
	if s.store.Private() || s.store.OwnBranch() {
		git, file = "git -C "+wording.Quote(folder.ShortPath(s.store.Dir()))+" ", wording.Quote(name)
	}
	switch {
	case !committed:
		return []fact.Remedy{{If: "it is not needed", Command: "rm " + wording.Quote(s.store.Shown(name))}}
	case commit == "":
		return []fact.Remedy{{If: "it is not needed", Command: git + "rm -q " + file + " && " + git + `commit -m "Remove an unsealed log file" ` + file}}
	case s.onDisk[name].Broken():
		return []fact.Remedy{{If: "the edit is a mistake", Command: git + "checkout HEAD -- " + file}}
	}
	return []fact.Remedy{{If: "the edit is a mistake", Command: git + "checkout " + string(commit[:12]) + " -- " + file + " && " + git + `commit -m "Restore a log file" ` + file}}
}

// addOutdated lists, file by file, a layer's copies of what the repository no longer says.
func (v *review) addOutdated(ctx context.Context, s *snapshot) error {
	copies, err := s.outdatedCopies()
	for _, o := range slices.SortedFunc(maps.Keys(copies), func(a, b input.Outdated) int { return cmp.Compare(a.File, b.File) }) {
		item := v.add(fact.Outdated, copies[o]...)
		item.File, item.Why = o.File, o.Why()
		v.offerUpdate(ctx, s, item, o, copies[o])
	}
	return err
}

// offerUpdate adds to item the commands that bring the log level with a file.
func (v *review) offerUpdate(ctx context.Context, s *snapshot, item *fact.ReviewItem, o input.Outdated, copies []*compiler.Belief) {
	scope, top := "", s.store.Code(ctx, "").Root()
	if s.name != fact.Team {
		scope = " --scope " + string(s.name)
	}
	switch {
	case o.Mapped:
		item.Commands = []fact.Remedy{{If: "the change is committed", Command: wording.Command("repo scan --remember", folder.ShortPath(top))}}
	case !o.Deleted:
		item.Commands = []fact.Remedy{{If: "the file is right", Command: wording.Command("ingest"+scope, folder.ShortPath(path.Join(top, o.File)))}}
	default:
		for _, b := range copies {
			v.offer(item, b, end)
		}
	}
}

// WarnOfBroken tells of the log's broken files, as every read does.
func (r Reader) WarnOfBroken(ctx context.Context) error {
	_, err := read(ctx, r.Sources, func([]snapshot) (none struct{}, err error) { return none, nil })
	return err
}

// WarnOfWithheld tells of the broken files and outdated copies in the team's log.
func (r Reader) WarnOfWithheld(ctx context.Context) error {
	_, err := read(ctx, r.Sources[:1], func(team []snapshot) (none struct{}, err error) {
		copies, err := team[0].outdatedCopies()
		files, n := make(map[string]bool), 0
		for o, beliefs := range copies {
			files[o.File], n = true, n+len(beliefs)
		}
		if n > 0 {
			team[0].store.Notify(fault.New("the pages have %s, withheld from agents, that the repository no longer says: %s",
				wording.Count(n, "ingested fact"), wording.List(sortedKeys(files), 3)).Next(`"engram9 review" shows how to bring them up to date`))
		}
		return none, err
	})
	return err
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
