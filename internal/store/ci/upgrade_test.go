package ci

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func revisions(t *testing.T, host Host) (w Workflow, first, latest string) {
	t.Helper()
	w = Workflow{Host: host, Store: "knowledge", Branch: "main"}
	first, latest, err := w.revisions()
	if err != nil {
		t.Fatal(err)
	}
	return w, first, latest
}

// The first revision shares scripts with the latest. Before changing one, copy it to templates/1.
func TestFirstRevisionIsWhatWasReleased(t *testing.T) {
	for host, want := range map[Host]string{GitHub: "a419d50ebbf114ba", GitLab: "64a22c50332c49cf"} {
		if _, first, _ := revisions(t, host); fmt.Sprintf("%.8x", sha256.Sum256([]byte(first))) != want {
			t.Errorf("%s has changed:\n%s", host, first)
		}
	}
}

func swap(old, new string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, old, new) }
}

func before(line, added string) func(string) string { return swap(line, added+line) }

func cutFrom(line string) func(string) string {
	return func(text string) string { return text[:strings.Index(text, line)] }
}

func TestUpgradeKeepsEdits(t *testing.T) {
	for name, c := range map[string]struct {
		host Host
		edit func(string) string
	}{
		"none":             {GitHub, strings.Clone},
		"CRLF":             {GitHub, swap("\n", "\r\n")},
		"BOM":              {GitHub, before("# Checks changes", "\ufeff")},
		"strict":           {GitHub, swap("engram9 verify", "engram9 verify --strict")},
		"no validate":      {GitHub, swap("engram9 validate", "# engram9 validate")},
		"source":           {GitHub, swap("${{ vars.ENGRAM9_REF }}", "v1")},
		"runner":           {GitHub, swap("ubuntu-latest", "[self-hosted, linux]")},
		"timeout":          {GitHub, swap("minutes: 20", "minutes: 9")},
		"pinned action":    {GitHub, swap("checkout@v5", "checkout@0123abc # v5")},
		"paths":            {GitHub, swap("  pull_request:\n", "  pull_request:\n    paths: [knowledge/**]\n")},
		"another trigger":  {GitHub, before("\npermissions:\n  contents: read", "  workflow_dispatch:\n")},
		"a last step":      {GitHub, swap("exit \"$failed\"\n", "exit \"$failed\"\n      - run: make lint\n")},
		"a step set apart": {GitHub, swap("exit \"$failed\"\n", "exit \"$failed\"\n\n      - run: make lint\n")},
		"checkout option":  {GitHub, swap("credentials: false\n", "credentials: false\n          lfs: true\n")},
		"no publish":       {GitHub, cutFrom("\n  publish:\n")},
		"GitLab, none":     {GitLab, strings.Clone},
		"image":            {GitLab, swap("golang:1.26", "registry.example/go")},
		"variables":        {GitLab, before("    GIT_DEPTH:", "    ENGRAM9_REF: v1\n")},
		"own jobs":         {GitLab, func(s string) string { return "stages: [test]\n" + s + "\nbuild:\n  script: !reference [.a, b]\n" }},
		"GitLab, strict":   {GitLab, swap("engram9 verify", "engram9 verify --strict")},
		"GitLab, no push":  {GitLab, cutFrom("\nengram9-publish:\n")},
	} {
		w, first, latest := revisions(t, c.host)
		got, ok, err := w.upgrade(c.edit(first))
		if !ok || err != nil || !sameLines(got, c.edit(latest)) {
			t.Errorf("%s: %v, %v:\n%s", name, ok, err, got)
		}
		if !w.isOutdated(c.edit(first)) || w.isOutdated(got) {
			t.Errorf("%s: not upgraded exactly once", name)
		}
	}
}

// sameLines passes over blank lines.
func sameLines(a, b string) bool {
	lines := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == '\n' }), "\n")
	}
	return lines(a) == lines(b)
}

func TestUpgradeRefusesEditsInItsWay(t *testing.T) {
	w, first, _ := revisions(t, GitHub)
	for name, edit := range map[string]func(string) string{
		"the same line":     swap(" --fail-on conflict", ""),
		"its own types":     swap("  pull_request:\n", "  pull_request:\n    types: [opened]\n"),
		"a job of our name": func(s string) string { return s + "  comment:\n    steps: []\n" },
		"renamed check":     swap("  check:\n", "  memory:\n"),
		"no pull requests":  swap("  pull_request:\n", ""),
		"other indentation": swap("  ", "    "),
		"not YAML":          swap("jobs:", "jobs: ["),
	} {
		if got, ok, err := w.upgrade(edit(first)); ok || err != nil {
			t.Errorf("%s: %v, %v:\n%s", name, ok, err, got)
		}
	}
}

func TestUpgradeFindsOnlyTheStoresWorkflows(t *testing.T) {
	top := t.TempDir()
	repo, err := gitstore.Init(t.Context(), top)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	_, github, latest := revisions(t, GitHub)
	_, gitlab, _ := revisions(t, GitLab)
	other, _ := Workflow{Host: GitHub, Store: "other", Branch: "main"}.firstRevision()
	write := func(name, text string) {
		os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o777)
		if err := os.WriteFile(filepath.Join(top, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("knowledge/engram9.yaml", string(folder.NewConfig("main")))
	write(".github/workflows/renamed.yaml", github)
	testenv.Git(t, top, "add", ".")
	testenv.Git(t, top, "-c", "user.name=Al", "-c", "user.email=al@example.com", "commit", "-m", "workflow")
	write(".github/workflows/renamed.yaml", strings.ReplaceAll(github, "\n", "\r\n")) // as checked out on Windows
	write(".github/workflows/other.yml", string(other))
	write(".gitlab-ci.yml", "build: {script: make}\n")
	write(".gitlab/engram9.yml", gitlab+"engram9-comment: {script: mine}\n")
	f, err := folder.Open(t.Context(), filepath.Join(top, "knowledge"), false)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	var notices []*fault.Error
	f.Notify = func(e *fault.Error) { notices = append(notices, e) }

	files, err := Upgrade(t.Context(), f)
	if err != nil || len(files) != 1 || files[0].Path != ".github/workflows/renamed.yaml" || string(files[0].Data) != latest {
		t.Fatalf("got %s, %v", files, err)
	}
	patch, _ := os.ReadFile(filepath.Join(f.Repo.StateDir(), "gitlab-engram9.patch"))
	if len(notices) != 1 || !strings.Contains(notices[0].Hint, "gitlab-engram9.patch") || !strings.Contains(string(patch), "+engram9-comment:") {
		t.Errorf("got %v and the patch:\n%s", notices, patch)
	}
	write(files[0].Path, latest)
	if files, err := Upgrade(t.Context(), f); err != nil || files != nil {
		t.Errorf("the second time: %s, %v", files, err)
	}
}
