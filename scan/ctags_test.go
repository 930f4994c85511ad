package scan

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
)

// A place is a declaration as both tools name it.
type place struct {
	path, name, kind string
	line             int
}

func TestGoSources(t *testing.T) {
	repo := testenv.GoSources(t, ".")
	files := walk(t, repo, Options{Generated: true, Vendored: true})
	lines := map[string][]string{}
	for name := range files {
		data, err := os.ReadFile(filepath.Join(repo, name))
		if err != nil {
			t.Fatal(err)
		}
		lines[name] = strings.Split(string(data), "\n")
	}

	t.Run("snippets are the lines that they cite", func(t *testing.T) {
		var equal, redacted int
		for name, f := range files {
			for _, s := range f.Snippets {
				switch cited := strings.Join(lines[name][s.StartLine-1:s.EndLine], "\n"); {
				case !s.Redacted && s.Content == cited:
					equal++
				case s.Redacted && s.Content != cited && strings.Count(s.Content, "\n") == s.EndLine-s.StartLine:
					redacted++
				default:
					t.Errorf("%s: redacted is %v, and the content is\n%s", s.Anchor, s.Redacted, s.Content)
				}
			}
		}
		if t.Logf("%d equal, %d redacted", equal, redacted); equal < 5000 || redacted > equal/100 {
			t.Error("too few snippets were compared")
		}
	})

	t.Run("declarations agree with ctags", func(t *testing.T) {
		theirs := goTags(t, repo)
		counts := map[string]int{}
		for name, f := range files {
			for _, fact := range f.Facts {
				at := place{name, fact.Name, sharedKinds[fact.Kind], fact.Line}
				asType := place{name, fact.Name, "type", fact.Line}
				switch {
				case f.Language != "go" || at.kind == "":
				case theirs[at] != "":
					delete(theirs, at)
					counts["agree: "+at.kind]++
				case at.kind == "interface" && theirs[asType] == "talias":
					delete(theirs, asType)
					counts["ctags has an alias for an interface that follows one in its group"]++
				case at.kind == "interface" && theirs[asType] == "type" && strings.Contains(lines[name][at.line-1], at.name+"["):
					delete(theirs, asType)
					counts["ctags has a plain type for a generic interface"]++
				default:
					t.Errorf("ctags lacks %v: %s", at, lines[name][at.line-1])
				}
			}
		}
		for at := range theirs {
			t.Errorf("the scan lacks %v: %s", at, lines[at.path][at.line-1])
		}
		if t.Log(counts); counts["agree: func"] < 1000 || counts["agree: method"] < 1000 || counts["agree: type"] < 500 {
			t.Error("too few declarations were compared")
		}
	})
}

// sharedKinds maps the kinds of both tools to those that are compared.
var sharedKinds = map[string]string{
	"func": "func", "test": "func", "method": "method", "type": "type", "struct": "type", "talias": "type", "interface": "interface",
}

// goTags returns what ctags finds, each with the kind that ctags gives it.
func goTags(t *testing.T, repo string) map[place]string {
	if about, _ := exec.Command("ctags", "--version").Output(); !bytes.Contains(about, []byte("Universal Ctags")) {
		t.Skip("this comparison needs Universal Ctags on PATH as ctags")
	}
	ctags := exec.Command("ctags", "--options=NONE", "-R", "--languages=Go", "--output-format=json", "--fields=+nK", "--sort=no", "-f", "-", "net", "go")
	ctags.Dir = repo
	out, err := ctags.Output()
	if err != nil {
		t.Fatal(err)
	}
	places := map[place]string{}
	for line := range bytes.Lines(out) {
		var tag struct {
			Path, Name, Kind, ScopeKind string
			Line                        int
		}
		if err := json.Unmarshal(line, &tag); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		if tag.Kind == "func" && tag.ScopeKind != "package" {
			tag.Kind = "method"
		}
		if kind := sharedKinds[tag.Kind]; kind != "" {
			places[place{filepath.ToSlash(tag.Path), tag.Name, kind, tag.Line}] = tag.Kind
		}
	}
	return places
}
