//go:build unix

package gitstore

import (
	"os/exec"
	"syscall"
)

// detach gives git a session of its own. A signal to our process group then
// cannot kill it while it holds a lock, and it has no terminal to prompt on.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// Git removes its lock files on SIGTERM, which the default SIGKILL denies it.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
