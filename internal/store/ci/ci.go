// Package ci writes the workflows that check a store's pull requests, comment on
// them and publish its pages.
package ci

import (
	"bytes"
	"embed"
	"fmt"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Host runs workflows.
type Host string

const (
	GitHub Host = "github"
	GitLab Host = "gitlab"
)

// GitLabMain is the one file that GitLab reads by itself.
const GitLabMain = ".gitlab-ci.yml"

// ParseHost reads a host's name, in any letter case.
func ParseHost(name string) (Host, error) {
	host := Host(strings.ToLower(strings.TrimSpace(name)))
	if host != GitHub && host != GitLab {
		return "", fault.Usage("there is no workflow for %q", name).Next("choose %s or %s", GitHub, GitLab)
	}
	return host, nil
}

// A Workflow is the CI of one store.
type Workflow struct {
	Host   Host
	Store  string // its folder, from the top of the repository
	Branch string // the publish branch
}

// Name tells the workflows of a repository's stores apart.
func (w Workflow) Name() string {
	if w.Store == "." || w.Store == "knowledge" {
		return "engram9"
	}
	return "engram9-" + naming.Hash(w.Store, 8)
}

// Path returns a file for this workflow alone. GitLab runs it only if
// [GitLabMain] includes it.
func (w Workflow) Path() string {
	if w.Host == GitHub {
		return ".github/workflows/" + w.Name() + ".yml"
	}
	return ".gitlab/" + w.Name() + ".yml"
}

// Dir returns the store's folder in a form that no program takes for a flag.
func (w Workflow) Dir() string { return strings.TrimSuffix("./"+w.Store, "/.") }

//go:embed templates
var templates embed.FS

// stamp is the line by which [Upgrade] knows a workflow of this release.
const stamp = `# Revision 2 of engram9's workflow. Keep this line: "engram9 upgrade" reads it.`

// Render returns the workflow's text.
func (w Workflow) Render() ([]byte, error) { return w.render("templates/*.*") }

// firstRevision returns the text that had no stamp, which edited workflows began as.
func (w Workflow) firstRevision() ([]byte, error) { return w.render("templates/*.sh", "templates/1/*") }

func (w Workflow) render(files ...string) ([]byte, error) {
	for _, name := range []string{w.Store, w.Branch} {
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return nil, fault.Usage("the name %q cannot be written into a workflow", name).
				Next("give the store's folder, and publish in engram9.yaml, names that can be printed")
		}
	}
	t := template.New("").Delims("<%", "%>")
	_, err := t.Funcs(template.FuncMap{
		"shell": shellWord, "filter": branchFilter, "rule": branchRule, "stamp": func() string { return stamp },
		"script": func(name string, indent int) (string, error) {
			var b strings.Builder
			err := t.ExecuteTemplate(&b, name, w)
			return strings.ReplaceAll(strings.TrimSpace(b.String()), "\n", "\n"+strings.Repeat(" ", indent)), err
		},
	}).ParseFS(templates, files...)
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	err = t.ExecuteTemplate(&b, string(w.Host)+".yml", w)
	return b.Bytes(), err
}

// shellWord quotes text for the shell. It also parts ${{, which GitHub would
// expand before the shell saw the quotes.
func shellWord(text string) string {
	return "'" + strings.NewReplacer("'", `'\''`, "${{", "$''{{").Replace(text) + "'"
}

var filterSign = lazy.Regexp(`[\\*?+\[]|^!`)

// branchFilter returns a GitHub filter pattern, in YAML, that matches a branch.
// A brace has no escape, so "one or more of it" keeps ${{ out of the file.
func branchFilter(branch string) string {
	return strconv.Quote(strings.ReplaceAll(filterSign().ReplaceAllString(branch, `\$0`), "${{", "${+{"))
}

var unusual = lazy.Regexp(`[^\w./-]`)

// branchRule returns a GitLab condition that holds on one branch. Its strings
// have no escapes, so an unusual name is spelt as a regular expression.
func branchRule(branch string) string {
	if !unusual().MatchString(branch) {
		return `$CI_COMMIT_BRANCH == "` + branch + `"`
	}
	var pattern strings.Builder
	for _, r := range branch {
		fmt.Fprintf(&pattern, `\x{%x}`, r)
	}
	return `$CI_COMMIT_BRANCH =~ /^` + pattern.String() + `$/`
}
