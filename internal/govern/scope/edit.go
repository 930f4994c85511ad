package scope

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/gitstore"
)

// A Bar is a mandate's word against an edit.
type Bar struct {
	File    string // from the mandate's folder
	Pattern string // "" if the edit would lift the protection itself
	Mandate acm.Mandate
}

// Barred returns what protects the first of some files that is protected, or nil. A
// relative name is from dir, where the agent works.
func Barred(ctx context.Context, dir string, files []string) (*Bar, error) {
	var all []string
	for _, file := range files {
		all = append(all, spellings(dir, file)...)
	}
	starts := []string{resolved(dir)}
	for i := 0; i < len(starts); i++ {
		repo, err := open(ctx, starts[i])
		if err != nil {
			return nil, err
		}
		if repo != nil {
			defer repo.Close()
		}
		var folders []string
		for _, file := range all {
			if folders = append(folders, filepath.Dir(file)); i == 0 && (repo == nil || within(repo.Root(), file) == "") {
				starts = append(starts, filepath.Dir(file)) // it may have mandates of its own
			}
		}
		if repo != nil {
			folders = append(folders, repo.Root())
		}
		a, err := In(ctx, repo, starts[i], folders...)
		if err != nil {
			return nil, err
		}
		for j := range a.Mandates {
			if bar, err := barredBy(ctx, repo, a, j, all); bar != nil || err != nil {
				return bar, err
			}
		}
	}
	return nil, nil
}

// barredBy asks one scope, whose mandate binds both as it is on disk and as it last counted.
func barredBy(ctx context.Context, repo *gitstore.Repo, a acm.Authority, i int, files []string) (*Bar, error) {
	m := a.Mandates[i]
	h, err := holderOf(ctx, repo, m)
	defer h.close()
	if err != nil {
		return nil, err
	}
	var principals []acm.Principal
	for _, higher := range a.Mandates[:i] {
		if len(principals) == 0 && within(higher.Dir, m.Dir) != "" {
			principals = higher.Principals
		}
	}
	versions := []acm.Mandate{m}
	if h.repo != nil {
		// The agent is waiting, and a hook that runs out of time refuses nothing.
		brief, cancel := context.WithTimeout(ctx, 700*time.Millisecond)
		defer cancel()
		committed, _ := h.version(h.head, m.Scope)
		standing, _ := h.standing(brief, h.head, m.Scope, principals)
		versions = []acm.Mandate{standing, committed, m}
	}
	for j, v := range versions {
		for _, file := range files {
			name := within(m.Dir, file)
			draft := h.repo != nil && j == len(versions)-1 // which an agent may write
			lifts := len(v.Protected) > 0 && !draft && (acm.IsTerms(name) || strings.EqualFold(path.Base(name), acm.RootMarker))
			if pattern := v.Protects(name); name != "" && pattern != "" || lifts {
				return &Bar{name, pattern, v}, nil
			}
		}
	}
	return nil, nil
}

// version returns a scope's mandate as a commit has it.
func (h holder) version(commit gitstore.ID, scope string) (acm.Mandate, error) {
	file, err := h.read(commit, acm.MandateFile)
	if err != nil {
		return acm.Mandate{}, err
	}
	confirmation, err := h.read(commit, acm.ConfirmationFile)
	return acm.ReadMandate(scope, file, confirmation), err
}

// standing returns the mandate that last counted at a commit, or the zero Mandate. Once one
// has been signed for its principals, only another that is signed takes its place.
func (h holder) standing(ctx context.Context, commit gitstore.ID, scope string, principals []acm.Principal) (last acm.Mandate, err error) {
	if last, err = h.version(commit, scope); err != nil || commit == "" || last.Signer != "" && last.ConfirmedFor(principals) {
		return last, err
	}
	histories := []string{acm.ConfirmationFile}
	if !last.ConfirmedFor(principals) {
		last, histories = acm.Mandate{}, append(histories, acm.MandateFile)
	}
	for _, name := range histories {
		commits, _, err := h.repo.History.Touching(ctx, commit, "", path.Join(h.folder, name))
		if err != nil {
			return last, err
		}
		for _, c := range commits {
			v, err := h.version(c.ID, scope)
			if err != nil {
				return last, err
			} else if !v.ConfirmedFor(principals) || name == acm.ConfirmationFile && v.Signer == "" {
				continue
			} else if name == acm.MandateFile || len(principals)+len(v.Principals) > 0 {
				return v, nil
			}
			break
		}
	}
	return last, nil
}

// within returns a file's name from a folder that holds it, or "".
func within(folder, file string) string {
	if rel, err := filepath.Rel(folder, file); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return ""
}

// spellings returns the files that a name may come to. One tool takes out ".." before it
// follows links and another after; one writes through a last link and another replaces it.
func spellings(dir, name string) []string {
	if dir = resolved(dir); !filepath.IsAbs(name) {
		name = dir + string(filepath.Separator) + name
	}
	clean := filepath.Clean(name)
	return []string{filepath.Join(resolved(filepath.Dir(clean)), filepath.Base(clean)), resolved(clean), resolved(name)}
}

// resolved follows the links in a path, whether or not it or their targets exist.
func resolved(name string) string { return follow(name, new(40)) }

// follow gives up on a loop once it has used up its links.
func follow(name string, links *int) string {
	if !filepath.IsAbs(name) {
		name, _ = filepath.Abs(name)
	}
	if real, err := filepath.EvalSymlinks(name); err == nil {
		return real
	}
	folder, base := filepath.Split(strings.TrimRight(filepath.FromSlash(name), string(filepath.Separator)))
	if folder == "" || base == "" {
		return name
	}
	folder = follow(folder, links)
	target, err := os.Readlink(filepath.Join(folder, base))
	if err != nil || *links == 0 {
		return filepath.Join(folder, base)
	}
	if *links--; !filepath.IsAbs(target) {
		target = folder + string(filepath.Separator) + target
	}
	return follow(target, links)
}
