package memory_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

func TestOurOwnOutputFedBackAddsNothing(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(testenv.Repo(t), "knowledge")
	ctx, s := t.Context(), open(t, dir)
	for _, st := range []memory.Statement{
		{Text: "Never push to main", Pin: true},
		{Text: "We use pnpm for installs"},
		{Text: "Always sign tags.\nNever reuse a version number.", Subject: "releases"},
		{Text: "Jest caches transformed files between runs"},
	} {
		st.Trust = event.T3 // so that any repeat that counted would raise it
		must(s.Remember(ctx, st))
	}
	query := memory.Query{Question: "main pnpm tags Jest", Limit: 8, Answer: true}
	before, status := must(s.Recall(ctx, query)), must(s.Status(ctx))
	page := string(must(os.ReadFile(filepath.Join(dir, "wiki", before.Hits[0].Page))))

	for round := range 50 {
		briefing := must(s.Context(ctx, memory.Task{})).Context
		texts := []string{briefing, regexp.MustCompile(`(?m)^- \[\w+\] `).ReplaceAllString(briefing, ""), page, before.Answer.Text, string(must(json.Marshal(before)))}
		talk := memory.Conversation{ID: strings.Repeat("c", round), Ended: true, Reader: strings.NewReader(texts[round%len(texts)]), Messages: []memory.Message{
			{Role: "assistant", Content: "It turns out that Jest caches its transformed files. I suggest we use pnpm for installs."}, {Content: "yes"},
		}}
		for _, text := range texts {
			talk.Messages = append(talk.Messages, memory.Message{Role: []string{"user", "assistant", "system"}[round%3], Content: text})
		}
		if r := must(s.Distill(ctx, talk)); len(r.Facts) > 0 || r.Commit != "" || r.Duplicates < 2 {
			t.Fatalf("round %d: %+v", round, r)
		}
	}
	if after := must(s.Status(ctx)); after.EventCount != status.EventCount {
		t.Errorf("%d events became %d", status.EventCount, after.EventCount)
	}
	for i, h := range must(s.Recall(ctx, query)).Hits {
		if was := before.Hits[i]; h.ID != was.ID || h.Trust != event.T3 || !reflect.DeepEqual(h.Reliability, was.Reliability) {
			t.Errorf("%+v became %+v", was, h)
		}
	}
}
