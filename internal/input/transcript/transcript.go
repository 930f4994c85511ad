// Package transcript reads the conversations that coding agents and chat products
// record. None of their formats is a promised interface, so what it does not know
// is counted and passed over.
package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/text/wording"
)

// A Role says who is speaking.
type Role string

const (
	User      Role = "user" // a person, and not whatever else a product files under that name
	Assistant Role = "assistant"
	Tool      Role = "tool" // a call, with its result
)

// A Message is one turn of a conversation.
type Message struct {
	Conversation string    // the id of its session; "" if the input gives none
	ID           string    // the same each time that the transcript is read; "" if it has none
	Time         time.Time // zero if unknown
	Role         Role
	Text         string // for Tool, the beginning and end of its output
	MidTurn      bool   // for User, said while the assistant worked, and so no reply to its last words
	Headless     bool   // for User, piped in or given to a run that nobody sat at, and so not a person's word
	Fetched      bool   // for Tool, it brought in text from outside
	Command      string // for Tool, the shell command that it ran, if any
	Result       Result // for Tool

	Edited []string // for Tool, the files that it changes
	Wrote  string   // the beginning and end of what it puts in them
}

// A Result says how a tool call ended.
type Result int

const (
	Unknown Result = iota
	Succeeded
	Failed
)

// A Summary says what a transcript held.
type Summary struct {
	Format   Format
	Messages int
	Unknown  map[string]int // records that were passed over, by type
	BadLines int            // lines that are cut off, or are not JSON objects
	FirstBad int            // the number of the first of those
}

// Notices tells the user of damage in a file. Products keep adding types of record, so those are none.
func (s Summary) Notices(file string) []*fault.Error {
	var notices []*fault.Error
	if s.BadLines > 0 {
		notices = append(notices, fault.New("passed over %s of the transcript: cut off, or not a JSON object",
			wording.Count(s.BadLines, "line")).At(file, s.FirstBad))
	}
	return notices
}

// maxKinds bounds the names in Summary.Unknown, which come from the input.
const maxKinds = 100

func (s *Summary) unknown(kind string) {
	if s.Unknown == nil {
		s.Unknown = make(map[string]int)
	}
	if len(kind) > 64 || len(s.Unknown) >= maxKinds && s.Unknown[kind] == 0 {
		kind = "other"
	}
	s.Unknown[cmp.Or(kind, "untyped")]++
}

// ErrNotTranscript reports input in which no record is of a known format.
var ErrNotTranscript = errors.New("not a transcript")

// A dialect reads the records of one format.
type dialect interface {
	// record takes in a JSON object, and reports whether it was well formed.
	record(data []byte) bool
	// end hands over the conversation so far. It is also called after the last record.
	end()
}

// A reading is one pass through a transcript.
type reading struct {
	Summary
	visit   func(Message) error
	err     error // from visit
	dialect dialect
	talk    talk   // the conversation that is being read
	session string // its id

	headless, delegated bool // no person types in it; another agent does
}

// Read detects the format of a transcript, and calls visit for each message in
// order, one conversation after another. It stops at visit's first error, and
// returns that. Its own are of type *fault.Error, with a line but no file.
// Empty input is a transcript with no messages.
func Read(r io.Reader, visit func(Message) error) (Summary, error) {
	return (&reading{visit: visit}).read(r)
}

func (rd *reading) read(r io.Reader) (Summary, error) {
	if rd.Format != "" {
		rd.dialect = rd.newDialect()
	}
	in := newSplitter(r)
	if head, _ := in.in.Peek(4); bytes.Equal(head, zstdMagic) {
		return Summary{}, fault.Usage("the file is compressed with Zstandard").Next(`pipe it through "zstd -dc", and give "-" as the path`)
	}
	for rd.err == nil {
		data, line, err := in.next()
		if err == io.EOF {
			break
		} else if f, ok := errors.AsType[*fault.Error](err); ok {
			return rd.Summary, f.At("", line)
		} else if err != nil {
			return rd.Summary, fault.Usage("%w", err)
		}
		text := utf8.Valid(data)
		if !text && json.Valid(data) { // a whole record, so it was not torn: the file is in another encoding
			return rd.Summary, fault.Usage("%w", &textfile.DamageError{Encoding: "UTF-8", Line: line})
		}
		if !text || !rd.record(data, in.lists > 0) {
			rd.BadLines++
			rd.FirstBad = cmp.Or(rd.FirstBad, line)
		}
	}
	if rd.dialect != nil {
		rd.dialect.end()
	} else if rd.BadLines+len(rd.Unknown) > 0 {
		return rd.Summary, fault.Usage("%w", ErrNotTranscript).
			Next(`give a session of Claude Code, Codex, Gemini CLI or Copilot CLI, an export of ChatGPT or Claude.ai, or a JSON list of {"role", "content"}`)
	}
	return rd.Summary, rd.err
}

var zstdMagic = []byte("\x28\xb5\x2f\xfd")

func (rd *reading) record(data []byte, listed bool) bool {
	if listed && starts(data, '"') && cmp.Or(rd.Format, Plain) == Plain {
		data = said(data)
	}
	if !starts(data, '{') {
		return false
	}
	if rd.dialect == nil {
		s, ok := decode[shape](data)
		if rd.Format = s.format(); !ok {
			return false
		} else if rd.Format == "" {
			rd.unknown(as[string](s.Type))
			return true
		}
		rd.dialect = rd.newDialect()
	}
	return rd.dialect.record(data)
}

// said makes a message of a bare string, which is taken for a person's words.
func said(text value) value {
	return slices.Concat([]byte(`{"role":"user","content":`), text, []byte("}"))
}

func (rd *reading) newDialect() dialect {
	switch rd.Format {
	case ClaudeCode:
		return &claudeCode{reading: rd, seen: make(map[string]bool), prompts: make(map[string]*entry), queue: queue{byText: make(map[string]*queued)}}
	case Codex:
		return codex{rd}
	case Gemini:
		return &gemini{reading: rd, index: make(map[string]int)}
	case Copilot:
		return copilot{rd}
	case ChatGPT:
		return chatGPT{rd}
	case ClaudeAI:
		return claudeAI{rd}
	}
	return plain{rd}
}

// take adds an item to the talk, or counts it as a record of an unknown kind.
func (rd *reading) take(at Message, it *item, kind string) {
	if !rd.talk.add(at, it) {
		rd.unknown(kind)
	}
}

// end hands over a conversation that is complete, and starts the next.
func (rd *reading) end() {
	for _, e := range rd.talk.entries {
		if rd.err == nil && !e.hidden {
			rd.Messages++
			e.Headless = e.Role == User && (e.Headless || rd.headless)
			rd.err = rd.visit(e.Message)
		}
	}
	rd.talk = talk{}
}
