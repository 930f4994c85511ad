package migrate

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram9/engram9/okf/validate"
)

const corpus = "../../../shared/corpus"

func copyOfCorpus(t *testing.T, name string) string {
	if _, err := os.Stat(corpus); err != nil {
		t.Skip("needs the real wikis in ../shared/corpus")
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(corpus, name))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestRealWikis(t *testing.T) {
	for _, name := range []string{"wiki-kepano-vault/wiki", "wiki-claude-obsidian/wiki", "okf-pulumi-platform/bundle"} {
		t.Run(name, func(t *testing.T) {
			dir := copyOfCorpus(t, name)
			before := findings(t, dir)
			m := run(t, dir)
			for _, c := range m.Changes {
				if lost := lostWords(c); len(lost) > 0 {
					t.Errorf("%s lost %q", c.Path, lost)
				}
			}
			unreadable, expected := map[string]bool{}, 0
			for _, n := range m.Notices {
				unreadable[n.Path] = unreadable[n.Path] || n.Unreadable
				if strings.HasSuffix(n.Message, "which does not exist") {
					expected++
				}
			}
			broken := 0
			for _, issue := range findings(t, dir) {
				switch {
				case unreadable[issue.Path]:
				case issue.Severity == validate.Error, issue.Rule == "footnote-source", issue.Rule == "status-invalid" && strings.HasPrefix(name, "wiki-"):
					t.Errorf("%+v", issue)
				case issue.Rule == "wikilink":
					checkNamesNothing(t, dir, issue)
				case strings.HasPrefix(issue.Rule, "broken-"):
					broken++
				}
			}
			for _, issue := range before {
				if strings.HasPrefix(issue.Rule, "broken-") {
					expected++
				}
			}
			if broken > expected || len(m.Changes) == 0 {
				t.Errorf("%d changes leave %d broken links, of which %d are accounted for", len(m.Changes), broken, expected)
			}
		})
	}
}

// checkNamesNothing looks for the target of a leftover wikilink among all files.
func checkNamesNothing(t *testing.T, dir string, issue validate.Issue) {
	line := strings.ToLower(strings.Split(read(t, dir, issue.Path), "\n")[issue.Line-1])
	fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		stem := strings.ToLower(strings.TrimSuffix(path.Base(name), ".md"))
		for _, end := range "]|#" {
			if err == nil && !entry.IsDir() && strings.Contains(line, "[["+stem+string(end)) {
				t.Errorf("%s:%d still has a wikilink to %s", issue.Path, issue.Line, name)
			}
		}
		return err
	})
}

func findings(t *testing.T, dir string) []validate.Issue {
	report, err := validate.Dir(t.Context(), dir, validate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report.Issues
}

func TestValidBundlesDoNotChange(t *testing.T) {
	for _, set := range []string{"okf-google-samples", "okf-gem-docs", "okf-skills"} {
		dir := copyOfCorpus(t, set)
		bundles := 0
		filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
			if _, missing := os.Stat(filepath.Join(name, indexFile)); missing != nil {
				return err
			}
			bundles++
			for _, c := range plan(t, name).Changes {
				t.Errorf("%s:\n%s", name, c.Diff())
			}
			return fs.SkipDir
		})
		if bundles == 0 {
			t.Errorf("no bundle in %s", set)
		}
	}
}
