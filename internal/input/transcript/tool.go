package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/text/wording"
)

var (
	shellTool    = lazy.Regexp(`(?i)^$|bash|shell|terminal|exec|command|^(?:run|sh|cmd)$`)
	shellFlag    = lazy.Regexp(`^-l?c$|^-Command$`)
	ourTool      = lazy.Regexp(`(?i)engram9|(?:\b|_)memory_(?:search|context|write|get|forget|history|outcome|distill)$`)
	ourCommand   = lazy.Regexp(`(?:^|[;&|(\n\x60])\s*(?:(?:\w+=\S*|sudo|env|exec|time|do|then|xargs|timeout \S+|go run)\s+)*["']?(?:\S*[/\\])?engram9(?:\.exe|@\S+)?["']?(?:[\s;|)]|$)`)
	exitCode     = lazy.Regexp(`(?im)(?:^|\\n)(?:exit code:?|process exited with code) (-?\d+)\s*(?:$|\\n)`)
	fetchTool    = lazy.Regexp(`(?i)web|fetch|brows|url|http|^mcp[_.]`)
	fetchCommand = lazy.Regexp(`\b(?:curl|wget|lynx|w3m|Invoke-WebRequest|(?:gh|glab) (?:api|search|(?:issue|pr|mr|gist|release|repo) (?:view|list|diff)))\s`)
	localAddress = lazy.Regexp(`(?:https?://)?(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/\s"']|$)`)
	noVerdict    = lazy.Regexp(`^(?:Command running in background|The user doesn't want to|Permission for this tool use was denied|\[Request interrupted)`)
)

// command returns the shell command in a call's arguments, if it has one.
func command(tool string, arguments value) string {
	if !shellTool().MatchString(tool) {
		return ""
	}
	if starts(arguments, '"') {
		arguments = value(as[string](arguments))
	}
	args := as[struct{ Command, Cmd value }](arguments)
	return commandLine(either(args.Command, args.Cmd))
}

// commandLine reads a command that is one string, or a list of words.
func commandLine(line value) string {
	words := as[[]string](line)
	switch {
	case len(words) == 0:
		return strings.TrimSpace(as[string](line))
	case len(words) == 3 && shellFlag().MatchString(words[1]) && strings.Contains(words[0], "sh"):
		return strings.TrimSpace(words[2])
	}
	for i, word := range words {
		words[i] = wording.Quote(word)
	}
	return strings.Join(words, " ")
}

// isOurs reports a call whose result is memory already, and must not be learnt again.
func isOurs(tool, command string) bool {
	return ourTool().MatchString(tool) || strings.Contains(command, "engram9") && ourCommand().MatchString(command)
}

// fetches reports a call whose result a stranger may have written: from the web, a forge or a server's tool.
func fetches(tool, command string) bool {
	if !fetchCommand().MatchString(command) {
		return fetchTool().MatchString(tool) && !strings.HasPrefix(tool, "mcp__ide__")
	}
	remote := localAddress().ReplaceAllString(command, "")
	return remote == command || strings.Contains(remote, "://")
}

// A report is a result that has fields.
type report struct {
	Output, Stdout, Stderr, Error string
	Code                          *int `json:"exit_code"`
	ExitCode                      *int
	Metadata                      struct {
		Code *int `json:"exit_code"`
	}
}

// outcome returns what a call printed, and how it ended.
func outcome(it *item) (string, Result) {
	body := either(it.Content, it.Output, it.Result, it.Response)
	text := cmp.Or(textOf(body), it.Text)
	// Anthropic's API flags every failure, so there the output is only output.
	flagged := it.Type == "tool_result" && present(it.Content)
	if !flagged && strings.HasPrefix(text, "{") {
		body = value(text)
	}
	var r report
	if starts(body, '{') {
		r = as[report](body)
	}
	text = clip(cmp.Or(r.Output+r.Stdout+r.Stderr+r.Error, text))
	code := cmp.Or(r.Code, r.ExitCode, r.Metadata.Code)
	switch {
	case noVerdict().MatchString(text) || it.Status == "cancelled":
		return text, Unknown
	case it.IsError || it.Status == "error" || r.Error != "" || code != nil && *code != 0:
		return text, Failed
	case flagged || code != nil:
		return text, Succeeded
	}
	switch printed := exitCode().FindAllStringSubmatch(text, -1); {
	case slices.ContainsFunc(printed, func(match []string) bool { return match[1] != "0" }):
		return text, Failed
	case len(printed) > 0 || it.Status == "success":
		return text, Succeeded
	}
	return text, Unknown
}

// clipped is how many bytes are kept of each end of a tool's output.
const clipped = 1024

// clip cuts between lines or words, since half of a secret would escape redaction.
func clip(text string) string {
	if len(text) > 2*clipped {
		head, tail := text[:clipped], text[len(text)-clipped:]
		_, tail, _ = strings.Cut(tail, separator(tail))
		text = head[:max(0, strings.LastIndex(head, separator(head)))] + "\n…\n" + tail
	}
	return strings.TrimSpace(textfile.StripColours(strings.ReplaceAll(text, "\r\n", "\n")))
}

func separator(text string) string {
	if strings.Contains(strings.TrimSpace(text), "\n") {
		return "\n"
	}
	return " "
}
