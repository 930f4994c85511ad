package gitstore

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// Version returns what git says its version is, and an error if it is missing or too old.
func Version(ctx context.Context) (string, error) {
	out, err := git(".", "version").output(ctx)
	if err != nil {
		return "", err
	}
	version := strings.TrimSpace(string(out))
	var major, minor int
	if n, _ := fmt.Sscanf(version, "git version %d.%d", &major, &minor); n == 2 && major*100+minor < 234 {
		return version, fault.New("%s is too old", version).Next(installHint)
	}
	return version, nil
}

// CheckWritable returns an error if no file can be made in the git directory.
func (r *Repo) CheckWritable() error {
	probe, err := os.CreateTemp(r.commonDir, "engram9-probe-")
	if err != nil {
		return fault.New("cannot write: %w", fault.Pathless(err)).At(r.commonDir, 0).Next(diskHint)
	}
	probe.Close()
	return os.Remove(probe.Name())
}
