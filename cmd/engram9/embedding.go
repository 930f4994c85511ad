package main

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/memory"
)

func modelCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:  "model",
		Usage: "fetch a small model, to find facts by meaning as well as by words",
		Description: `The model runs in this process, for all your projects, and needs no other setting.
Only "model pull" uses the network.`,
		Subcommands: []*cli.Command{
			{
				Name: "pull", ArgsUsage: "[NAME|DIR]",
				Usage: "fetch a model and use it from now on",
				Description: `NAME is an id on Hugging Face, perhaps with @REVISION, and DIR a folder with such a model's
files. With neither it is the model in use, or else the default. It honours HF_ENDPOINT,
HF_TOKEN and the HF_HUB_* variables. In a project, it goes on to embed what memory has.`,
				Before: expect(0, 1), Action: s.pullModel,
			},
			{Name: "list", Usage: "list the models that are pulled, and some that can be", Before: expect(0, 0), Action: s.listModels},
			{Name: "remove", ArgsUsage: "[NAME|DIR]", Usage: "delete a pulled model, by default the one in use", Before: expect(0, 1), Action: s.removeModel},
		},
	}
}

type modelAt struct {
	Model string `json:"model"`
	Path  string `json:"path"` // empty unless it is pulled
}

func (s *session) pullModel(c *cli.Context) error {
	p, path, err := embedding.Pull(c.Context, c.Args().First(), s.log.progress)
	if err != nil {
		return err
	}
	if store, err := openStore(c.Context, c.String("data"), s.options()); err == nil { // a model needs no project
		defer store.Close()
		s.embed(c.Context, store, 0)
	}
	return s.report(modelAt{p.Name, path}, func() {
		s.out.line("Pulled %s. Recall, context and hooks use it from now on.", p.Name)
	})
}

// ingestEmbedding is how long an ingest goes on to embed, once its events are safe.
const ingestEmbedding = 30 * time.Second

// embed gives new texts their vectors, so that no question has to wait for them. A limit of 0 is none.
func (s *session) embed(ctx context.Context, store *memory.Store, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(limit, math.MaxInt64))
	defer cancel()
	if err := store.With(memory.Scopes{}).Embed(ctx); err != nil && ctx.Err() != nil {
		s.log.notice("some texts have no embedding yet", `"engram9 compile" embeds them all`)
	} else if err != nil {
		s.log.notice(err.Error(), memory.Hint(err))
	}
}

func (s *session) removeModel(c *cli.Context) error {
	p, path, err := embedding.Remove(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	return s.report(modelAt{p.Name, path}, func() {
		s.out.line("Removed %s.", p.Name)
		if l, _ := embedding.OpenLibrary(); l.Current == "" {
			s.out.line(`No model is in use, until "engram9 model pull".`)
		}
	})
}

type listedModel struct {
	modelAt
	State     string `json:"state"` // in use, pulled, damaged or not pulled
	Languages string `json:"languages,omitempty"`
	Megabytes int    `json:"megabytes"`
	Default   bool   `json:"default"`
}

func (s *session) listModels(*cli.Context) error {
	l, err := embedding.OpenLibrary()
	if err != nil {
		return err
	}
	var models []listedModel
	for i, o := range embedding.Offers() {
		models = append(models, listedModel{modelAt{Model: o.Name}, "not pulled", o.Languages, o.Megabytes, i == 0})
	}
	for _, name := range slices.Sorted(maps.Keys(l.Models)) {
		p, i := l.Models[name], slices.IndexFunc(models, func(m listedModel) bool { return m.Model == name })
		if i < 0 {
			i, models = len(models), append(models, listedModel{Megabytes: int(p.Size / 1e6)})
		}
		m := &models[i]
		m.modelAt, m.State = modelAt{name, l.Path(p)}, "pulled"
		if l.Check(p) != nil {
			m.State = "damaged"
		} else if name == l.Current {
			m.State = "in use"
		}
	}
	return s.report(map[string]any{"models": models}, func() {
		for _, m := range models {
			about := m.Model
			if m.Default {
				about += " (" + m.Languages + "; the default)"
			} else if m.Languages != "" {
				about += " (" + m.Languages + ")"
			}
			s.out.line("%-10s  %4d MB  %s", m.State, m.Megabytes, about)
		}
	})
}
