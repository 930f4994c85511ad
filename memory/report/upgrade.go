package report

import "github.com/engram9/engram9/memory/notice"

// Upgraded says what Store.Upgrade did.
type Upgraded struct {
	Changed  []string `json:"changed"`  // the files of the commit, from the top of the repository
	Commit   string   `json:"commit"`   // "" if the store was up to date
	Deferred bool     `json:"deferred"` // git was in the way of the commit, so it has to be run again
	Edits    []Edit   `json:"edits"`    // the hand edits that were adopted
	notice.List
}
