package embedding

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/engram9/engram9/internal/fault"
)

// A Library is the models in the user's cache: a file for each, named by its checksum, and
// an index. A change takes effect when the index is replaced, so a kill leaves the old state.
type Library struct {
	Current string            `json:"current"` // the name of the one in use, or ""
	Models  map[string]Pulled `json:"models"`

	dir string
}

// Pulled describes a model of the library.
type Pulled struct {
	Name      string    `json:"name"` // an id on the hub, or a folder's path
	Revision  string    `json:"revision,omitempty"`
	Checksum  string    `json:"sha256"`
	Size      int64     `json:"size"`
	At        time.Time `json:"at"` // which is its file's date too
	Unrelated Scale     `json:"unrelated"`
}

const indexFile, lockFile = "index.json", "lock"

// OpenLibrary reads the library's index. With an error it returns an empty library.
func OpenLibrary() (*Library, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return new(Library), nil // a user with no home has pulled nothing
	}
	l := &Library{Models: make(map[string]Pulled), dir: filepath.Join(cache, "engram9", "models")}
	index := filepath.Join(l.dir, indexFile)
	data, err := os.ReadFile(index)
	if err != nil && !folderExists(l.dir) || errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	var read Library
	if err == nil {
		err = json.Unmarshal(data, &read)
	}
	if err != nil {
		return l, fault.New("the list of models is damaged: %w", fault.Pathless(err)).At(index, 0).Next(`"engram9 model pull" mends it`)
	}
	l.Current = read.Current
	maps.Copy(l.Models, read.Models)
	return l, nil
}

func folderExists(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// Path returns where a model's file is.
func (l *Library) Path(p Pulled) string {
	return filepath.Join(l.dir, filepath.Base(p.Checksum+".bin"))
}

// Check returns what is wrong with a model's file, if anything.
func (l *Library) Check(p Pulled) error {
	_, err := l.load(p)
	return err
}

// changeLibrary lets one process at a time change the library. Then it deletes what the index does
// not name: files that were replaced, and whatever a killed pull left.
func changeLibrary(ctx context.Context, change func(*Library) error) (*Library, error) {
	l, _ := OpenLibrary()
	if l.dir == "" {
		return nil, fault.New("there is no cache folder to keep models in").Next("set HOME or XDG_CACHE_HOME")
	}
	if err := os.MkdirAll(l.dir, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(l.dir, lockFile))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Unlock()
	l, _ = OpenLibrary() // a damaged index is begun anew
	if err := change(l); err != nil {
		return nil, err
	}
	data, err := json.MarshalIndent(l, "", "  ")
	draft := filepath.Join(l.dir, indexFile+".new")
	if err == nil {
		err = os.WriteFile(draft, data, 0o666)
	}
	if err == nil {
		err = os.Rename(draft, filepath.Join(l.dir, indexFile))
	}
	if err != nil {
		return nil, err
	}
	wanted := []string{indexFile, lockFile}
	for _, p := range l.Models {
		wanted = append(wanted, filepath.Base(l.Path(p)))
	}
	entries, _ := os.ReadDir(l.dir)
	for _, e := range entries {
		if !slices.Contains(wanted, e.Name()) {
			os.RemoveAll(filepath.Join(l.dir, e.Name())) // Windows keeps one that is mapped, until the next change
		}
	}
	return l, nil
}

// Remove deletes a model, by default the one in use, and returns it with the path that it had.
func Remove(ctx context.Context, name string) (p Pulled, path string, err error) {
	_, err = changeLibrary(ctx, func(l *Library) error {
		var found bool
		switch p, found = l.find(name); {
		case !found && name == "":
			return fault.Usage("no model is in use").Next(listHint)
		case !found:
			return fault.Usage("no model %s has been pulled", name).Next(listHint)
		case l.Current == p.Name:
			l.Current = ""
		}
		delete(l.Models, p.Name)
		path = l.Path(p)
		return nil
	})
	return p, path, err
}

const listHint = `"engram9 model list" shows the models`

// find returns the model that a user means by name, which may be a folder that is gone.
func (l *Library) find(name string) (Pulled, bool) {
	folder, _ := filepath.Abs(name)
	if name == "" {
		name, folder = l.Current, l.Current
	}
	p := cmp.Or(l.Models[offer(name).Name], l.Models[folder])
	return p, p.Name != ""
}
