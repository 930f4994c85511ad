package compare

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/frontmatter"
	"github.com/engram9/engram9/internal/redact"
	"github.com/engram9/engram9/internal/textdiff"
	"github.com/engram9/engram9/internal/textfile"
)

const (
	wikiFolder    = "wiki/"
	signersFolder = "signers/"
)

func byPath(beliefs []*compiler.Belief) map[string]*compiler.Page {
	pages := make(map[string]*compiler.Page)
	for _, p := range compiler.Pages(beliefs) {
		pages[p.Path] = p
	}
	return pages
}

// pages compares what the two logs render, since a branch commits no pages.
func (x *comparison) pages(before, after map[string]*compiler.Page) {
	render := func(p *compiler.Page) string {
		if p == nil {
			return ""
		}
		return body(string(p.Bytes()))
	}
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if diff := textdiff.Hunks(render(before[path]), render(after[path])); diff != "" {
			x.Pages = append(x.Pages, Page{path, changeOf(before[path] != nil, after[path] != nil), diff})
		}
	}
}

// body drops a page's frontmatter, where times and digests change with any fact.
func body(page string) string {
	parsed, _ := frontmatter.Parse([]byte(page))
	return strings.TrimLeft(page[parsed.Body:], "\n")
}

func changeOf(before, after bool) string {
	switch {
	case !before:
		return "added"
	case !after:
		return "removed"
	}
	return "changed"
}

// file reports a file that a person changed. What the compiler wrote is passed
// over, since the log already accounts for it.
func (x *comparison) file(c FileChange, merged map[string]*compiler.Page) {
	if strings.HasPrefix(c.Path, signersFolder) {
		x.signer(c.Path, "removed", c.Old)
		x.signer(c.Path, "added", c.New)
		return
	}
	f := File{Path: c.Path, Kind: "settings", Change: changeOf(c.Old != nil, c.New != nil), Edits: []Edit{}}
	old, oldErr := textfile.Decode(c.Old)
	new, newErr := textfile.Decode(c.New)
	page, inWiki := strings.CutPrefix(c.Path, wikiFolder)
	latest := new
	if c.New == nil {
		latest = old
	}
	switch who := compiler.Inspect(page, []byte(latest)); {
	case !inWiki:
	case !strings.HasSuffix(strings.ToLower(page), ".md") || oldErr != nil || newErr != nil:
		f.Kind, old, new = "asset", "", ""
	case who == compiler.Compiled:
		return
	case who == compiler.Edited:
		if f.Kind = "edited"; body(old) != body(new) {
			old, new = body(old), body(new)
		}
	default:
		f.Kind = "authored"
	}
	f.Diff = textdiff.Hunks(scrub(old), scrub(new))
	x.Files = append(x.Files, f)
}

// scrub keeps a secret in a person's file out of a comment or a CI log.
func scrub(text string) string {
	text, _ = redact.New(false).Text(text)
	return text
}

func (x *comparison) signer(path, change string, file []byte) {
	if file == nil {
		return
	}
	s := Signer{Path: path, Change: change}
	if key, _, _, _, err := ssh.ParseAuthorizedKey(file); err == nil {
		s.Fingerprint = ssh.FingerprintSHA256(key)
	}
	x.Signers = append(x.Signers, s)
}
