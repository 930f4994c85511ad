package ingest

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
)

// A Walk is what a folder holds to read, and what it was passed over for.
type Walk struct {
	Files      []string // sorted
	Ignored    []string // files that would be read, but that git ignores
	Passed     []string // files and folders whose names say that they hold no knowledge to share
	Unreadable []string // folders

	name         string // of the folder itself
	ignoredBelow func(dir string) ([]string, error)
	ignored      map[string]bool
}

// WalkFolder finds the regular files below dir whose names say that they are worth reading.
// ignoredBelow lists what git ignores; it is asked about dir and each repository inside it.
func WalkFolder(dir string, ignoredBelow func(dir string) ([]string, error)) (*Walk, error) {
	if isStore(dir) {
		return nil, fault.Usage("this folder is an engram9 store").At(dir, 0).
			Next("name the files or folders inside it that you want read")
	}
	full, _ := filepath.Abs(dir) // only for its last name
	w := &Walk{name: filepath.Base(full), ignoredBelow: ignoredBelow, ignored: make(map[string]bool)}
	err := w.enter(dir, "", false)
	// Sorting the slash form gives every system the same order.
	slices.SortFunc(w.Files, func(a, b string) int { return strings.Compare(filepath.ToSlash(a), filepath.ToSlash(b)) })
	return w, err
}

// enter walks dir, whose slash-separated path from the named folder is rel.
func (w *Walk) enter(dir, rel string, ignored bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil && rel == "" {
		return Unreadable(dir, err)
	} else if err != nil {
		w.Unreadable = append(w.Unreadable, dir) // such as a database's volume
		return nil
	}
	if !ignored && (rel == "" || exists(filepath.Join(dir, ".git"))) {
		names, err := w.ignoredBelow(dir)
		if err != nil {
			return err
		}
		for _, name := range names {
			w.ignored[norm.NFC.String(path.Join(rel, name))] = true // git on macOS composes names
		}
	}
	isVault := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".obsidian" }) // whose templates are real
	for _, entry := range entries {
		file, rel := filepath.Join(dir, entry.Name()), path.Join(rel, entry.Name())
		ignored := ignored || w.ignored[norm.NFC.String(rel)]
		inManual := manualFolder().MatchString(w.name+"/"+rel) && !isVault
		switch lower := strings.ToLower(rel); {
		case accompaniesTranscript(file):
		case entry.IsDir():
			if isHidden(lower+"/") || isStore(file) || holdsDependencies(file) {
				continue
			}
			if isSample(lower, inManual) {
				w.Passed = append(w.Passed, file)
			} else if err := w.enter(file, rel, ignored); err != nil {
				return err
			}
		case !entry.Type().IsRegular() || !isSourceFile(lower):
		case ignored:
			w.Ignored = append(w.Ignored, file)
		case isPassedOver(rel, inManual):
			w.Passed = append(w.Passed, file)
		default:
			w.Files = append(w.Files, file)
		}
	}
	return nil
}

// accompaniesTranscript reports what a product saves beside its conversations that
// would pass for notes or records: Claude Code's long tool output, and ChatGPT's ratings.
func accompaniesTranscript(path string) bool {
	dir := filepath.Dir(path)
	switch filepath.Base(path) {
	case "tool-results":
		return exists(dir + ".jsonl")
	case "message_feedback.json":
		return exists(filepath.Join(dir, "conversations.json")) || exists(filepath.Join(dir, "conversations-000.json"))
	}
	return false
}

// holdsDependencies reports a folder of other people's code, or a tool's cache.
func holdsDependencies(dir string) bool {
	name := strings.ToLower(filepath.Base(dir))
	return dependencyFolder().MatchString(name) ||
		name == "deps" && exists(filepath.Join(dir, "..", "mix.exs")) || name == "pods" && exists(filepath.Join(dir, "..", "Podfile")) ||
		slices.ContainsFunc([]string{"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt"}, func(mark string) bool {
			return exists(filepath.Join(dir, mark))
		})
}

