package validate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/internal/text/frontmatter"
)

type files map[string]string

func (f files) write(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), ".okf")
	for name, content := range f {
		testenv.Write(t, dir, name, content)
	}
	return dir
}

func run(t *testing.T, dir string, opts Options) Report {
	t.Helper()
	r, err := Dir(t.Context(), dir, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, issue := range r.Issues {
		known := slices.ContainsFunc(Rules(), func(rule Rule) bool { return rule.ID == issue.Rule })
		if !known || issue.Line < 1 || !strings.Contains(issue.Message, "; ") {
			t.Errorf("no known rule, line or advice in %+v", issue)
		}
	}
	return r
}

// expect wants issues such as "E a.md:1 type-missing", with commas between them.
func expect(t *testing.T, r Report, want string) {
	t.Helper()
	var got []string
	for _, issue := range r.Issues {
		got = append(got, fmt.Sprintf("%s %s:%d %s", strings.ToUpper(string(issue.Severity[:1])), issue.Path, issue.Line, issue.Rule))
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("got  %s\nwant %s\n%v", strings.Join(got, ", "), want, r.Issues)
	}
}

// concept returns a page whose further keys begin on line 3.
func concept(keys, body string) string { return "---\ntype: Note\n" + keys + "---\n" + body }

func TestVersions(t *testing.T) {
	bundle := files{
		"README.md":    "# Read me\n",
		"blank.md":     "---\ntype: ' '\n---\n",
		"loose.md":     "--- \ntype: Note\n---\n",
		"log.md":       "---\ntitle: Log\n---\n## 2026-01-02\n",
		"old.md":       concept("timestamp: soon\nstatus: accepted\n", "A claim.[^1]\n"),
		"sub/index.md": concept("", ""),
		"sub/root.md":  concept("resource: old.md\n", ""),
	}
	const v02 = "W log.md:1 log-frontmatter, W old.md:4 status-invalid, W old.md:6 footnote-source, E sub/index.md:1 index-frontmatter"
	const v03 = "W README.md:1 frontmatter-missing, W blank.md:1 type-missing, %sE log.md:1 log-frontmatter, W loose.md:1 frontmatter-delimiter, " +
		"W old.md:4 status-invalid, W old.md:6 footnote-source, E sub/index.md:1 index-frontmatter, W sub/root.md:3 broken-path"
	const early = "E README.md:1 frontmatter-missing, E blank.md:1 type-missing, E index.md:3 index-frontmatter, "
	for _, c := range []struct{ declared, override, want string }{
		{`"0.1"`, "", early + "W log.md:1 log-frontmatter, W old.md:3 time-invalid, E sub/index.md:1 index-frontmatter"},
		{"", "", early + v02},
		{"0.2", "", early + v02},
		{"0.3", "0.2", early + v02},
		{"0.3", "", fmt.Sprintf(v03, "")},
		{"0.4", "", fmt.Sprintf(v03, "W index.md:2 version-unknown, ")},
	} {
		bundle["index.md"] = "---\nokf_version: " + c.declared + "\ntitle: Bundle\n---\n"
		expect(t, run(t, bundle.write(t), Options{Version: c.override}), c.want)
	}
}

func TestPages(t *testing.T) {
	for _, c := range []struct{ name, page, want string }{
		{"mark and CRLF", "\ufeff---\r\ntype: Note\r\n---\r\n[b](b.md)\r\n[c](c.md)\r\n", "W a.md:5 broken-link"},
		{"unterminated", "---\ntype: Note\n", "E a.md:1 frontmatter-invalid"},
		{"bad YAML", concept("description: a: b\n", "[c](c.md)[^x]\n"), "E a.md:3 frontmatter-invalid, W a.md:5 broken-link"},
		{"key twice", concept("x: {a: 1, a: 2}\ntype: Other\n", ""), "E a.md:3 duplicate-key, E a.md:4 duplicate-key"},
		{"doubled", concept("", "\n---\ntitle: a: b\n---\n"), "W a.md:5 frontmatter-doubled"},
		{"two rules", concept("", "---\nSome prose: here.\n\n---\n"), ""},
		{"conflict", concept("", "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```\n>>>>>>> stray\n"), "W a.md:5 conflict-marker, W a.md:11 conflict-marker"},
		{"no conflict", concept("", "Heading\n=======\n <<<<<<< HEAD\n"), ""},
		{"sound fields", concept("tags: a, b\ngenerated: &g {by: tool/1, at: 2026-01-02T03:04:05+01:00}\nverified: *g\nstale_after: 2026-01-02\nsources: []\nstatus:\n", ""), ""},
		{"trust", concept("generated: {at: 2026-01-02T03:04:05}\nverified:\n- {by: al, at: 2026-01-02}\n- yes\n", ""),
			"W a.md:3 field-missing, W a.md:3 time-invalid, W a.md:5 actor-invalid, W a.md:6 field-shape"},
		{"lifecycle", concept("status: [draft]\nsuperseded_by: c.md\nstale_after: 2026-02-30\n", ""),
			"W a.md:3 field-shape, W a.md:4 broken-path, W a.md:4 status-invalid, W a.md:5 time-invalid"},
		{"sources", concept("sources:\n- {id: s, resource: all of a.md, usage_count: 5}\n- {id: s, usage_count: many}\n", ""),
			"W a.md:5 field-missing, W a.md:5 field-shape, W a.md:5 field-shape"},
		{"computation", "---\ntype: Attested Computation\nparameters: [{name: n}]\nattester: {resource: x.py}\n---\n",
			"W a.md:2 field-missing, W a.md:3 field-missing, W a.md:4 broken-path"},
		{"footnotes", concept("sources: {id: s, resource: 'urn:x'}\n", "A[^s] b![^t] \\[^u\\] `[^v]`\n\n[^s]: c.md\n\n    More [c](c.md).\n"),
			"W a.md:5 footnote-source, W a.md:9 broken-link"},
		{"wikilinks", concept("title: '[[t]]'\nup: ['[[b]]']\n", "![[b]]\n\n| x |\n|-|\n| [[b\\|c]] |\n\n\\[\\[b\\]\\] `[[b]]` [[1]](b.md) [[1, 2], [3]]\n"),
			"W a.md:4 wikilink, W a.md:6 wikilink, W a.md:10 wikilink"},
		{"sound links", concept("", "[](b.md?q#f) [](/b.md) [](#f) [](d) [](d/) [](/) [](<d/é x.png>) [](d/%C3%A9%20x.png) [](b\\.md) []()\n"+
			"[](../out.md) [](/../out.md) [](.hidden/x.md) [](urn:engram9:e1) [](//host/x) <https://x.example>\n"), ""},
		{"broken links", concept("", "a\n[wrapped\ntext](B.md)\n![](x.png)\n[ref]\n\n[ref]: /c.md\n[unused]: c.md\n"),
			"W a.md:5 broken-link, W a.md:7 broken-link, W a.md:8 broken-link"},
		{"code", concept("", "`[c](c.md)`\n\n    [c](c.md)\n\n> - ~~~\n>   [c](c.md) [[c]] [^c]\n\n<!-- [c](c.md) -->\n"), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, run(t, files{"a.md": c.page, "b.md": concept("", ""), "d/é x.png": "", ".git/x.md": "", ".x.md": ""}.write(t), Options{}), c.want)
		})
	}
}

