package memory

import (
	"cmp"
	"time"

	"github.com/engram9/engram9/internal/model"
)

// ModelsInUse names the model for each job, as "PROVIDER/NAME", or "" where the
// built-in rules do it. The limits on a call are zero if there is none at all.
type ModelsInUse struct {
	Ingest, Query, Compile string
	Attempts               int
	Backoff, Timeout       time.Duration
	BatchTimeout           time.Duration // of a batch of notes
}

func modelsInUse(set model.Set, o *ModelOptions) ModelsInUse {
	name := func(m model.Model) string {
		if m == nil {
			return ""
		}
		return m.Name()
	}
	in := ModelsInUse{Ingest: name(set.Ingest), Query: name(set.Query), Compile: name(set.Compile)}
	if in != (ModelsInUse{}) {
		in.Attempts, in.Backoff = cmp.Or(o.Attempts, model.DefaultAttempts), cmp.Or(o.Backoff, model.DefaultBackoff)
		in.Timeout = max(cmp.Or(o.Timeout, model.DefaultTimeout), 0)
	}
	return in
}
