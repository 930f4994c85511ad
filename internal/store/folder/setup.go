package folder

import (
	"context"
	"errors"
	"os"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
)

// MakeRepo makes the store a repository of its own.
func (f *Folder) MakeRepo(ctx context.Context) (err error) {
	switch {
	case f.Private():
		return f.makePrivate(ctx)
	case errors.Is(f.NoRepo, gitstore.ErrUnsupported):
		return f.NoRepo
	case errors.Is(f.NoRepo, errIgnored):
		f.Notify(fault.New("%s is %w, so it becomes a repository of its own", ShortPath(f.dir), f.NoRepo))
	}
	if f.Repo, err = gitstore.Init(ctx, f.dir); err != nil {
		return err
	}
	f.Prefix, f.NoRepo = ".", nil
	return nil
}

// SetUp writes the first files of a New store. Without create, it only takes over a
// folder of the earlier engram9.
func (f *Folder) SetUp(ctx context.Context, create bool) error {
	if !create && !f.hasStore() {
		return fault.New("the store is no longer here").At(ShortPath(f.dir), 0).Next("check out a branch that has it")
	}
	publish, err := firstPublish(ctx, f.Repo)
	if err != nil {
		return err
	}
	files, err := f.View().MissingRules()
	if err != nil {
		return err
	}
	// The settings come last, since they are what marks a folder as a store.
	for _, files := range [][]gitstore.File{files, {{Path: ConfigFile, Data: NewConfig(publish)}}} {
		if err := f.Repo.WriteFiles(f.FromTop(files...)); err != nil {
			return err
		}
	}
	return f.ReadConfig(ctx)
}

// firstPublish returns the publish branch of a new store.
func firstPublish(ctx context.Context, repo *gitstore.Repo) (string, error) {
	if !repo.IsAnnex() {
		return repo.DefaultBranch(ctx)
	}
	head, err := repo.Head(ctx)
	return head.Branch, err
}

// FirstFiles returns the files that SetUp wrote, if Head does not have them yet.
// After that they are the user's to change and commit.
func (v *View) FirstFiles() ([]gitstore.File, error) {
	if entry, err := v.Committed(ConfigFile); entry.ID != "" || err != nil {
		return nil, err
	}
	config, err := os.ReadFile(v.File(ConfigFile))
	if err != nil {
		return nil, err
	}
	files := []gitstore.File{{Path: ConfigFile, Data: config}}
	for _, r := range v.rules() {
		if data, _ := v.readRules(r.name); v.IsRegular(r.name) && v.begun(r) {
			files = append(files, gitstore.File{Path: r.name, Data: data})
		}
	}
	return files, nil
}
