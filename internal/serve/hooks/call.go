package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
)

// An event is a moment in an agent's session, and the name of the hook for it.
type event string

const (
	sessionStart  event = "session-start"
	subagentStart event = "subagent-start"
	promptSubmit  event = "user-prompt-submit"
	preToolUse    event = "pre-tool-use"
	postToolUse   event = "post-tool-use"
	preCompact    event = "pre-compact"
	sessionEnd    event = "session-end"
)

// A call is what a host has told a hook, in terms that are the same for every host.
type call struct {
	Event      event
	Host       string // as connect names it
	Session    string
	Subagent   string // its id, if the call is about one. Session and Transcript are still its parent's.
	Transcript string
	Dir        string
	Prompt     string
	Tool       toolUse
	Headless   bool // the host does not vouch that a person typed, and its transcript cannot tell

	hostEvent string // as the host spelt it
}

// A toolUse is one use of a tool. Output and Result are known only after it.
type toolUse struct {
	Kind    toolKind
	Files   []string // that it reads or edits; of a command, those that it prints
	Command string
	Wrote   string // into the files that it edits
	Output  string // of a command, or of a read of memory
	Result  result

	Unfinished bool // it was interrupted or refused, or goes on in the background
}

type toolKind int

const (
	otherTool toolKind = iota
	reads
	edits
	runs
	recalls // one of our own tools that gives facts
)

type result int

const (
	unknown result = iota // the host does not say, or the command has not finished
	succeeded
	failed
)

// A reply is what a hook has to say.
type reply struct {
	Context string
	Refusal string // why the tool may not be used; for preToolUse alone
}

var (
	shellWord = lazy.Regexp(`(?:'[^']*'|"[^"]*"|[^\s'";|&()<>])+|[;|&()>\n]`)
	printers  = []string{"cat", "sed", "head", "tail", "nl", "less", "more", "bat", "awk", "type", "get-content"}
)

// maxCommand is how much of a command is searched for files. The rest is a script or a file's text.
const maxCommand = 4 << 10

// printedFiles returns the files that a shell command, run in dir, would show.
func printedFiles(command, dir string) (files []string) {
	var program string
	for _, word := range shellWord().FindAllString(command[:min(len(command), maxCommand)], -1) {
		if len(word) == 1 && strings.Contains(";|&()>\n", word) {
			program = ""
			continue
		}
		word = strings.NewReplacer(`'`, "", `"`, "").Replace(word)
		name := word
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		switch {
		case program == "":
			program = strings.ToLower(filepath.Base(word))
		case program == "cd":
			dir = name
		case slices.Contains(printers, program) && !slices.Contains(files, name):
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
				files = append(files, name)
			}
		}
	}
	return files
}
