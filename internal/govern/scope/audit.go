package scope

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
)

// A Report is the audit of every scope that bears on a folder.
type Report struct {
	OK        bool          `json:"ok"`
	Level     acm.Level     `json:"level"`     // the lowest
	Converged bool          `json:"converged"` // all have
	Scopes    []acm.Verdict `json:"scopes"`    // highest first
	Findings  []acm.Finding `json:"findings"`
}

// Check audits the scopes above dir, and those that git tracks below it. Unless since
// is "", the repository's history up to that revision is taken as accepted.
func Check(ctx context.Context, dir, since string) (Report, error) {
	r := Report{Level: acm.Full, Converged: true, Scopes: []acm.Verdict{}, Findings: []acm.Finding{}}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return r, fault.Usage("not a folder").At(dir, 0).Next("name the folder that holds %s", acm.Folder)
	}
	repo, err := open(ctx, dir)
	if err != nil {
		return r, err
	}
	if repo != nil {
		defer repo.Close()
	} else if since != "" {
		return r, fault.Usage("--since needs a git repository").At(dir, 0)
	}
	var accepted gitstore.ID
	if since != "" {
		if accepted, err = repo.History.Resolve(ctx, since); err != nil {
			return r, err
		}
	}
	authorities, err := authoritiesOf(ctx, repo, dir)
	if err != nil {
		return r, err
	}
	if len(authorities) == 0 { // which is reported as a scope with no mandate would be
		authorities = []acm.Authority{{Mandates: []acm.Mandate{acm.ReadMandate(".", nil, nil)}}}
	}
	breaches, err := breachesOf(ctx, repo, dir, authorities, accepted)
	if err != nil {
		return r, err
	}
	levels := []acm.Level{acm.None, acm.Minimal, acm.Full}
	for i, a := range authorities {
		v, err := verdict(ctx, repo, a, accepted, breaches[i])
		if err != nil {
			return r, err
		}
		r.Scopes, r.Findings, r.Converged = append(r.Scopes, v), append(r.Findings, v.Findings...), r.Converged && v.Converged
		r.Level = levels[min(slices.Index(levels, r.Level), slices.Index(levels, v.Level))]
	}
	r.OK = r.Level != acm.None
	return r, nil
}

// authoritiesOf returns each scope with those above it.
func authoritiesOf(ctx context.Context, repo *gitstore.Repo, dir string) (authorities []acm.Authority, err error) {
	starts := []string{dir}
	if repo != nil {
		rel, relErr := repo.Rel(dir)
		below, err := repo.Index.Holders(ctx, rel, acm.Folder)
		if err = cmp.Or(relErr, err); err != nil {
			return nil, err
		}
		for _, folder := range below {
			starts = append(starts, filepath.Join(repo.Root(), filepath.FromSlash(folder)))
		}
	}
	seen := make(map[string]bool)
	for _, start := range starts {
		a, err := In(ctx, repo, start)
		if err != nil {
			return nil, err
		}
		for i, m := range a.Mandates {
			if !seen[m.Scope] {
				seen[m.Scope], authorities = true, append(authorities, acm.Authority{Mandates: a.Mandates[:i+1]})
			}
		}
	}
	return authorities, nil
}

// breachesOf returns the findings on protected paths, by the index of their authority. Those
// of a scope that has been removed go to the first.
func breachesOf(ctx context.Context, repo *gitstore.Repo, dir string, authorities []acm.Authority, since gitstore.ID) (map[int][]acm.Finding, error) {
	if repo == nil {
		return nil, nil
	}
	var outer []acm.Principal
	index := make(map[string]int)
	for i, a := range authorities {
		nearest := len(a.Mandates) - 1
		if index[a.Mandates[nearest].Scope] = i; !filepath.IsLocal(a.Mandates[nearest].Scope) {
			outer = a.Principals(nearest)
		}
	}
	here, relErr := repo.Rel(dir)
	found, err := auditProtected(ctx, repo, since, outer)
	breaches := make(map[int][]acm.Finding)
	for _, scope := range slices.Sorted(maps.Keys(found)) {
		if within(scope, here) != "" || within(here, scope) != "" {
			breaches[index[scope]] = append(breaches[index[scope]], found[scope]...)
		}
	}
	return breaches, cmp.Or(relErr, err)
}

