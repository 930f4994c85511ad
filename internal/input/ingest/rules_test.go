package ingest

import (
	"slices"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/text/redact"
)

func TestARuleKeepsItsScope(t *testing.T) {
	for _, c := range []struct {
		name, front string
		scope       string // "-" if it is no rule
		has, lacks  string
	}{
		{"CLAUDE.md", "", "", "", ""},
		{".claude/CLAUDE.md", "", "", "", ""},
		{".github/copilot-instructions.md", "", "", "", ""},
		{"docs/agents.md", "paths: src/**", "-", "", ""},
		{".claude/commands/ship.md", "", "-", "", ""},
		{"web/AGENTS.md", "", "web/**", "web/src/a.ts", "website/a.ts"},
		{"app/[id]/GEMINI.md", "", `app/\[id\]/**`, "app/[id]/a.ts", "app/i/a.ts"},
		{"web/.cursorrules", "", "web/**", "web", "api"},
		{"web/.claude/CLAUDE.md", "", "web/**", "web/a.ts", "a.ts"},
		{".cursor/rules/a.mdc", "globs: *.tsx\nalwaysApply: false", "**/*.tsx", "web/a.tsx", "web/a.ts"},
		{".cursor/rules/a.mdc", "globs: *.tsx\nalwaysApply: true", "", "", ""},
		{".cursor/rules/a.mdc", "description: x\nglobs:", "", "", ""},
		{".cursor/rules/a.mdc", "globs: *.ts,src/*.{c,h}", "**/*.ts src/*.{c,h}", "src/a.h", "src/x/a.h"},
		{".cursor/rules/a.mdc", `globs: "*.ts", "*.go"`, "**/*.ts **/*.go", "a.go", "a.c"},
		{".cursor/rules/a.mdc", "globs: [*.ts, *.go]", "**/*.ts **/*.go", "a.ts", "a.c"},
		{"web/.cursor/rules/ui/a.mdc", "globs: src/", "web/**/src", "web/src/a.ts", "src/a.ts"},
		{".claude/rules/a.md", "paths:\n  - **/*.go\n  - ./cmd/** # programs", "**/*.go cmd/**", "cmd/x", "a.c"},
		{".claude/rules/a.md", "paths:\n  - \"src/**\"\n  - \"!**/*_test.go\"", "src/** !**/*_test.go", "src/a.go", "src/a_test.go"},
		{".github/instructions/a.instructions.md", `applyTo: "**/*.py, docs/**"`, "**/*.py docs/**", "a.py", "a.go"},
		{".github/instructions/a.instructions.md", `applyTo: "**"`, "", "", ""},
		{".kiro/steering/a.md", "fileMatchPattern: 'api/*.go'", "api/*.go", "api/a.go", "a.go"},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			in, _, err := Read(c.name, []byte(strings.ReplaceAll("---\n"+c.front+"\n---\nUse tabs.\n", "\n", lineEnd)), Auto, redact.New(false))
			switch {
			case err != nil || (in.Rule == nil) != (c.scope == "-"):
				t.Errorf("%s: %v, %v", c.name, in.Rule, err)
			case in.Rule != nil && (strings.Join(in.Rule.Scope, " ") != c.scope || c.has != "" && (!in.Rule.Scope.Has(c.has) || in.Rule.Scope.Has(c.lacks))):
				t.Errorf("%s with %q is for %q", c.name, c.front, in.Rule.Scope)
			}
		}
	}
}

func TestAnImportIsNoText(t *testing.T) {
	const kept = "See @docs/git.md before a rebase.\n\n- @alice\n\n```\n@Override\n```"
	in, _, err := Read("web/CLAUDE.md", []byte("@../AGENTS.md\n\n- @rules.md\n\n"+kept+"\n"), Auto, redact.New(false))
	if err != nil || len(in.Sections) != 1 || in.Sections[0].Text != kept || !slices.Equal(in.Rule.Imports, []string{"AGENTS.md", "web/rules.md", "web/docs/git.md"}) {
		t.Errorf("%+v, %+v, %v", in.Sections, in.Rule, err)
	}
}
