package input

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/text/textfile"
)

// A Conversation is a transcript, or a chat in plain text.
type Conversation struct {
	Reader   io.Reader
	Name     string // for errors and notices
	Encoding string
}

var jsonStart = lazy.Regexp(`^(?:\[\s*[{"\]]|\{\s*["}])`)

// Read passes on the messages of a transcript, or those that plain finds in other text. It
// returns notices of what it passed over.
func (c Conversation) Read(plain func(string) []transcript.Message, visit func(transcript.Message)) ([]*fault.Error, error) {
	encoding, err := textfile.ParseEncoding(c.Encoding)
	if err != nil {
		return nil, err
	}
	size := textfile.Size(c.Reader)
	known, r := detectWithin(encoding.Reader(c.Reader), size, func(head io.Reader) (bool, io.Reader) {
		return transcript.Detect(head, func([]byte) bool { return false })
	})
	read := func(r io.Reader) ([]*fault.Error, error) {
		summary, err := readTranscript(c.Name, r, visit, func() error { return nil })
		return summary.Notices(c.Name), err
	}
	if known {
		return read(textfile.Transcript.Reader(r, size))
	}
	var text string
	data, err := textfile.PlainText.ReadSized(r, size)
	if err == nil {
		text, err = textfile.Decode(data)
	}
	if err != nil {
		return nil, textfile.Explain(c.Name, err)
	}
	if start := strings.TrimSpace(text); jsonStart().MatchString(start) {
		// Detect leaves lists of strings to ingest. Other JSON may be our own output, which is no fault.
		notices, err := read(strings.NewReader(text))
		if errors.Is(err, transcript.ErrNotTranscript) && (json.Valid([]byte(start)) || !strings.Contains(start, `"role"`)) {
			return []*fault.Error{fault.New("this JSON holds no messages").At(c.Name, 0).Next(`give a transcript, or a list of {"role", "content"}`)}, nil
		}
		return notices, err
	}
	messages := plain(text)
	if len(messages) == 0 {
		return []*fault.Error{fault.New("this text holds no messages").At(c.Name, 0).
			Next(`begin each with its speaker, as in "User: …", "## User" or "**User**"; for a document, use "engram9 ingest"`)}, nil
	}
	for _, m := range messages {
		visit(WithoutSecrets(m))
	}
	return nil, nil
}

// WithoutSecrets redacts a message whole. Once it is cut into sentences, a
// secret may be parted from its name.
func WithoutSecrets(m transcript.Message) transcript.Message {
	m.Text, _ = redact.New(false).Text(m.Text)
	return m
}

// readTranscript is transcript.Read without secrets, and with the file's name on its error.
func readTranscript(file string, r io.Reader, visit func(transcript.Message), cancelled func() error) (transcript.Summary, error) {
	summary, err := transcript.Read(r, func(m transcript.Message) error {
		visit(WithoutSecrets(m))
		return cancelled()
	})
	if _, damaged := errors.AsType[*textfile.DamageError](err); damaged || errors.Is(err, textfile.ErrTooLarge) {
		return summary, textfile.Explain(file, err)
	}
	if f, ok := errors.AsType[*fault.Error](err); ok {
		f.File = file
	}
	return summary, err
}

// detectWithin shows only the start of a file to detect, which keeps all that it reads,
// and returns a reader of the whole.
func detectWithin(r io.Reader, size int64, detect func(io.Reader) (bool, io.Reader)) (bool, io.Reader) {
	window := int64(65 << 20) // enough for the longest record
	if size > textfile.Transcript.MiB<<20 {
		window = 64 << 10 // it is too large whatever it is, and only the refusal's words depend on that
	}
	is, head := detect(io.LimitReader(r, window))
	return is, io.MultiReader(head, r)
}

// loadTranscript streams a transcript, and holds only what is to be kept of it.
func (l *loader) loadTranscript(file string, r io.Reader) error {
	turns := ingest.Turns{File: file}
	keep := turns.Add
	if l.request.Talk != nil {
		keep = l.request.Talk(file)
	}
	summary, err := readTranscript(file, r, keep, l.cancelled)
	if err != nil {
		return err
	}
	l.Messages += summary.Messages
	l.Notices = append(l.Notices, summary.Notices(file)...)
	l.Withheld = append(l.Withheld, turns.Withheld...)
	if l.request.Talk == nil {
		l.Sources = append(l.Sources, Source{Input: turns.Input})
	}
	return nil
}

// loadSpecStory reads a session that was saved as Markdown, which as a document would go to the team.
func (l *loader) loadSpecStory(file string, r io.Reader, size int64) error {
	var text string
	data, err := textfile.PlainText.ReadSized(r, size)
	if err == nil {
		text, err = textfile.Decode(data)
	}
	if err != nil {
		return textfile.Explain(file, err)
	}
	keep := l.request.Talk(file)
	for _, m := range transcript.SpecStory(file, text) {
		l.Messages++
		keep(WithoutSecrets(m))
	}
	return nil
}
