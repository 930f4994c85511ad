package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/engram9/engram9/internal/system/process"
)

// lateEnd is the name, in place of a hook's, under which the program queues a job after transcriptLag.
const (
	lateEnd       = "late-end"
	transcriptLag = 2 * time.Second
)

// addLater leaves a job with a process of its own, so that the host can finish its transcript.
func addLater(q queue, j job) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	later := exec.Command(program, "hook", lateEnd, "--data", q.store)
	later.Env = q.env
	process.Detach(later)
	stdin, err := later.StdinPipe()
	if err == nil {
		err = later.Start()
	}
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(stdin).Encode(j), stdin.Close())
}

func endLate(ctx context.Context, store string, stdin io.Reader) error {
	var j job
	if err := json.NewDecoder(stdin).Decode(&j); err != nil {
		return err
	}
	return queue{store: store, env: os.Environ()}.add(ctx, j)
}
