package model

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
)

// A Model is a back end. It is safe for concurrent use.
type Model interface {
	// Name is what events record, such as "anthropic/NAME".
	Name() string
	// Complete returns the next reply of a conversation, whole. It retries what may
	// pass, and keeps nothing between calls.
	Complete(context.Context, Request) (Reply, error)
}

// A Request is a conversation that ends in a turn of ours.
type Request struct {
	System    string
	Turns     []string // ours and the model's, by turns
	MaxTokens int      // of the reply
}

// A Reply is what a model said. After an error it may still have a Usage.
type Reply struct {
	Text  string
	Usage Usage
}

// Usage counts tokens, as far as the back end reports them.
type Usage struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

// Add counts more in.
func (u *Usage) Add(more Usage) { u.Input, u.Output = u.Input+more.Input, u.Output+more.Output }

// Why a call failed. The first three are about the request, and a smaller one may work.
var (
	ErrRefused     = errors.New("the model refused")
	ErrCutOff      = errors.New("the model's reply was cut off")
	ErrTooLong     = errors.New("the request is too long for the model")
	ErrUnavailable = errors.New("the model is unavailable")
)

// A Set is the model for each job. Where one is nil, the built-in rules do the job.
type Set struct{ Ingest, Query, Compile Model }

// A Choice is what the command line says about models. The environment says the rest.
// A store's settings have no say, since anyone who can commit could change them.
type Choice struct {
	Name        string
	KeySuffices bool // as in the earlier engram9's server, Anthropic's key alone turns its model on
	Attempts    int  // zero, here and below, is the default
	Backoff     time.Duration
	Timeout     time.Duration // of one attempt; negative for no limit
	Redact      func(string) string
}

// The values of WIKI_BACKEND and its like.
const (
	backendLLM     = "llm"
	backendACP     = "acp"
	backendBuiltin = "builtin"
)

// Choose returns the models that the user has asked for. It contacts and starts nothing.
func Choose(c Choice, environment func(string) string) (Set, error) {
	getenv := func(name string) string { return strings.TrimSpace(environment(name)) }
	c.Name = cmp.Or(strings.TrimSpace(c.Name), getenv("ENGRAM9_MODEL"))
	backends, err := chooseBackends(c, getenv)
	if err != nil {
		return Set{}, err
	}
	made := map[string]Model{backendBuiltin: nil}
	for _, backend := range backends {
		if _, done := made[backend]; done {
			continue
		}
		var m Model
		if backend == backendACP {
			m, err = newAgent(c, getenv)
		} else {
			m, err = newLLM(c, getenv)
		}
		if err != nil {
			return Set{}, err
		}
		if c.Redact != nil {
			m = redacting{m, c.Redact}
		}
		made[backend] = m
	}
	return Set{Ingest: made[backends[0]], Query: made[backends[1]], Compile: made[backends[2]]}, nil
}

// chooseBackends returns the back end for ingest, query and compile.
func chooseBackends(c Choice, getenv func(string) string) ([]string, error) {
	var backends []string
	for _, variable := range []string{"WIKI_BACKEND", "QUERY_BACKEND", "COMPILE_BACKEND"} {
		backend := strings.ToLower(getenv(variable))
		if !slices.Contains([]string{"", backendLLM, backendACP, backendBuiltin}, backend) {
			return nil, fault.Usage("%s is %q", variable, getenv(variable)).Next("set it to llm, acp or builtin")
		}
		backends = append(backends, backend)
	}
	// Beside an agent, a name or a key may well be meant for the agent.
	keyAlone := c.KeySuffices && getenv(anthropic.keyVariable) != "" && backends[0] == ""
	implied := (c.Name != "" || keyAlone) && !slices.Contains(backends, backendACP)
	others := cmp.Or(backends[0], backendBuiltin)
	if implied || getenv("LLM_PROVIDER") != "" {
		others = backendLLM
	}
	for i := range backends {
		backends[i] = cmp.Or(backends[i], others)
	}
	return backends, nil
}
