package gitstore

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

// maxArgumentBytes stays well under the shortest command line, Windows' 32 KiB.
const maxArgumentBytes = 24 << 10

// An Index is a work tree's staging area.
type Index struct{ layout }

func (x Index) lock() string { return filepath.Join(x.gitDir, "index.lock") }

// checkUnmerged returns ErrBusy if updating the index would silently settle a
// conflict. Some conflicts, such as those of "git stash pop", leave no other trace.
func (x Index) checkUnmerged(ctx context.Context, files []File) error {
	if x.lacksConflicts() {
		return nil
	}
	conflicts, err := x.Conflicts(ctx, ".")
	unmerged := map[string]bool{}
	for _, c := range conflicts {
		unmerged[c.Path] = true
	}
	for _, file := range files {
		if unmerged[file.Path] {
			return busy(file.Path+" has an unresolved conflict", `resolve it, and run "git add" on it`)
		}
	}
	return err
}

// edit calls edit with the index that it is to have git change.
func (x Index) edit(edit func(index string) error) error {
	return editCopy(filepath.Join(x.gitDir, "index"), x.tempPrefix(), edit)
}

// update stages normalized files that are already in the work tree, and
// touches no other entry. It takes two steps. Setting entries outright gets
// past skip-worktree and assume-unchanged marks. Naming the paths then records
// their stat data, without which git's plumbing calls them modified.
func (x Index) update(ctx context.Context, settings config, files []File) error {
	return x.edit(func(index string) error { return x.setEntries(ctx, settings, index, files) })
}

// beginUpdate is update, for files that are yet to be written: git starts and reads its copy of
// the index meanwhile. Call finish once they are, and abandon in any case.
func (x Index) beginUpdate(ctx context.Context, settings config, files []File) (finish func() error, abandon func()) {
	written, done := make(chan bool, 1), make(chan error, 1)
	await := sync.OnceValue(func() error {
		if !<-written {
			return context.Canceled
		}
		return nil
	})
	go func() {
		done <- x.edit(func(index string) error {
			if index != x.File() {
				return x.setEntriesWhen(ctx, settings, index, files, await)
			} else if err := await(); err != nil { // git would hold the user's lock meanwhile
				return err
			}
			return x.setEntries(ctx, settings, index, files)
		})
	}()
	over := false
	finish = func() error {
		if over {
			return x.update(ctx, settings, files)
		}
		over = true
		written <- true
		return <-done
	}
	return finish, func() {
		if !over {
			close(written)
			<-done
		}
	}
}

func (x Index) updateCall(settings config, index string) call {
	return git(x.root, "update-index", "--add").onIndex(index).withConfig(settings.hooksOff()...).
		withConfig("core.autocrlf=false", "core.safecrlf=false")
}

// setEntriesWhen takes the second step once await has returned. It is for a copy of the index, which
// is of no account if we are killed while naming the paths.
func (x Index) setEntriesWhen(ctx context.Context, settings config, index string, files []File, await func() error) error {
	args, paths, ok := x.arguments(files)
	if !ok {
		if err := await(); err != nil {
			return err
		}
		return x.setEntries(ctx, settings, index, files)
	}
	d, err := x.updateCall(settings, index).with(args...).with("-z", "--stdin").start(ctx)
	if err != nil {
		return err
	}
	if err = await(); err == nil {
		_, err = io.WriteString(d.requests, strings.Join(paths, "\x00"))
	}
	return cmp.Or(d.end(), err)
}

func (x Index) setEntries(ctx context.Context, settings config, index string, files []File) error {
	update := x.updateCall(settings, index)
	if args, paths, ok := x.arguments(files); ok {
		_, err := update.with(args...).with(paths...).output(ctx)
		return err
	}
	var entries, paths strings.Builder
	for _, file := range files {
		if file.Data == nil {
			fmt.Fprintf(&entries, "0 %s\t%s\x00", x.format.zero(), file.Path)
			continue
		}
		fmt.Fprintf(&entries, "100644 %s\t%s\x00", x.format.blobID(file.Data), file.Path)
		paths.WriteString(file.Path + "\x00")
	}
	if _, err := update.with("-z", "--index-info").feed(ctx, entries.String()); err != nil {
		return err
	}
	// The entries are right by now, so the commit must go ahead whatever comes
	// of this. The next "git status" records any stat data that is missing.
	update.with("-z", "--stdin").feed(ctx, paths.String())
	return nil
}

