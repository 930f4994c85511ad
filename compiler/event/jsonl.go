package event

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/text/conflict"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/text/when"
)

// Marshal returns e as one line of JSON, without the newline. It can be read and grepped as it is.
func (e *Event) Marshal() ([]byte, error) {
	line, err := textfile.JSON(e)
	if err != nil || len(e.Extra) == 0 {
		return line, err
	}
	extra, err := textfile.JSON(e.Extra)
	if err != nil {
		return nil, err
	}
	line[len(line)-1] = ','
	return append(line, extra[1:]...), nil
}

// Parse reads one line of a log. The event keeps line; do not change it.
// A line with no id gets one made from its digest.
func Parse(line []byte) (*Event, error) {
	if conflict.IsMarker(line) {
		return nil, errors.New("a merge left a conflict marker here")
	}
	if !bytes.HasPrefix(line, []byte("{")) {
		return nil, errors.New("not a JSON object")
	}
	if !utf8.Valid(line) { // the JSON decoder would put U+FFFD in its place
		return nil, errors.New("not valid UTF-8")
	}
	e := &Event{}
	if json.Unmarshal(line, e) != nil {
		var err error
		if e, err = parseForeign(line); err != nil {
			return nil, err
		}
	}
	switch {
	case len(e.Content) > MaxContent:
		return nil, errors.New("content is over the limit of 1 MiB")
	case (e.IsNote() || e.Kind == Fact) && strings.TrimSpace(e.Content) == "":
		return nil, errors.New(`no "content"`)
	}
	if e.ID == "" {
		e.ID = "evt_" + Digest(line)[:16]
	}
	for _, t := range []*time.Time{&e.Timestamp, &e.ValidFrom, &e.ValidTo} {
		if *t = t.UTC(); t.Year() < 0 || t.Year() > 9999 {
			return nil, fmt.Errorf("the year %d is out of range", t.Year())
		}
	}
	e.Line = line
	return e, nil
}

// parseForeign reads a line that another tool wrote. Such lines spell times and
// tiers in their own ways, and may use one of our field names for something else.
func parseForeign(line []byte) (*Event, error) {
	var loose struct {
		Event
		ID        scalar `json:"id"`
		Timestamp scalar `json:"timestamp"`
		ValidFrom scalar `json:"valid_from"`
		ValidTo   scalar `json:"valid_to"`
		Trust     scalar `json:"trust_tier"`
	}
	err := json.Unmarshal(line, &loose)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if !loose.IsNote() {
			return nil, fmt.Errorf("%q cannot be a JSON %s", strings.TrimPrefix(mismatch.Field, "Event."), mismatch.Value)
		}
	} else if err != nil {
		return nil, fmt.Errorf("not valid JSON: %w", err)
	}
	e := &loose.Event
	e.ID = string(loose.ID)
	if loose.Trust != "" && loose.Trust != "0" {
		if e.Trust, err = ParseTrust(strings.TrimSuffix(string(loose.Trust), ".0")); err != nil {
			return nil, err
		}
	}
	return e, errors.Join(loose.Timestamp.time(&e.Timestamp), loose.ValidFrom.time(&e.ValidFrom), loose.ValidTo.time(&e.ValidTo))
}

// A scalar is the text of a JSON string or number.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

func (s scalar) time(t *time.Time) (err error) {
	if s != "" {
		*t, err = when.Parse(string(s))
	}
	return err
}

// Digest returns the SHA-256 of a line, in hex.
func Digest(line []byte) string {
	sum := sha256.Sum256(line)
	return hex.EncodeToString(sum[:])
}

// NewID returns a fresh id for an event recorded at t.
func NewID(t time.Time) string {
	var random [6]byte
	rand.Read(random[:])
	return "evt_" + t.UTC().Format("20060102_150405") + "_" + hex.EncodeToString(random[:])
}

// ParseMemoryType reads a memory type in any letter case.
func ParseMemoryType(s string) (MemoryType, error) {
	switch t := MemoryType(strings.ToLower(strings.TrimSpace(s))); t {
	case Semantic, Episodic, Procedural, Prospective:
		return t, nil
	}
	return "", fmt.Errorf("memory type %q is not semantic, episodic, procedural or prospective", s)
}

// ParseTrust reads a tier written as "T1", "t1" or "1".
func ParseTrust(s string) (Trust, error) {
	switch n := strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(s)), "T"); n {
	case "1", "2", "3":
		return Trust(n[0] - '0'), nil
	}
	return 0, fmt.Errorf("trust tier %q is not T1, T2 or T3", s)
}

func (t Trust) String() string { return fmt.Sprintf("T%d", int(t)) }
