package hooks

import (
	"context"
	"errors"
	"os"

	"github.com/engram9/engram9/memory"
)

// fixPreface says how far a fix can be relied on.
const fixPreface = "From this project's engram9 memory. The cause may differ this time.\n"

// observe notes what a call tells of its session. For an error that has been put right before, it returns how.
func observe(ctx context.Context, q queue, c call) (fix string, err error) {
	t := c.Tool
	if c.Event == postToolUse && (t.Kind == otherTool || t.Kind == reads || t.Unfinished) {
		return "", nil
	}
	err = attend(ctx, q, c, func(store *memory.Store, agent *memory.Activity) (err error) {
		switch action := (memory.Action{Passed: t.Result == succeeded, Failed: t.Result == failed}); {
		case c.Event == preCompact:
			return agent.Compacted()
		case c.Event == sessionEnd:
			if _, none := os.Stat(c.Transcript); none != nil { // or else its capture does this, and knows more
				err = store.InferCredit(ctx, c.session())
			}
			return errors.Join(err, agent.Ended())
		case t.Kind == recalls:
			return agent.Recalled(t.Output)
		case t.Kind == edits:
			action.Edited, action.Wrote = t.Files, t.Wrote
			_, err = agent.Acted(ctx, action)
		default:
			action.Command, action.Output = t.Command, t.Output
			fix, err = agent.Acted(ctx, action)
		}
		return err
	})
	if fix == "" {
		return "", err
	}
	return fixPreface + fix, nil // which is worth more than a word on what could not be noted
}