func TestLog(t *testing.T) {
	log := "# Log\n\n## 2026-01-02\n## 2026-01-02\n### Notes\n## 2026-03-01\n## [2026-01-01] ingest\n```\n## code\n```\n"
	expect(t, run(t, files{"sub/log.md": log}.write(t), Options{}), "W sub/log.md:6 log-order, E sub/log.md:7 log-date")
}

func TestProfile(t *testing.T) {
	const sound = "---\ntype: concept\ntitle: T\ndescription: D\ntimestamp: 2026-07-13T00:00:00Z\nmemory_type: semantic\nsource_events: e1\ntrust_tier: T1\n---\n"
	missing := func(name string, n int) string {
		return strings.Join(slices.Repeat([]string{"W " + name + ":1 profile-missing"}, n), ", ")
	}
	faulty := strings.NewReplacer("concept", "Table", "T00:00:00Z", "", "semantic", "other", "T1", "1\nconfidence: 0.8").Replace(sound)
	const values = "E a.md:5 profile-value, E a.md:6 profile-value, E a.md:8 profile-value, E a.md:9 profile-value"
	for _, c := range []struct {
		bundle files
		opts   Options
		want   string
	}{
		{files{"a.md": sound, "log.md": "# Log\n", "index.md": "# Index\n"}, Options{Strict: true}, ""},
		{files{"a.md": faulty}, Options{}, values},
		{files{"a.md": faulty}, Options{Strict: true}, "W a.md:2 profile-type, " + values},
		{files{"a.md": sound, "b.md": concept("", "")}, Options{}, missing("b.md", 6)},
		{files{"semantic/a.md": "Text\n"}, Options{Version: "0.3"}, "E semantic/a.md:1 frontmatter-missing, " + missing("semantic/a.md", 4)},
		{files{"semantic/index.md": "", "episodic/index.md": "", "b.md": concept("", "")}, Options{}, missing("b.md", 6)},
		{files{"semantic/a.md": concept("confidence: 0.8\n", ""), "tables/b.md": concept("", "")}, Options{Strict: true}, ""},
	} {
		expect(t, run(t, c.bundle.write(t), c.opts), c.want)
	}
}

func TestFrozenStoreIsStrictlyValid(t *testing.T) {
	for _, version := range []string{"0.2", "0.3"} {
		if r := run(t, "../../testdata/format-1/wiki", Options{Version: version, Strict: true}); !r.OK || !r.Profile {
			t.Errorf("%+v", r)
		}
	}
}

