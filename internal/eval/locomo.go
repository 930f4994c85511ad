package eval

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/engram9/engram9/internal/eval/scratch"
	"github.com/engram9/engram9/memory"
)

// A Score is the mean share of a question's evidence that was among its top hits.
type Score struct {
	Name      string  `json:"name"`
	Questions int     `json:"questions"`
	Recall    float64 `json:"recall"`
	BM25      float64 `json:"bm25"` // the same for the baselines
	Grep      float64 `json:"grep"`
}

func (s *Score) add(recall, bm25, grep float64) {
	s.Questions++
	s.Recall += (recall - s.Recall) / float64(s.Questions)
	s.BM25 += (bm25 - s.BM25) / float64(s.Questions)
	s.Grep += (grep - s.Grep) / float64(s.Questions)
}

// A Report is the result of a run.
type Report struct {
	Score
	K             int     `json:"k"`
	Turns         int     `json:"turns"`
	Categories    []Score `json:"categories"`
	Conversations []Score `json:"conversations"`
}

// LoCoMo ingests each conversation of a LoCoMo file into a temporary store, and
// measures how much of each question's evidence is among the top k hits.
func LoCoMo(ctx context.Context, name string, data []byte, k int, progress func(task string, done, total int)) (Report, error) {
	conversations, err := parseLoCoMo(name, data)
	if err != nil {
		return Report{}, err
	}
	r := Report{Score: Score{Name: "locomo"}, K: k}
	byCategory := make([]Score, len(categories))
	for i, c := range conversations {
		progress("Asking about conversations", i, len(conversations))
		ours, err := recalled(ctx, c, k)
		if err != nil {
			return Report{}, err
		}
		plain, err := c.baselines(ctx)
		if err != nil {
			return Report{}, err
		}
		own := Score{Name: c.name}
		for j, q := range c.questions {
			byCategory[q.Category].Name = categories[q.Category]
			for _, s := range []*Score{&r.Score, &own, &byCategory[q.Category]} {
				s.add(q.recall(ours[j]), q.recall(c.ids(firstOf(plain[j].bm25, k))), q.recall(c.ids(firstOf(plain[j].grep, k))))
			}
		}
		r.Turns, r.Conversations = r.Turns+len(c.turns), append(r.Conversations, own)
	}
	r.Categories = slices.DeleteFunc(byCategory, func(s Score) bool { return s.Questions == 0 })
	return r, nil
}

func (q question) recall(found []string) float64 {
	n := 0
	for _, id := range q.Evidence {
		if slices.Contains(found, id) {
			n++
		}
	}
	return float64(n) / float64(len(q.Evidence))
}

func (c conversation) baselines(ctx context.Context) ([]ranking, error) {
	var texts, questions []string
	for _, t := range c.turns {
		texts = append(texts, t.Actor+" "+t.Content)
	}
	for _, q := range c.questions {
		questions = append(questions, q.Question)
	}
	return baselines(ctx, texts, questions)
}

func (c conversation) ids(turns []int) (ids []string) {
	for _, i := range turns {
		ids = append(ids, c.turns[i].ID)
	}
	return ids
}

// recalled returns the source events of the top k hits for each question.
func recalled(ctx context.Context, c conversation, k int) (found [][]string, err error) {
	records, err := json.Marshal(c.turns)
	if err != nil {
		return nil, err
	}
	found = make([][]string, len(c.questions))
	return found, scratch.With(ctx, nil, func(store *memory.Store, _ string) error {
		_, err := store.Ingest(ctx, memory.Intake{Reader: bytes.NewReader(records), Format: "json"})
		if err == nil {
			err = store.Embed(ctx)
		}
		for i := 0; i < len(c.questions) && err == nil; i++ {
			var r memory.Recalled
			r, err = store.Recall(ctx, memory.Query{Question: c.questions[i].Question, Limit: k})
			for _, h := range r.Hits {
				found[i] = append(found[i], h.SourceEvents...)
			}
		}
		return err
	})
}
