package gitstore

import (
	"os/exec"
	"syscall"
)

// detach gives git a process group of its own, so that Ctrl-C cannot stop it
// while it holds a lock.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
