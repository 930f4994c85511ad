package folder

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
)

// These keep any rule of the repository around the store from changing its
// bytes, which seals and digests cover, or from hiding its files.
const (
	attributes = "* -text -filter -ident -working-tree-encoding\n"
	unignore   = "!*.jsonl\n!*.pub\n"
)

var rules = []gitstore.File{
	{Path: ".gitattributes", Data: []byte(attributes)},
	{Path: ".gitignore", Data: []byte(unignore)},
	{Path: Raw + "/.gitattributes", Data: []byte(attributes)},
	{Path: Raw + "/.gitignore", Data: []byte(unignore)},
	{Path: Wiki + "/.gitattributes", Data: []byte(attributes)},
}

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
	var files []gitstore.File
	for _, rule := range rules {
		// At the top of a shared folder, the rules would reach other people's files.
		if strings.Contains(rule.Path, "/") == f.shared() && !FileExists(f.File(rule.Path)) {
			files = append(files, rule)
		}
	}
	// The settings come last, since they are what marks a folder as a store.
	files = append(files, gitstore.File{Path: ConfigFile, Data: NewConfig(publish)})
	if err := f.Repo.WriteFiles(f.FromTop(files...)); err != nil {
		return err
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

func (f *Folder) hasRule(rule gitstore.File) bool {
	data, _ := os.ReadFile(f.File(rule.Path))
	return bytes.Equal(data, rule.Data)
}

// shared reports whether the store's folder holds anything else.
func (f *Folder) shared() bool {
	entries, _ := os.ReadDir(f.dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		// A set-up that was killed may have got as far as the rules.
		ours := slices.ContainsFunc(rules, func(rule gitstore.File) bool { return rule.Path == e.Name() && f.hasRule(rule) })
		return !ours && !slices.Contains([]string{".git", Raw, Wiki, Signers}, e.Name())
	})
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
	for _, rule := range rules {
		if v.hasRule(rule) {
			files = append(files, rule)
		}
	}
	return files, nil
}
