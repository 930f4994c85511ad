package store

import (
	"fmt"
	"strings"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/system/signing"
)

// A signer signs one write's commits: as git would if it can, and else with the key that seals.
type signer struct {
	key    *signing.Key
	git    signing.Git
	gitKey string // the SSH key, if any, that signing as git has used
	notify func(*fault.Error)
}

// Sign marks the key's failures, which defer a commit rather than fail it.
func (s *signer) Sign(namespace string, commit []byte) ([]byte, error) {
	signature, gitErr := s.git.SignCommit(commit, s.key.Public())
	if gitErr == nil && signature != nil {
		if key, err := signing.Verify(namespace, commit, signature); err == nil {
			s.gitKey = key.String()
		}
		return signature, nil
	}
	s.git = signing.Git{} // a write waits for a program, and tells of it, only once
	signature, err := s.key.Sign(namespace, commit)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errSigning, err)
	}
	if gitErr != nil {
		s.notify(fault.New("signed with engram9's own SSH key, as %w", gitErr).
			Next("later commits use your key whenever it signs without a prompt"))
	}
	return signature, nil
}

// addTrailer adds a line to the trailers of a message, which has no other body.
func addTrailer(message, trailer string) string {
	headline, trailers, _ := strings.Cut(message, "\n\n")
	return strings.TrimSpace(headline) + "\n\n" + trailers + trailer
}