// arguments spells both steps for one process, if a command line can hold them.
func (x Index) arguments(files []File) (args, paths []string, ok bool) {
	size := 0
	for _, file := range files {
		if size += 2*len(file.Path) + 2*x.format.size + 40; size > maxArgumentBytes {
			return nil, nil, false
		}
		if file.Data == nil {
			args = append(args, "--force-remove", "./"+file.Path, "--no-force-remove")
		} else {
			args = append(args, "--cacheinfo", "100644", string(x.format.blobID(file.Data)), file.Path)
			paths = append(paths, "./"+file.Path)
		}
	}
	return args, paths, true
}

// Staged returns the blob that the index has for a file, or "" if it has none or a
// conflict, and whether the work tree differs from that in more than git's own conversions.
func (x Index) Staged(ctx context.Context, name string) (id ID, modified bool, err error) {
	out, err := git(x.root, "ls-files", "-t", "--stage", "--modified", "-z", "--", name).output(ctx)
	for _, entry := range splitNUL(out) {
		if fields := strings.Fields(entry); fields[3] == "0" { // tag, mode, id, stage
			id, modified = ID(fields[2]), modified || fields[0] == "C"
		}
	}
	return id, modified, err
}

// Hidden reports whether a sparse checkout keeps a tracked file off the disk.
func (x Index) Hidden(ctx context.Context, name string) bool {
	out, err := git(x.root, "ls-files", "-t", "-z", "--", name).output(ctx)
	return err == nil && strings.HasPrefix(out, "S ")
}

// Holders returns the folders at or below dir in which git tracks a folder of some name.
func (x Index) Holders(ctx context.Context, dir, name string) (folders []string, err error) {
	out, err := git(x.root, "ls-files", "-z", "--", dir).output(ctx)
	for _, file := range splitNUL(out) {
		if above, _, ok := strings.Cut("/"+file, "/"+name+"/"); ok {
			folders = append(folders, path.Join(".", above))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders), err
}

// A Conflict is a file that a merge could not settle.
type Conflict struct {
	Path               string
	Base, Ours, Theirs ID // empty where the file does not exist
}

// Conflicts returns the unmerged files below a folder, sorted by path.
func (x Index) Conflicts(ctx context.Context, dir string) ([]Conflict, error) {
	out, err := git(x.root, "ls-files", "--unmerged", "-z", "--", dir).output(ctx)
	var all []Conflict
	for _, entry := range splitNUL(out) {
		info, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(info) // mode, id, stage
		if len(all) == 0 || all[len(all)-1].Path != name {
			all = append(all, Conflict{Path: name})
		}
		c := &all[len(all)-1]
		*map[string]*ID{"1": &c.Base, "2": &c.Ours, "3": &c.Theirs}[fields[2]] = ID(fields[1])
	}
	return all, err
}

// Stage writes files to the work tree and the index, as "git add" would after
// they were written. That settles any conflict in them.
func (r *Repo) Stage(ctx context.Context, files []File) error {
	files, err := normalize(files)
	if err != nil || len(files) == 0 {
		return err
	}
	settings, err := r.config(ctx)
	if err != nil {
		return err
	}
	objects := newBatch(r.layout, settings)
	for _, f := range files {
		if f.Data != nil {
			objects.add(plumbing.BlobObject, f.Data)
		}
	}
	defer objects.release()
	if err := objects.save(ctx); err != nil {
		return err
	}
	return r.writeThen(files, func() error { return r.Index.update(ctx, settings, files) })
}

// Incoming returns a name for the commit that a stopped merge, rebase or
// cherry-pick is bringing in, or "".
func (r *Repo) Incoming() string {
	for _, name := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"} {
		found := r.has(name)
		if !found && r.has("reftable") { // which holds all but the first
			id, _ := r.verify(context.Background(), name)
			found = id != ""
		}
		if found {
			return name
		}
	}
	return ""
}
