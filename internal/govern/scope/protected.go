package scope

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/text/wording"
)

// A protection audits the commits of a repository against the paths that its mandates protect.
// Each commit answers to the mandates as they stood before it.
type protection struct {
	project
	scopes   []string        // all that it has ever had, highest first
	outer    []acm.Principal // of a scope above it
	restores map[gitstore.ID]bool

	parents  map[gitstore.ID][]gitstore.ID // of the commits to audit
	edits    map[gitstore.ID][]gitstore.Edit
	after    map[gitstore.ID]terms
	accepted terms // stand after any other commit
	findings map[string][]acm.Finding
}

// terms are the mandates that stand, by scope.
type terms map[string]term

type term struct {
	acm.Mandate
	unconfirmed gitstore.ID // changed it, to no effect
}

// auditProtected returns, by scope, the findings on the commits that since, which may be "", lacks.
func auditProtected(ctx context.Context, repo *gitstore.Repo, since gitstore.ID, outer []acm.Principal) (map[string][]acm.Finding, error) {
	p := &protection{
		project: project{repo: repo}, outer: outer, restores: map[gitstore.ID]bool{}, findings: map[string][]acm.Finding{},
		parents: map[gitstore.ID][]gitstore.ID{}, edits: map[gitstore.ID][]gitstore.Edit{}, after: map[gitstore.ID]terms{},
	}
	if err := p.readHead(ctx); err != nil || p.head == "" {
		return nil, err
	}
	first, err := p.readMandates(ctx)
	if err != nil || first.Commit == "" && since == "" {
		return nil, err
	}
	start := cmp.Or(since, first.Commit)
	if p.after[start], err = p.termsAt(ctx, start); err != nil {
		return nil, err
	} else if since != "" {
		p.accepted = p.after[start] // so that a branch from before a mandate answers to it too
	}
	if first.Commit == "" && !p.accepted.protectAny() {
		return nil, nil
	}
	edits, _, err := repo.History.Edits(ctx, p.head, start, ".")
	if err != nil {
		return nil, err
	}
	ends := slices.DeleteFunc(strings.Fields(repo.History.Shallow()), func(id string) bool { // git may list a true root
		c, err := repo.History.Commit(gitstore.ID(id))
		return err == nil && !strings.Contains(string(c.Payload), "\nparent ")
	})
	truncated := since == "" && slices.Contains(ends, string(start))
	for _, e := range edits {
		if !slices.Contains(ends, string(e.Commit)) { // which seems to add every file
			p.edits[e.Commit] = append(p.edits[e.Commit], e)
		}
	}
	err = repo.History.Walk(ctx, gitstore.Range{Tip: p.head, Bases: []gitstore.ID{start}, Limit: -1}, gitstore.NoFiles, func(s gitstore.Step) error {
		p.parents[s.ID], truncated = s.Parents, truncated || slices.Contains(ends, string(s.ID))
		return nil
	})
	if err != nil {
		return nil, err
	}
	last, err := p.audit(ctx, p.head)
	for scope, t := range last {
		if t.unconfirmed != "" && len(t.Protected) > 0 {
			p.report(scope, t.Path(), `a principal reads it, and runs "engram9 acm confirm" or restores it`,
				"commit %.7s changed the mandate without a principal's confirmation, so its earlier protection stands", t.unconfirmed)
		}
		if truncated && len(t.Protected) > 0 {
			p.findings[scope] = append(p.findings[scope], acm.Finding{
				Rule: "shallow-history", Severity: acm.Error, Path: t.Path(),
				Message: "this clone is shallow, so a change to a protected path would not be seen", Hint: `run "git fetch --unshallow" first`,
			})
		}
	}
	return p.findings, err
}

func (t terms) protectAny() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(t)), func(t term) bool { return len(t.Protected) > 0 })
}

