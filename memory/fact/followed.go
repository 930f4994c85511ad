package fact

// Where followed text is from. It is read with the team's layer, and is never written.
const (
	Docs    Scope = "docs"    // the repository's documents
	Commits Scope = "commits" // its commit messages
)

// Sessions is where the words of past sessions are from. They are read with personal memory.
const Sessions Scope = "sessions"

// Followed reports whether s is [Docs] or [Commits].
func (s Scope) Followed() bool { return s == Docs || s == Commits }
