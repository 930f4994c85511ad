package naming

import (
	"fmt"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
)

// The source types that engram9 itself gives to events.
const (
	HandEdit   = "page-edit"  // an edit to a compiled page
	Compaction = "compaction" // a fact that was distilled from a conversation
	Commit     = "git-log"    // a commit's message
	Scanned    = "repo-scan"  // a section of the code map
)

// How the places of two sections of the code map end. No symbol's name begins with a dash.
const (
	ImportsAnchor    = "-imports"
	ImportedByAnchor = "-imported-by"
)

// Label returns an id as a footnote's label. Labels ignore case and allow few
// characters, so any id but a plain one gains a hash.
func Label(id string) string {
	plain := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '_' {
			return r
		}
		return '-'
	}, strings.ToLower(id))
	if plain == id && len(id) <= 64 {
		return id
	}
	return plain[:min(len(plain), 32)] + "-" + Hash(id, 8)
}

// Brief returns the end of one of our own ids, which any command accepts. An id
// that came from elsewhere stays whole.
func Brief(id string) string {
	const stamp = len("evt_20060102_150405_")
	if strings.HasPrefix(id, "evt_") && len(id) == stamp+12 && id[stamp-1] == '_' {
		return id[stamp:]
	}
	return id
}

// writeGap is less than any write takes, in the microseconds that seq counts.
const writeGap = 5000

// SameWrite reports whether two events were recorded together. A write numbers its
// events one by one, from the microsecond at which it began. Each hand edit stands
// alone, since one compile may adopt both sides of a merge.
func SameWrite(a, b *event.Event) bool {
	return a.Timestamp.Equal(b.Timestamp) && max(a.Seq-b.Seq, b.Seq-a.Seq) < writeGap &&
		a.SourceType != HandEdit && b.SourceType != HandEdit
}

// SharedOutcome returns the id under which a private outcome of a fact is shared. Only
// its owner can tell which outcome that was.
func SharedOutcome(outcome, fact string) string { return "use_" + Hash(outcome+"\n"+fact, 16) }

// CommitPlace returns the place of origin of a commit's message. It goes by the author's
// date and the first line, since a rebase keeps both.
func CommitPlace(date time.Time, message string) string {
	headline, _, _ := strings.Cut(message, "\n")
	return Commit + "#" + Hash(fmt.Sprintln(date.Unix(), headline), 16)
}

// The id of followed text is a prefix and some digits: of a commit's own id, or of a hash
// of a section's place and words.
const (
	FollowedCommit  = "git_"
	FollowedSection = "doc_"
	FollowedDigits  = 12
)

// IsFollowed reports whether an id has the form that followed text's have.
func IsFollowed(id string) bool {
	return len(id) == len(FollowedCommit)+FollowedDigits && (strings.HasPrefix(id, FollowedCommit) || strings.HasPrefix(id, FollowedSection))
}

// The prompts and replies of a session's digest are indexed as events too.
const (
	Session     = "session" // their source type
	SessionItem = "ses_"    // begins their ids
	Closing     = "closing" // the status of those that a session ended with

	User, Assistant = "user", "assistant" // their actors
)
