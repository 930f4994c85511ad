package naming

// The source types of what is read from a repository.
const (
	Commit  = "git-log"   // a commit's message
	Scanned = "repo-scan" // a section of the code map
)
