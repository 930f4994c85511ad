package logfile

import (
	"bytes"
	"errors"

	"github.com/engram9/engram9/internal/text/lazy"
)

// A State says how far a file's seal vouches for its lines.
type State string

const (
	Intact   State = ""
	Unsigned State = "unsigned" // another tool's file, which never had a seal
	Altered  State = "altered"  // its seal does not hold
	Stripped State = "stripped" // one of ours, whose seal has gone
)

// Broken reports whether the file's lines count for nothing.
func (s State) Broken() bool { return s == Altered || s == Stripped }

// Why says what is wrong with a broken file.
func (s State) Why() string {
	if s == Stripped {
		return "its seal has been removed"
	}
	return "the file was changed after it was signed"
}

// ownName matches the folders and the names that we give log files. None gets there without a seal.
var ownName = lazy.Regexp(`^raw/\d{4}/\d\d/\d\d/|/\d{8}_\d{6}_[0-9a-f]{12}\.jsonl$`)

// StateOf checks the seal of the log file at a path within the store.
func StateOf(name string, file []byte) State {
	_, err := Verify(file)
	switch {
	case err == nil:
		return Intact
	case name == "raw/events.jsonl": // anyone may append to it, if only a sealed file's lines
		return Unsigned
	case !errors.Is(err, ErrUnsealed) || bytes.Contains(file, []byte("\n"+sealPrefix)):
		return Altered
	case ownName().MatchString(name):
		return Stripped
	}
	return Unsigned
}
