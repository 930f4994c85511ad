package embedding

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// A Scale is the cosine that a model usually gives to texts that have nothing in common.
// Models differ widely in it: from near 0 to over 0.7.
type Scale float64

// Likeness puts a cosine on a scale that models share: about 0 for unrelated texts, and 1 for the same.
func (s Scale) Likeness(cosine float64) float64 { return (cosine - float64(s)) / (1 - float64(s)) }

// Each question is answered at its own place, and has nothing to do with the other answers.
var (
	probeQuestions = []string{
		"When does the ferry leave?", "Who repairs the violin?", "How hot should the oven be?",
		"Where do swallows spend the winter?", "Why was the invoice late?", "Which port does the server use?",
	}
	probeAnswers = []string{
		"The last boat sails at nine.", "Her uncle mends stringed instruments.", "Bake the bread at 220 degrees.",
		"The birds fly south to Africa.", "The accountant was on holiday.", "The API listens on 8080.",
	}
)

// scaleOf takes the vectors of the probes.
func scaleOf(questions, answers []Vector) Scale {
	var mean float64
	for i, question := range questions {
		for j, answer := range answers {
			if i != j {
				mean += Cosine(question, answer) / float64(len(questions)*(len(answers)-1))
			}
		}
	}
	return Scale(min(mean, 0.95)) // a model that tells nothing apart must not divide by zero
}

func (m local) Scale(context.Context) (Scale, error) { return m.Unrelated, nil }

func (m local) measure(ctx context.Context) (Scale, error) {
	var questions []Vector
	for _, text := range probeQuestions {
		question, _ := m.Question(ctx, text) // a local model does not fail
		questions = append(questions, question)
	}
	answers, err := m.Statements(ctx, probeAnswers)
	return scaleOf(questions, answers), err
}

// Scale asks the endpoint once, and keeps the result in the user's cache if it can.
func (e *endpoint) Scale(ctx context.Context) (Scale, error) {
	if known := e.scale.Load(); known != nil {
		return *known, nil
	}
	cache, noCache := os.UserCacheDir()
	file := filepath.Join(cache, "engram9", fmt.Sprintf("scale-%.8x", sha256.Sum256([]byte(e.url+" "+e.Space()))))
	kept, _ := os.ReadFile(file)
	scale, err := strconv.ParseFloat(string(kept), 64)
	if noCache != nil || err != nil || !(-1 <= scale && scale < 1) {
		vectors, err := e.request(ctx, slices.Concat(probeQuestions, probeAnswers))
		if err != nil {
			return 0, err
		}
		scale = float64(scaleOf(vectors[:len(probeQuestions)], vectors[len(probeQuestions):]))
		if noCache == nil && os.MkdirAll(filepath.Dir(file), 0o777) == nil {
			os.WriteFile(file, strconv.AppendFloat(nil, scale, 'g', -1, 64), 0o666)
		}
	}
	e.scale.Store(new(Scale(scale)))
	return Scale(scale), nil
}
