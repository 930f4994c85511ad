// Package adapter turns the JSON of two outside systems into evidence for
// execution memory: job histories from Virtuals ACP, and payments on Base. It
// uses no network and no wallet, and has not run against either system.
package adapter

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/engram9/engram9/internal/text/textfile"
)

// observed is the evidence state of all that the adapters give: they take the
// JSON at its word.
const observed = "OBSERVED"

// An Error says why an input is no evidence. Every error of this package is one.
type Error struct {
	Code    string `json:"code"` // such as BASE_TOKEN_MISMATCH
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

func refuse(code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// decode reads JSON in any encoding that a shell may have saved it in.
func decode(data []byte, into any) error {
	text, err := textfile.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(text), into)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	switch wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); {
	case ok && wrong.Field == "":
		return fmt.Errorf("it is a JSON %s, not an object", wrong.Value)
	case ok:
		return fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	return err
}

// A chainID is a number, or one as text: a node gives it in hex.
type chainID uint64

func (id *chainID) UnmarshalJSON(data []byte) error {
	n, err := strconv.ParseUint(strings.TrimSuffix(strings.Trim(string(data), `"`), ".0"), 0, 64)
	if *id = chainID(n); err != nil {
		return fmt.Errorf("chainId cannot be %.40s", data)
	}
	return nil
}
