package scan

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"unicode/utf8"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/text/symbols"
)

// A job is one file on its way through a walk. Its fields are final once done is closed.
type job struct {
	file File
	err  error
	done chan struct{}
}

// Walk calls visit for each file in a known language, whatever its Status, in path
// order and from the calling goroutine. The number of files held is bounded. It stops
// at visit's first error.
func (s *Scan) Walk(ctx context.Context, visit func(*File) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Wide enough that one long file does not leave the other cores idle.
	window := make(chan *job, min(16*runtime.GOMAXPROCS(0), 128))
	running.Go(func() {
		defer close(window)
		rules := attributes{scan: s, byFolder: map[string][]attributeRule{}}
		for _, entry := range s.entries {
			j := &job{file: File{Path: entry.Path, Language: symbols.Language(entry.Path)}, done: make(chan struct{})}
			if j.file.Language == "" {
				continue
			}
			select {
			case window <- j:
			case <-ctx.Done():
				return
			}
			origin, err := rules.of(entry.Path)
			running.Go(func() {
				defer close(j.done)
				if j.err = err; err == nil {
					j.err = s.fill(&j.file, entry.ID, origin)
				}
			})
		}
	})
	for j := range window {
		if <-j.done; j.err != nil {
			return j.err
		}
		if err := visit(&j.file); err != nil {
			return err
		}
	}
	return ctx.Err()
}

const maxSource = 32 << 20

// fill settles what becomes of a file. It fails only if git cannot give its content.
func (s *Scan) fill(f *File, blob gitstore.ID, from origin) error {
	switch {
	case !utf8.ValidString(f.Path): // JSON could not cite it
		f.skip("name is not UTF-8")
	case blob == "":
		f.Status = Deleted
		f.Facts = []Fact{s.stamp(Fact{Kind: "file", Symbol: f.Path}, f, idMaker{})}
	case !s.opts.Vendored && from.says("linguist-vendored", inVendorFolder(f.Path)):
		f.skip("vendored")
	case s.sizes[blob] > maxSource:
		f.Status, f.Reason = Failed, fmt.Sprintf("over the limit of %d MiB for a source file", maxSource>>20)
	default:
		data, err := s.git.Read(blob)
		if err != nil {
			return err
		}
		s.read(f, data, from)
	}
	return nil
}

func (f *File) skip(reason string) { f.Status, f.Reason = Skipped, reason }
