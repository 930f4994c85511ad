package connect

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram9/engram9/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// snapshot returns every file's bytes, and every folder.
func snapshot(t *testing.T, dir string) map[string]string {
	all := make(map[string]string)
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		all[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func project(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	testenv.Write(t, dir, ".git/HEAD", "")
	for name, text := range files {
		testenv.Write(t, dir, name, text)
	}
	return dir
}

func TestRemoveUndoesConnect(t *testing.T) {
	everyJSON := func(text string) map[string]string {
		return map[string]string{".mcp.json": text, ".claude/settings.json": text, ".cursor/mcp.json": text, ".gemini/settings.json": text, ".vscode/mcp.json": text,
			".cursor/hooks.json": text, ".codex/hooks.json": text, "opencode.json": text}
	}
	toml := func(text string) map[string]string { return map[string]string{".codex/config.toml": text} }
	for _, files := range []map[string]string{
		nil, everyJSON(""), everyJSON("\n"), everyJSON("{}"), everyJSON("{\n}\n"), everyJSON("\xef\xbb\xbf{\r\n\t\"a\": 1\r\n}\r\n"),
		everyJSON("\xff\xfe{\x00}\x00"), everyJSON(`{"mcpServers":{},"servers":{ },"hooks":{"SessionEnd":[]}} // end`),
		toml(""), toml("model = 'x'"), toml("\xef\xbb\xbf# mine\r\n[mcp_servers.db]\r\ncommand = 'db'\r\n\r\n"), toml("[mcp_servers]\n"),
		{".claude/skills/engram9/SKILL.md": "my own"},
		everyJSON(`{"version":1}`), everyJSON(`{"hooks":{},"version":1,"permissions":{"allow":[]}}`),
		{"AGENTS.md": "", "CLAUDE.md": "No line end", "GEMINI.md": "\xef\xbb\xbf# Ours\r\n\r\n"}, {"AGENTS.md": "\n", "CLAUDE.md": "@AGENTS.md\n"},
	} {
		dir := project(t, files)
		run := func(remove bool) map[string]string {
			for _, agent := range Agents() {
				if _, err := Run(dir, agent, "", remove); err != nil {
					t.Fatalf("%q: %v", files, err)
				}
			}
			return snapshot(t, dir)
		}
		before, once := snapshot(t, dir), run(false)
		for _, a := range agents("") {
			if text := strings.ReplaceAll(once[a.files[0].path], "\x00", ""); !strings.Contains(text, `"engram9"`) || strings.Contains(text, dir) {
				t.Errorf("%s is %q", a.files[0].path, text)
			}
		}
		if !maps.Equal(once, run(false)) {
			t.Errorf("%q changed a second time", files)
		}
		if after := run(true); !maps.Equal(before, after) {
			t.Errorf("%q became %q", before, after)
		}
	}
}

// settings draws JSON that has our keys, with space, comments and commas anywhere.
func settings(t *rapid.T, newline string) string {
	gap := func() string {
		return strings.ReplaceAll(rapid.SampledFrom([]string{"", "", " ", "\n", "\n\t", " \n\n  ", " // a, } \n", "/* ], */"}).Draw(t, "gap"), "\n", newline)
	}
	some := func(brackets string, candidates ...string) string {
		var chosen []string
		for _, c := range rapid.Permutation(candidates).Draw(t, "order")[:rapid.IntRange(0, len(candidates)).Draw(t, "count")] {
			chosen = append(chosen, gap()+c+gap())
		}
		if len(chosen) > 0 && rapid.Bool().Draw(t, "trailing comma") {
			chosen = append(chosen, "")
		}
		return brackets[:1] + strings.Join(chosen, ",") + gap() + brackets[1:]
	}
	groups := func() string { return some("[]", `{"hooks":[{"command":"lint"}]}`, `{"hooks":[]}`, "{}") }
	return gap() + some("{}", `"url": "http://x"`, `"permissions":`+some("{}", `"allow":`+some("[]", `"Bash"`)), `"mcpServers":`+gap()+some("{}", `"db":{}`, `"web":{"a":[1]}`),
		`"hooks":`+some("{}", `"Stop":`+groups(), `"PreToolUse":`+groups(), `"SessionEnd":`+groups())) + gap()
}

func TestAnyLayoutComesBack(t *testing.T) {
	testenv.Property(t, 300, func(t *rapid.T) {
		nl := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		before := content{settings(t, nl), true}
		for i, f := range agents("")[0].files[:2] {
			with, err := f.change(before, true)
			again, _ := f.change(with, true)
			after, _ := f.change(with, false)
			if err != nil || again != with || after != before || strings.Count(with.text, "engram9") != []int{2, 12}[i] {
				t.Fatalf("%v\n%q\n%q\n%q", err, before.text, with.text, after.text)
			}
			if strings.Contains(before.text, "\r") && strings.Count(with.text, "\r\n") != strings.Count(with.text, "\n") {
				t.Fatalf("mixed line ends in %q", with.text)
			}
		}
	})
}

func TestRemoveKeepsLaterChanges(t *testing.T) {
	server, hook, codex := agents("")[0].files[0], agents("")[0].files[1], agents("")[1].files[0]
	for _, test := range []struct {
		file       file
		text, want string
	}{
		{server, `{ "mcpServers": { "engram9": ` + loadedServer + `, "db": {} } }`, `{ "mcpServers": { "db": {} } }`},
		{server, "{\"mcpServers\": { // mine\n\"engram9\": " + loadedServer + ", \"db\": {}}}", "{\"mcpServers\": { // mine\n \"db\": {}}}"},
		{server, "// mine\n{ \"mcpServers\": { \"engram9\": " + loadedServer + " } }\n", "// mine\n{}\n"},
		{hook, `{"hooks":{"PreCompact":[{"hooks":[{"command":"engram9 hook pre-compact"},{"command":"mine"}]}]}}`, `{"hooks":{"PreCompact":[{"hooks":[{"command":"mine"}]}]}}`},
		{codex, "a = 1\n\n" + firstCodexTable + "\n# mine\n[b]\n", "a = 1\n\n# mine\n[b]\n"},
	} {
		if got, err := test.file.change(content{test.text, true}, false); err != nil || got != (content{test.want, true}) {
			t.Errorf("%q became %q, %v", test.text, got.text, err)
		}
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	for _, test := range []struct{ agent, file, text, want string }{
		{"claude-code", ".claude/settings.json", "{\n\"a\": 1\n\"b\": 2}", ":3: not valid JSON"},
		{"claude-code", ".claude/settings.json", "{\"hooks\": {\n\"SessionEnd\": {}}}", `:2: "SessionEnd" is not a list`},
		{"cursor", ".cursor/mcp.json", "{\"mcpServers\": {\n\"engram9\": {\"url\": \"x\"}}}", ":2: a different"},
		{"gemini", ".gemini/settings.json", "[]", ":1: the top level is not an object"},
		{"vscode", ".vscode/mcp.json", "{\"servers\": {},\n\"servers\": {}}", `:2: "servers" is given twice`},
		{"codex", ".codex/config.toml", "a = 1\nb = = 2\n", ":2: not valid TOML"},
		{"codex", ".codex/config.toml", "a = 1\na = 2\n", ":2: not valid TOML"},
		{"codex", ".codex/config.toml", "\n[mcp_servers.engram9]\ncommand = 'x'\n", ":2: a different"},
		{"codex", ".codex/config.toml", "mcp_servers = { db = { command = 'x' } }\n", ":1: mcp_servers is set inline"},
	} {
		dir := project(t, map[string]string{test.file: test.text})
		before := snapshot(t, dir)
		if _, err := Run(dir, test.agent, "", false); err == nil || !strings.HasPrefix(err.Error(), test.file+test.want) || !maps.Equal(before, snapshot(t, dir)) {
			t.Errorf("%q: %v", test.text, err)
		}
	}
}

func TestToolsCanBeChanged(t *testing.T) {
	dir := project(t, map[string]string{".mcp.json": "{\n  \"a\": 1\n}\n", ".codex/config.toml": "a = 1\n"})
	before := snapshot(t, dir)
	for _, a := range agents("") {
		for _, step := range [][2]string{{"", ""}, {"execution", `"execution"`}, {"memory", ""}, {"memory,execution", `"memory,execution"`}, {"", `"memory,execution"`}} {
			_, err := Run(dir, a.name, step[0], false)
			text := snapshot(t, dir)[a.files[0].path]
			if err != nil || strings.Count(text, `"mcp"`)-strings.Count(text, `"mcp":`) != 1 || strings.Contains(text, "--tools") != (step[1] != "") || !strings.Contains(text, step[1]) {
				t.Errorf("%s with %q: %v\n%s", a.name, step[0], err, text)
			}
		}
		if _, err := Run(dir, a.name, "", true); err != nil || !maps.Equal(before, snapshot(t, dir)) {
			t.Errorf("%s left %q: %v", a.name, snapshot(t, dir), err)
		}
	}
}

func TestSharedFilesStayForTheLastAgent(t *testing.T) {
	dir := project(t, map[string]string{"AGENTS.md": "# Ours\n", ".github/copilot-instructions.md": "x"})
	if err := os.Symlink("AGENTS.md", filepath.Join(dir, "CLAUDE.md")); err != nil {
		t.Skip(err)
	}
	before := snapshot(t, dir)
	if r, err := Run(dir, "", "", false); err != nil || r.Agent != "claude-code,copilot" {
		t.Fatalf("connected %q: %v", r.Agent, err)
	}
	_, err := Run(dir, "claude-code", "", true)
	if left := snapshot(t, dir); err != nil || strings.Count(left["AGENTS.md"], notesStart) != 1 || left[".mcp.json"] == "" {
		t.Errorf("%v: Copilot is left with %q", err, left)
	}
	if _, err := Run(dir, "", "", true); err != nil || !maps.Equal(before, snapshot(t, dir)) {
		t.Errorf("%v: %q", err, snapshot(t, dir))
	}
}

func TestTheFirstReleasesSettingsAreBroughtUpToDate(t *testing.T) {
	server := `{"mcpServers":{ "engram9":` + offering(plainServer, "execution") + `}}`
	dir := project(t, map[string]string{
		".mcp.json": server, ".gemini/settings.json": server, ".codex/config.toml": offering(firstCodexTable, "execution"),
		".claude/settings.json": `{"hooks":{ "PreToolUse":[ {"matcher":"` + claudeEdits + `","hooks":[{"command":"engram9 hook pre-tool-use","timeout":7}]}]}}`,
	})
	behind := func() (n int) {
		all, _ := Inspect(dir)
		for _, w := range all {
			n += min(len(w.Behind), 1)
		}
		return n
	}
	before := behind()
	if _, err := Run(dir, "", "", false); err != nil || before != 3 || behind() != 0 {
		t.Fatalf("%d agents were behind, and %d are: %v", before, behind(), err)
	}
	now := snapshot(t, dir)
	for name, want := range map[string][]string{
		".mcp.json": {"alwaysLoad", "execution"}, ".gemini/settings.json": {"${SSH_AUTH_SOCK:-}", "execution"}, ".codex/config.toml": {"ENGRAM9_SCOPE", "execution"},
		".claude/settings.json": {"pre-tool-use", `"Read|` + claudeEdits + `","hooks":[{"command":"engram9 hook pre-tool-use; exit 0","timeout":7}`},
	} {
		for _, text := range want {
			if strings.Count(now[name], text) != 1 {
				t.Errorf("%s should have %s once:\n%s", name, text, now[name])
			}
		}
	}
}