func isStore(dir string) bool { return exists(filepath.Join(dir, "engram9.yaml")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Unreadable words a failure to open a file or folder.
func Unreadable(path string, err error) error {
	err = fault.Pathless(err)
	hint := "check the path"
	if errors.Is(err, fs.ErrPermission) {
		hint = "check its permissions"
	}
	return fault.Usage("%w", err).At(path, 0).Next("%s", hint)
}

// What a walk makes of a name. Paths here are in lower case, from the folder that the
// user named, so naming a folder overrides whatever its own name says.

var (
	// agentFolder holds a coding agent's rules. Where it may also hold sessions, plans or
	// caches, only the part with the rules is named.
	agentFolder = lazy.Regexp(`^(?:\.(?:claude|github|cursor|clinerules|junie|kiro|agents?)/|` +
		`\.(?:windsurf|devin|cline|roo|kilocode|kilo|continue|amazonq|augment|trae|aiassistant|qoder|codex|gemini|qwen|opencode|openhands|tabnine)/` +
		`(?:$|(?:rules[\w-]*|workflows|skills|microagents|guidelines)/|(?:agents|gemini|qwen|styleguide|instructions)\.md$))`)
	ruleFile = lazy.Regexp(`^\.(?:(?:cursor|windsurf|cline|roo|kilocode|continue)?rules(?:-[a-z-]+)?|goosehints|augment-guidelines)$`)

	dependencyFolder = lazy.Regexp(`^(?:node_modules|bower_components|jspm_packages|` +
		`site-packages|dist-packages|__pypackages__|__pycache__|__macosx|.+\.(?:egg|dist)-info|carthage|elm-stuff|lua_modules|cmakefiles)$`)

	// In a manual, a folder of one of these names is a chapter, and a file a page.
	manualFolder  = lazy.Regexp(`(?i)(?:^|/)(?:docs?|documentation|manual|guides?|handbook|content)/`)
	chapterFolder = lazy.Regexp(`(?:^|/)(?:templates?|` + vendorFolder + `)$`)
	pageName      = lazy.Regexp(`^(?:[Nn]otices?|[Aa]uthors|[Cc]ontributors|[Cc]opyright|[Pp]atents)$`)
	kindOfPage    = lazy.Regexp(`(?:^|/)templates?/(?:(?:` + templateKind + `[_ .-]+)+|[^/]*template\.)\w+$`)

	sampleFolder = lazy.Regexp(`(?:^|/)(?:` + vendorFolder + `(?:/.+)?|` +
		`_*(?:[\w.]+[_.-])?(?:test[_ -]?(?:data|files|resources|assets|cases|fixtures)|fixtures?|cassettes)_*|__(?:snapshots|mocks)__|goldens?|` +
		`[_.]?templates?|(?:issue|pull_request|merge_request|discussion)_templates?|archetypes|licen[cs]es|` +
		`(?:locales?|i18n|l10n|translations)/(?:[a-df-z][a-z]|e[a-mo-z])(?:[_-]\w{2,4})?|` + // any language but "en"
		`\.claude/(?:worktrees|agent-memory-local)|skills/engram9|` +
		testFolder + `/(?:.+/)?(?:data|resources?|files|assets|cases|inputs?|outputs?|expected|samples?|examples|snapshots?|baselines?|corpus|mocks?|stubs?|roots)` +
		`)$`)
	belowTests = lazy.Regexp(`(?:^|/)` + testFolder + `/`)

	privateFile = lazy.Regexp(`[.]local\.\w+$|[.](?:private|personal)\.\w+$|(?:^|/)agents\.override\.md$|` +
		`(?:^|/)\.[^/]+/(?:.+/)?(?:[^/]*[_-])?(?:local|personal|private)(?:\.\w+$|/)|(?:^|/)engram9\.instructions\.md$`)
	buildFile = lazy.Regexp(`(?:^|/)(?:` +
		`(?:requirements|constraints)/[^/]+|(?:[^/]*[_.-])?(?:requirements|constraints|reqs)(?:[_.-][^/]*)?|requires|dependencies|packages|apt|bindep|runtime|` +
		`cmakelists|cmakecache|conanfile|meson_options|compile_flags|install_manifest|modules|sources|top_level|entry_points|manifest|version|` +
		`proguard[^/]*|publicapi\.\w+|robots|humans|security|(?:app-)?ads|llms(?:-full)?|(?:sha\d*|md5|check)sums?|` +
		`(?:spelling_)?wordlist|dictionary|stopwords)\.txt$`)
	legalFile = lazy.Regexp(`^(?:(?:(?:mit|apache|bsd|l?gpl)[_.-]|.+\.|un)?licen[cs]es?(?:[_.-](?:mit|apache|bsd|[al]?gpl|mpl|isc|cc|zlib|boost|third|3rd|header|\d)[\w.-]*|\.\w+)?|` +
		`copying(?:\.\w+)?|copyright|notices?|patents|ofl|eula|authors|contributors|thanks|code[_ -]?of[_ -]?conduct|(?:third|3rd)[_ -]?party[_ -]?(?:notices?|licen[cs]es?))$`)
	// A template is named for the kind of document that it starts, unlike a page about templates.
	templateFile = lazy.Regexp(`\.(?:template|tmpl|tpl)$|^[_.]*(?:` + templateKind + `[_ .-]+)*template(?:[_ .-]+` + templateKind + `)*_*$`)
)

const (
	vendorFolder = `(?:_?vendor(?:ed)?|(?:third|3rd)[_-]?party)`
	testFolder   = `(?:tests?|__tests__|e2e|fuzz|[\w.]+\.tests?)`
	templateKind = `(?:0+|[nxy]+|mm|dd|v?\d|m?adrs?|rf[cd]|[a-z]ep|architecture|decisions?|records?|pr|mr|pull|merge|request|issue|bug|report|feature|design|docs?|document|proposal|` +
		`post-?mortem|incident|runbook|spec|prd|plan|tasks?|story|epic|checklist|meeting|notes?|release|readme|changelog|page|rule|agent|file|minimal|bare|short|long|full|basic|blank|default)`
)

// isHidden reports a name that is hidden, or inside a hidden folder, other than an agent's
// rules. A folder's name ends in a slash.
func isHidden(name string) bool {
	i := strings.LastIndex("/"+name, "/.")
	return i >= 0 && !agentFolder().MatchString(name[i:])
}

// isRuleFile reports an agent's rules in a file such as .cursorrules, which hold Markdown.
func isRuleFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return base[0] == '.' && ruleFile().MatchString(base)
}

func isSourceFile(name string) bool {
	if strings.HasPrefix(path.Base(name), "rollout-") {
		name = strings.TrimSuffix(name, ".zst") // to be reported, not missed
	}
	if strings.Contains("/"+name, "/.") { // an agent's settings and sessions lie beside its rules
		return isRuleFile(name) || !isHidden(name) && IsDocument(name)
	}
	return byExtension(name) != Auto
}

// isPassedOver reports a file that is private, or that says nothing of the project.
// Its name is in its own letter case.
func isPassedOver(name string, inManual bool) bool {
	isPage := inManual && pageName().MatchString(strings.TrimSuffix(path.Base(name), path.Ext(name)))
	name = strings.ToLower(name)
	if privateFile().MatchString(name) || buildFile().MatchString(name) || kindOfPage().MatchString(name) {
		return true
	}
	if format := byExtension(name); (format == Text || !IsDocument(name)) && belowTests().MatchString(name) {
		return true
	}
	own := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return IsDocument(name) && !isPage && (legalFile().MatchString(own) || templateFile().MatchString(own))
}
