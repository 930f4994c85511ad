package recall

import (
	"testing"
	"time"

	"github.com/engram9/engram9/internal/store"
)

func TestTheCheckFlags(t *testing.T) {
	t.Parallel()
	r := Reader{Sources: []*store.Call{source(t, "team",
		stated(1, "plain", "a", "Apples are green"),
		stated(1, "red", "b", "Berries are red", `"key":"colour"`),
		stated(2, "blue", "b", "Berries are blue", `"key":"colour"`),
		stated(1, "over", "c", "Cherries are on sale", `"valid_to":"2020-02-01T00:00:00Z"`),
		stated(1, "later", "d", "Damsons are ripe", `"valid_from":"2200-01-01T00:00:00Z"`),
		stated(1, "idea", "e", "Endives could do", `"section":{"title":"Salad","status":"draft","rejected":true}`),
		stated(1, "note", "", "Figs need a wall", `"kind":"note"`),
		stated(1, "shelf", "g", "Grapes were grown", `"page":"archive/semantic/g.md"`),
		stated(1, "code", "h", "Hops are sorted by the sieve", `"code":[{"path":"sieve.go","digest":"0123"}]`),
	)}}
	for question, want := range map[string]string{
		"apples":   "plain@team",
		"berries":  "blue@team conflict, red@team conflict",
		"cherries": "over@team stale",
		"damsons":  "later@team upcoming",
		"endives":  "idea@team draft rejected",
		"figs":     "note@team pending",
		"grapes":   "shelf@team archived",
		"hops":     "code@team drifted",
	} {
		expect(t, question, listed(must(r.Recall(t.Context(), Query{Question: question})).Hits, ofHit), want)
	}
	then := Query{Question: "cherries", AsOf: time.Date(2020, 1, 15, 0, 0, 0, 0, time.UTC)}
	expect(t, "before it ended", listed(must(r.Recall(t.Context(), then)).Hits, ofHit), "over@team")

	items := must(r.Review(t.Context()))
	drifted := items[len(items)-1]
	expect(t, "review", listed(drifted.Details, ofReviewed)+": "+drifted.Drift, "code@team drifted: sieve.go has gone")
	expect(t, "context", contextOf(t, r, Task{Question: "hops"}), "Relevant:\n- [code] Hops are sorted by the sieve (team, Ann 2020-01-01; drifted: sieve.go has gone)\n")
}

func TestTheCheckWithholdsAWaitingFactFromAdviceAlone(t *testing.T) {
	t.Parallel()
	agent := `"actor":"codex","trust_tier":2,"via":"mcp"`
	ctx, r := t.Context(), Reader{Sources: []*store.Call{
		source(t, "team", stated(1, "other", "lunch", "Lunch is free on a Friday")),
		source(t, "personal",
			stated(1, "rule", "deploys", "Never deploy on a Friday", `"key":"days"`, `"pin":true`),
			stated(2, "view", "deploys", "Deploy on any weekday", `"key":"days"`, agent),
			stated(2, "o", "deploys", "", `"kind":"objection","sources":["view"],"targets":["rule"],"result":"end"`, agent),
		),
	}}
	expect(t, "recall", listed(must(r.Recall(ctx, Query{Question: "deploy weekday"})).Hits, ofHit), "rule@personal")
	expect(t, "in its place", listed(must(r.Recall(ctx, Query{Question: "deploy weekday", Limit: 1})).Hits, ofHit), "rule@personal")
	expect(t, "context", contextOf(t, r, Task{}), "Pinned:\n- [rule] deploys, days: Never deploy on a Friday (personal, Ann 2020-01-01)\nKnown:\n- [other] Lunch is free on a Friday (team, Ann 2020-01-01)\n")

	const both = "rule@personal conflict, view@personal conflict awaiting-review"
	expect(t, "history", listed(must(r.History(ctx, "deploys")).Entries, ofEntry), both)
	expect(t, "review", listed(must(r.Review(ctx))[0].Details, ofReviewed), both)
	expect(t, "get", must(r.Get(ctx, "view")).Conflicts[0].ID, "rule")
}
