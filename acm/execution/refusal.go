package execution

import (
	"cmp"
	"fmt"

	"github.com/engram9/engram9/internal/fault"
)

// A Refusal is the answer no. Find it in an error with errors.As.
type Refusal struct {
	Code    string `json:"code"` // such as MEMORY_EXPIRED or INFLUENCE_EFFECT_DENIED:new_signer
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"` // what to do next
	Class   Class  `json:"-"`
}

// A Class sorts refusals by whose fault they are.
type Class int

// The classes.
const (
	Forbidden   Class = iota // the rules do not allow it
	Invalid                  // the request is wrong in itself
	NotFound                 // it names a memory or a grant that the log lacks
	Conflict                 // the log holds something else under that id
	Unavailable              // the store cannot be read
)

func (r *Refusal) Error() string { return r.Code + ": " + r.Message }

// Unwrap gives the hint to whatever reads the hints of engram9's other errors.
func (r *Refusal) Unwrap() error {
	e := fault.New("%s", r.Message)
	e.Hint, e.Usage, e.Refused = r.Hint, r.Class == Invalid, r.Class != Unavailable
	return e
}

func refuse(class Class, code, format string, args ...any) *Refusal {
	return &Refusal{Class: class, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Unreadable returns the refusal for a store that failed with err.
func Unreadable(err error) *Refusal {
	r := because(Unavailable, "MEMORY_UNAVAILABLE", err)
	r.Hint = cmp.Or(r.Hint, "decide without memory")
	return r
}

func because(class Class, code string, err error) *Refusal {
	return &Refusal{Class: class, Code: code, Message: err.Error(), Hint: fault.Hint(err)}
}

func invalid(format string, args ...any) *Refusal {
	return refuse(Invalid, "INVALID_REQUEST", format, args...)
}

func (r *Refusal) next(format string, args ...any) *Refusal {
	r.Hint = fmt.Sprintf(format, args...)
	return r
}
