package model

import "time"

// A Choice is what the command line says about models. The environment says the rest.
// A store's settings have no say, since anyone who can commit could change them.
type Choice struct {
	Name        string
	KeySuffices bool // as in the earlier engram9's server, a provider's key alone turns its model on
	Attempts    int  // zero, here and below, is the default
	Backoff     time.Duration
	Timeout     time.Duration // of one attempt
	Redact      func(string) string
}

// Choose returns the models that the user has asked for. It contacts and starts nothing.
func Choose(c Choice, getenv func(string) string) (Set, error) { return Set{}, nil }
