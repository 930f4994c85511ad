package cache

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/testenv"
)

func load(tx *Tx, files map[string][][]byte) error {
	load, err := tx.Load()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f, data := File{Path: name}, bytes.Join(files[name], []byte("\n"))
		if len(data) > 0 {
			f.Blob = event.Digest(data)
		}
		if err == nil {
			err = load.Put(f, logfile.Lines(data))
		}
	}
	if err != nil {
		return err
	}
	return load.Finish("", func(int, int) {})
}

// put replaces some files of a log in one load. A file with no lines is removed.
func put(t *rapid.T, c *Cache, files, log map[string][][]byte) {
	maps.Copy(log, files)
	err := c.Update(t.Context(), func(tx *Tx) error {
		err := load(tx, files)
		if errors.Is(err, ErrPurged) {
			return errors.Join(tx.Clear(), load(tx, log))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// A picture is what a user could see of a log: its pages, and what recall finds.
type picture struct {
	Pages    map[string]string
	Listings []compiler.Listing
	Current  []string
}

func pictureOfCache(t *rapid.T, c *Cache) picture {
	p := picture{Pages: make(map[string]string)}
	err := c.Update(t.Context(), func(tx *Tx) error {
		pages, err := tx.Pages.All()
		if err != nil {
			return err
		}
		var slugs []string
		for _, page := range pages {
			slugs, p.Listings = append(slugs, page.Slug), append(p.Listings, page.Listing)
		}
		matches, err := tx.Matches.Search([]string{"word"}, Scope{Now: time.Now().AddDate(1, 0, 0)}, 100)
		if err != nil {
			return err
		}
		for _, m := range matches {
			p.Current = append(p.Current, fmt.Sprint(m.Name, m.Conflict, m.Trust, m.From))
		}
		return tx.Pages.Each(slugs, func(page *compiler.Page) error {
			p.Pages[page.Path] = string(page.Bytes())
			blob := event.Digest(page.Bytes())
			if slices.ContainsFunc(pages, func(old Page) bool { return old.Path == page.Path && old.Blob != "" && old.Blob != blob }) {
				t.Fatalf("the cache vouches for old bytes of %s", page.Path)
			}
			return tx.Pages.SetBlob(page.Path, blob)
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(p.Current)
	return p
}

func pictureOfLog(t *rapid.T, lines [][]byte) picture {
	p := picture{Pages: make(map[string]string)}
	beliefs := compiler.Fold(testenv.Events(t, lines))
	for _, page := range compiler.Pages(beliefs) {
		p.Pages[page.Path], p.Listings = string(page.Bytes()), append(p.Listings, page.Listing)
	}
	for _, b := range beliefs {
		if b.Status == compiler.Current {
			p.Current = append(p.Current, fmt.Sprint(b.Name, b.Conflict != nil, b.Best, b.From))
		}
	}
	slices.Sort(p.Current)
	return p
}

// However files come, change and go, the cache shows what one fold of the whole
// log would.
func TestIncrementalEqualsFull(t *testing.T) {
	testenv.Property(t, 300, func(t *rapid.T) {
		c, err := Open(t.Context(), "")
		if err != nil {
			t.Fatal(err)
		}
		defer c.Close()
		file := rapid.SliceOfN(rapid.SampledFrom(testenv.WithPurges(t, testenv.WithMoves(t, testenv.Log(t)), compiler.StandIn)), 0, 5)
		change := rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "c", "d"}), file, 1, 2)
		log := make(map[string][][]byte)
		for _, files := range rapid.SliceOfN(change, 1, 6).Draw(t, "changes") {
			put(t, c, files, log)
			lines := slices.Concat(slices.Collect(maps.Values(log))...)
			if got, want := pictureOfCache(t, c), pictureOfLog(t, lines); !reflect.DeepEqual(got, want) {
				t.Fatalf("log:\n%s\ngot:\n%v\nwant:\n%v", bytes.Join(lines, []byte("\n")), got, want)
			}
		}
	})
}
