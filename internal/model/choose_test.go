package model

import (
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/fault"
)

// chooseFrom calls no model, so a provider's own address is never reached.
func chooseFrom(keySuffices bool, variables string) (Set, error) {
	env := map[string]string{}
	for _, pair := range strings.Split(variables, ",") {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	return Choose(Choice{KeySuffices: keySuffices}, lookup(env))
}

func TestChoose(t *testing.T) {
	const local = "OPENAI_BASE_URL=http://localhost:11434/v1"
	claude := "anthropic/" + anthropic.defaultModel
	all := func(name string) string { return name + " " + name + " " + name }
	for _, c := range []struct {
		keySuffices bool
		env         string
		want        string // for ingest, query and compile
	}{
		{false, "", "- - -"},
		{false, "ANTHROPIC_API_KEY=k,OPENAI_API_KEY=k,ACP_PROVIDER=claude," + local, "- - -"},
		{true, "", "- - -"},
		{true, "OPENAI_API_KEY=k", "- - -"},
		{true, "ANTHROPIC_API_KEY=k,OPENAI_API_KEY=k", all(claude)},
		{true, "ANTHROPIC_API_KEY=k,WIKI_BACKEND=builtin", "- - -"},
		{true, "ANTHROPIC_API_KEY=k,WIKI_BACKEND=acp", all("acp/claude")},
		{false, "ANTHROPIC_API_KEY=k,LLM_PROVIDER= Anthropic\r", all(claude)},
		{false, "ANTHROPIC_API_KEY=k,WIKI_BACKEND=LLM", all(claude)},
		{false, "ANTHROPIC_API_KEY=k,QUERY_BACKEND=llm", "- " + claude + " -"},
		{false, "ANTHROPIC_API_KEY=k,ENGRAM9_MODEL=claude-x," + local, all("anthropic/claude-x")},
		{false, "ANTHROPIC_API_KEY=k,ENGRAM9_MODEL=llama3," + local, all("openai/llama3")},
		{false, "ANTHROPIC_API_KEY=k,OPENAI_API_KEY=k,ENGRAM9_MODEL=gpt-5", all("openai/gpt-5")},
		{false, "LLM_PROVIDER=openai,OPENAI_API_KEY=k,ENGRAM9_MODEL=m", all("openai/m")},
		{false, "ENGRAM9_MODEL=m,WIKI_BACKEND=builtin," + local, "- openai/m openai/m"},
		{false, "LLM_PROVIDER=openai,ENGRAM9_MODEL=m,COMPILE_BACKEND=acp," + local, "openai/m openai/m acp/claude"},
	} {
		set, err := chooseFrom(c.keySuffices, c.env)
		names := []string{"-", "-", "-"}
		for i, m := range []Model{set.Ingest, set.Query, set.Compile} {
			if m != nil {
				names[i] = m.Name()
			}
		}
		if got := strings.Join(names, " "); got != c.want || err != nil {
			t.Errorf("%q: got %s, %v; want %s", c.env, got, err, c.want)
		}
	}
}

func TestHalfAChoiceIsAUsageError(t *testing.T) {
	for env, says := range map[string]string{
		"LLM_PROVIDER=anthropic":                              "needs ANTHROPIC_API_KEY",
		"WIKI_BACKEND=llm":                                    "needs ANTHROPIC_API_KEY",
		"ENGRAM9_MODEL=claude-x":                              "needs ANTHROPIC_API_KEY",
		"LLM_PROVIDER=openai,ENGRAM9_MODEL=m":                 "needs OPENAI_API_KEY",
		"LLM_PROVIDER=openai,OPENAI_API_KEY=sesame":           "--model",
		"ENGRAM9_MODEL=llama3,ANTHROPIC_API_KEY=sesame":       "set LLM_PROVIDER",
		"ENGRAM9_MODEL=llama3,OPENAI_API_KEY=sesame":          "set LLM_PROVIDER",
		"LLM_PROVIDER=ollama":                                 "OPENAI_BASE_URL",
		"QUERY_BACKEND=yes":                                   "llm, acp or builtin",
		"LLM_PROVIDER=openai,OPENAI_BASE_URL=localhost:11434": "not an http",
		"LLM_PROVIDER=openai,OPENAI_BASE_URL=me:sesame@host":  "not an http",
		"LLM_PROVIDER=anthropic,ANTHROPIC_API_KEY=a\nsesame":  "copy the key again",
	} {
		_, err := chooseFrom(false, env)
		if !fault.IsUsage(err) {
			t.Errorf("%q: got %v", env, err)
		} else if said := err.Error() + "; " + fault.Hint(err); !strings.Contains(said, says) || strings.Contains(said, "sesame") {
			t.Errorf("%q: got %s", env, said)
		}
	}
}
