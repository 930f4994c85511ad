package memory

import (
	"cmp"
	"os"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/memory/report"
)

// ModelOptions let a store use the models that the environment's variables choose.
// If those choose none, nothing is sent anywhere.
type ModelOptions struct {
	Name        string // ENGRAM9_MODEL if empty
	KeySuffices bool   // take ANTHROPIC_API_KEY alone as the choice of Anthropic's model
	EmbedOnly   bool   // use an endpoint for embeddings, and no language model

	// Zero is the default for each of these, and a negative time is none.
	Attempts int           // at one call
	Backoff  time.Duration // before the second attempt
	Timeout  time.Duration // of one attempt
}

// useModels gives s the models that o allows, which are only ever sent redacted text.
func (s *Store) useModels(st *store.Store, o ModelOptions) (err error) {
	if s.endpoint, err = embedding.Endpoint(os.Getenv, st.Outgoing()); err != nil && !o.EmbedOnly {
		return err
	} else if o.EmbedOnly {
		if err != nil { // it is no reason to stop a hook
			st.Notify(store.WithoutMeaning(err))
		}
		return nil
	}
	s.models, err = model.Choose(model.Choice{
		Name: o.Name, KeySuffices: o.KeySuffices, Attempts: o.Attempts, Backoff: o.Backoff, Timeout: o.Timeout,
		Redact: st.Outgoing(),
	}, os.Getenv)
	if o.KeySuffices && s.models.Ingest != nil { // the user may not have meant to choose one
		st.Notify(fault.New("notes are sent to %s", s.models.Ingest.Name()).Next("to keep them here, unset the model's variables"))
	}
	if err == nil {
		s.inUse = modelsInUse(s.models, o)
	}
	return err
}

// embedder returns the endpoint, or else the pulled model, or nil. It looks each time, so that a
// server finds a model that was pulled after it started.
func (s *Store) embedder() (embedding.Embedder, error) {
	if s.endpoint != nil {
		return s.endpoint, nil
	}
	return embedding.Local()
}

func modelsInUse(set model.Set, o ModelOptions) report.ModelsInUse {
	name := func(m model.Model) string {
		if m == nil {
			return ""
		}
		return m.Name()
	}
	in := report.ModelsInUse{Ingest: name(set.Ingest), Query: name(set.Query), Compile: name(set.Compile)}
	if in != (report.ModelsInUse{}) {
		in.Attempts, in.Backoff = cmp.Or(o.Attempts, model.DefaultAttempts), cmp.Or(o.Backoff, model.DefaultBackoff)
		in.Timeout = max(cmp.Or(o.Timeout, model.DefaultTimeout), 0)
	}
	return in
}
