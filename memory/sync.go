package memory

import "context"

// Synced says what [Store.Sync] did.
type Synced struct {
	Pulled int    `json:"pulled"` // commits that came from the remote
	Pushed int    `json:"pushed"` // commits that went to it
	Remote string `json:"remote"`
	Branch string `json:"branch"`
}

// Sync commits what is waiting, merges the remote's copy of the store's branch,
// brings the pages up to date and pushes, starting again if another clone pushes
// first. An empty remote means the branch's own, else origin, else the only one.
// It refuses a store that shares its branch with code, and never prompts.
func (s *Store) Sync(ctx context.Context, remote string) (Synced, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	x, err := s.store.Exchange(ctx, remote, func() error {
		s.mu.Unlock() // Compile takes it
		defer s.mu.Lock()
		_, err := s.Compile(ctx, CompileOptions{})
		return err
	})
	return Synced{Pulled: x.Pulled, Pushed: x.Pushed, Remote: x.Remote, Branch: x.Branch}, err
}
