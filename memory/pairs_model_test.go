package memory_test

import (
	"testing"

	"github.com/engram9/engram9/internal/model/modeltest"
	"github.com/engram9/engram9/memory"
)

func TestAModelJudgesEachPairOnce(t *testing.T) {
	s, asked := newScripted(t), 0
	s.reply = func(modeltest.Request) modeltest.Reply {
		asked++
		return modeltest.Reply{Text: `{"pairs": [{"n": 1, "verdict": "replaces"}, {"n": 2, "verdict": "both"}, {"n": 9, "verdict": "both"}]}`}
	}
	for _, text := range []string{"The mailer depends on Redis", "The mailer depends on Postgres", "The worker listens on 3 sockets", "The worker listens on 5 sockets"} {
		must(s.asked.Remember(t.Context(), memory.Statement{Text: text, Subject: "services"}))
	}
	must(s.asked.Compile(t.Context(), memory.CompileOptions{}))
	if again := must(s.asked.Compile(t.Context(), memory.CompileOptions{})); asked != 1 || again.Commit != "" {
		t.Errorf("the model was asked %d times, and a second compile made %q", asked, again.Commit)
	}
	for question, want := range map[string][2]int{"mailer": {1, 1}, "sockets": {2, 0}} {
		if hits := must(s.asked.Recall(t.Context(), memory.Query{Question: question})).Hits; len(hits) != want[0] || len(hits[0].Was) != want[1] {
			t.Errorf("%s: %+v", question, hits)
		}
	}
}
