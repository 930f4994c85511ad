package viewer

import (
	"context"
	"net/url"
	"path"
	"strings"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/text/lazy"
)

// A forge is the web site that hosts the repository. The zero value has an address for nothing.
type forge struct {
	commits, blobs, issues string // the start of such an address

	wiki    string // from the top of the repository; "" if the store is not beside the code
	tracked map[string]bool
}

// findForge goes by the repository's remote. Links are a convenience, so a failure only leaves them out.
func findForge(ctx context.Context, dir string, ownBranch bool) (f forge) {
	repo, err := gitstore.Open(ctx, dir)
	if err != nil {
		return f
	}
	defer repo.Close()
	remote, _ := repo.Remote(ctx, "", "")
	address, _ := repo.RemoteURL(ctx, remote)
	branch, _ := repo.DefaultBranch(ctx)
	if f = forgeAt(address, branch); f.blobs == "" {
		return f
	}
	if !ownBranch {
		f.wiki, _ = repo.Rel(path.Join(dir, "wiki"))
	} else if repo = repo.Sibling(ctx, "."); repo != nil {
		defer repo.Close()
	} else {
		return f
	}
	names, _ := repo.Tracked(ctx)
	f.tracked = make(map[string]bool, len(names))
	for _, name := range names {
		f.tracked[name] = true
	}
	return f
}

var scpLike = lazy.Regexp(`^(?:[^/@]+@)?([^/:]+):/?([^/].*)$`)

// forgeAt knows a forge by its host's name. No credentials in the remote's URL are kept.
func forgeAt(remote, branch string) forge {
	u, err := url.Parse(scpLike().ReplaceAllString(remote, "ssh://$1/$2"))
	if err != nil {
		return forge{}
	}
	web := url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), ".git")}
	if !onTheWeb(remote) {
		web.Scheme, web.Host = "https", strings.TrimPrefix(u.Hostname(), "ssh.")
	}
	at := func(commits, blobs, issues string) forge {
		return forge{commits: web.String() + commits, blobs: web.String() + blobs + escapePath(branch) + "/", issues: web.String() + issues}
	}
	switch name, domain, _ := strings.Cut(strings.ToLower(web.Hostname()), "."); {
	case domain == "": // an alias in SSH's configuration
	case name == "github":
		return at("/commit/", "/blob/", "/issues/")
	case name == "gitlab":
		return at("/-/commit/", "/-/blob/", "/-/issues/")
	case name == "bitbucket" && domain == "org":
		return at("/commits/", "/src/", "/issues/")
	case name == "codeberg" || name == "gitea" || name == "forgejo":
		return at("/commit/", "/src/branch/", "/issues/")
	}
	return forge{}
}

func escapePath(name string) string { return (&url.URL{Path: name}).EscapedPath() }

func (f forge) commit(id string) string {
	if f.commits == "" {
		return ""
	}
	return f.commits + id
}

// file returns the address of a tracked file, or "".
func (f forge) file(name, fragment string) string {
	if !f.tracked[name] {
		return ""
	}
	at := url.URL{Fragment: fragment}
	if lineFragment().MatchString(fragment) {
		at.RawQuery = "plain=1" // or Markdown is shown without its lines
	}
	return f.blobs + escapePath(name) + at.String()
}

// fromWiki is file for a name that is relative to the wiki.
func (f forge) fromWiki(name, fragment string) string {
	if f.wiki == "" {
		return ""
	}
	return f.file(path.Join(f.wiki, name), fragment)
}

var (
	lineFragment = lazy.Regexp(`^L\d+$`)
	commitID     = lazy.Regexp(`^(?i:commit )?([0-9a-f]{7,64})$`)
	issueNumber  = lazy.Regexp(`^(?i:issue |PR )?#(\d+)$`)
	fileLine     = lazy.Regexp(`^(.+):(\d+)$`)
)

// source returns the address of what a fact names as its source, or "".
func (f forge) source(source string) string {
	if onTheWeb(source) {
		return source
	} else if m := fileLine().FindStringSubmatch(source); m != nil {
		return f.file(m[1], "L"+m[2])
	} else if m := commitID().FindStringSubmatch(source); m != nil && strings.ContainsAny(m[1], "abcdef") { // and so no date
		return f.commit(m[1])
	} else if m := issueNumber().FindStringSubmatch(source); m != nil && f.issues != "" {
		return f.issues + m[1]
	}
	name, fragment, _ := strings.Cut(source, "#")
	return f.file(name, fragment)
}
