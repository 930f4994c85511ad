// Package embedding turns texts into small vectors, with a model that runs in this
// process or one at an endpoint, and finds the nearest of them.
package embedding

import (
	"context"
	"strings"
)

// An Embedder is a model of meaning. It is safe for concurrent use.
type Embedder interface {
	// Space names the vectors that it makes. Those of two spaces cannot be compared.
	Space() string
	// Question returns the vector to search statements with.
	Question(ctx context.Context, text string) (Vector, error)
	// Statements returns a vector for each text, which is empty if the model refuses that one.
	// With an error it returns the vectors of the first texts, as far as it got.
	Statements(ctx context.Context, texts []string) ([]Vector, error)
	// Scale says how to read its cosines.
	Scale(ctx context.Context) (Scale, error)
}

// Batch is how many statements are worth embedding in one call.
const Batch = 64

func switchedOff(getenv func(string) string) bool {
	return strings.EqualFold(strings.TrimSpace(getenv("ENGRAM9_EMBED_MODEL")), "off")
}
