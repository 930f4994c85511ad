package ci

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
)

// File returns a store's workflow, with its path from the top of the repository. That is
// never the path of someone else's file.
func File(ctx context.Context, f *folder.Folder, host Host) (gitstore.File, error) {
	if f.Config().Publish == "" {
		return gitstore.File{}, fault.New(`"publish" is not set`).At(f.Shown(folder.ConfigFile), 0).Next("set it to the branch whose pages CI should compile")
	}
	w := Workflow{Host: host, Store: f.Prefix, Branch: f.Config().Publish}
	data, err := w.Render()
	if err != nil {
		return gitstore.File{}, err
	}
	first, err := w.firstRevision()
	if err != nil {
		return gitstore.File{}, err
	}
	free := func(name string) bool {
		old, err := os.ReadFile(f.InTree(name))
		if errors.Is(err, fs.ErrNotExist) {
			return !f.Repo.Index.Hidden(ctx, name)
		}
		old = bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))
		return bytes.Equal(old, data) || bytes.Equal(old, first)
	}
	if host == GitLab && free(GitLabMain) {
		return gitstore.File{Path: GitLabMain, Data: data}, nil
	}
	if !free(w.Path()) {
		return gitstore.File{}, fault.New("this file differs from the workflow that engram9 would write, so it was left as it is").
			At(folder.ShortPath(f.InTree(w.Path())), 0).Next("move it away and run this again; or keep it, set \"weave: ci\" in %s, and run \"engram9 upgrade\"", f.Shown(folder.ConfigFile))
	}
	if main, _ := os.ReadFile(f.InTree(GitLabMain)); host == GitLab && !bytes.Contains(main, []byte(w.Path())) {
		f.Notify(fault.New("left as it is, so GitLab does not run engram9's jobs yet").At(folder.ShortPath(f.InTree(GitLabMain)), 0).
			Next(`add "include: [{local: %s}]" to it, and "test" to its stages if it lists them`, w.Path()))
	}
	return gitstore.File{Path: w.Path(), Data: data}, nil
}
