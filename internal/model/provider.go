package model

import (
	"cmp"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// A provider is a wire format, and the variables that say where it is spoken.
type provider struct {
	name                     string // as LLM_PROVIDER has it
	keyVariable, urlVariable string
	defaultURL, exampleURL   string
	defaultModel             string
	open                     func(e *endpoint) Model
}

var (
	anthropic = provider{
		name: "anthropic", keyVariable: "ANTHROPIC_API_KEY", urlVariable: "ANTHROPIC_BASE_URL",
		defaultURL: "https://api.anthropic.com", exampleURL: "https://api.anthropic.com",
		defaultModel: "claude-sonnet-5-5", open: newAnthropic,
	}
	// No one model is on every server that speaks this format.
	openAI = provider{
		name: "openai", keyVariable: "OPENAI_API_KEY", urlVariable: "OPENAI_BASE_URL",
		defaultURL: "https://api.openai.com/v1", exampleURL: "http://localhost:11434/v1",
		open: newOpenAI,
	}
)

// Advice that more than one failure gives.
const (
	tryLater = "try again later"
	reword   = "reword the text, or use another model"
	sendLess = "send less at a time, or use a model with a larger context"
)

// role says whose the turn at an index is, in both formats.
func role(turn int) string { return [...]string{"user", "assistant"}[turn%2] }

func newLLM(c Choice, getenv func(string) string) (Model, error) {
	p, err := chooseProvider(c.Name, getenv)
	if err != nil {
		return nil, err
	}
	e, err := newEndpoint(p, getenv)
	if err != nil {
		return nil, err
	}
	if e.model = cmp.Or(c.Name, p.defaultModel); e.model == "" {
		return nil, fault.Usage("the %s model has no name", p.name).Next("give one with --model or ENGRAM9_MODEL")
	}
	return retrying{p.open(e), cmp.Or(c.Attempts, DefaultAttempts), cmp.Or(c.Backoff, DefaultBackoff), cmp.Or(c.Timeout, DefaultTimeout)}, nil
}

// chooseProvider does not guess between two: notes meant for a local server must not go
// to a company whose key happens to be in the environment.
func chooseProvider(model string, getenv func(string) string) (provider, error) {
	switch named := getenv("LLM_PROVIDER"); strings.ToLower(named) {
	case anthropic.name:
		return anthropic, nil
	case openAI.name:
		return openAI, nil
	case "":
	default:
		return provider{}, fault.Usage("LLM_PROVIDER is %q", named).
			Next("set it to anthropic or openai; for Ollama or llama.cpp, set it to openai and give OPENAI_BASE_URL")
	}
	switch claude := model == "" || strings.HasPrefix(model, "claude"); {
	case claude && (getenv(anthropic.keyVariable)+getenv(anthropic.urlVariable) != "" || getenv(openAI.urlVariable) == ""):
		return anthropic, nil
	case getenv(openAI.urlVariable) != "" && getenv(anthropic.urlVariable) == "":
		return openAI, nil
	case strings.HasPrefix(model, "gpt-") && !strings.HasPrefix(model, "gpt-oss"): // the latter is run locally
		return openAI, nil
	}
	return provider{}, fault.Usage("nothing says whose model %q is", model).
		Next("set LLM_PROVIDER to anthropic or openai; for a local server, set OPENAI_BASE_URL, such as %s", openAI.exampleURL)
}
