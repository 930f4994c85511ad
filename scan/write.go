package scan

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/engram9/engram9/internal/fault"
)

// A Summary counts what a scan wrote, and lists the source files that it left out.
type Summary struct {
	Repo     string  `json:"repo"`
	Commit   string  `json:"head_sha"`
	Files    int     `json:"files"` // those that were read
	Deleted  int     `json:"deleted"`
	Facts    int     `json:"facts"`
	Snippets int     `json:"snippets"`
	Redacted int     `json:"redacted"` // snippets
	Skipped  []*File `json:"skipped"`
	Failed   []*File `json:"failed"`
	Partial  []*File `json:"partial,omitempty"` // those that have Unread lines
}

// An output is a finished walk, in temporary files.
type output struct {
	manifest
	factList, snippetList *spool
	summary               Summary
}

// WriteDir puts manifest.json, facts.jsonl and snippets.jsonl in dir, which it makes
// if need be. Each replaces the old one atomically, once all three are written, and
// the manifest goes last.
func (s *Scan) WriteDir(ctx context.Context, dir string) (_ Summary, err error) {
	defer func() { err = cannotWrite(dir, err) }()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Summary{}, err
	}
	temp := spools{dir: dir}
	defer temp.discard()
	out, err := s.gather(ctx, &temp, step, "")
	if err != nil {
		return Summary{}, err
	}
	manifest, err := temp.add("")
	if err != nil {
		return Summary{}, err
	}
	err = out.writeTo(manifest.Writer)
	manifest.WriteString("\n")
	files := []*spool{out.factList, out.snippetList, manifest}
	for _, file := range files {
		err = cmp.Or(err, file.finish())
	}
	for i, name := range []string{"facts.jsonl", "snippets.jsonl", "manifest.json"} {
		if err == nil {
			err = os.Rename(files[i].file.Name(), filepath.Join(dir, name))
		}
	}
	return out.summary, err
}

// WriteJSON writes one indented object, {manifest, facts, snippets}. The manifest is
// known last, so the rest waits in the system's temporary folder.
func (s *Scan) WriteJSON(ctx context.Context, to io.Writer) (Summary, error) {
	temp := spools{dir: os.TempDir()}
	defer temp.discard()
	out, err := s.gather(ctx, &temp, step+step, step+step)
	if err != nil {
		return Summary{}, cannotWrite(temp.dir, err)
	}
	w := bufio.NewWriterSize(to, 64<<10)
	w.WriteString("{\n  \"manifest\": ")
	err = out.writeTo(w)
	w.WriteString(",\n  \"facts\": ")
	err = cmp.Or(err, out.factList.copyTo(w))
	w.WriteString(",\n  \"snippets\": ")
	err = cmp.Or(err, out.snippetList.copyTo(w))
	w.WriteString("\n}\n")
	return out.summary, cmp.Or(err, w.Flush())
}

// gather walks the files, given the indents of the manifest's keys and of a record.
func (s *Scan) gather(ctx context.Context, temp *spools, keys, records string) (*output, error) {
	out := &output{manifest: manifest{scan: s, indent: keys, left: map[Status][]*File{}}}
	var errs [3]error
	out.files, errs[0] = temp.add(keys + step)
	out.factList, errs[1] = temp.add(records)
	out.snippetList, errs[2] = temp.add(records)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	err := s.Walk(ctx, out.record)
	sum := &out.summary
	sum.Repo, sum.Commit = s.Repo, s.Commit
	sum.Files, sum.Deleted = len(out.hashes), out.files.count-len(out.hashes)
	sum.Facts, sum.Snippets = out.factList.count, out.snippetList.count
	sum.Skipped, sum.Failed = append([]*File{}, out.left[Skipped]...), append([]*File{}, out.left[Failed]...)
	sum.Partial = out.left[Present]
	return out, err
}

func (o *output) record(f *File) error {
	for i := range f.Facts {
		if err := o.factList.add(&f.Facts[i]); err != nil {
			return err
		}
	}
	for i := range f.Snippets {
		if err := o.snippetList.add(&f.Snippets[i]); err != nil {
			return err
		}
		if f.Snippets[i].Redacted {
			o.summary.Redacted++
		}
	}
	return o.add(f)
}

// cannotWrite names the folder in place of a temporary file. Other errors pass.
func cannotWrite(dir string, err error) error {
	switch cause := err.(type) {
	case *fs.PathError, *os.LinkError:
		return fault.New("cannot write the scan: %w", errors.Unwrap(cause)).At(dir, 0).
			Next("check that it is a folder that you can write to, and that the disk has room")
	}
	return err
}
