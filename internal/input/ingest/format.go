package ingest

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/textfile"
)

// A Format says how an input is written.
type Format string

const (
	Auto     Format = "" // by extension, then by content
	JSONL    Format = "jsonl"
	JSON     Format = "json"
	Helix    Format = "helix" // Portable Agent Memory
	GitLog   Format = "git-log"
	Markdown Format = "markdown"
	RST      Format = "rst" // reStructuredText
	AsciiDoc Format = "asciidoc"
	Text     Format = "text"

	Transcript Format = "transcript" // of any product; see IsTranscript
)

// formats has the names and the file extensions that stand for each format.
var formats = []struct {
	format            Format
	names, extensions []string
}{
	{Auto, []string{"", "auto"}, nil},
	{JSONL, []string{"jsonl", "ndjson", "events"}, []string{".jsonl", ".ndjson"}},
	{JSON, []string{"json"}, []string{".json"}},
	{Helix, []string{"helix", helixFormat}, nil},
	{GitLog, []string{"git-log", "gitlog", "git"}, nil},
	{Transcript, []string{"transcript"}, nil},
	{Markdown, []string{"markdown", "md"}, []string{".md", ".markdown", ".mdx", ".mdc"}},
	{RST, []string{"rst", "restructuredtext"}, []string{".rst"}},
	{AsciiDoc, []string{"asciidoc", "adoc"}, []string{".adoc", ".asciidoc"}},
	{Text, []string{"text", "txt"}, []string{".txt"}},
}

// ParseFormat reads a format's name, or a common alias, in any letter case.
func ParseFormat(s string) (Format, error) {
	for _, f := range formats {
		if slices.Contains(f.names, strings.ToLower(strings.TrimSpace(s))) {
			return f.format, nil
		}
	}
	return Auto, unknownFormat(s)
}

func unknownFormat(s string) *fault.Error {
	return fault.Usage("unknown format %q", s).Next("use jsonl, json, helix, git-log, transcript, markdown, rst, asciidoc, text or auto")
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// byExtension returns Auto for an extension that says nothing.
func byExtension(name string) Format {
	ext := extension(name)
	for _, f := range formats {
		if slices.Contains(f.extensions, ext) {
			return f.format
		}
	}
	if isRuleFile(name) {
		return Markdown
	}
	return Auto
}

var (
	// The second line counts too, lest one damaged line turn records into prose.
	recordsStart = lazy.Regexp(`^\s*(?:(?:\[\s*)?\{\s*(?:["'}]|\w+\s*:)|\[\s*\]\s*$|[^\x60~#\n].*[^:\n]\n\{".*\}\s*(?:\{"|={7}|$))`)
	markdownMark = lazy.Regexp(`\A\s*(?:---[ \t]*\n[\w-]+:|\+\+\+[ \t]*\n[\w-]+ *=)|(?m)^#{1,6}[ \t]+\S|\S.*\n={3,}[ \t]*$`)
	fencedBlock  = lazy.Regexp("(?ms)^(?:```|~~~).*?^(?:```|~~~)")
)

func detect(name, text string) Format {
	switch format := byExtension(name); {
	case (format == Auto || format == Text) && gitLogStart().MatchString(textfile.StripColours(text[:min(len(text), 4096)])):
		return GitLog
	case format != Auto:
		return format
	case recordsStart().MatchString(text):
		return JSONL
	case markdownMark().MatchString(fencedBlock().ReplaceAllString(text, "")):
		return Markdown
	}
	return Text
}

// IsDocument reports whether a file's name says that it holds prose, not records.
func IsDocument(name string) bool {
	format := byExtension(name)
	return format.HasSections() || format == Text
}

// HasSections reports whether a file in this format becomes a page of its own.
func (f Format) HasSections() bool { return f == Markdown || f == RST || f == AsciiDoc }

// Limit returns the most that an input may hold, judged by its name and its start.
func Limit(name string, head []byte, format Format) textfile.Limit {
	if format == Auto {
		format = detect(name, textfile.Loose(head))
	}
	switch format {
	case JSONL, JSON, Helix, GitLog:
		return textfile.Records
	case Text:
		return textfile.PlainText
	}
	return textfile.Document
}

// IsTranscript reports whether an input is for [transcript.Read] rather than for
// [Read], and returns a reader of the whole of it.
func IsTranscript(name string, r io.Reader, format Format) (bool, io.Reader) {
	if format != Auto || byExtension(name) == Markdown {
		return format == Transcript, r
	}
	return transcript.Detect(r, isEvent)
}

// isEvent reports whether a JSON object says something that an event can and a chat
// message cannot, such as its actor, session or subject.
func isEvent(object []byte) bool {
	return slices.ContainsFunc(jsonValue(object).fields(), func(f field) bool {
		return eventKeys()[f.key] && !slices.Contains([]string{"content", "id", "timestamp"}, f.key)
	})
}
