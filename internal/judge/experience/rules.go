package experience

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/fault"
)

// Rules answer one call. Each method returns its reply, the records to add to the
// log, and an error that is always a [*execution.Refusal]. A refusal may have records too.
type Rules struct {
	Log       Log
	Authority acm.Authority
	Now       time.Time
	NewID     func() string                         // returns a UUID
	Redact    func(json.RawMessage) json.RawMessage // removes secrets from a request
}

// A Log is the records that the rules read.
type Log interface {
	// Versions returns every version of every memory, sealed or not, oldest first.
	Versions() []Memory
	// Condition returns the worst condition among the versions of one memory.
	Condition(versions []Memory) Condition
	// Unreliable reports whether a version keeps failing, by the rule for any fact.
	Unreliable(Memory) bool
	// Issue returns the sealed grant that has an id.
	Issue(grantID string) (Issue, bool)
	// Rulings returns the sealed rulings under a grant, oldest first.
	Rulings(execution.Grant) []Ruling
}

// A Condition is what has happened to a version outside these rules.
type Condition int

// The conditions, best first.
const (
	Intact    Condition = iota
	Replaced            // by something other than its own next version
	Forgotten           // retracted or ended
	Altered             // no good seal vouches for it
)

// The limits of a request.
const (
	maxRequest = 1 << 20 // bytes
	maxName    = 200     // bytes
	maxEvents  = 1000
	maxRefs    = 100
)

// accept returns a request without its secrets, once it has passed [execution.Decode] and some checks.
func accept[Request any](r Rules, request Request, checks ...func(Request) error) (clean Request, err error) {
	data, err := json.Marshal(request)
	switch {
	case err != nil:
		return clean, invalid("the request cannot be written as JSON: %v", err)
	case len(data) > maxRequest:
		return clean, invalid("the request is over the limit of 1 MiB").Next("point to long evidence in evidenceRefs")
	}
	err = execution.Decode(r.Redact(data), &clean)
	for _, check := range checks {
		err = cmp.Or(err, check(clean))
	}
	return clean, err
}

// required refuses a text that is blank.
func required(key, text string) error {
	if strings.TrimSpace(text) == "" {
		return invalid("%s is missing", key).Next("add it to the request")
	}
	return nil
}

// name refuses what could not tell one agent or execution from another.
func name(key, text string) error {
	switch {
	case len(text) > maxName:
		return invalid("%s is over the limit of %d bytes", key, maxName).Next("use a shorter one")
	case strings.Contains(text, "«redacted"):
		return invalid("%s looks like a secret or personal data, which the log does not keep", key).Next("use another")
	}
	return required(key, text)
}

func between(key string, value *float64, least, most float64) error {
	if value != nil && (*value < least || *value > most) {
		return invalid("%s cannot be %v", key, *value).Next("give a number from %v to %v", least, most)
	}
	return nil
}

// mandated refuses to act under a mandate that does not count.
func (r Rules) mandated() error {
	if err := r.Authority.Err(); err != nil {
		return because(execution.Forbidden, "MANDATE_NOT_IN_FORCE", err)
	}
	return nil
}

func instant(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func refuse(class execution.Class, code, format string, args ...any) *execution.Refusal {
	return &execution.Refusal{Class: class, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Unreadable returns the refusal for a store that failed with err.
func Unreadable(err error) *execution.Refusal {
	r := because(execution.Unavailable, "MEMORY_UNAVAILABLE", err)
	r.Hint = cmp.Or(r.Hint, "decide without memory")
	return r
}

func because(class execution.Class, code string, err error) *execution.Refusal {
	return &execution.Refusal{Class: class, Code: code, Message: err.Error(), Hint: fault.Hint(err)}
}

func invalid(format string, args ...any) *execution.Refusal {
	return refuse(execution.Invalid, "INVALID_REQUEST", format, args...)
}

func reason(id, code, format string, args ...any) *execution.Reason {
	return &execution.Reason{MemoryID: id, Code: code, Message: fmt.Sprintf(format, args...)}
}

func refusalFor(why *execution.Reason) *execution.Refusal {
	return refuse(execution.Forbidden, why.Code, "memory %s no longer counts: %s", why.MemoryID, why.Message)
}
