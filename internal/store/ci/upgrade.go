package ci

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/textdiff"
)

// places are where a workflow may be, since people rename them.
var places = []struct {
	host    Host
	pattern string
}{{GitHub, ".github/workflows/*.y*ml"}, {GitLab, GitLabMain}, {GitLab, ".gitlab/*.y*ml"}, {GitLab, ".gitlab/*/*.y*ml"}}

// Upgrade returns those of a store's workflows that are out of date, brought up to
// this release with people's edits kept. Their paths are from the top of the repository,
// and they are the caller's to write. One whose edits are in the way gets a notice instead.
func Upgrade(ctx context.Context, f *folder.Folder) (files []gitstore.File, err error) {
	if f.Repo == nil || f.Config().Publish == "" {
		return nil, nil
	}
	for _, place := range places {
		w := Workflow{Host: place.host, Store: f.Prefix, Branch: f.Config().Publish}
		names, _ := fs.Glob(os.DirFS(f.Repo.Root()), place.pattern) // only a bad pattern fails
		for _, name := range names {
			if info, err := os.Lstat(f.InTree(name)); err != nil || !info.Mode().IsRegular() {
				continue
			}
			data, err := os.ReadFile(f.InTree(name))
			if err != nil {
				return nil, err
			}
			if !w.isOutdated(string(data)) {
				continue
			}
			text, ok, err := w.upgrade(asCommitted(ctx, f.Repo, name, string(data)))
			if ok {
				files = append(files, gitstore.File{Path: name, Data: []byte(text)})
			} else if err == nil {
				err = w.explainUpgrade(f, name)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return files, ctx.Err()
}

// isOutdated reports whether text has this store's check, of an earlier revision.
func (w Workflow) isOutdated(text string) bool {
	return strings.Contains(text, "store="+shellWord(w.Dir())) && strings.Contains(text, "engram9 diff") && !strings.Contains(text, stamp)
}

// asCommitted takes out the carriage returns that git's checkout put into a file,
// since a commit of ours would keep them.
func asCommitted(ctx context.Context, repo *gitstore.Repo, name, text string) string {
	head, _ := repo.Head(ctx) // with no committed file, the text stays as it is
	entry, _ := repo.Lookup(head.Commit, name)
	if entry.ID != "" {
		if data, err := repo.Read(entry.ID); err == nil && !strings.Contains(string(data), "\r") {
			return strings.ReplaceAll(text, "\r\n", "\n")
		}
	}
	return text
}

// revisions returns the workflow as it was first written, and as it is in this release.
func (w Workflow) revisions() (first, latest string, err error) {
	old, err := w.firstRevision()
	if err != nil {
		return "", "", err
	}
	data, err := w.Render()
	return string(old), string(data), err
}

var runsOn = lazy.Regexp(`(?m)^    runs-on: [^\s#].*$`)

// upgrade merges what this release changes into text, and reports whether it could.
func (w Workflow) upgrade(text string) (merged string, ok bool, err error) {
	first, latest, err := w.revisions()
	if err != nil {
		return "", false, err
	}
	edited := strings.ReplaceAll(text, "\r\n", "\n")
	// A new job would wait for ever for a runner that the team does not have.
	if runner := runsOn().FindString(edited); runner != "" {
		first, latest = runsOn().ReplaceAllLiteralString(first, runner), runsOn().ReplaceAllLiteralString(latest, runner)
	}
	// A team that lets nothing push has deleted the last job, and needs no changes to it.
	if publish := "\n  publish:\n"; w.Host == GitHub && !strings.Contains(edited, publish) {
		first, _, _ = strings.Cut(first, publish)
		latest, _, _ = strings.Cut(latest, publish)
	}
	if merged, ok = mergeYAML(first, edited, latest); edited != text {
		merged = strings.ReplaceAll(merged, "\n", "\r\n")
	}
	return merged, ok, nil
}

// explainUpgrade saves the changes that a workflow lacks as a patch, since they are
// too long for a notice, and says where.
func (w Workflow) explainUpgrade(f *folder.Folder, name string) error {
	first, latest, err := w.revisions()
	if err != nil {
		return err
	}
	patch := filepath.Join(f.Repo.StateDir(), string(w.Host)+"-"+w.Name()+".patch")
	if err := os.MkdirAll(filepath.Dir(patch), 0o777); err != nil {
		return err
	}
	f.Notify(fault.New("left as it is, since its edits are in the way of this release's changes").
		At(folder.ShortPath(f.InTree(name)), 0).Next("make the changes in %s by hand; its line \"# Revision 2\" ends this notice", folder.ShortPath(patch)))
	return os.WriteFile(patch, []byte(textdiff.Unified(name, first, latest)), 0o666)
}
