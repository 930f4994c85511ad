package embedding

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/edsrzf/mmap-go"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model/embedding/bert"
)

// A local is a model that runs in this process.
type local struct {
	Pulled
	model *bert.Model
}

// Local returns the pulled model that is in use, or nil. It is quick, and never uses the network.
func Local() (Embedder, error) {
	l, err := OpenLibrary()
	if err != nil || l.Current == "" || switchedOff(os.Getenv) {
		return nil, err
	}
	return l.load(l.Models[l.Current])
}

// mapped has the models that have been loaded, by path. They stay until the process ends.
var mapped sync.Map

func (l *Library) load(p Pulled) (Embedder, error) {
	model, err := loadFile(l.Path(p), p)
	if err != nil {
		return nil, fault.New("the model %s is missing or damaged: %w", p.Name, fault.Pathless(err)).
			Next(`"engram9 model pull" mends it, and "engram9 model remove" does without it`)
	}
	return local{p, model}, nil
}

// loadFile trusts a file whose size and date are as they were when it was pulled. It reads
// any other whole, which is slow, and gives one that proves intact its date back.
func loadFile(path string, p Pulled) (_ *bert.Model, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || info.Size() != p.Size {
		return nil, cmp.Or(err, errChanged)
	}
	untouched := info.ModTime().Equal(p.At)
	if model, ok := mapped.Load(path); ok && untouched {
		return model.(*bert.Model), nil
	}
	if !untouched {
		if sum, err := checksum(f); err != nil || sum != p.Checksum {
			return nil, cmp.Or(err, errChanged)
		}
		os.Chtimes(path, time.Time{}, p.At) // if it cannot, the next load is slow too
	}
	data, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	model, err := bert.Load(data)
	if err != nil {
		return nil, errors.Join(err, data.Unmap())
	}
	mapped.Store(path, model)
	return model, nil
}

var errChanged = errors.New("its file has changed")

func checksum(r io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, r)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func (m local) Space() string { return fmt.Sprintf("%.16s", m.Checksum) }

func (m local) Question(_ context.Context, text string) (Vector, error) {
	return quantise(m.model.Embed([]string{m.model.Prompts.Query + text})[0]), nil
}

func (m local) Statements(ctx context.Context, texts []string) (vectors []Vector, err error) {
	for some := range slices.Chunk(slices.Clone(texts), 16) { // so that a deadline is soon noticed
		if err := ctx.Err(); err != nil {
			return vectors, err
		}
		for i := range some {
			some[i] = m.model.Prompts.Document + some[i]
		}
		for _, v := range m.model.Embed(some) {
			vectors = append(vectors, quantise(v))
		}
	}
	return vectors, nil
}
