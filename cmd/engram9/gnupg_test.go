package main

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

// gnupg gives a script an empty GNUPGHOME, and ends its agent afterwards. Its pinentry
// only leaves $WORK/prompted.
func newGnuPGHome(ts *testscript.TestScript, _ bool, _ []string) {
	home, err := os.MkdirTemp("", "gnupg") // $WORK can be too long for a socket
	ts.Check(err)
	ts.Setenv("GNUPGHOME", home)
	ts.Defer(func() {
		ts.Exec("gpgconf", "--homedir", home, "--kill", "all")
		os.RemoveAll(home)
	})
	pinentry := filepath.Join(home, "pinentry")
	ts.Check(os.WriteFile(pinentry, []byte("#!/bin/sh\ntouch '"+ts.Getenv("WORK")+"/prompted'\n"), 0o700))
	ts.Check(os.WriteFile(filepath.Join(home, "gpg-agent.conf"), []byte("s2k-count 65536\npinentry-program "+pinentry+"\n"), 0o600))
}
