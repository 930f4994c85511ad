package recall

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/drift"
	"github.com/engram9/engram9/internal/text/textfile"
)

// A host is an agent's program, and the rule files that it puts before the model by itself.
// It looks for them in the working folder, and in each above it.
type host struct {
	files    []string
	fallback []string // if it finds none of files
	folders  []string // whose rules it loads, unless they name the files that they are for
	imports  bool     // it follows @FILE
}

var hosts = map[string]host{
	"claude-code": {
		files: []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, fallback: []string{"AGENTS.md"},
		folders: []string{".claude/rules"}, imports: true,
	},
	"codex":    {files: []string{"AGENTS.md"}},
	"opencode": {files: []string{"AGENTS.md"}, fallback: []string{"CLAUDE.md"}},
	"gemini":   {files: []string{"GEMINI.md"}, imports: true},
	"cursor":   {files: []string{"AGENTS.md", ".cursorrules"}},
	"copilot":  {files: []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"}},
}

const maxImportDepth = 4

var maxRuleFile = textfile.Limit{MiB: 1, Of: "a rule file"}

// loadedBy returns whether the host of a name has an item already, from its own file or
// word for word from another.
func loadedBy(ctx context.Context, name string, s *store.Store) func(served) bool {
	h, known := hosts[name]
	load := sync.OnceValue(func() *loadedRules {
		l := &loadedRules{host: h, store: s, texts: make(map[string]string)}
		if here, err := drift.Locate(ctx, s, "."); err == nil {
			l.root = s.Code(ctx, ".").Root()
			l.loadFrom(here.Path)
		}
		return l
	})
	return func(it served) bool {
		if !known || it.match.Event == nil || it.match.Origin == nil {
			return false
		}
		place := it.match.Origin.Place
		file := place[:max(strings.LastIndexByte(place, '#'), 0)]
		if _, has := load().texts[file]; has || !it.Rule {
			return has
		}
		for _, text := range load().texts {
			if strings.Contains(text, squeezed(it.Text)) {
				return true
			}
		}
		return false
	}
}

func squeezed(text string) string { return " " + strings.Join(strings.Fields(text), " ") + " " }

// loadedRules reads the work tree as a host does, so it also finds what git does not track.
type loadedRules struct {
	host
	store *store.Store
	root  string
	texts map[string]string // squeezed, by path from root
}

func (l *loadedRules) loadFrom(workingFolder string) {
	folders := []string{workingFolder}
	for dir := workingFolder; dir != "."; folders = append(folders, dir) {
		dir = path.Dir(dir)
	}
	for _, names := range [][]string{l.files, l.fallback} {
		for _, dir := range folders {
			for _, name := range names {
				l.load(path.Join(dir, name), 0)
			}
		}
		if len(l.texts) > 0 {
			break
		}
	}
	for _, dir := range folders {
		everywhere := ingest.Scope{path.Join(dir, "**")}
		for _, folder := range l.folders {
			fs.WalkDir(os.DirFS(l.root), path.Join(dir, folder), func(file string, _ fs.DirEntry, _ error) error {
				if path.Ext(file) == ".md" {
					if rule := l.parse(file, l.read(file)); len(rule.Scope) == 0 || slices.Equal(rule.Scope, everywhere) {
						l.load(file, 0)
					}
				}
				return nil
			})
		}
	}
}

// load adds a file, if there is one, and what it imports.
func (l *loadedRules) load(file string, depth int) {
	if _, has := l.texts[file]; has {
		return
	}
	data := l.read(file)
	if data == nil {
		return
	}
	text := string(data)
	if l.texts[file] = squeezed(text); l.imports && depth < maxImportDepth && strings.Contains(text, "@") {
		// What a rule file imports is one too, whatever its name.
		for _, imported := range l.parse(path.Join(path.Dir(file), "CLAUDE.md"), data).Imports {
			l.load(imported, depth+1)
		}
	}
}

// read returns nil for anything but a regular file that is named from within the repository.
func (l *loadedRules) read(file string) []byte {
	name := filepath.Join(l.root, filepath.FromSlash(file))
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(file) {
		return nil
	}
	data, _ := maxRuleFile.ReadFile(name)
	return data
}

func (l *loadedRules) parse(name string, data []byte) ingest.Rule {
	if in, _, _ := ingest.Read(name, data, ingest.Auto, l.store.Redactor()); in.Rule != nil {
		return *in.Rule
	}
	return ingest.Rule{}
}
