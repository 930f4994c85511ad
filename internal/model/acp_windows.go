package model

import (
	"os"
	"os/exec"
	"strconv"
)

// killGroup reaches only the descendants of a leader that still runs. Once it has
// been waited for it has no handle, and its id may be another's.
func killGroup(leader *os.Process) {
	leader.WithHandle(func(uintptr) { exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run() })
	leader.Kill()
}
