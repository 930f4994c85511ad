package validate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// corpus returns the folders of real bundles that match a pattern.
func corpus(t *testing.T, pattern string) []string {
	const root = "../../../shared/corpus"
	if _, err := os.Stat(root); err != nil {
		t.Skip("needs the real bundles in ../shared/corpus")
	}
	matches, _ := filepath.Glob(filepath.Join(root, pattern))
	if len(matches) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return matches
}

func expectFailing(t *testing.T, dir, version string, want []string) {
	t.Helper()
	var got []string
	r := run(t, dir, Options{Version: version})
	for _, issue := range r.Issues {
		if issue.Severity == Error {
			got = append(got, issue.Path)
		}
	}
	if got = slices.Compact(got); !slices.Equal(got, want) || r.Files == 0 {
		t.Errorf("%s under %s: %q of %d files fail, want %q", dir, r.Version, got, r.Files, want)
	}
}

func TestPublishedBundles(t *testing.T) {
	for _, dir := range append(corpus(t, "okf-*/bundles/*"), corpus(t, "okf-*/bundle")...) {
		expectFailing(t, dir, "", nil)
		expectFailing(t, dir, "0.2", nil)
		var under03 []string
		if filepath.Base(dir) == "acme_retail" {
			under03 = []string{"log.md"}
		}
		expectFailing(t, dir, "0.3", under03)
	}
}

func TestConformanceCases(t *testing.T) {
	data, err := os.ReadFile(corpus(t, "conformance-okf-gem/expected.json")[0])
	if err != nil {
		t.Fatal(err)
	}
	var expected map[string]struct {
		Under02 []string `json:"v0_2_error_files"`
		Under03 []string `json:"our_v0_3_error_files"`
	}
	if err := json.Unmarshal(data, &expected); err != nil {
		t.Fatal(err)
	}
	for _, dir := range corpus(t, "conformance-okf-gem/cases/*") {
		want := expected[filepath.Base(dir)]
		expectFailing(t, dir, "", want.Under02)
		expectFailing(t, dir, "0.2", want.Under02)
		expectFailing(t, dir, "0.3", want.Under03)
	}
}

func TestParsingRealPagesFindsNothingMore(t *testing.T) {
	for _, dir := range slices.Concat(corpus(t, "*/bundles/*"), corpus(t, "*/cases/*"), corpus(t, "wiki-*"), corpus(t, "a*")) {
		b, err := openBundle(dir, Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer b.root.Close()
		for _, name := range b.pages {
			data, err := b.read(name)
			if err != nil {
				t.Fatal(err)
			}
			expectNothingMissed(t, b.check(name, data))
		}
	}
}