// readMandates goes through every version of every mandate, and returns the first that protects anything.
func (p *protection) readMandates(ctx context.Context) (first gitstore.Edit, err error) {
	edits, err := p.repo.History.EditsNamed(ctx, p.head, path.Join(acm.Folder, acm.MandateFile))
	if err != nil {
		return first, err
	}
	read := func(scope string, blob gitstore.ID) acm.Mandate {
		var file []byte
		if blob != "" && err == nil {
			file, err = p.repo.Read(blob)
		}
		return acm.ReadMandate(scope, file, nil)
	}
	replaced := make(map[[2]string]bool)
	for _, e := range edits {
		scope := path.Dir(path.Dir(e.Path))
		before, after := read(scope, e.Before), read(scope, e.After)
		if p.scopes = append(p.scopes, scope); first.Commit == "" && len(after.Protected) > 0 {
			first = e
		}
		if !e.Merge && before.Digest != after.Digest {
			p.restores[e.Commit] = p.restores[e.Commit] || replaced[[2]string{scope, after.Digest}]
			replaced[[2]string{scope, before.Digest}] = before.Digest != ""
		}
	}
	slices.SortFunc(p.scopes, func(a, b string) int { return cmp.Or(len(p.dir(a))-len(p.dir(b)), cmp.Compare(a, b)) })
	p.scopes = slices.Compact(p.scopes)
	return first, err
}

func (p *protection) holderOf(scope string) holder {
	return holder{project: p.project, folder: path.Join(scope, acm.Folder)}
}

// termsAt takes a commit's mandates on trust.
func (p *protection) termsAt(ctx context.Context, commit gitstore.ID) (terms, error) {
	t := terms{}
	for _, scope := range p.scopes {
		if folder, err := p.repo.Lookup(commit, path.Join(scope, acm.Folder)); err != nil {
			return nil, err
		} else if !folder.Dir {
			continue
		}
		m, err := p.holderOf(scope).standing(ctx, commit, scope, p.principals(t, scope))
		if err != nil {
			return nil, err
		}
		t[scope] = term{Mandate: m}
	}
	return t, nil
}

// principals returns those of the highest scope, at or above one, that lists any.
func (p *protection) principals(t terms, scope string) []acm.Principal {
	principals := p.outer
	for _, higher := range p.scopes {
		if len(principals) == 0 && within(higher, scope) != "" {
			principals = t[higher].Principals
		}
	}
	return principals
}

// signed reports whether a commit has the signature of one of a scope's principals.
func (p *protection) signed(commit gitstore.ID, t terms, scope string) bool {
	c, err := p.repo.History.Commit(commit)
	if err != nil {
		return false
	}
	key, err := signing.Verify("git", c.Payload, c.Signature)
	return err == nil && acm.Lists(p.principals(t, scope), key.Fingerprint())
}

// audit checks a commit and those before it, and returns the terms that stand after it.
func (p *protection) audit(ctx context.Context, commit gitstore.ID) (_ terms, err error) {
	parents, audited := p.parents[commit]
	if t, done := p.after[commit]; done {
		return t, nil
	} else if !audited || len(parents) == 0 {
		return p.accepted, nil
	}
	before := make([]terms, len(parents))
	for i, parent := range parents {
		if before[i], err = p.audit(ctx, parent); err != nil {
			return nil, err
		}
	}
	after := before[0]
	for _, scope := range p.scopes {
		if err := p.checkEdits(ctx, commit, before, scope); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(p.edits[commit], func(e gitstore.Edit) bool { return acm.IsTerms(within(scope, e.Path)) }) {
			continue
		}
		next := terms{}
		maps.Copy(next, after)
		if next[scope], err = p.amend(commit, before, scope); err != nil {
			return nil, err
		}
		after = next
	}
	p.after[commit] = after
	return after, nil
}

