//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// Detach gives cmd a session of its own, out of reach of a signal to our process
// group and with no terminal to prompt on.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// Gentle detaches cmd, and has its context stop it with SIGTERM. Git removes its
// lock files on that, which the default SIGKILL denies it.
func Gentle(cmd *exec.Cmd) {
	Detach(cmd)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
