package model

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
)

// An agent is a coding agent that speaks the Agent Client Protocol, used as a model.
type agent struct {
	provider string
	command  []string
	timeout  time.Duration // of a turn, starting the program included
	redact   func(string) string
}

const defaultTurnTimeout = 5 * time.Minute

var agentCommands = map[string][]string{
	"claude": {"npx", "-y", "@agentclientprotocol/claude-agent-acp"},
	"codex":  {"npx", "-y", "@agentclientprotocol/codex-acp"},
	"gemini": {"gemini", "--acp"},
}

// newAgent returns the agent that the environment names. It starts nothing.
func newAgent(c Choice, getenv func(string) string) (*agent, error) {
	if getenv("ACP_ADDITIONAL_DIRS") != "" {
		return nil, fault.Usage("ACP_ADDITIONAL_DIRS is set, but an agent is given no folders").Next("unset it")
	}
	a := &agent{provider: cmp.Or(strings.ToLower(getenv("ACP_PROVIDER")), "claude"), timeout: defaultTurnTimeout, redact: c.Redact}
	if a.redact == nil {
		a.redact = func(text string) string { return text }
	}
	if text := getenv("ACP_TURN_TIMEOUT"); text != "" {
		seconds, err := strconv.ParseInt(text, 10, 32)
		if err != nil || seconds <= 0 {
			return nil, fault.Usage("ACP_TURN_TIMEOUT is %q", text).Next("give a whole number of seconds, such as 300")
		}
		a.timeout = time.Duration(seconds) * time.Second
	}
	a.command = agentCommands[a.provider]
	if mux := getenv("ACPMUX_COMMAND"); mux != "" && regexp.MustCompile(`^\w[\w.-]*$`).MatchString(a.provider) {
		a.command = []string{mux, "--provider", a.provider}
	}
	if a.command == nil {
		return nil, fault.Usage("ACP_PROVIDER is %q", a.provider).Next("use claude, codex or gemini, or set ACPMUX_COMMAND and name one of its providers")
	}
	return a, nil
}

func (a *agent) Name() string { return "acp/" + a.provider }

// Complete runs the agent once. An agent retries its provider's failures itself.
func (a *agent) Complete(ctx context.Context, r Request) (Reply, error) {
	program, err := exec.LookPath(a.command[0])
	if err == nil {
		program, err = filepath.Abs(program) // it runs in another folder
	}
	var c *child
	if err == nil {
		c, err = startChild(program, a.command[1:], a.provider)
	}
	if err != nil {
		return Reply{}, fault.New("%s: %w: %w", a.Name(), ErrUnavailable, err).Next("install %s, or set ACPMUX_COMMAND to the path of acpmux", a.command[0])
	}
	late := fault.New("%w: the agent took more than %v", ErrUnavailable, a.timeout).Next("try again, or raise ACP_TURN_TIMEOUT")
	turn, cancel := context.WithTimeoutCause(ctx, a.timeout, late)
	defer cancel()
	reply, err := a.converse(turn, c, agentPrompt(r))
	status := c.stop()
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return Reply{}, ctx.Err()
	}
	var more string
	if status != nil {
		more = fmt.Sprintf(" (%v)", status)
	}
	if tail := c.stderr.last(a.redact); tail != "" {
		more += fmt.Sprintf("; its stderr ends %q", tail)
	}
	return Reply{Usage: reply.Usage}, fault.New("%s: %w%s", a.Name(), err, more).Next("%s", cmp.Or(fault.Hint(err), tryLater))
}

// agentPrompt makes one message of a conversation, since a new session has no
// system prompt of ours and no past.
func agentPrompt(r Request) string {
	var b strings.Builder
	b.WriteString("Use no tools and no files: all that you need is below. Write only your reply to the last user turn.\n")
	if r.System != "" {
		fmt.Fprintf(&b, "\n<instructions>\n%s\n</instructions>\n", r.System)
	}
	for i, text := range r.Turns {
		fmt.Fprintf(&b, "\n<%s>\n%s\n</%[1]s>\n", role(i), text)
	}
	return b.String()
}

// withheld are the beginnings of the variables that lead an agent's hooks and tools
// back to a store, a repository or a model of ours, or that let it sign or push.
var withheld = []string{
	"ENGRAM9_", "WIKI_BACKEND", "COMPILE_BACKEND", "QUERY_BACKEND", "LLM_", "ACP_", "ACPMUX_COMMAND", "BATCH_INGEST_",
	"CLAUDE_PROJECT_DIR", "OLDPWD", "GIT_", "SSH_", "GH_", "GITHUB_", "GITLAB_", "ACTIONS_", "CI_",
}

// agentKeys begin the variables that each agent may need to sign in.
var agentKeys = map[string]string{"claude": "ANTHROPIC_", "codex": "OPENAI_", "gemini": "GEMINI_"}

// agentEnviron returns what the agent of a provider may see of env.
func agentEnviron(env []string, provider string) []string {
	hidden := slices.Clone(withheld)
	for other, prefix := range agentKeys {
		if other != provider {
			hidden = append(hidden, prefix)
		}
	}
	return slices.DeleteFunc(env, func(pair string) bool {
		pair = strings.ToUpper(pair) // Windows ignores case
		return slices.ContainsFunc(hidden, func(prefix string) bool { return strings.HasPrefix(pair, prefix) })
	})
}