// amend returns the term that stands after a commit has changed a mandate or its confirmation.
func (p *protection) amend(commit gitstore.ID, before []terms, scope string) (term, error) {
	m, err := p.holderOf(scope).version(commit, scope)
	for _, t := range before {
		if m.Digest != "" && t[scope].Digest == m.Digest {
			return term{Mandate: t[scope].Mandate}, err
		}
	}
	// A merge answers to a side that has principals, whichever that is.
	t := before[max(0, slices.IndexFunc(before, func(t terms) bool { return len(p.principals(t, scope)) > 0 }))]
	principals, removed := p.principals(t, scope), m.Digest == "" && m.Text == ""
	switch {
	case p.signed(commit, t, scope) && (m.Problem == nil || removed), len(principals) == 0 && removed:
	case m.ConfirmedFor(principals) && p.restores[commit] && len(principals) > 0 && len(t[scope].Protected) > 0:
		p.report(scope, m.Path(), signHint, "commit %.7s brings back an earlier mandate with its old confirmation, and no principal signed it", commit)
		return t[scope], err
	case !m.ConfirmedFor(principals):
		return term{t[scope].Mandate, commit}, err
	}
	return term{Mandate: m}, err
}

const signHint = `a principal signs the commit with a listed SSH key ("git commit --amend -S"); or take it out, or accept it with --since`

// checkEdits reports a commit that changes what a scope protects.
func (p *protection) checkEdits(ctx context.Context, commit gitstore.ID, before []terms, scope string) (err error) {
	var files []string
	var sides [][]gitstore.Edit
	var under terms
	for _, e := range p.edits[commit] {
		name := within(scope, e.Path)
		protects := func(t terms) bool {
			if acm.IsTerms(name) { // amend judges a change, but a merge may still drop one
				return e.Merge && len(t[scope].Protected) > 0 && len(p.principals(t, scope)) > 0
			}
			return name != "" && t[scope].Protects(name) != ""
		}
		by := slices.IndexFunc(before, protects)
		if by < 0 || slices.Contains(files, e.Path) || p.signed(commit, before[by], scope) {
			continue
		}
		if e.Merge && sides == nil {
			if sides, err = p.sidesOf(ctx, commit, scope); err != nil {
				return err
			}
		}
		// A merge may bring in what one side did, if that side has answered for it already,
		// or a principal did it, or it is the merge that brings the protection.
		brought := false
		for i, side := range sides {
			brought = brought || slices.ContainsFunc(side, func(own gitstore.Edit) bool {
				return own.Path == e.Path && own.After == e.After &&
					(acm.IsTerms(name) || protects(before[i]) || !protects(before[0]) || p.signed(own.Commit, before[by], scope))
			})
		}
		if !brought {
			files, under = append(files, e.Path), before[by]
		}
	}
	if files == nil {
		return nil
	}
	what, hint := "this file", signHint
	if len(files) > 1 {
		what += " and " + wording.Count(len(files)-1, "other")
	}
	if len(p.principals(under, scope)) == 0 {
		hint = "the mandate lists no principals, so nobody can sign for it: list one first; or take the commit out, or accept it with --since"
	}
	p.report(scope, files[0], hint, "commit %.7s changed %s, which %s protects, and no principal signed it", commit, what, under[scope].Path())
	return nil
}

// sidesOf returns, for each parent of a merge, the edits in a scope that it alone has.
func (p *protection) sidesOf(ctx context.Context, merge gitstore.ID, scope string) (sides [][]gitstore.Edit, err error) {
	parents := p.parents[merge]
	for i, parent := range parents {
		edits, _, err := p.repo.History.Edits(ctx, parent, parents[1-min(i, 1)], scope)
		if err != nil {
			return nil, err
		}
		sides = append(sides, edits)
	}
	return sides, nil
}

func (p *protection) report(scope, file, hint, format string, args ...any) {
	p.findings[scope] = append(p.findings[scope], acm.Finding{Rule: "protected-path", Severity: acm.Error, Path: file, Message: fmt.Sprintf(format, args...), Hint: hint})
}
