package embedding

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model/embedding/bert"
)

// Progress is told how long work is going. A total of 0 is not known.
type Progress func(task string, done, total int)

// Pull puts a model in the library and in use, and returns it with its file's path. The name is
// a folder's, or an id on the hub, perhaps with "@" and a revision. With none it is the
// model that is in use, or else the default.
func Pull(ctx context.Context, name string, progress Progress) (p Pulled, path string, err error) {
	l, err := changeLibrary(ctx, func(l *Library) (err error) {
		id, revision := cmp.Or(name, l.Current, Offers()[0].Name), l.Models[l.Current].Revision
		if name != "" && !folderExists(name) {
			id, revision, _ = strings.Cut(name, "@")
		}
		var files bert.Files
		o := offer(id)
		h := newHub(o, revision, filepath.Join(l.dir, "downloads"), progress)
		switch had := l.Models[o.Name]; {
		case folderExists(id):
			p.Name, err = filepath.Abs(id)
			files, h.revision = inFolder(id), ""
		case !hubID().MatchString(o.Name):
			return fault.Usage("%s is neither a folder nor a model's id", id).Next(`give an id such as %s; %s`, Offers()[0].Name, listHint)
		case had.Revision == h.revision && commitID().MatchString(h.revision) && intact(l, had):
			p, l.Current = had, had.Name
			return nil
		default:
			defer os.RemoveAll(h.dir)
			p.Name, files = o.Name, func(name string) (string, error) { return h.file(ctx, name) }
		}
		if err == nil {
			err = l.pack(ctx, &p, files, o.prompts)
		}
		p.Revision = h.revision
		l.Models[p.Name], l.Current = p, p.Name
		return err
	})
	if err != nil {
		return p, "", err
	}
	return p, l.Path(p), nil
}

// intact reads a model's file whole, and so finds damage that left its date alone.
func intact(l *Library, p Pulled) bool {
	f, err := os.Open(l.Path(p))
	if err != nil {
		return false
	}
	defer f.Close()
	sum, err := checksum(f)
	return err == nil && sum == p.Checksum && l.Check(p) == nil
}

func inFolder(dir string) bert.Files {
	return func(name string) (string, error) {
		file := filepath.Join(dir, filepath.FromSlash(name))
		info, err := os.Stat(file)
		if err == nil && !info.Mode().IsRegular() {
			err = fs.ErrNotExist
		}
		return file, err
	}
}

// pack writes a model's file, tries it, and fills in the rest of p.
func (l *Library) pack(ctx context.Context, p *Pulled, files bert.Files, prompts bert.Prompts) error {
	draft := filepath.Join(l.dir, "draft")
	f, err := os.Create(draft)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	defer f.Close()
	hash := sha256.New()
	w := bufio.NewWriterSize(io.MultiWriter(f, hash), 1<<20)
	if err := bert.Pack(w, files, prompts); err != nil {
		return err
	}
	err = errors.Join(w.Flush(), f.Sync())
	size, sizeErr := f.Seek(0, io.SeekCurrent)
	p.Checksum, p.Size = fmt.Sprintf("%x", hash.Sum(nil)), size
	p.At = time.Now().UTC().Add(-time.Minute).Truncate(time.Minute) // any file system can hold it, and no later write has it
	if err := errors.Join(err, sizeErr, f.Close(), os.Chtimes(draft, time.Time{}, p.At)); err != nil {
		return err
	}
	if err := os.Rename(draft, l.Path(*p)); err != nil && !intact(l, *p) { // Windows replaces no file that is mapped
		return err
	}
	mapped.Delete(l.Path(*p))
	model, err := loadFile(l.Path(*p), *p)
	if err == nil {
		p.Unrelated, err = local{*p, model}.measure(ctx)
	}
	return err
}
