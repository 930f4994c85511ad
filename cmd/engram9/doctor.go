package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/serve/connect"
	"github.com/engram9/engram9/internal/serve/hooks"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
)

func doctorCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "check the set-up, and say how to fix it",
		Description: `Checks git, the store, the signing key, each agent's settings, the models and the hooks' last
error, and exits 1 if any needs fixing. If you have chosen a language model, it is sent one word.`,
		Before: expect(0, 0),
		Action: s.doctor,
	}
}

// A check is one thing that doctor has looked at. One that is OK may still have advice.
type check struct {
	Name    string `json:"name"`
	OK      bool   `json:"ok"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// checked returns a check that says message, or else what err does.
func checked(name, message string, err error) check {
	if err != nil {
		return check{name, false, err.Error(), cmp.Or(fault.Hint(err), `mend that, and run "engram9 doctor" again`)}
	}
	return check{name, true, message, ""}
}

func (s *session) doctor(c *cli.Context) error {
	ctx := c.Context
	store, err := openStore(ctx, c.String("data"), memory.Options{Progress: s.log.progress})
	dir, storeCheck := ".", checked("store", "", err)
	if err == nil {
		defer store.Close()
		dir, storeCheck = store.Dir(), checkStore(ctx, store)
	}
	checks := slices.Concat([]check{checkGit(ctx, dir), storeCheck, checkKey(ctx, dir)}, checkAgents(), []check{checkModels(ctx)})
	if err == nil {
		checks = append(checks, checked("hooks", "no error is recorded", hooks.LastError(ctx, dir)))
	}
	var failed []string
	for _, c := range checks {
		if !c.OK {
			failed = append(failed, c.Name)
		}
	}
	err = s.report(map[string]any{"ok": failed == nil, "checks": checks}, func() {
		for _, c := range checks {
			var mark any = "ok  "
			if !c.OK {
				mark = s.out.paint(red, "FAIL")
			}
			s.out.line("%s %-12s %s", mark, c.Name, c.Message)
			if c.Hint != "" {
				s.out.line("%17s %s %s", "", s.out.paint(faint, "hint:"), c.Hint)
			}
		}
	})
	if err != nil || failed == nil {
		return err
	}
	return fault.New("%s failed: %s", wording.Count(len(failed), "check"), strings.Join(failed, ", "))
}

func checkGit(ctx context.Context, dir string) check {
	version, err := gitstore.Version(ctx)
	if err != nil {
		return checked("git", "", err)
	}
	repo, err := gitstore.Open(ctx, dir)
	if err == nil {
		defer repo.Close()
		err = cmp.Or(repo.CheckWritable(), repo.Busy())
	}
	return checked("git", version, explainSandbox(err))
}

func checkStore(ctx context.Context, store *memory.Store) check {
	v, err := store.Verify(ctx, memory.VerifyOptions{})
	if err == nil && !v.OK {
		err = fault.New("%w", asErrors(v.Problems)[0]).Next(`"engram9 verify" lists %s, with what to do`, wording.Count(len(v.Problems), "problem"))
	}
	if err != nil {
		return checked("store", "", err)
	}
	st, err := store.With(memory.Scopes{}).Status(ctx)
	c := checked("store", fmt.Sprintf("%s has %s", store.Dir(), wording.Count(st.Meter.Facts, "current fact")), err)
	if st.UpgradeDue {
		c.Hint = `an upgrade is due: run "engram9 upgrade"`
	}
	return c
}

func checkKey(ctx context.Context, dir string) check {
	var gitKey string
	if repo, err := gitstore.Open(ctx, dir); err == nil {
		defer repo.Close()
		gitKey = repo.SSHSigningKey(ctx)
	}
	key, err := signing.Load(gitKey)
	if err != nil {
		return checked("key", "", err)
	}
	_, err = key.Sign("engram9-doctor", nil)
	return checked("key", "signs as "+key.Public().Fingerprint(), err)
}

func checkAgents() (checks []check) {
	wirings, _ := connect.Inspect(".") // in the home folder there are none
	_, lookErr := exec.LookPath("engram9")
	for _, w := range wirings {
		c, again := checked(w.Agent, "connected", w.Err), fmt.Sprintf(`run "engram9 connect %s"`, w.Agent)
		switch {
		case !w.Connected:
			c.Message, c.Hint = "not connected", "if you use "+w.Title+", "+again
		case w.Err != nil:
		case w.Behind != nil:
			c = check{w.Agent, false, "incomplete or out of date: " + strings.Join(w.Behind, ", "), again}
		case lookErr != nil:
			c = check{w.Agent, false, "engram9 is not on PATH, so " + w.Title + " cannot start it", "move the program into a folder that is"}
		case w.Agent == "codex":
			c.Hint = "Codex skips the hooks until you have approved them there"
		}
		checks = append(checks, c)
	}
	if checks == nil {
		return []check{{"agents", true, "none is connected", `run "engram9 connect AGENT"`}}
	}
	return checks
}

func checkModels(ctx context.Context) check {
	set, err := model.Choose(model.Choice{Attempts: 1, Timeout: 30 * time.Second}, os.Getenv)
	var found []string
	for _, m := range []model.Model{set.Ingest, set.Query, set.Compile} {
		if err == nil && m != nil && !slices.Contains(found, m.Name()+" answers") {
			found = append(found, m.Name()+" answers")
			_, err = m.Complete(ctx, model.Request{System: "Reply with the word OK.", Turns: []string{"Hello"}})
		}
	}
	if found == nil {
		found = []string{"no language model is chosen, and none is needed"}
	}
	embedder, embedErr := embedding.Endpoint(os.Getenv, func(text string) string { return text })
	if embedder == nil && embedErr == nil {
		embedder, embedErr = embedding.Local()
	}
	if err = cmp.Or(err, embedErr); err == nil && embedder == nil {
		return check{"model", true, strings.Join(found, "; ") + "; facts are found by their words", `"engram9 model pull" finds them by meaning too`}
	}
	return checked("model", strings.Join(found, "; ")+"; facts are found by meaning too", err)
}
