//go:build unix

package model

import (
	"os"
	"syscall"
)

func killGroup(leader *os.Process) { syscall.Kill(-leader.Pid, syscall.SIGKILL) }
