package recall

import (
	"errors"
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
)

// What is in a broken log file never reaches the fold, so no read finds it. That leaves
// lines that never had a seal, and committed files that are edited in the work tree alone.

// checkSeal marks s by the best of the files that hold it, or the notes that it came from.
func (s *served) checkSeal(p purpose) error {
	names, home := s.match.Sources, s.source
	var files []cache.File
	for _, name := range names[:min(len(names), 8)] {
		more, err := home.tx.Files.Holding(name)
		if files = append(files, more...); err != nil {
			return err
		}
	}
	s.flag(string(fact.Unsigned), len(files) > 0 && !slices.ContainsFunc(files, func(f cache.File) bool { return f.Seal != logfile.Unsigned }))
	if !p.advice {
		return nil // the record is what was committed
	}
	var err error
	if !slices.Equal(names, []string{s.match.Name}) {
		files, err = home.tx.Files.Holding(s.match.Name)
	}
	s.altered = len(files) > 0 && !slices.ContainsFunc(files, func(f cache.File) bool { return !home.sealOnDisk(f).Broken() })
	return err
}

func (s *snapshot) sealOnDisk(f cache.File) logfile.State {
	if _, known := s.onDisk[f.Path]; !known {
		s.onDisk[f.Path] = s.store.SealOnDisk(f)
	}
	return s.onDisk[f.Path]
}

func (s *snapshot) sealed(e *event.Event) (bool, error) {
	files, err := s.tx.Files.Holding(e.ID)
	return slices.ContainsFunc(files, func(f cache.File) bool { return f.Seal == logfile.Intact }), err
}

// broken returns the log's broken files, and those that this read has found edited on disk.
func (s *snapshot) broken() ([]cache.Broken, error) {
	all, err := s.tx.Files.Broken()
	for _, name := range sortedKeys(s.onDisk) {
		if seal := s.onDisk[name]; seal.Broken() {
			ids, failure := s.tx.Files.IDs(name)
			all, err = append(all, cache.Broken{Path: name, Seal: seal, Events: len(ids)}), errors.Join(err, failure)
		}
	}
	return all, err
}

// noteBroken counts, in one notice, all that the sources withhold for a broken seal.
func noteBroken(sources []snapshot) error {
	var names []string
	items := 0
	for i := range sources {
		files, err := sources[i].broken()
		if err != nil {
			return err
		}
		for _, f := range files {
			names, items = append(names, sources[i].store.Shown(f.Path)), items+f.Events
		}
	}
	if len(names) > 0 {
		sources[0].store.Notify(fault.New("withheld %s in %s whose seal is broken or gone: %s",
			wording.Count(items, "item"), wording.Count(len(names), "log file"), wording.List(names, 2)).Next(`"engram9 review" shows how to restore what was signed`))
	}
	return nil
}
