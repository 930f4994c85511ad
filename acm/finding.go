package acm

import "fmt"

// A Finding is something in a scope that a principal should know.
type Finding struct {
	Rule     string `json:"rule"`     // such as "broken-chain"; docs/conformance.md lists them
	Severity string `json:"severity"` // Error or Warning
	Path     string `json:"path"`     // from the top of the repository
	Line     int    `json:"line"`     // 0 for the whole file
	Message  string `json:"message"`
	Hint     string `json:"hint"`
}

// The severities. Only an error fails a check.
const (
	Error   = "error"
	Warning = "warning"
)

func found(severity, rule, path string, line int, format string, args ...any) Finding {
	return Finding{Rule: rule, Severity: severity, Path: path, Line: line, Message: fmt.Sprintf(format, args...)}
}

func (f Finding) next(hint string) Finding {
	f.Hint = hint
	return f
}

// A Level says how much of the specification a scope can be seen to keep.
type Level string

// The levels, lowest first.
const (
	None    Level = "none"    // there is an error
	Minimal Level = "minimal" // a mandate, interpretations before work, and a trail that only grew
	Full    Level = "full"    // also captured evidence, and a queue from which convergence can be told
)
