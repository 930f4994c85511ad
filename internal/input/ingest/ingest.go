// Package ingest parses what people already have, such as event records,
// documents, decision records, agent instructions and plain notes, into the
// pieces that become facts. A document is converted, loses its hidden text, is
// redacted whole, and only then is cut. The caller redacts records and commits,
// compares the pieces with the log and writes.
package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// ErrNotRecords reports a .json file that serves some other purpose, such as
// package.json. A walk through a folder can pass over it.
var ErrNotRecords = errors.New("not event records")

// An Input is the parsed form of one file.
type Input struct {
	Format   Format
	Records  []Record // JSONL, JSON and Helix
	Commits  []Commit // GitLog, newest first
	Withheld []error  // sound records that their source had withdrawn; to report, not to fail on
	Redacted []string // the rule of each secret that was taken out of the document
	Document          // Markdown, RST, AsciiDoc and Text
}

// A Record is an event as the input gave it. Its Timestamp is zero: the time
// in the input says when it became true, and so is its ValidFrom.
type Record struct {
	Event event.Event
	Line  int
	Dates
	Foreign
}

// Read parses one input. name is its slash-separated path from the root of the
// repository, which starts with "../" if it lies outside, and "" for standard
// input.
//
// err means that nothing could be read. Otherwise bad lists each unusable
// record or block, and in holds the rest. All are of type *fault.Error.
func Read(name string, data []byte, format Format, redactor *redact.Redactor) (in Input, bad []error, err error) {
	faults := &report{file: cmp.Or(name, "stdin")}
	text, err := textfile.Decode(data)
	if err != nil {
		return Input{}, nil, textfile.Explain(faults.file, err)
	}
	if in.Format = format; format == Auto {
		in.Format = detect(name, text)
	}
	if (in.Format == JSON || in.Format == JSONL) && isHelix(text) {
		in.Format = Helix
	}
	clean := func(name, text string) string {
		text, found := redactor.Field(name, text)
		in.Redacted = append(in.Redacted, found...)
		return text
	}
	switch in.Format {
	case Helix:
		in.Records, in.Withheld, err = readHelix(text, faults)
	case JSONL, JSON:
		var layout Format
		in.Records, layout = readRecords(text, faults)
		if format == Auto {
			in.Format = cmp.Or(layout, in.Format)
		}
		if extension(name) == ".json" && len(in.Records) == 0 && isOtherJSON(text, faults.bad) {
			err = fault.New(`%w: no object at the top has "content" text`, ErrNotRecords).At(name, 0).Next(recordHint)
		}
	case GitLog:
		in.Commits, err = readGitLog(textfile.StripColours(text), faults)
	case Markdown, RST, AsciiDoc:
		in.Document, err = readDocument(name, in.Format, textfile.StripColours(text), clean, faults)
	case Text:
		in.Sections = readText(text, clean, faults)
	default:
		err = unknownFormat(string(format)).At(faults.file, 0)
	}
	if err != nil {
		return Input{}, nil, err
	}
	return in, faults.bad, nil
}

// A cleaner takes the secrets out of a text, which may stand under a name. It keeps the number of lines.
type cleaner func(name, text string) string

// A report collects what is unusable in one input.
type report struct {
	file string
	bad  []error
}

func (r *report) add(line int, err *fault.Error) {
	r.bad = append(r.bad, err.At(r.file, line))
}

func tooLong(what string, size int) *fault.Error {
	return fault.New("%s is %d bytes, over the limit of %d", what, size, event.MaxContent).
		Next("split it into smaller ones")
}

func unresolvedConflict() *fault.Error {
	return fault.New("unresolved merge conflict").Next("keep the right lines and delete the conflict markers")
}

// excerpt quotes enough of a value to find it by.
func excerpt(value string) string {
	return fmt.Sprintf("%.60q", value)
}

// Turns gathers what was said in a transcript as records. They name no file, so a
// turn is the same whichever path it is read from.
type Turns struct {
	Input
	File    string // for messages
	unnamed string // the id of a conversation that gives none
}

// Add takes in the next message.
func (t *Turns) Add(m transcript.Message) {
	if m.Role == transcript.Tool {
		return
	}
	if len(m.Text) > event.MaxContent {
		t.Withheld = append(t.Withheld, tooLong("the turn "+excerpt(m.Text), len(m.Text)).At(t.File, 0).Next("ingest that text as a document"))
		return
	}
	e := event.Event{Content: m.Text, SourceType: string(m.Role), ValidFrom: m.Time.UTC().Truncate(time.Second)}
	if e.SessionID = strings.TrimSpace(m.Conversation); e.SessionID == "" {
		// A conversation's first turn stays the same as it grows.
		t.unnamed = cmp.Or(t.unnamed, naming.Hash(e.ValidFrom.String()+e.Content, 12))
		e.SessionID = t.unnamed
	}
	if m.Role == transcript.Assistant {
		e.Actor = string(m.Role)
	}
	t.Records = append(t.Records, Record{Event: e})
}