func TestMessagesNameTheCause(t *testing.T) {
	page := concept("", "")
	for content, want := range map[string]string{
		"\xff\xfe" + strings.Join(strings.Split(page, ""), "\x00") + "\x00": "UTF-16",
		page + "caf\xe9\n":                   "not valid UTF-8",
		page + "é é é \xe9\n":                "not valid UTF-8",
		strings.ReplaceAll(page, "\n", "\r"): "bare CR",
		"\x89PNG\x00\x00\x00\x01\x02\x03":    "binary",
		"\n" + page:                          "very first line",
		page + "[](B.md)":                    "as in /sub/b.md",
		page + "[](b)":                       "add .md",
		page + "[](sub/b.md)":                "begin it with /",
	} {
		r := run(t, files{"sub/a.md": content, "sub/b.md": page}.write(t), Options{})
		if len(r.Issues) != 1 || !strings.Contains(r.Issues[0].Message, want) {
			t.Errorf("%q: got %v, want one that says %q", content, r.Issues, want)
		}
	}
}

func TestSecretsAreNeverQuoted(t *testing.T) {
	secret := strings.Repeat("a1B2c3D4e5F6", 3)
	token := "gh" + "p_" + secret
	page := concept("status: "+token+"\n", "«redacted:github-pat»\n[](c.md?t="+token+")\n[](c.md)\n")
	r := run(t, files{"a.md": page}.write(t), Options{})
	expect(t, r, "W a.md:3 secret, W a.md:3 status-invalid, W a.md:6 broken-link, W a.md:6 secret, W a.md:7 broken-link")
	if text := fmt.Sprint(r); strings.Contains(text, secret[:8]) || !strings.Contains(text, `"c.md"`) {
		t.Error(text)
	}
}

func TestSymbolicLinksAreNotFollowed(t *testing.T) {
	outside := files{"bad.md": "no frontmatter", "index.md": "---\nokf_version: '0.3'\n---\n"}.write(t)
	dir := files{"a.md": concept("", "[](out/any.md) [](index.md)\n")}.write(t)
	for name, target := range map[string]string{"out": outside, "index.md": filepath.Join(outside, "index.md"), "loop": "."} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skipf("needs symbolic links: %v", err)
		}
	}
	r := run(t, dir, Options{})
	expect(t, r, "W index.md:1 file-skipped, W loop:1 file-skipped, W out:1 file-skipped")
	if r.Files != 1 || r.Version != "0.2" {
		t.Errorf("%+v", r)
	}
}

func TestLimits(t *testing.T) {
	const n, suspect = 200_000, "\n\n[[x]]\n"
	for name, c := range map[string]struct{ page, want string }{
		"page":        {strings.Repeat("x", frontmatter.MaxPage+1), "E a.md:1 over-limit"},
		"frontmatter": {concept("x: "+strings.Repeat("x", frontmatter.MaxYAML)+"\n", ""), "E a.md:1 over-limit"},
		"YAML":        {concept("x: "+strings.Repeat("[", n)+"\n", ""), "E a.md:3 over-limit"},
		"quotes":      {concept("", strings.Repeat(">", n)+suspect), "W a.md:4 body-skipped"},
		"lists":       {concept("", strings.Repeat("- ", n)+"x"+suspect), "W a.md:4 body-skipped"},
		"brackets":    {concept("", strings.Repeat("[a](", n)+suspect), "W a.md:4 body-skipped"},
		"definitions": {concept("", strings.Repeat("[a]: b\n", n)+suspect), "W a.md:4 body-skipped"},
		"table":       {concept("", strings.Repeat("|a", n)+"\n"+strings.Repeat("|-", n)+"\n"+strings.Repeat("a\n", n)+suspect), "W a.md:4 body-skipped"},
		"long prose":  {concept("", strings.Repeat("Some `prose` with [a link](a.md) in it.\n\n", 20_000)+suspect), "W a.md:40006 wikilink"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, run(t, files{"a.md": c.page}.write(t), Options{}), c.want) })
	}
}

func TestRequestsThatCannotBeMet(t *testing.T) {
	dir := files{"a.md": ""}.write(t)
	for path, opts := range map[string]Options{dir: {Version: "1"}, filepath.Join(dir, "a.md"): {}, filepath.Join(dir, "absent"): {}} {
		if _, err := Dir(t.Context(), path, opts); !fault.IsUsage(err) {
			t.Errorf("%s: %v", path, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Dir(ctx, dir, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestTheManualListsEveryRule(t *testing.T) {
	manual, err := os.ReadFile("../../docs/bundles.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range Rules() {
		if !regexp.MustCompile("(?m)^\\| " + string(rule.Severity) + " \\|.*`" + rule.ID + "`").Match(manual) {
			t.Errorf("%s is not in the row for %s", rule.ID, rule.Severity)
		}
	}
}
