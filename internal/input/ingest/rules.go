package ingest

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
)

// A Rule is what a file of rules for coding agents says of its own reach.
type Rule struct {
	Scope   Scope
	Imports []string // the files that it pulls in, from the top of the repository
}

// A Scope is the files that a rule is for, as globs from the top of the repository.
// One that begins with "!" leaves files out. An empty Scope is the whole repository.
type Scope []string

// Has reports whether a scope that is not empty has a file or folder.
func (s Scope) Has(name string) (has bool) {
	for _, glob := range s {
		glob, without := strings.CutPrefix(glob, "!")
		if doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name) {
			has = !without
		}
	}
	return has
}

// rulePath matches a rule file, and captures the folder that it is for. A manual's "agents.md" is none.
var rulePath = lazy.Regexp(`^(.*?/)??(?:` +
	`(?:\.\w+/)?(?:CLAUDE|AGENTS?|GEMINI|QWEN|WARP)(?:\.local|\.override)?\.md|` +
	`\.\w+/(?:rules[\w-]*|instructions|steering|guidelines)/.+|\.clinerules/[^/]+|` +
	`\.\w+/(?:copilot-instructions|guidelines|instructions|styleguide)\.md)$`)

// IsRule reports whether a file's name says that it holds rules for coding agents.
func IsRule(name string) bool {
	return name != "" && (isRuleFile(name) || rulePath().MatchString(name))
}

// ruleAt returns nil for a file that holds no rules.
func ruleAt(name string, front properties) *Rule {
	if !IsRule(name) {
		return nil
	}
	folder, _ := path.Split(name)
	if match := rulePath().FindStringSubmatch(name); match != nil {
		folder = match[1]
	}
	folder = globMarks().ReplaceAllString(folder, `\$0`)
	var globs []string
	if !strings.EqualFold(front["alwaysapply"].value, "true") {
		for _, key := range []string{"applyto", "paths", "globs", "filematchpattern"} {
			globs = append(globs, splitGlobs(front[key].value)...)
		}
	}
	var scope Scope
	if !slices.ContainsFunc(globs, func(glob string) bool { return glob[0] != '!' }) {
		scope = Scope{folder + "**"}
	}
	for _, glob := range globs {
		bare := strings.TrimPrefix(glob, "!")
		scope = append(scope, glob[:len(glob)-len(bare)]+folder+anchored(bare))
	}
	if slices.Contains(scope, "**") && !slices.ContainsFunc(scope, func(glob string) bool { return glob[0] == '!' }) {
		scope = nil
	}
	return &Rule{Scope: scope}
}

var (
	globMarks  = lazy.Regexp(`[*?[\]{}\\!]`)
	listedGlob = lazy.Regexp(`(?:\{[^{}]*\}|[^,])+`)
)

// splitGlobs parts a list at the commas outside braces. Frontmatter that is no YAML keeps its quotes and comments.
func splitGlobs(list string) (globs []string) {
	for _, glob := range listedGlob().FindAllString(list, -1) {
		glob, _, _ = strings.Cut(glob, " #")
		if glob = strings.Trim(glob, " \t\n\"'`"); strings.Trim(glob, "!") != "" {
			globs = append(globs, glob)
		}
	}
	return globs
}

// anchored spells a glob from the top of its folder. As in .gitignore, a bare name is for any depth.
func anchored(glob string) string {
	glob = strings.TrimSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + strings.Replace(glob, "**", "*", 1)
	}
	if glob = strings.TrimLeft(strings.TrimPrefix(glob, "./"), "/"); glob == "**/*" {
		return "**"
	}
	return glob
}

var (
	importLine = lazy.Regexp(`^\s*(?:[-*+] +@[^\s@]+\.mdc?|@[^\s@]+)\s*$`)
	importName = lazy.Regexp(`(?:^|\s)@([^\s@~/][^\s@]*\.\w+)`)
)

// withoutImports notes in rule the files that its text pulls in, and drops the lines
// that do nothing else, such as "@AGENTS.md".
func withoutImports(name string, blocks []block, rule *Rule) []block {
	fence := ""
	return withoutLines(blocks, func(line string, _ int) bool {
		item, _ := cutBullet(line)
		if fence = markdown.FenceAfter(fence, item); fence != "" || !strings.Contains(line, "@") {
			return false
		}
		for _, match := range importName().FindAllStringSubmatch(line, -1) {
			rule.Imports = append(rule.Imports, path.Join(path.Dir(name), match[1]))
		}
		return indentation(line) < 4 && importLine().MatchString(line)
	})
}
