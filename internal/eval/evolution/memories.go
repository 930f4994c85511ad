package evolution

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/memory"
)

// An answer is what an agent gets for asking about a setting.
type answer struct {
	value int // 0 if there is none that it can rely on
	read  int // bytes
	id    string
}

// A recollection is where an agent keeps what it learns. Each is told the same sentences.
type recollection interface {
	// tell takes a sentence, its date, and the code that it was read from, if any.
	tell(ctx context.Context, text string, at time.Time, code string) error
	// ask is about the present if asOf is zero.
	ask(ctx context.Context, s setting, asOf time.Time) (answer, error)
	credit(ctx context.Context, a answer, worked bool) error
}

// valueIn returns the number that ends a sentence about a setting, or 0.
func valueIn(text string, s setting) int {
	if text = strings.ToLower(text); !strings.Contains(text, s.service) || !strings.Contains(text, s.attribute) {
		return 0
	}
	value, _ := strconv.Atoi(text[strings.LastIndexByte(text, ' ')+1:])
	return value
}

type nothing struct{}

func (nothing) tell(context.Context, string, time.Time, string) error   { return nil }
func (nothing) ask(context.Context, setting, time.Time) (answer, error) { return answer{}, nil }
func (nothing) credit(context.Context, answer, bool) error              { return nil }

// notes is one file of dated lines, used as well as it can be: grepped for the service
// and the attribute, with the last line before the date believed.
type notes struct {
	nothing
	lines []string
}

func (n *notes) tell(_ context.Context, text string, at time.Time, _ string) error {
	n.lines = append(n.lines, at.Format(time.DateOnly)+" "+text)
	return nil
}

func (n *notes) ask(_ context.Context, s setting, asOf time.Time) (a answer, err error) {
	for _, line := range n.lines {
		if value := valueIn(line, s); value != 0 {
			if a.read += len(line) + 1; asOf.IsZero() || line[:len(time.DateOnly)] <= asOf.Format(time.DateOnly) {
				a.value = value
			}
		}
	}
	return a, nil
}

// store is engram9, given no subject or key. The agent reads three hits, believes the
// first that is about its setting, and looks for itself if that is flagged.
type store struct{ *memory.Store }

func (m store) tell(ctx context.Context, text string, at time.Time, code string) error {
	st := memory.Statement{Text: text, At: at}
	if code != "" {
		st.Paths = []string{code}
	}
	_, err := m.Remember(ctx, st)
	return err
}

func (m store) ask(ctx context.Context, s setting, asOf time.Time) (a answer, err error) {
	r, err := m.Recall(ctx, memory.Query{Question: "What is the " + s.service + " " + s.attribute + "?", Limit: 3, AsOf: asOf})
	for _, h := range r.Hits {
		a.read += len(h.ValidFrom.Format(time.DateOnly)+" "+h.Text+strings.Join(h.Flags, " ")) + 1
		if value := valueIn(h.Text, s); value != 0 && a.id == "" {
			if a.id = h.ID; len(h.Flags) == 0 || !asOf.IsZero() {
				a.value = value
			}
		}
	}
	return a, err
}

func (m store) credit(ctx context.Context, a answer, worked bool) error {
	_, err := m.Outcome(ctx, memory.Outcome{Facts: []string{a.id}, Success: worked})
	return err
}
