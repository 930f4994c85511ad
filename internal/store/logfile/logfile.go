// Package logfile reads and writes the files of the log: JSON Lines under a seal.
//
// Squash, rebase and amend drop the signatures of commits, so authorship rests
// on the seal: a last line that signs the digests of the lines before it.
package logfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/text/textfile"
)

const (
	namespace  = "engram9-log"
	sealPrefix = `{"kind":"seal",`
	maxSize    = 8 << 20 // a batch is split into files of at most this many bytes
	sealRoom   = 8 << 10 // enough for the signature of the largest RSA key
)

// ErrUnsealed means that a file does not end in a seal.
var ErrUnsealed = errors.New("not sealed")

type seal struct {
	Kind      string `json:"kind"`
	Signature string `json:"signature"`
}

// A Line is a line of a file that is neither blank nor a seal.
type Line struct {
	Number int
	Text   []byte
}

// Encode returns events as the contents of one or more files, not yet sealed.
func Encode(events []*event.Event) ([][]byte, error) {
	var files [][]byte
	for _, e := range events {
		line, err := e.Marshal()
		if err != nil {
			return nil, fmt.Errorf("event %s: %w", e.ID, err)
		}
		line = textFirst(line)
		if len(files) == 0 || len(files[len(files)-1])+len(line) >= maxSize-sealRoom {
			files = append(files, nil)
		}
		last := &files[len(files)-1]
		*last = append(append(*last, line...), '\n')
	}
	return files, nil
}

// textFirst moves a marshalled event's content to the front, where someone who reads
// git's diff sees it. Marshal keeps its own order, since stored digests depend on that.
// Quotes within strings are escaped, so no text can pass for either key.
func textFirst(line []byte) []byte {
	from, to := bytes.Index(line, []byte(`,"content":`)), bytes.Index(line, []byte(`,"source":`))
	return slices.Concat(line[:1], line[from+1:to+1], line[1:from], line[to:])
}

// Seal returns file with a seal by key as its last line.
func Seal(file []byte, key *signing.Key) ([]byte, error) {
	lines, _ := split(file)
	signature, err := key.Sign(namespace, digests(lines))
	if err != nil {
		return nil, err
	}
	line, err := json.Marshal(seal{Kind: "seal", Signature: string(signature)})
	if err != nil {
		return nil, err
	}
	return append(append(file, line...), '\n'), nil
}

// Sealed reports whether file ends in a seal, good or bad.
func Sealed(file []byte) bool {
	file = bytes.TrimSpace(file)
	return bytes.HasPrefix(file[bytes.LastIndexByte(file, '\n')+1:], []byte(sealPrefix))
}

// Verify returns the key that sealed file, if the seal holds.
func Verify(file []byte) (signing.PublicKey, error) {
	lines, last := split(file)
	if last == nil {
		return signing.PublicKey{}, ErrUnsealed
	}
	var s seal
	if err := json.Unmarshal(last, &s); err != nil {
		return signing.PublicKey{}, fmt.Errorf("unreadable seal: %w", err)
	}
	return signing.Verify(namespace, digests(lines), []byte(s.Signature))
}

// Lines returns the lines of file that should hold events.
func Lines(file []byte) []Line {
	lines, _ := split(file)
	return lines
}

// split returns the lines of file, and its seal if nothing follows that.
func split(file []byte) (lines []Line, lastSeal []byte) {
	number := 0
	for line := range bytes.Lines(decode(file)) {
		number++
		switch line = bytes.TrimSpace(line); {
		case bytes.HasPrefix(line, []byte(sealPrefix)):
			lastSeal = line
		case len(line) > 0:
			lines, lastSeal = append(lines, Line{number, line}), nil
		}
	}
	return lines, lastSeal
}

// decode allows for another tool's encoding. If file will not decode, its good
// lines can still be read and its bad ones reported.
func decode(file []byte) []byte {
	if text, err := textfile.Decode(file); err == nil {
		return []byte(text)
	}
	return file
}

// digests is what a seal signs. Signing digests rather than text lets a line
// give way to its digest, should it ever have to be purged.
func digests(lines []Line) []byte {
	var message []byte
	for _, l := range lines {
		message = append(append(message, l.Digest()...), '\n')
	}
	return message
}

// SafeLines returns a log file's lines. Those that another tool wrote have had no
// redaction, so they get it here, before they can reach the cache or a page.
func SafeLines(data []byte) []Line {
	lines := Lines(data)
	if !Sealed(data) {
		r := redact.New(false)
		for i := range lines {
			if !lines[i].Purged() {
				lines[i].Text, _ = r.JSON(lines[i].Text)
			}
		}
	}
	return lines
}

// LostLines returns the numbers of old's events that now lacks. A merge may put
// lines in any order, and one that cannot be read may be deleted.
func LostLines(old, now []byte) []int {
	kept := make(map[string]bool)
	for _, line := range Lines(now) {
		kept[line.Digest()] = true
	}
	var lost []int
	for _, line := range Lines(old) {
		if kept[line.Digest()] {
			continue
		}
		if _, err := event.Parse(line.Text); err == nil {
			lost = append(lost, line.Number)
		}
	}
	return lost
}

// FirstSecret returns the number of the first line that r would change in a file
// that another tool wrote, or 0.
func FirstSecret(file []byte, r *redact.Redactor) int {
	if Sealed(file) {
		return 0
	}
	for _, line := range Lines(file) {
		if _, found := r.JSON(line.Text); len(found) > 0 {
			return line.Number
		}
	}
	return 0
}
