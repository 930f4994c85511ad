package ingest

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/lazy"
)

// The OKF types of the pages that documents become.
const (
	conceptType   = "concept"
	procedureType = "procedure"
	decisionType  = "decision"
)

var procedureWord = lazy.Regexp(`\b(?:run ?books?|playbooks?|how ?tos?|contributing|contribution guide(?:lines)?|procedures)\b`)

// ordinaryDocument names a document that is no agent file or decision record.
func ordinaryDocument(name, title string) Document {
	doc := Document{Title: cmp.Or(title, readable(ownName(name))), Type: conceptType, MemoryType: event.Semantic}
	folders := foldersOf(name)
	switch {
	case name == "":
		doc.Subject = segment(title)
	case isOutside(name):
		// Folders further up say where the user keeps things, not what this is.
		doc.Subject, folders = stem(name), folders[max(len(folders)-1, 0):]
	default:
		doc.Subject = path.Join(path.Join(folders...), stem(name))
	}
	for _, clue := range append(folders, stem(name), title) {
		if procedureWord().MatchString(phrase(clue)) {
			doc.Type, doc.MemoryType = procedureType, event.Procedural
		}
	}
	return doc
}

func isOutside(name string) bool { return strings.HasPrefix(name, "../") || path.IsAbs(name) }

// stem returns the file's name without its folder, extension and leading dots.
func stem(name string) string {
	_, file := path.Split(name)
	file = strings.TrimLeft(file, ".")
	return decoded(strings.TrimSuffix(file, path.Ext(file)))
}

// decoded undoes the escapes with which Logseq and other wikis put a page's name in a
// file's: "ops%2Fdns" and "ops___dns" are both "ops/dns".
func decoded(name string) string {
	plain := name
	if !strings.Contains(name, "____") && strings.Trim(name, "_") == name {
		plain = strings.ReplaceAll(name, "___", "/")
	}
	if unescaped, err := url.PathUnescape(plain); err == nil && utf8.ValidString(unescaped) && !strings.ContainsFunc(unescaped, unicode.IsControl) {
		plain = unescaped
	}
	if plain == name {
		return name
	}
	// The name must not lead out of its folder.
	return cmp.Or(strings.Join(slices.DeleteFunc(strings.Split(plain, "/"), func(s string) bool { return strings.Trim(s, ". ") == "" }), "/"), name)
}

// foldersOf returns the folders that lead to name, without leading dots.
func foldersOf(name string) (folders []string) {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if folder = strings.TrimLeft(folder, "."); folder != "" {
			folders = append(folders, folder)
		}
	}
	return folders
}

// segment keeps a title such as "CI/CD" from naming a folder.
func segment(title string) string { return strings.ReplaceAll(title, "/", "-") }

// ownName returns the stem, or for a folder's front page the folder's name.
func ownName(name string) string {
	folders := foldersOf(name)
	if len(folders) > 0 && slices.Contains([]string{"readme", "index"}, strings.ToLower(stem(name))) {
		return folders[len(folders)-1]
	}
	return stem(name)
}

// readable turns "release_process" into "Release process".
func readable(stem string) string {
	if len(stem) > len("README") && stem == strings.ToUpper(stem) {
		stem = strings.ToLower(stem)
	}
	runes := []rune(stem)
	for i, r := range runes {
		inDate := i > 0 && i+1 < len(runes) && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
		switch {
		case r == '_' || r == '-' && !inDate:
			runes[i] = ' '
		case i == 0:
			runes[i] = unicode.ToTitle(r)
		}
	}
	return oneLine(string(runes))
}

// An agentFile holds a coding agent's instructions or its memory.
type agentFile struct {
	agentKind
	prefix  string   // the "foam" of foam.claude.md, or a memory's topic
	folders []string // what it applies to
}

type agentKind struct {
	stem  string // of the file, in lower case
	page  string
	title string
}

var (
	memoryKind = agentKind{"memory", "project", "Project memory"}
	agentKinds = []agentKind{
		{"claude", "claude", "Claude instructions"},
		{"claude.local", "claude-local", "Local Claude instructions"},
		{"agents", "agents", "Agent instructions"},
		{"gemini", "gemini", "Gemini instructions"},
		{"copilot-instructions", "copilot", "Copilot instructions"},
		memoryKind,
	}
)

var memoryFolder = lazy.Regexp(`(?i)(?:^|/)\.claude/(?:projects/[^/]+/)?memory(?:/|$)`)

func agentFileAt(name string) (agentFile, bool) {
	file := agentFile{folders: foldersOf(name)}
	own := stem(name)
	if dir := path.Dir(name); memoryFolder().MatchString(dir) {
		file.agentKind, file.prefix = memoryKind, own
		file.folders = foldersOf(memoryFolder().ReplaceAllString(dir, "/") + "/")
	} else {
		i := slices.IndexFunc(agentKinds, func(kind agentKind) bool { return kind.names(own) })
		if i < 0 {
			return agentFile{}, false
		}
		file.agentKind = agentKinds[i]
		file.prefix = strings.TrimSuffix(own[:len(own)-len(file.stem)], ".")
	}
	switch last := len(file.folders) - 1; {
	case isOutside(name) && file.prefix != "":
		file.folders = nil
	case isOutside(name):
		// Its own folder is enough to tell it from the repository's file.
		file.folders = file.folders[max(last, 0):]
	case file.page == "copilot" && path.Base(path.Dir(name)) == ".github":
		file.folders = file.folders[:last]
	}
	return file, true
}

// names reports whether stem is the kind's own, alone or after a prefix and dot.
func (k agentKind) names(stem string) bool {
	start := len(stem) - len(k.stem)
	return start >= 0 && strings.EqualFold(stem[start:], k.stem) && (start == 0 || stem[start-1] == '.')
}

// document names the file's page. title is the one that the file gives itself.
func (f agentFile) document(title string) Document {
	folder := path.Join(f.folders...)
	doc := Document{Title: title}
	if f.agentKind == memoryKind {
		doc.Subject = path.Join("memory", folder, cmp.Or(f.prefix, f.page))
		doc.Type, doc.MemoryType = conceptType, event.Semantic
	} else {
		doc.Subject = path.Join("instructions", folder, strings.TrimPrefix(f.prefix+"-"+f.page, "-"))
		doc.Type, doc.MemoryType = procedureType, event.Procedural
	}
	if f.saysNothing(title) {
		doc.Title = f.title
		if scope := path.Join(folder, f.prefix); scope != "" && !strings.EqualFold(scope, f.stem) {
			doc.Title += " for " + scope
		}
	}
	return doc
}

// saysNothing reports whether title only repeats the file's name, or that of
// another agent's file from which it was copied.
func (f agentFile) saysNothing(title string) bool {
	title = strings.TrimSuffix(strings.ToLower(title), ".md")
	return title == "" || f.names(title) ||
		slices.ContainsFunc(agentKinds, func(kind agentKind) bool { return slug(title) == slug(kind.stem) })
}