// verdict audits an authority's nearest scope, given some findings on it.
func verdict(ctx context.Context, repo *gitstore.Repo, a acm.Authority, since gitstore.ID, found []acm.Finding) (v acm.Verdict, err error) {
	m, audit := a.Mandates[len(a.Mandates)-1], acm.Audit{Authority: a, History: found}
	if m.Dir == "" {
		return audit.Check(), nil
	}
	if audit.Files, err = readFiles(filepath.Join(m.Dir, acm.Folder)); err != nil {
		return v, err
	}
	h, err := holderOf(ctx, repo, m)
	defer h.close()
	if err != nil || h.repo == nil {
		return audit.Check(), err
	}
	if h.repo != repo {
		since = ""
	}
	past := history{holder: h, scope: m.Scope, Audit: &audit}
	if err := past.committed(ctx, since); err != nil {
		return v, err
	}
	if onDisk(m.Dir) || !h.repo.Index.Hidden(ctx, path.Join(h.folder, acm.MandateFile)) {
		err = past.uncommitted()
	} else {
		audit.Files, err = past.inHead()
	}
	audit.ChangedSince = func(review acm.Reviewed) []string {
		files, failure := past.changedSince(ctx, review)
		err = cmp.Or(err, failure)
		return files
	}
	v = audit.Check()
	return v, err
}

func readFiles(folder string) (map[string][]byte, error) {
	names := []string{acm.TrailFile, acm.OrientationFile, acm.RetrospectFile}
	sessions, _ := os.ReadDir(filepath.Join(folder, acm.SessionsFolder)) // there need be none
	for _, file := range sessions {
		if name := path.Join(acm.SessionsFolder, file.Name()); acm.IsSession(name) {
			names = append(names, name)
		}
	}
	files := make(map[string][]byte)
	for _, name := range names {
		file := filepath.Join(folder, filepath.FromSlash(name))
		if data, err := os.ReadFile(file); err == nil {
			files[name] = data
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, fault.New("%w", fault.Pathless(err)).At(fromHere(file), 0).Next("make it an ordinary file that can be read")
		}
	}
	return files, nil
}

// A history adds to an audit what git knows.
type history struct {
	holder
	*acm.Audit
	scope string
}

func appendOnly(name string) bool { return name == acm.TrailFile || acm.IsSession(name) }

func (h history) committed(ctx context.Context, since gitstore.ID) error {
	if h.head == "" {
		return nil
	}
	edits, truncated, err := h.repo.History.Edits(ctx, h.head, since, h.folder)
	if err != nil {
		return err
	}
	reported := make(map[[2]string]bool) // a merge shows again what its branch did
	for _, e := range edits {
		name := strings.TrimPrefix(e.Path, h.folder+"/")
		if name == acm.MandateFile && e.Before == "" && h.Mandated.IsZero() && !truncated {
			h.Mandated = e.Time
		}
		if !appendOnly(name) {
			continue
		}
		mandate, err := h.repo.Lookup(e.Commit, path.Join(h.folder, acm.MandateFile))
		c := acm.Change{Scope: h.scope, Name: name, By: "commit " + string(e.Commit[:7]), Merge: e.Merge, Mandated: mandate.ID != ""}
		if err = errors.Join(err, h.blob(e.Before, &c.Before), h.blob(e.After, &c.After)); err != nil {
			return err
		}
		for _, f := range c.Check() {
			if key := [2]string{f.Rule, f.Path}; !e.Merge || !reported[key] {
				reported[key], h.History = true, append(h.History, f)
			}
		}
	}
	if truncated && h.Files[acm.TrailFile] != nil {
		h.History = append(h.History, acm.Finding{
			Rule: "shallow-history", Severity: acm.Warning, Path: path.Join(h.scope, acm.Folder, acm.TrailFile),
			Message: "this clone is shallow, so an earlier rewrite would not be seen", Hint: `run "git fetch --unshallow" first`,
		})
	}
	return nil
}

func (h history) blob(id gitstore.ID, into *[]byte) (err error) {
	if id != "" {
		*into, err = h.repo.Read(id)
	}
	return err
}

func (h history) uncommitted() error {
	files, err := h.inHead()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if appendOnly(name) {
			c := acm.Change{Scope: h.scope, Name: name, By: "an uncommitted edit", Before: files[name], After: h.Files[name], Mandated: true}
			h.History = append(h.History, c.Check()...)
		}
	}
	return err
}

func (h history) inHead() (map[string][]byte, error) {
	folder, err := h.repo.Lookup(h.head, h.folder)
	if err != nil || !folder.Dir {
		return nil, err
	}
	entries, err := h.repo.Diff("", folder.ID)
	files := make(map[string][]byte)
	for _, e := range entries {
		data, failure := h.repo.Read(e.ID)
		files[e.Path], err = data, cmp.Or(err, failure)
	}
	return files, err
}
